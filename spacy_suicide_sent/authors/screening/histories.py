"""An author's writings, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Array
from ...errors import InputError

_REMOVED = ("[removed]", "[deleted]", "[ removed by reddit ]", "[deleted by user]")


@dataclass
class History:
    """`label` is 1, 0 or unknown. `place` is a file and position, for messages. `class_name` is the label's cell."""

    author: str
    writings: list[str] = field(default_factory=list)
    label: int | None = None
    place: str = ""
    class_name: str = ""


def is_removed(text: str) -> bool:
    return "[" in text[:5] and text.strip().lower() in _REMOVED


def writing_text(title: str | None, body: str | None) -> str:
    parts = (part.strip() for part in (title, body) if part)
    return "\n\n".join(part for part in parts if part and not is_removed(part))


def labels_of(histories: Sequence[History], fewest: int = 1) -> Array:
    """Raises unless every author has a label, and each class has `fewest` authors."""
    for history in histories:
        if history.label is None:
            raise InputError(f"{history.place or history.author}: this author has no label")
    labels = np.array([history.label for history in histories], int)
    if (smallest := np.bincount(labels, minlength=2).min()) < fewest:
        cause = f"each class needs at least {fewest} authors" if smallest else "the authors are of a single class"
        raise InputError(f"{histories[0].place if histories else 'the input'}: {cause}")
    return labels
