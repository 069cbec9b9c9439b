"""What all figures share: colours, markers, and the way that names and notes are written."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from spacy_suicide_sent.arrays import Array

from ..commands.terminal import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PURPLE, BLACK = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000"
GREY, PALE = "#666666", "#F0F0F0"
# Shapes and dashes differ too, for a page that is printed in grey.
LOOKS: tuple[dict[str, Any], ...] = (
    {"color": BLUE, "marker": "o", "linestyle": "-"},
    {"color": ORANGE, "marker": "s", "linestyle": "--", "markerfacecolor": "white"},
    {"color": GREEN, "marker": "^", "linestyle": "-."},
    {"color": BLACK, "marker": "D", "linestyle": ":", "markerfacecolor": "white"},
    {"color": PURPLE, "marker": "v", "linestyle": (0, (6, 1))},
)
PAGE_WIDTH = 7.0  # Sizes are in inches. This is two columns of a journal.
LINE_HEIGHT = 0.135
SMALL = 7
SETTINGS = {
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # An SVG's viewer may lack the first; the second is as wide.
    "font.size": 8,
    "grid.color": "#DDDDDD",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "suicide-sent",  # Otherwise the ids are random.
    "text.parse_math": False,
}
_LETTER_WIDTH = 0.066
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def plain_text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(text))


def shown(name: str, width: int = 28, lines: int = 3) -> str:
    """A user's name for something, wrapped. A very long one loses its middle, since names often differ at the end."""
    from rich.cells import cell_len

    text = plain_text(name) or "(blank)"
    width = width * len(text) // max(cell_len(text), len(text))  # A Chinese letter is as wide as two others.
    if len(text) > width * lines:
        kept = (width * lines - 1) // 2
        text = f"{text[:kept]}…{text[-kept:]}"
    return textwrap.fill(text, width)


def line_count(*texts: str) -> int:
    """Of the tallest."""
    return max((text.count("\n") + 1 for text in texts), default=1)


def width_of(*texts: str) -> float:
    """Roughly, and of the widest."""
    from rich.cells import cell_len

    return _LETTER_WIDTH * max((cell_len(line) for text in texts for line in text.splitlines()), default=0)


def name_rows(axes: Axes, names: Sequence[str], heights: Sequence[float] | None = None) -> Array:
    """Writes them downwards, and returns each row's middle. Plain texts draw several times as fast as ticks."""
    sizes = np.array(heights or [1] * len(names))
    middles = sizes.cumsum() - sizes / 2 - 0.5
    axes.set(yticks=[], ylim=(max(sizes.sum(), 1) - 0.5, -0.5))
    for middle, name in zip(middles, names, strict=True):
        if name:
            beside(axes, middle, name, on_left=True)
    return middles


def beside(axes: Axes, row: float, text: str, on_left: bool = False, **look: Any) -> None:
    edge, gap, alignment = (0, -4, "right") if on_left else (1, 6, "left")
    place = {"xycoords": axes.get_yaxis_transform(), "textcoords": "offset points", "annotation_clip": False}
    axes.annotate(text, (edge, row), (gap, 0), ha=alignment, va="center", **place, **look)  # type: ignore[arg-type]


def key_marks(count: int, with_dashes: bool) -> list[Line2D]:
    from matplotlib.lines import Line2D

    return [Line2D([], [], **(look if with_dashes else look | {"linestyle": "-"})) for look in LOOKS[:count]]


def add_key(figure: Figure, title: str, groups: Sequence[str], with_dashes: bool = False) -> None:
    """Above the figure, which grows to hold it. Call this after setting the size."""
    columns = max(1, min(len(groups), int(figure.get_figwidth() / (width_of(*groups) + 0.7))))
    marks = key_marks(len(groups), with_dashes)
    figure.legend(marks, groups, title=title, loc="outside upper center", ncols=columns, handlelength=2.6)
    lines = line_count(title) + line_count(*groups) * math.ceil(len(groups) / columns)
    figure.set_figheight(figure.get_figheight() + LINE_HEIGHT * (lines + 1.5))


def add_note(figure: Figure, note: str) -> None:
    """Under the figure, which grows to hold it. Call this after setting the size."""
    text = shown(note, width=int(figure.get_figwidth() * 18), lines=12)
    figure.supxlabel(text, x=0.01, ha="left", fontsize=SMALL, color="#444444")
    figure.set_figheight(figure.get_figheight() + LINE_HEIGHT * line_count(text))
