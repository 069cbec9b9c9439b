"""Rows of named cells, from any kind of table file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from spacy_suicide_sent.errors import InputError

from ..corpus.provenance import PROVENANCE
from .base import BYTE_ORDER_MARK, Fields, Source, to_json
from .columns import SCORE, cell_text, column_key, is_blank, text_columns
from .headers import IsHeader
from .registry import format_named, load

# A spreadsheet's user may have changed their case. The second kind are ours only beside `sentence_number`.
_OUR_COLUMNS = "sentence_number sentence_count document_number spacing covers training_weight not_english".split()
_OUR_RESULT_COLUMNS = ("model", PROVENANCE, "gold", "evidence", "start", "end", "entities", "gold_entities")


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


# Some rows, as each column's cells.
Batch = list[list[Any]]
# Gives the whole table, as often as it is called.
Batches = Callable[[], Iterator[Batch]]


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


@dataclass
class _Widths:
    """Finds the rows that a bare separator or line break has made wider or narrower than the rest."""

    of_header: int
    counts: Counter[int | None] = field(default_factory=Counter)
    first_lines: dict[int | None, int] = field(default_factory=dict)

    def add(self, line: Line) -> None:
        width: int | None = len(line.cells)
        if len(line.cells) > self.of_header and any(cell[:1] == " " and cell.strip() for cell in line.cells[1:]):
            width = None  # A comma of the text's own has split it, however many rows are like this.
        self.counts[width] += 1
        self.first_lines.setdefault(width, line.number)

    def report(self, source: Source) -> None:
        commonest = next((width for width, _ in self.counts.most_common() if width), 0)
        usual = self.of_header if self.of_header in self.counts else commonest
        if odd := [width for width in self.counts if width != usual]:
            source.warn(
                f"{source}:{self.first_lines[odd[0]]}: this is the first of {sum(self.counts[w] for w in odd):,} "
                "row(s) with too many or too few cells; put text that holds the separator or a line break in quotes"
            )


def _as_name(cell: Any) -> str:
    """A byte-order mark in mid-file also keeps the quotes after it from being taken off."""
    return cell_text(cell).strip(f'{BYTE_ORDER_MARK}" ').lower()


def _has_the_names(cells: Sequence[Any], header: list[str]) -> bool:
    return len(cells) == len(header) and _as_name(cells[0]) in header and set(map(_as_name, cells)) == set(header)


def _without_repeated_headers(grid: Grid, source: Source) -> Iterator[Line | InputError]:
    """Files that were joined end to end have one for each part."""
    header = list(map(_as_name, grid.header))
    for line in grid.lines:
        if isinstance(line, Line) and _has_the_names(line.cells, header):
            if list(map(_as_name, line.cells)) != header:
                raise InputError(f"{source}:{line.number}: a second header has another order; give the files apart")
            if len(header) > 1 or cell_text(line.cells[0]).startswith(BYTE_ORDER_MARK):
                continue
            source.warn(f"{source}:{line.number}: this text is the column's name; take it out if it is a header")
        yield line


def _rows(grid: Grid, names: list[str], source: Source) -> Iterator[Row | InputError]:
    where, width = str(source), len(names)
    fewest = max((names.index(name) + 1 for name in text_columns(names, source.options.text_column)), default=0)
    spare = {position: f"column_{position + 1}" for position, name in enumerate(names) if not name}
    spare = {position: f"{name}_unnamed" if name in names else name for position, name in spare.items()}
    widths = _Widths(width)
    for line in _without_repeated_headers(grid, source):
        if isinstance(line, InputError):
            yield line
            continue
        place, cells = f"{where}:{line.number}", line.cells
        if not (grid.keeps_blank_rows and cells) and all(map(is_blank, cells)):
            continue
        if len(cells) > width and not all(map(is_blank, cells[width:])):
            yield InputError(f"{place}: more cells than columns; put text that holds the separator in quotes")
        elif len(cells) < fewest:
            yield InputError(f"{place}: the row ends before its text; put text that holds a line break in quotes")
        else:
            widths.add(line)
            named = dict(zip_longest(names, cells[:width], fillvalue=""))
            if spare:
                del named[""]
                named |= {name: cells[i] for i, name in spare.items() if i < len(cells) and not is_blank(cells[i])}
            yield Row(place, named)
    widths.report(source)


def read_table(source: Source, kind: str, is_header: IsHeader) -> Table:
    if not (grid := table_format(kind).read(source, is_header)):
        raise NoHeaderError(str(source))
    names = _column_names(grid.header, source)
    return Table(list(filter(None, names)), _rows(grid, names, source), grid.has_crlf)


def read_rows(source: Source, kind: str, is_header: IsHeader) -> Iterator[Row | InputError]:
    """Each row below the header that is not empty."""
    yield from read_table(source, kind, is_header).rows
