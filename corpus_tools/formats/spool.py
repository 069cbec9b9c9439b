"""Writes rows whose columns differ. They wait in a nameless file until every column is known, so memory stays flat."""

import pickle
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from .labels import UNLABELLED
from .sheets import Column, table_format

_ROWS_AT_ONCE = 4000


class NamedRow(NamedTuple):
    names: tuple[str, ...]
    cells: list[Any]


class _Run(NamedTuple):
    """Neighbouring rows that have the same columns, and the number of each one's document."""

    names: tuple[str, ...]
    rows: list[list[Any]]
    documents: list[int]


class _Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._batches = file, 0
        self._id_hashes = array("q")
        self.columns: dict[str, Column] = {}

    def fill(self, documents: Iterable[list[NamedRow]]) -> None:
        runs: list[_Run] = []
        waiting = 0
        for number, rows in enumerate(documents, 1):
            for names, cells in rows:
                if names[0] == "id" and cells[0] is None:
                    cells[0] = number
                if not runs or runs[-1].names != names:
                    runs.append(_Run(names, [], []))
                runs[-1].rows.append(cells)
                runs[-1].documents.append(number)
            self._id_hashes.append(hash(str(rows[0].cells[0]).strip()))
            if (waiting := waiting + len(rows)) >= _ROWS_AT_ONCE:
                self._store(runs)
                runs, waiting = [], 0
        if runs:
            self._store(runs)

    def _store(self, runs: list[_Run]) -> None:
        for run in runs:
            for name, cells in zip(run.names, zip(*run.rows, strict=True), strict=True):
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

    def _aligned(self, run: _Run) -> Iterator[list[Any]]:
        for document, cells in zip(run.documents, run.rows, strict=True):
            row = {"gold": UNLABELLED, "labels": UNLABELLED, "document_number": document}
            row.update(zip(run.names, cells, strict=True))
            row.setdefault("sentence", row.get("text"))
            yield [row.get(name) for name in self.columns]

    def batches(self) -> Iterator[list[list[Any]]]:
        self._file.seek(0)
        names = tuple(self.columns)
        for _ in range(self._batches):
            runs = pickle.load(self._file)
            yield [row for run in runs for row in (run.rows if run.names == names else self._aligned(run))]


def write_table(kind: str, documents: Iterable[list[NamedRow]], path: Path, holds_records: bool = True) -> None:
    """Where documents share an id, a table of sentences gains `document_number`, which keeps them apart."""
    with tempfile.TemporaryFile(dir=path.parent) as file:
        spool = _Spool(file)
        spool.fill(documents)
        spool.settle_columns(holds_records)
        table_format(kind).write(path, list(spool.columns.values()), spool.batches)
