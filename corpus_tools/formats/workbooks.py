"""Excel's workbooks. Text always stays text."""

import re
import warnings
import zlib
from collections.abc import Iterator
from datetime import date, datetime
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from spacy_suicide_sent.errors import InputError

from .base import Source
from .columns import cell_text, text_columns
from .headers import HEADER_WITHIN, IsHeader, filled_columns, find_header
from .sheets import Batches, Column, Grid, Line, TableFormat, flat

_MOST_ROWS, _MOST_IN_A_CELL = 1_048_576, 32_767
_EXACT_BELOW = 10**15  # Excel keeps 15 digits of a number.
_FIRST_SURE_YEAR = 1901  # It has no dates before 1900, and has that year wrong.
_FORMULA_OR_ERROR = re.compile(rb'<f[ >]| t="e"')


def _has_formulas(file: BinaryIO) -> bool:
    """Raises BadZipFile for anything but xlsx. Calamine would open older kinds, and lose their error cells."""
    with ZipFile(file) as archive:
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml")]
        if not sheets:
            raise BadZipFile
        return any(_FORMULA_OR_ERROR.search(archive.read(name)) for name in sheets)


def _stored_cells(file: BinaryIO, sheet: str, computed: bool) -> Iterator[Any]:
    from openpyxl import load_workbook
    from openpyxl.cell.read_only import EMPTY_CELL

    stored = load_workbook(file, read_only=True, data_only=computed)[sheet]
    stored.reset_dimensions()  # Some programs state a sheet's size wrongly.
    return (cell for row in stored.iter_rows() for cell in row if cell is not EMPTY_CELL)


def _restore_lost_cells(rows: list[list[Any]], file: BinaryIO, sheet: str, text_positions: list[int]) -> None:
    """Calamine gives an error such as #N/A as a blank. It gives a blank or 0 for a text that became a formula."""

    def restore(cell: Any) -> None:
        rows.extend([""] * len(rows[0]) for _ in range(cell.row - len(rows)))
        if cell.column <= len(rows[0]):
            rows[cell.row - 1][cell.column - 1] = cell.value

    failed = set()
    for cell in _stored_cells(file, sheet, computed=True):
        if cell.data_type == "e":
            restore(cell)
        has_no_result = cell.data_type == "e" or (cell.data_type == "n" and cell.value in (None, 0))
        if has_no_result and cell.column - 1 in text_positions:
            failed.add((cell.row, cell.column))
    for cell in _stored_cells(file, sheet, computed=False) if failed else ():
        if cell.data_type == "f" and (cell.row, cell.column) in failed:
            restore(cell)


def _fill_merged_cells(rows: list[list[Any]], sheet: CalamineSheet, header: int, text_positions: list[int]) -> set[int]:
    """A cell that is merged down several rows belongs to each. Gives the rows that share their text in that way."""
    sharing_text = set()
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom + 1, len(rows))):
            if column < len(rows[row]) and filled_columns(rows[row]):
                if column in text_positions and row > header:
                    sharing_text.add(row)
                elif top >= header or row == header:
                    rows[row][column] = rows[top][column]
    return sharing_text


def _plain(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63 else cell


def _sheet_with_header(file: BinaryIO, source: Source, is_header: IsHeader) -> tuple[CalamineSheet, int] | None:
    workbook = CalamineWorkbook.from_filelike(file)
    names = [name for name in workbook.sheet_names if source.options.sheet in (None, name)]
    if not names:
        raise InputError(f"{source}: no sheet has that name; there are {', '.join(workbook.sheet_names)}")
    found = []
    for sheet in map(workbook.get_sheet_by_name, names):
        header = find_header(sheet.to_python(skip_empty_area=False, nrows=2 * HEADER_WITHIN), is_header)
        if header is not None:
            found.append((sheet, header))
    if len(found) > 1:
        raise InputError(f"{source}: choose one of the sheets {', '.join(one.name for one, _ in found)} with --sheet")
    return found[0] if found else None


def _read(source: Source, is_header: IsHeader) -> Grid | None:
    with source.binary() as file:
        try:
            has_formulas = _has_formulas(file)
            file.seek(0)
            if not (found := _sheet_with_header(file, source, is_header)):
                return None
        except (BadZipFile, zlib.error, CalamineError):
            cause = "not a workbook that we read, or damaged or protected by a password"
            raise InputError(f"{source}: {cause}; save it as .xlsx") from None
        sheet, header = found
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        names = list(map(cell_text, rows[header]))
        text_positions = list(map(names.index, text_columns(names, source.options.text_column)))
        if has_formulas:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # openpyxl lists what it would lose if it saved the file.
                _restore_lost_cells(rows, file, sheet.name, text_positions)
    sharing_text = _fill_merged_cells(rows, sheet, header, text_positions)
    lines = (
        InputError(f"{source}:{row + 1}: the text's cell is merged with the one above; give each text one row")
        if row in sharing_text
        else Line(row + 1, list(map(_plain, rows[row])))
        for row in range(header + 1, len(rows))
    )
    return Grid(list(map(_plain, rows[header])), lines)


def _is_excel_date(value: Any) -> bool:
    return isinstance(value, date) and value.year >= _FIRST_SURE_YEAR and not getattr(value, "tzinfo", None)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _MOST_IN_A_CELL // 2 and len(text.encode("utf-16-le")) > 2 * _MOST_IN_A_CELL:
        raise InputError(
            f"row {row + 1}: an xlsx cell holds {_MOST_IN_A_CELL:,} characters, an emoji as two; write CSV"
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup of its own.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _write(path: Path, columns: list[Column], batches: Batches) -> None:
    from xlsxwriter import Workbook

    names = [column.name for column in columns]
    with Workbook(path, {"constant_memory": True, "tmpdir": str(path.parent), "nan_inf_to_errors": True}) as workbook:
        sheet, wrapped = workbook.add_worksheet(), workbook.add_format({"text_wrap": True, "valign": "top"})
        day, moment = (workbook.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
        sheet.freeze_panes(1, 0)
        for position, column in enumerate(columns):
            if column.name in ("sentence", "text"):
                sheet.set_column(position, position, 70, wrapped)
            else:
                sheet.set_column(position, position, max(20 if datetime in column.types else 12, len(column.name) + 2))
        for number, row in enumerate(chain([names], chain.from_iterable(batches()))):
            if number == _MOST_ROWS:
                raise InputError(f"xlsx holds {_MOST_ROWS:,} rows; write CSV or Parquet instead")
            for position, value in enumerate(map(flat, row)):
                if isinstance(value, bool | float) or (isinstance(value, int) and abs(value) < _EXACT_BELOW):
                    sheet.write(number, position, value)
                elif _is_excel_date(value):
                    sheet.write_datetime(number, position, value, moment if isinstance(value, datetime) else day)
                elif value is not None:
                    _write_text(sheet, number, position, str(value))


XLSX = TableFormat(_read, _write)
