"""Reads Excel's workbooks."""

import warnings
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from spacy_suicide_sent.errors import InputError

from . import workbook_writer
from .base import Source
from .columns import cell_text, text_columns
from .headers import HEADER_WITHIN, IsHeader, filled_columns, find_header
from .sheets import Grid, Line, TableFormat

_FORMULA_OR_ERROR = (b"<f>", b"<f ", b' t="e"')


def _has_formulas(file: BinaryIO) -> bool:
    """Raises BadZipFile for anything but xlsx. Calamine would open older kinds, and lose their error cells."""
    with ZipFile(file) as archive:
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml")]
        if not sheets:
            raise BadZipFile
        return any(sign in xml for xml in map(archive.read, sheets) for sign in _FORMULA_OR_ERROR)


def _stored_cells(file: BinaryIO, sheet: str, computed: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    stored = load_workbook(file, read_only=True, data_only=computed)[sheet]
    stored.reset_dimensions()  # Some programs state a sheet's size wrongly.
    return (cell for row in stored.iter_rows() for cell in row if hasattr(cell, "row"))  # Gaps have no place.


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


def _plain(cells: list[Any]) -> list[Any]:
    """A workbook holds whole numbers as it does fractions."""
    return [int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 2**63 else cell for cell in cells]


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
        else Line(row + 1, _plain(rows[row]))
        for row in range(header + 1, len(rows))
    )
    return Grid(_plain(rows[header]), lines)


XLSX = TableFormat(_read, workbook_writer.write)
