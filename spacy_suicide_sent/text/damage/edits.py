"""Replacements in a text, and the way back from the new offsets to the old."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


def substitutions(pattern: re.Pattern, text: str, replace: str | Callable[[re.Match], str | None]) -> Iterator[Edit]:
    """An edit for each match, but for those where `replace` gives None or changes nothing."""
    for match in pattern.finditer(text):
        replacement = replace if isinstance(replace, str) else replace(match)
        if replacement is not None and replacement != match.group():
            yield Edit(*match.span(), replacement)


def edited(text: str, edits: list[Edit]) -> str:
    """`edits` are in text order and do not overlap."""
    parts, copied = [], 0
    for edit in edits:
        parts += [text[copied : edit.start], edit.replacement]
        copied = edit.end
    return "".join(parts) + text[copied:]


def before_edits(edits: list[Edit], start: Array, end: Array) -> tuple[Array, Array]:
    """Where some ranges of the edited text, none of them empty, were before."""
    rows = [(0, 0, 0), *((edit.start, edit.end, len(edit.replacement)) for edit in edits)]
    old_start, old_end, new_length = np.array(rows).T
    old_length = old_end - old_start
    new_end = old_end + (new_length - old_length).cumsum()
    new_start = new_end - new_length

    def source(position: Array) -> tuple[Array, Array]:
        edit = new_start.searchsorted(position, "right") - 1
        copied_from = position + (old_end - new_end)[edit]
        is_copied = position >= new_end[edit]
        # A replacement's characters share out what they replace. Where that is too short, each stands for all of it.
        shares = np.where(new_length <= old_length, np.maximum(new_length, 1), 1)[edit]
        share = np.minimum(position - new_start[edit], shares - 1)
        low, high = (old_start[edit] + part * old_length[edit] // shares for part in (share, share + 1))
        return np.where(is_copied, copied_from, low), np.where(is_copied, copied_from + 1, high)

    low, high = source(np.stack([start, end - 1]))
    return low[0], high[1]
