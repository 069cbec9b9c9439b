"""Writes a workbook of one sheet, in which text always stays text."""

from collections.abc import Callable
from datetime import date, datetime
from itertools import chain
from math import isfinite
from pathlib import Path
from typing import Any

from spacy_suicide_sent.errors import InputError

from .sheets import Batches, Column, flat

_MOST_ROWS, _MOST_IN_A_CELL = 1_048_576, 32_767
_EXACT_BELOW = 10**15  # Excel keeps 15 digits of a number.
_FIRST_SURE_YEAR = 1901  # It has no dates before 1900, and has that year wrong.


class _Sheet:
    def __init__(self, workbook: Any, columns: list[Column]) -> None:
        self._sheet = workbook.add_worksheet()
        self._day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._sheet.freeze_panes(1, 0)
        wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
        for position, column in enumerate(columns):
            if column.name in ("sentence", "text"):
                self._sheet.set_column(position, position, 70, wrapped)
            else:
                width = max(20 if datetime in column.types else 12, len(column.name) + 2)
                self._sheet.set_column(position, position, width)

    def writer_of(self, cells: list[Any]) -> Callable[[int, int, Any], object]:
        """Most cells are scores or text, so those skip the questions that `write` asks."""
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {float} and all(isfinite(cell) for cell in cells if cell is not None):
            return self._sheet.write_number
        return self.write_text if kinds == {str} else self.write

    def write(self, row: int, column: int, cell: Any) -> None:
        value = flat(cell)
        if (isinstance(value, float) and isfinite(value)) or (isinstance(value, int) and abs(value) < _EXACT_BELOW):
            self._sheet.write(row, column, value)
        elif isinstance(value, date) and value.year >= _FIRST_SURE_YEAR and not getattr(value, "tzinfo", None):
            self._sheet.write_datetime(row, column, value, self._moment if isinstance(value, datetime) else self._day)
        elif value is not None:
            self.write_text(row, column, str(value))

    def write_text(self, row: int, column: int, text: str) -> None:
        if len(text) > _MOST_IN_A_CELL // 2 and len(text.encode("utf-16-le")) > 2 * _MOST_IN_A_CELL:
            raise InputError(
                f"row {row + 1}: an xlsx cell holds {_MOST_IN_A_CELL:,} characters, an emoji as two; write CSV"
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup of its own.
            self._sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(row, column, text)


def write(path: Path, columns: list[Column], batches: Batches) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "tmpdir": str(path.parent)}) as workbook:
        sheet, row = _Sheet(workbook, columns), 0
        for batch in chain([[[column.name] for column in columns]], batches()):
            writers = list(map(sheet.writer_of, batch))
            for cells in zip(*batch, strict=True):
                if row == _MOST_ROWS:
                    raise InputError(f"xlsx holds {_MOST_ROWS:,} rows; write CSV or Parquet instead")
                for position, cell in enumerate(cells):
                    if cell is not None:
                        writers[position](row, position, cell)
                row += 1
