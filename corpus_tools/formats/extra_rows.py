"""Rows that are no documents: further headings below the header, and totals."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from spacy_suicide_sent.errors import InputError

from .base import Source
from .columns import ID_COLUMNS, RESPONDENT_COLUMNS, cell_text, find_columns, is_blank, text_columns
from .sheets import Row, Table

_QUALTRICS_HEADINGS = {"StartDate": "Start Date", "ResponseId": "Response ID", "RecordedDate": "Recorded Date"}
_QUALTRICS_IDS = ('{"ImportId":', "{'ImportId':")
_SURVEY_HEADINGS = ("ResponseID", "Open-Ended Response")  # Those of older Qualtrics, and of SurveyMonkey.
_MOST_HEADINGS = 2
_TOTAL = re.compile(r"(?i)\s*((grand )?totals?|sum|mean|average):?\s*")


def _is_survey_heading(row: Row) -> bool:
    return any(
        cell.startswith(_QUALTRICS_IDS) or cell in (*_SURVEY_HEADINGS, _QUALTRICS_HEADINGS.get(name))
        for name, cell in zip(row.cells, map(cell_text, row.cells.values()), strict=True)
    )


def _lacks_respondent(row: Row) -> bool:
    return any(is_blank(row.cells[name]) for name in find_columns(row.cells, RESPONDENT_COLUMNS))


def _count_headings(top: list[Row | InputError], source: Source) -> int:
    """What lies above a survey's heading is one too, as Qualtrics's questions are."""
    rows = {number: row for number, row in enumerate(top, 1) if isinstance(row, Row)}
    if headings := [number for number, row in rows.items() if _is_survey_heading(row)]:
        return max(headings)
    if [number for number, row in rows.items() if _lacks_respondent(row)] != [1]:
        return 0
    if not (find_columns(rows[1].cells, ["collector_id", "collectorid"]) or "Response" in rows[1].cells.values()):
        source.warn(f"{rows[1].place}: passed over a row with no respondent, as a survey's headings")
    return 1


def _is_total(row: Row) -> bool:
    return bool(_TOTAL.fullmatch(cell_text(next(iter(row.cells.values())))))


def data_rows(table: Table, source: Source) -> Iterator[Row | InputError]:
    options = source.options
    writing = [*text_columns(table.names, options.text_column), *find_columns(table.names, ["title", "text"])]
    ids = find_columns(table.names, [options.id_column] if options.id_column else ID_COLUMNS)[:1]
    top = list(islice(table.rows, _MOST_HEADINGS))
    headings = _count_headings(top, source)
    for number, row in enumerate(chain(top, table.rows)):
        if isinstance(row, Row):
            if number < headings:
                continue
            if all(is_blank(row.cells[name]) for name in writing):
                gives_units = number == 0 and ids and is_blank(row.cells[ids[0]])
                if gives_units or _is_total(row):
                    source.warn(f"{row.place}: passed over a row of {'headings' if gives_units else 'totals'}")
                    continue
        yield row
