"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.text.decoding import LONGEST_LINE

from .base import Source
from .columns import column_key, is_weak_name
from .headers import HEADER_WITHIN, IsHeader, filled_columns, find_header, is_plainly_a_header
from .sheets import Batches, Column, Grid, Line, TableFormat, flat

_DELIMITERS = ",;\t|"
_FEWEST_FOR_A_PATTERN = 3
_NO_DELIMITER = "\x1f"
_ID = re.compile(r"[\w.:-]+")
_STARTS_A_TEXT = re.compile(r'"?[^\s\d"]')
_LINES_SEARCHED = 10 * HEADER_WITHIN  # A row can take up several.
# What a spreadsheet would run as a formula, with any apostrophes that already guard it.
_FORMULA = re.compile(r"'*(?![+-][\d.]+$)[=+\-@\t\r]")
_FORMULA_STARTS = frozenset("'=+-@\t\r")


@dataclass(frozen=True)
class _Header:
    """It takes up the file's lines from `start` up to `end`."""

    cells: list[str]
    delimiter: str
    start: int
    end: int
    is_set_off: bool


def _header_with(delimiter: str, top: list[str], is_header: IsHeader) -> _Header | None:
    reader = csv.reader(top, delimiter=delimiter, skipinitialspace=True)
    rows, starts = [], [0]
    with suppress(csv.Error):
        for cells in islice(reader, 2 * HEADER_WITHIN):
            rows.append(cells)
            starts.append(reader.line_num)
    if (found := find_header(rows, is_header)) is None:
        return None
    return _Header(rows[found], delimiter, starts[found], starts[found + 1], found > 0 and not rows[found - 1])


def _lone_header(header: _Header, top: list[str]) -> _Header:
    """With one column, a comma is part of the text, unless every row has as many and so a name is missing."""
    with suppress(csv.Error):
        widths = [len(cells) for cells in csv.reader(top[header.end :], delimiter=header.delimiter) if cells]
        if len(widths) >= _FEWEST_FOR_A_PATTERN and len(set(widths)) == 1 and widths[0] > 1:
            return header
    return replace(header, delimiter=_NO_DELIMITER)


def _lone_name_above(header: _Header, top: list[str], is_header: IsHeader, source: Source) -> _Header | None:
    """The header of a table with one column, whose first text, such as "call,text", was taken for the header."""
    lone = None if is_plainly_a_header(header.cells) else _header_with(_NO_DELIMITER, top[: header.start], is_header)
    if not lone or not is_weak_name(lone.cells[0]) or (source.options.text_column and not header.is_set_off):
        return lone
    if header.is_set_off:
        return None
    raise InputError(
        f"{source}: either line {lone.start + 1} or line {header.start + 1} could be the header; "
        "name the text's column with --text-column, or delete the line that is a title"
    )


def _header(top: list[str], usual_delimiter: str, is_header: IsHeader, source: Source) -> _Header | None:
    """The earliest that any delimiter gives, so that no row of data is ever preferred for its commas."""
    tried = (_header_with(delimiter, top, is_header) for delimiter in dict.fromkeys(usual_delimiter + _DELIMITERS))
    found = [one for one in tried if one and (len(one.cells) > 1 or one.delimiter == usual_delimiter)]
    found.sort(key=lambda one: (one.start, -len(filled_columns(one.cells))))
    if found and len(found[0].cells) == 1:
        # A lone name is a title only if what follows cannot be the rows of a table with one column.
        wider = next((one for one in found[1:] if one.is_set_off or is_plainly_a_header(one.cells)), None)
        return wider or _lone_header(found[0], top)
    if found and (lone := _lone_name_above(found[0], top, is_header, source)):
        return _lone_header(replace(lone, delimiter=usual_delimiter), top)
    return found[0] if found else None


def _split_plainly(lines: list[str], header: _Header) -> list[list[str]] | None:
    """The lines as rows, if each is a whole one when quotes are taken for part of the text."""
    rows = [line.rstrip("\r\n").split(header.delimiter) if line.strip() else [] for line in lines]
    width = len(header.cells)
    return rows if width > 1 and all(len(row) == width for row in rows if row) else None


def _are_ids(column: Sequence[str], delimiter: str) -> bool:
    """Prose is full of commas, so beside one only something with a digit counts."""
    kinds = {(name.isdigit(), any(map(str.isdigit, name))) for name in column}
    if len(kinds) > 1 or not all(map(_ID.fullmatch, column)):
        return False
    return delimiter == "\t" or any(map(str.isdigit, column[0]))


def _columns_if_rows(lines: list[str], header: _Header) -> list[tuple[str, ...]]:
    """Where one stray quote may have run on to another, because each line is a whole row with words in it."""
    if len(lines) < 2 or not (rows := _split_plainly(lines, header)):
        return []
    columns = list(zip(*filter(None, rows), strict=True))
    quoted = next(column for column in columns if '"' in "".join(column))
    # After a comma of the text's own comes a space, or the rest of a number.
    return columns if _STARTS_A_TEXT.match(quoted[0]) and _STARTS_A_TEXT.match(quoted[-1]) else []


def _holds_a_separator(cells: list[str], delimiter: str) -> bool:
    """Whether a text of several lines has a delimiter that is no punctuation, as a word follows it at once."""
    tight = re.compile(re.escape(delimiter) + r"""(?![\s"'”’]|$|\d{3}\b)""")
    return any(tight.search(cell) for cell in cells if "\n" in cell or "\r" in cell)


def _lines(lines: Iterable[str], header: _Header, is_padded: bool, source: Source) -> Iterator[Line | InputError]:
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=header.delimiter, strict=True, skipinitialspace=is_padded)
    last = header.end
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        first, last = last + 1, last + len(taken)
        columns = _columns_if_rows(taken, header) if cells else []
        if damage := source.damage(taken, first):
            yield InputError(f"{damage}; lines {first} to {last} are left out") if last > first else damage
        elif cells is None and header.delimiter == "\t" and (rows := _split_plainly(taken, header)):
            yield from (Line(number, row) for number, row in enumerate(rows, first))  # Much TSV has no quoting.
        elif cells is None:
            yield InputError(f"{source}:{first}: a quote is not closed or not doubled, up to line {last}")
        elif any(_are_ids(column, header.delimiter) for column in columns):
            yield InputError(
                f"{source}:{first}: a quote joins what look like separate rows, up to line {last}; "
                "take it out, or if they are one text, give the table as xlsx"
            )
        else:
            if columns and _holds_a_separator(cells, header.delimiter):
                source.warn(f"{source}:{first}: a quote joins lines {first} to {last}, which may be separate rows")
            yield Line(first, cells)


def _unguarded(lines: Iterable[Line | InputError]) -> Iterator[Line | InputError]:
    for line in lines:
        if isinstance(line, Line) and "\n'" in "\n".join(["", *line.cells]):  # Few rows have such a cell.
            line = Line(line.number, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in line.cells])
        yield line


def _read(usual_delimiter: str, source: Source, is_header: IsHeader) -> Grid | None:
    csv.field_size_limit(LONGEST_LINE)
    rest = source.raw_lines()
    top = list(islice(rest, _LINES_SEARCHED))
    header = _header(top, usual_delimiter, is_header, source)
    if damage := source.damage(top[header.start : header.end], header.start + 1) if header else source.damage(top, 1):
        raise damage
    if not header:
        return None
    written = top[header.end - 1]
    is_padded = 0 < written.count(f"{header.delimiter} ") >= len(filled_columns(header.cells)) - 1
    lines = _lines(chain(top[header.end :], rest), header, is_padded, source)
    has_crlf = written.endswith("\r\n")
    # Only in a table that we wrote is a leading apostrophe ours to take off.
    is_ours = "sentence_number" in map(column_key, header.cells) or (has_crlf and header.cells[:2] == ["id", "text"])
    return Grid(header.cells, _unguarded(lines) if is_ours else lines, has_crlf, len(header.cells) == 1)


def _cell(value: Any) -> str:
    if type(value) is str:
        return "'" + value if value[:1] in _FORMULA_STARTS and _FORMULA.match(value) else value
    return "" if (value := flat(value)) is None else str(value)


def _cells(values: list[Any]) -> list[str]:
    """Scores, labels and a document's details recur, so each is turned into text once."""
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) > 1 or not kinds <= {str, int, float, bool}:  # As keys, 1 and True are one, and a list is none.
        return list(map(_cell, values))
    known = {value: _cell(value) for value in set(values)}
    return list(map(known.__getitem__, values))


def _write(delimiter: str, path: Path, columns: list[Column], batches: Batches) -> None:
    # Excel needs a byte-order mark to read UTF-8. Some other readers trip on one.
    encoding = "utf-8" if all(column.is_ascii for column in columns) else "utf-8-sig"
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        for batch in chain([[[column.name] for column in columns]], batches()):
            writer.writerows(zip(*map(_cells, batch), strict=True))


CSV = TableFormat(partial(_read, ","), partial(_write, ","))
TSV = TableFormat(partial(_read, "\t"), partial(_write, "\t"))
