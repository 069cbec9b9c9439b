"""Rows of cells in CSV, TSV, xlsx and Parquet files. Text always stays text."""

import csv
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import orjson

from spacy_suicide_sent.errors import InputError

from .base import LONGEST_LINE, Source

Row = dict[str, Any]
IsHeader = Callable[[list[str]], bool]
_Cells = Iterator[tuple[int, Sequence[Any] | InputError]]

HEADER_WITHIN = 30
_XLSX_ROWS, _XLSX_CELL = 1_048_576, 32_767
_PARQUET_BATCH = 4096
_OUR_COLUMNS = ("sentence_number", "spacing", "covers", "training_weight", "not_english")
# What a spreadsheet would run as a formula, with any apostrophes that already guard it.
_FORMULA = re.compile(r"'*(?![+-][\d.]+$)[=+\-@\t\r]")
_FORMULA_STARTS = frozenset("'=+-@\t\r")


class NoHeaderError(InputError):
    pass


def column_key(name: object) -> str:
    """A column's name without regard to case or spacing."""
    return "_".join(str(name).lower().replace("-", " ").split())


def _delimited(source: Source, is_header: IsHeader) -> _Cells:
    csv.field_size_limit(min(LONGEST_LINE, sys.maxsize))
    lines = source.lines(newline="")
    top = list(islice(lines, HEADER_WITHIN))
    headers = [
        (number, -len(cells), delimiter)
        for number, line in enumerate(top)
        for delimiter in ("\t,;|" if source.path.suffix.lower() == ".tsv" else ",;\t|")
        if is_header(cells := next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
    ]
    if not headers:
        return
    # A title can be a column's name too, so the widest header wins.
    skipped, _, delimiter = min(headers, key=lambda header: (header[1], header[0]))
    padded = f"{delimiter} " in top[skipped]
    reader = csv.reader(chain(top[skipped:], lines), delimiter=delimiter, strict=True, skipinitialspace=padded)
    while True:
        number = skipped + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            last = skipped + reader.line_num
            yield (number, InputError(f"{source}:{number}: a quote is not closed or not doubled, up to line {last}"))
        else:
            yield number, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]


def _workbook(source: Source, is_header: IsHeader) -> _Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_path(source.path)
        names = [name for name in workbook.sheet_names if source.options.sheet in (None, name)]
        sheets = {name: workbook.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError:
        raise InputError(f"{source}: not a workbook, or damaged or protected by a password") from None
    if not sheets:
        raise InputError(f"{source}: no sheet has that name; there are {', '.join(workbook.sheet_names)}")
    headers = {
        name: max(found, key=lambda number: sum(cell != "" for cell in rows[number]))
        for name, rows in sheets.items()
        if (found := [i for i, row in enumerate(rows[:HEADER_WITHIN]) if is_header(list(map(str, row)))])
    }
    if len(headers) > 1:
        raise InputError(f"{source}: choose one of the sheets {', '.join(headers)} with --sheet")
    for name, first in headers.items():
        for number, row in enumerate(sheets[name][first:], first + 1):
            yield (number, [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row])


def _parquet(source: Source, is_header: IsHeader) -> _Cells:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(source.path) as file:
            if is_header(file.schema_arrow.names):
                yield 0, file.schema_arrow.names
                batches = file.iter_batches(_PARQUET_BATCH, use_threads=False)
                rows = (zip(*(column.to_pylist() for column in batch.columns), strict=True) for batch in batches)
                yield from enumerate(chain.from_iterable(rows), 1)
    except pyarrow.ArrowException:
        raise InputError(f"{source}: not a Parquet file, or damaged") from None


def read_rows(source: Source, kind: str, is_header: IsHeader) -> Iterator[tuple[str, Row] | InputError]:
    """Each row below the header that is not empty, with its place."""
    rows = {"xlsx": _workbook, "parquet": _parquet}.get(kind, _delimited)(source, is_header)
    _, header = next(rows, (0, None))
    if header is None:
        raise NoHeaderError(str(source))
    if isinstance(header, InputError):
        raise header
    names = [column_key(cell) if column_key(cell) in _OUR_COLUMNS else str(cell).strip() for cell in header]
    if repeated := {name for name in names if name and names.count(name) > 1}:
        raise InputError(f"{source}: two columns are named {', '.join(sorted(repeated))}")
    for number, cells in rows:
        if isinstance(cells, InputError):
            yield cells
        elif any(cells[len(names) :]):
            yield InputError(f"{source}:{number}: more cells than columns; put text that holds the separator in quotes")
        elif kind == "parquet" or any(str(cell).strip() for cell in cells):
            named = enumerate(zip(names, chain(cells, [""] * len(names)), strict=False), 1)
            yield (
                f"{source}:{number}",
                {name or f"column_{i}": cell for i, (name, cell) in named if name or cell != ""},
            )


def _flat(value: Any) -> Any:
    if value != value:  # NaN is a blank cell.
        return None
    return orjson.dumps(value, default=str).decode() if isinstance(value, list | dict | tuple) else value


def _guarded(value: Any) -> Any:
    if type(value) is not str:
        return _flat(value)
    return "'" + value if _FORMULA.match(value) else value


def _write_delimited(
    path: Path, columns: dict[str, set[type]], rows: Iterable[list], delimiter: str, encoding: str
) -> None:
    guarded = [i for i, types in enumerate(columns.values()) if types & {str, list, dict, tuple}]
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(_guarded, columns))
        for row in rows:
            for i in guarded:
                if type(cell := row[i]) is not str or cell[:1] in _FORMULA_STARTS:
                    row[i] = None if cell is None else _guarded(cell)
            writer.writerow(row)


def _write_workbook(path: Path, columns: dict[str, set[type]], rows: Iterable[list]) -> None:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "tmpdir": str(path.parent), "nan_inf_to_errors": True}
    with Workbook(path, options) as workbook:
        sheet, wrapped = workbook.add_worksheet(), workbook.add_format({"text_wrap": True, "valign": "top"})
        sheet.freeze_panes(1, 0)
        for i, name in enumerate(columns):
            sheet.set_column(i, i, *((70, wrapped) if name in ("sentence", "text") else (max(12, len(name) + 2),)))
        for number, row in enumerate(chain([list(columns)], rows)):
            if number == _XLSX_ROWS:
                raise InputError(f"xlsx holds {_XLSX_ROWS:,} rows; write CSV or Parquet instead")
            for i, value in enumerate(map(_flat, row)):
                if isinstance(value, bool | float) or (isinstance(value, int) and abs(value) < 10**15):
                    sheet.write(number, i, value)
                elif value is not None:
                    if len(str(value)) > _XLSX_CELL:
                        raise InputError(f"row {number + 1}: an xlsx cell holds {_XLSX_CELL:,} characters; write CSV")
                    sheet.write_string(number, i, str(value))


def _write_parquet(path: Path, columns: dict[str, set[type]], rows: Iterable[list]) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    kinds: list[tuple[set[type], Any]] = [
        ({bool}, pyarrow.bool_()),
        ({int}, pyarrow.int64()),
        ({int, float}, pyarrow.float64()),
    ]
    schema = pyarrow.schema(
        (name, next((kind for held, kind in kinds if types and types <= held), pyarrow.string()))
        for name, types in columns.items()
    )
    rows = iter(rows)
    with ParquetWriter(path, schema) as writer:
        while batch := list(islice(rows, _PARQUET_BATCH)):
            arrays = [
                [cell if cell is None else str(_flat(cell)) for cell in cells]
                if types != {str} and field.type == "string"
                else cells
                for field, types, cells in zip(schema, columns.values(), zip(*batch, strict=True), strict=True)
            ]
            writer.write_table(pyarrow.table(arrays, schema=schema))


def write_rows(path: Path, kind: str, columns: dict[str, set[type]], rows: Iterable[list], is_ascii: bool) -> None:
    """`columns` gives the types of the values, other than None, in each."""
    if kind == "xlsx":
        _write_workbook(path, columns, rows)
    elif kind == "parquet":
        _write_parquet(path, columns, rows)
    else:
        # Excel needs a byte-order mark to read UTF-8. Some other readers trip on one.
        _write_delimited(path, columns, rows, "\t" if kind == "tsv" else ",", "utf-8" if is_ascii else "utf-8-sig")
