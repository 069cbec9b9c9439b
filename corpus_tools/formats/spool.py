"""Writes rows whose columns differ. They wait in a nameless file until every column is known, so memory stays flat."""

import pickle
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from .labels import UNLABELLED
from .sheets import Batch, Column, table_format

_ROWS_AT_ONCE = 4000


class NamedRow(NamedTuple):
    names: tuple[str, ...]
    cells: list[Any]


class _Run(NamedTuple):
    """Neighbouring rows that have the same columns, and the number of each one's document."""

    cells_by_column: dict[str, tuple[Any, ...]]
    documents: list[int]

    def cells(self, name: str) -> Sequence[Any]:
        """Also of a column that only other rows have."""
        if name in self.cells_by_column:
            return self.cells_by_column[name]
        if name == "document_number":
            return self.documents
        if name == "sentence":
            return self.cells("text")
        return [UNLABELLED if name in ("gold", "labels") else None] * len(self.documents)


def _runs(rows: list[NamedRow], documents: list[int]) -> Iterator[_Run]:
    start = 0
    for names, alike in groupby(rows, attrgetter("names")):
        cells = [row.cells for row in alike]
        yield _Run(dict(zip(names, zip(*cells, strict=True), strict=True)), documents[start : start + len(cells)])
        start += len(cells)


class _Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._batches = file, 0
        self._id_hashes = array("q")
        self.columns: dict[str, Column] = {}

    def fill(self, documents: Iterable[list[NamedRow]]) -> None:
        waiting: list[NamedRow] = []
        numbers: list[int] = []
        for number, rows in enumerate(documents, 1):
            if rows[0].names[0] == "id" and rows[0].cells[0] is None:
                for row in rows:
                    row.cells[0] = number
            self._id_hashes.append(hash(str(rows[0].cells[0]).strip()))
            waiting += rows
            numbers += [number] * len(rows)
            if len(waiting) >= _ROWS_AT_ONCE:
                self._store(list(_runs(waiting, numbers)))
                waiting, numbers = [], []
        if waiting:
            self._store(list(_runs(waiting, numbers)))

    def _store(self, runs: list[_Run]) -> None:
        for run in runs:
            for name, cells in run.cells_by_column.items():
                column = self.columns.get(name) or self.columns.setdefault(name, Column(name, is_ascii=name.isascii()))
                column.types.update(map(type, cells))
                if column.is_ascii and not column.types.isdisjoint((str, list, dict, tuple)):
                    column.is_ascii = "".join(map(str, cells)).isascii()
        pickle.dump(runs, self._file)
        self._batches += 1

    def settle_columns(self, holds_records: bool) -> None:
        columns = self.columns = self.columns or {name: Column(name) for name in ("id", "text")}
        for column in columns.values():
            column.types.discard(type(None))
        if not holds_records or "sentence_number" not in columns:
            return
        if "text" in columns:  # Those of documents that have no sentences, whose text goes under `sentence`.
            columns["sentence"].is_ascii &= columns.pop("text").is_ascii
        if len(np.unique(self._id_hashes)) < len(self._id_hashes):
            self.columns = {"id": columns["id"], "document_number": Column("document_number", {int}), **columns}

    def batches(self) -> Iterator[Batch]:
        self._file.seek(0)
        for _ in range(self._batches):
            runs = pickle.load(self._file)
            yield [list(chain.from_iterable(run.cells(name) for run in runs)) for name in self.columns]


def write_table(kind: str, documents: Iterable[list[NamedRow]], path: Path, holds_records: bool = True) -> None:
    """Where documents share an id, a table of sentences gains `document_number`, which keeps them apart."""
    with tempfile.TemporaryFile(dir=path.parent) as file:
        spool = _Spool(file)
        spool.fill(documents)
        spool.settle_columns(holds_records)
        table_format(kind).write(path, list(spool.columns.values()), spool.batches)
