"""Rows that are no documents: further headings below the header, and totals."""

import re
from collections.abc import Iterator

from spacy_suicide_sent.errors import InputError

from .base import Source
from .columns import ID_COLUMNS, cell_text, find_columns, is_blank, text_columns
from .sheets import Row, Table

_QUALTRICS_HEADINGS = {"StartDate": "Start Date", "ResponseId": "Response ID", "RecordedDate": "Recorded Date"}
_QUALTRICS_IDS = '{"ImportId":'
_SURVEYMONKEY_HEADING = "Open-Ended Response"
_MOST_HEADINGS = 2
_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum|mean|average):?\s*")


def _is_survey_heading(row: Row) -> bool:
    return any(
        cell.startswith(_QUALTRICS_IDS) or cell in (_SURVEYMONKEY_HEADING, _QUALTRICS_HEADINGS.get(name))
        for name, cell in zip(row.cells, map(cell_text, row.cells.values()), strict=True)
    )


def _is_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(cell_text(next(iter(row.cells.values())))))


def data_rows(table: Table, source: Source) -> Iterator[Row | InputError]:
    options = source.options
    writing = [*text_columns(table.names, options.text_column), *find_columns(table.names, ["title", "text"])]
    ids = find_columns(table.names, [options.id_column] if options.id_column else ID_COLUMNS)[:1]
    for number, row in enumerate(table.rows):
        if isinstance(row, Row):
            if number < _MOST_HEADINGS and _is_survey_heading(row):
                continue
            if all(is_blank(row.cells[name]) for name in writing):
                gives_units = number == 0 and ids and is_blank(row.cells[ids[0]])
                if gives_units or _is_total(row):
                    source.warn(f"{row.place}: passed over a row of {'headings' if gives_units else 'totals'}")
                    continue
        yield row
