"""Survey tools put more rows of headings below the header."""

from collections.abc import Sequence

from spacy_suicide_sent.errors import InputError

from .columns import cell_text
from .sheets import Row

_QUALTRICS_HEADINGS = {"StartDate": "Start Date", "ResponseId": "Response ID", "RecordedDate": "Recorded Date"}
_QUALTRICS_IDS = '{"ImportId":'
_SURVEYMONKEY_HEADING = "Open-Ended Response"
_MOST_HEADINGS = 2


def _is_heading(row: Row) -> bool:
    return any(
        cell_text(cell).startswith(_QUALTRICS_IDS)
        or cell in (_SURVEYMONKEY_HEADING, _QUALTRICS_HEADINGS.get(name, _QUALTRICS_IDS))
        for name, cell in row.cells.items()
    )


def heading_count(top: Sequence[Row | InputError]) -> int:
    """How many of a table's first rows are questions and codes rather than answers."""
    headings = [
        number for number, row in enumerate(top[:_MOST_HEADINGS], 1) if isinstance(row, Row) and _is_heading(row)
    ]
    return max(headings, default=0)
