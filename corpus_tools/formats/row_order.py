"""Groups a table's rows into documents, by their ids and sentence numbers."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_suicide_sent.errors import InputError

from .columns import cell_number, cell_text
from .sheets import Row

_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")


def _sentence_number(row: Row) -> float | None:
    return cell_number(row.cells["sentence_number"]) if "sentence_number" in row.cells else None


def _follows(before: float | None, number: float | None) -> bool:
    return before is None or number is None or number > before or (number == before and number > 1)


@dataclass(frozen=True)
class RowOrder:
    id_column: str

    def document(self, row: Row) -> str:
        """What the rows of one document have in common. It is empty where the id is."""
        name = cell_text(row.cells[self.id_column]).strip()
        return f"{name} {cell_text(row.cells['document_number'])}" if "document_number" in row.cells else name

    def continues(self, earlier: Row, row: Row) -> bool:
        if not (document := self.document(row)) or document != self.document(earlier):
            return False
        return _follows(_sentence_number(earlier), _sentence_number(row))

    def is_in_order(self, rows: Sequence[Row]) -> bool:
        """Whether each document's rows lie together, numbered from the first."""
        document, before = "", None
        for row in rows:
            name, number = self.document(row), _sentence_number(row)
            if name and name == document and _follows(before, number):
                if number == before:
                    return False
            elif number not in (0, 1):
                return False
            document, before = name, number
        return True

    def is_scattered(self, rows: Iterable[Row]) -> bool:
        """Whether a document turns up twice, as it does after a sort. This keeps eight bytes for each."""
        starts, earlier = array("q"), None
        for row in rows:
            if not (earlier and self.continues(earlier, row)):
                starts.append(hash(self.document(row)))
            earlier = row
        return len(np.unique(starts)) < len(starts)

    def restored(self, rows: list[Row]) -> list[Row] | None:
        """Each document's rows together and in order again after a sort, if their numbers allow it."""
        documents: dict[str, dict[float, Row]] = {}
        for row in rows:
            number, name = _sentence_number(row), self.document(row)
            if number is None or not name or documents.setdefault(name, {}).setdefault(number, row) is not row:
                return None
        return [found[number] for found in documents.values() for number in sorted(found)]

    def check_ids(self, rows: Iterable[Row | InputError]) -> Iterator[Row | InputError]:
        """Puts an error in place of each sentence whose document is in doubt."""
        has_ids = False
        for row in rows:
            if isinstance(row, Row):
                name = cell_text(row.cells[self.id_column]).strip()
                if _ROUNDED_ID.fullmatch(name):
                    row = InputError(f"{row.place}: a spreadsheet has rounded this id; import the column as text")
                elif has_ids and not self.document(row):
                    row = InputError(f"{row.place}: the id is blank; fill it down, so that each row has its document's")
                has_ids = has_ids or bool(name)
            yield row

    def has_twins(self, rows: Sequence[Row]) -> bool:
        """Whether an id has two first sentences."""
        firsts = [self.document(row) for row in rows if _sentence_number(row) == 1]
        return len(set(firsts)) < len(firsts)
