"""Rows of named cells, from any kind of table file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from spacy_suicide_sent.errors import InputError

from .base import Fields, Source, to_json
from .columns import SCORE, cell_text, column_key, is_blank, text_columns
from .headers import IsHeader
from .registry import format_named, load

# A spreadsheet's user may have changed their case. The second kind are ours only beside `sentence_number`.
_OUR_COLUMNS = "sentence_number sentence_count document_number spacing covers training_weight not_english".split()
_OUR_RESULT_COLUMNS = ("model", "gold", "evidence", "start", "end", "entities", "gold_entities")


class NoHeaderError(InputError):
    pass


class Line(NamedTuple):
    """A row's cells, and its number in the file."""

    number: int
    cells: Sequence[Any]


class Row(NamedTuple):
    place: str
    cells: Fields


@dataclass
class Grid:
    """A header, and the lines below it. `has_crlf` says that the file's lines end as on Windows."""

    header: Sequence[Any]
    lines: Iterable[Line | InputError]
    has_crlf: bool = False
    keeps_blank_rows: bool = False


@dataclass
class Column:
    """What a writer must know of a column before its first row. `types` are those of its values, but for None."""

    name: str
    types: set[type] = field(default_factory=set)
    is_ascii: bool = True


# Gives the rows, in batches, as often as it is called.
Batches = Callable[[], Iterator[list[list[Any]]]]


@dataclass(frozen=True)
class TableFormat:
    read: Callable[[Source, IsHeader], Grid | None]
    write: Callable[[Path, list[Column], Batches], None]


def table_format(kind: str) -> TableFormat:
    return load(format_named(kind).rows)


def flat(value: Any) -> Any:
    """What a cell can hold: NaN is blank, and a list or an object is JSON."""
    if value != value:
        return None
    return to_json(value).decode() if isinstance(value, list | dict | tuple) else value


def _column_names(header: Sequence[Any], source: Source) -> list[str]:
    """An unnamed column keeps an empty name."""
    names = [cell_text(cell).strip() for cell in header]
    has_results = not {"sentence_number", "sentence_count"}.isdisjoint(map(column_key, names))
    positions: dict[str, int] = {}
    for position, name in enumerate(names):
        key = column_key(name)
        is_result = key in _OUR_RESULT_COLUMNS or (key.startswith(SCORE) and not name.startswith(SCORE))
        names[position] = name = key if key in _OUR_COLUMNS or (has_results and is_result) else name
        if name and (first := positions.setdefault(name, position)) != position:
            raise InputError(f"{source}: columns {first + 1} and {position + 1} have the same name; rename one")
    return names


@dataclass
class Table:
    names: list[str]
    rows: Iterator[Row | InputError]
    has_crlf: bool


def _rows(grid: Grid, names: list[str], source: Source) -> Iterator[Row | InputError]:
    where, width = str(source), len(names)
    fewest = max((names.index(name) + 1 for name in text_columns(names, source.options.text_column)), default=0)
    spare = {position: f"column_{position + 1}" for position, name in enumerate(names) if not name}
    spare = {position: f"{name}_unnamed" if name in names else name for position, name in spare.items()}
    for line in grid.lines:
        if isinstance(line, InputError):
            yield line
            continue
        place, cells = f"{where}:{line.number}", line.cells
        if all(map(is_blank, cells)) and not (grid.keeps_blank_rows and cells):
            continue
        if not all(map(is_blank, cells[width:])):
            yield InputError(f"{place}: more cells than columns; put text that holds the separator in quotes")
        elif len(cells) < fewest:
            yield InputError(f"{place}: the row ends before its text; put text that holds a line break in quotes")
        else:
            named = dict(zip_longest(names, cells[:width], fillvalue=""))
            if spare:
                del named[""]
                named |= {name: cells[i] for i, name in spare.items() if i < len(cells) and not is_blank(cells[i])}
            yield Row(place, named)


def read_table(source: Source, kind: str, is_header: IsHeader) -> Table:
    if not (grid := table_format(kind).read(source, is_header)):
        raise NoHeaderError(str(source))
    names = _column_names(grid.header, source)
    return Table(list(filter(None, names)), _rows(grid, names, source), grid.has_crlf)


def read_rows(source: Source, kind: str, is_header: IsHeader) -> Iterator[Row | InputError]:
    """Each row below the header that is not empty."""
    yield from read_table(source, kind, is_header).rows
