"""Finds a table's header among its first rows: the first that could be one, unless that is a title."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .columns import (
    ID_COLUMNS,
    SENTENCE_COLUMNS,
    cell_number,
    cell_text,
    find_columns,
    is_blank,
    is_weak_name,
    reads_as_writing,
    text_columns,
)

HEADER_WITHIN = 30
IsHeader = Callable[[list[str]], bool]
_Row = Sequence[Any]
_KIND = re.compile(r"[^\W\d]+([ /-][^\W\d]+)?")
_DIGIT = re.compile(r"\d")
_ENDS_AS_A_SENTENCE = re.compile(r"(?i)(?<!\bno)(?<!\bnr)(?<!\bnum)(?<!\bref)[.!…]$")


def filled_columns(row: _Row) -> list[int]:
    return [column for column, cell in enumerate(row) if not is_blank(cell)]


def _names(row: _Row, wanted: Sequence[str]) -> bool:
    return bool(find_columns(list(map(cell_text, row)), wanted))


def is_plainly_a_header(row: _Row) -> bool:
    return _names(row, ID_COLUMNS) and _names(row, ["text", *SENTENCE_COLUMNS])


def _heads(row: _Row, below: Sequence[_Row]) -> bool:
    """Whether it starts with a name, and most of the rows below are as wide."""
    filled = filled_columns(row)
    widths = [len(other) for other in below if filled_columns(other)]
    as_wide = sum(width > filled[-1] for width in widths)
    return cell_number(row[filled[0]]) is None and as_wide > 0 and 2 * as_wide >= len(widths)


def _are_titles(above: Sequence[_Row], header: _Row) -> bool:
    """Rather than the rows of a table whose own header names no text column."""
    if not filled_columns(above[-1]):
        return True
    for row in above:
        filled = filled_columns(row)
        is_phrase = len(filled) == 1 and " " in cell_text(row[filled[0]]).strip()
        if not (len(filled) < len(filled_columns(header)) or is_phrase or cell_text(row[0]).startswith("#")):
            return False
    return True


def _gives_way(rows: Sequence[_Row], earlier: int, later: int) -> bool:
    """A title such as "Note", or a row of group names, can look like a header."""
    first, second = filled_columns(rows[earlier]), filled_columns(rows[later])
    if len(second) < 2 or not _heads(rows[later], rows[later + 1 :]):
        return False
    if first == second[:1]:
        return all(len(filled_columns(row)) < 2 for row in rows[earlier:later])
    is_vague = not _names(rows[earlier], ["text", *SENTENCE_COLUMNS, *ID_COLUMNS])
    return is_vague and is_plainly_a_header(rows[later])


def find_header(rows: Sequence[_Row], is_header: IsHeader) -> int | None:
    found = None
    for number, row in enumerate(rows[:HEADER_WITHIN]):
        if not is_header(list(map(cell_text, row))):
            continue
        if found is not None:
            found = number if _gives_way(rows, found, number) else found
        elif (
            not any(map(filled_columns, rows[:number]))
            or is_plainly_a_header(row)
            or (_are_titles(rows[:number], row) and _heads(row, rows[number + 1 :]))
        ):
            found = number
    return found


def _looks_like_its_cells(name: str, cells: list[str]) -> bool:
    """As "n1" does above "n2" and "n3"."""
    if not (cells and _DIGIT.search(name)) or len({name, *cells}) <= len(cells):
        return False
    return _DIGIT.sub("0", name) == _DIGIT.sub("0", cells[0])


def is_a_row_of_data(names: list[str], below: Sequence[Mapping[str, Any]]) -> bool:
    """Such as "n1, letter, Goodbye", where only a kind of document looks like a column's name."""
    if len(names) < 2 or find_columns(names, ID_COLUMNS):
        return False
    columns = {name: [cell_text(row.get(name)).strip() for row in below] for name in names}
    text = text_columns(names, None)[0]
    kinds = [cell for cell in columns.pop(text) if cell]
    holds_kinds = all(map(_KIND.fullmatch, kinds)) and bool(kinds or is_weak_name(text))
    if is_weak_name(text) and any(map(reads_as_writing, names)):
        return True
    if not holds_kinds:
        return False
    return 2 * sum(map(is_weak_name, kinds)) > len(kinds) > 1 or any(
        _ENDS_AS_A_SENTENCE.search(name) or _looks_like_its_cells(name, cells) for name, cells in columns.items()
    )
