"""Makes a figure and saves it. The same figure gives the same bytes, with no date or path in them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.output import staged

from ..commands.streams import warn
from .fonts import add_fallback_fonts
from .style import PAGE_WIDTH, SETTINGS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# None takes out what matplotlib would write.
NO_METADATA = {
    "png": {"Software": None},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
}
_DOTS_PER_INCH = 300


def check_picture(path: Path) -> None:
    if _format_of(path) not in NO_METADATA:
        raise InputError(f"{path}: a picture's name ends in one of .png, .svg, .pdf")


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


@contextmanager
def new_figure(size: tuple[float, float] = (PAGE_WIDTH, 5)) -> Iterator[Figure]:
    """Draw and save it inside the block. The user's own matplotlib settings have no effect there."""
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", SETTINGS]), warnings.catch_warnings():
        # These warnings spell out the user's text, a letter at a time.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield Figure(size, layout="constrained")


@contextmanager
def picture(path: Path, size: tuple[float, float] = (PAGE_WIDTH, 5)) -> Iterator[Figure]:
    """A figure that is saved to `path` if the block succeeds."""
    check_picture(path)
    kind = _format_of(path)
    with new_figure(size) as figure, staged(path) as draft:
        yield figure
        # An SVG's viewer finds its own fonts.
        if kind != "svg" and not add_fallback_fonts(figure):
            warn(f"{path}: no installed font has all the letters of the names, so some are boxes; save it as .svg")
        figure.savefig(draft, format=kind, dpi=_DOTS_PER_INCH, metadata=NO_METADATA[kind])
