"""Writes a workbook of one sheet, in which text always stays text.

The XML is made here, a column at a time, because libraries that take a cell at a time are slower than labelling.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import chain
from math import isfinite
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from spacy_suicide_sent.errors import InputError

from .sheets import Batch, Batches, Column, flat, rendered

_MOST_ROWS, _MOST_IN_A_CELL = 1_048_576, 32_767
_EXACT_BELOW = 10**15  # Excel keeps 15 digits of a number.
_FIRST_SURE_YEAR = 1901  # It has no dates before 1900, and has that year wrong.
_DAY_ZERO = datetime(1899, 12, 30)
_MOST_BYTES_IN_A_PLAIN_ZIP = 2_000_000_000
_QUICK_COMPRESSION = 2
# Excel writes a character that XML lacks as _x001B_, so text of that form needs its underscore written in that way.
_NOT_IN_XML = "\0-\x08\x0b-\x1f\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f"[&<>{_NOT_IN_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_IN_XML}])")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_WRAPPED, _DAY, _MOMENT = 1, 2, 3  # Places in `cellXfs` below.
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_PACKAGE}/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Default Extension="xml" ContentType="application/xml"/>
        <Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
        <Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
        <Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>
        </Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
        <Relationship Id="rId1" Type="{_RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>
        </Relationships>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
        <Relationship Id="rId1" Type="{_RELATIONSHIPS}/worksheet" Target="worksheets/sheet1.xml"/>
        <Relationship Id="rId2" Type="{_RELATIONSHIPS}/styles" Target="styles.xml"/>
        </Relationships>""",
    "xl/workbook.xml": f"""<workbook xmlns="{_SPREADSHEET}" xmlns:r="{_RELATIONSHIPS}">
        <bookViews><workbookView/></bookViews>
        <sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>
        </workbook>""",
    "xl/styles.xml": f"""<styleSheet xmlns="{_SPREADSHEET}">
        <numFmts count="2">
        <numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/>
        </numFmts>
        <fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>
        <fills count="2">
        <fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
        </fills>
        <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
        <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
        <cellXfs count="4">
        <xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
        <xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" applyAlignment="1">
        <alignment vertical="top" wrapText="1"/></xf>
        <xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
        <xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
        </cellXfs>
        <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
        </styleSheet>""",
}
_FROZEN_HEADER = (
    '<sheetViews><sheetView tabSelected="1" workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/><selection pane="bottomLeft"/>'
    "</sheetView></sheetViews>"
)


def _letters(position: int) -> str:
    """A, B, ... Z, AA, from position 0."""
    earlier, last = divmod(position, 26)
    return (_letters(earlier - 1) if earlier else "") + chr(ord("A") + last)


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def _cell(value: Any) -> str:
    """All of a cell's XML that follows its address."""
    if type(value) is not str:
        value = flat(value)
        if value is None:
            return "/>"
        if isinstance(value, bool):
            return f' t="b"><v>{value:d}</v></c>'
        if (isinstance(value, float) and isfinite(value)) or (isinstance(value, int) and abs(value) < _EXACT_BELOW):
            return f"><v>{value}</v></c>"
        if isinstance(value, date) and value.year >= _FIRST_SURE_YEAR and not getattr(value, "tzinfo", None):
            style, moment = (_MOMENT, value) if isinstance(value, datetime) else (_DAY, datetime.combine(value, time()))
            return f' s="{style}"><v>{(moment - _DAY_ZERO) / timedelta(days=1)}</v></c>'
    return f' t="inlineStr"><is><t xml:space="preserve">{_NEEDS_ESCAPE.sub(_escape, str(value))}</t></is></c>'


def _wrapped_cell(value: Any) -> str:
    cell = _cell(value)
    return cell if cell.startswith(" s=") else f' s="{_WRAPPED}"{cell}'


def _holds_prose(column: Column) -> bool:
    return column.name in ("sentence", "text")


def _refuse_long_cells(values: list[Any], first_row: int) -> None:
    for row, value in enumerate(values, first_row):
        if len(str(flat(value)).encode("utf-16-le")) > 2 * _MOST_IN_A_CELL:
            raise InputError(
                f"row {row}: an xlsx cell holds {_MOST_IN_A_CELL:,} characters, an emoji as two; write CSV"
            )


def _rows(columns: list[Column], batch: Batch, numbers: range) -> Iterator[str]:
    addresses = [f'<c r="{_letters(position)}' for position in range(len(columns))]
    cells = [
        rendered(values, _wrapped_cell if _holds_prose(column) else _cell)
        for column, values in zip(columns, batch, strict=True)
    ]
    for values, written in zip(batch, cells, strict=True):
        if max(map(len, written)) > _MOST_IN_A_CELL // 2:
            _refuse_long_cells(values, numbers.start)
    for number, row in zip(map(str, numbers), zip(*cells, strict=True), strict=True):
        addressed = [f'{address}{number}"{cell}' for address, cell in zip(addresses, row, strict=True) if cell != "/>"]
        yield f'<row r="{number}">{"".join(addressed)}</row>'


def _write_rows(file: IO[bytes], columns: list[Column], batches: Batches) -> int:
    """Returns how many there are, with the header."""
    count = 0
    for batch in chain([[[column.name] for column in columns]], batches()):
        numbers = range(count + 1, count + 1 + len(batch[0]))
        if (count := numbers[-1]) > _MOST_ROWS:
            raise InputError(f"xlsx holds {_MOST_ROWS:,} rows; write CSV or Parquet instead")
        file.write("".join(_rows(columns, batch, numbers)).encode())
    return count


def _column_layout(number: int, column: Column) -> str:
    width = 70 if _holds_prose(column) else max(20 if datetime in column.types else 12, len(column.name) + 2)
    style = _WRAPPED if _holds_prose(column) else 0
    return f'<col min="{number}" max="{number}" width="{min(width, 254) + 0.71}" style="{style}" customWidth="1"/>'


def write(path: Path, columns: list[Column], batches: Batches) -> None:
    # The rows wait in a nameless file, because the sheet and the archive both begin by saying how large it is.
    with (
        tempfile.TemporaryFile(dir=path.parent) as rows,
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_QUICK_COMPRESSION) as archive,
    ):
        count = _write_rows(rows, columns, batches)
        for name, content in _FIXED_PARTS.items():
            archive.writestr(name, _XML + content)
        size = f'<dimension ref="A1:{_letters(len(columns) - 1)}{count}"/>'
        layout = "".join(_column_layout(number, column) for number, column in enumerate(columns, 1))
        top = f'{_XML}<worksheet xmlns="{_SPREADSHEET}">{size}{_FROZEN_HEADER}<cols>{layout}</cols><sheetData>'
        is_huge = rows.tell() > _MOST_BYTES_IN_A_PLAIN_ZIP
        with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=is_huge) as sheet:
            sheet.write(top.encode())
            rows.seek(0)
            shutil.copyfileobj(rows, sheet)
            sheet.write(b"</sheetData></worksheet>")
