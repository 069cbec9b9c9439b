"""Records as table rows: one per sentence, or one per document with its counts and shares."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson

from spacy_suicide_sent.schemes import clean_label, shipped_scheme

from .base import Fields, Writer
from .sheets import write_rows
from .table_reader import SCORE, UNLABELLED

# Column names, and a row's cells in that order.
NamedRow = tuple[tuple[str, ...], list[Any]]

_NOT_COLUMNS = frozenset(["id", "text", "sentences", "entities", "gold_entities"])
_OURS = frozenset(["sentence_number", "sentence", "labels", "gold", "evidence", "start", "end", "spacing"])
_SENTENCE_KEYS = frozenset(["start", "end", "labels", "gold", "scores", "evidence"])
_ROWS_AT_ONCE = 2000


def reason_in_words(reason: dict[str, Any]) -> str:
    if reason["voter"] == "lookup":
        return f"lookup: {reason['count']} of {reason['of']} such lines in training"
    source = f"{reason['voter']} {reason['rule']}" if "rule" in reason else reason["voter"]
    return source + ': "' + '", "'.join(reason["words"]) + '"' if reason["words"] else source


def evidence_in_words(evidence: dict[str, list[dict]] | str) -> str:
    if isinstance(evidence, str):
        return evidence
    return " | ".join([f"{label} ({'; '.join(map(reason_in_words, found))})" for label, found in evidence.items()])


def labels_cell(labels: list[str] | None) -> str:
    return UNLABELLED if labels is None else ", ".join(labels)


def metadata(fields: Fields) -> Fields:
    return {f"source_{key}" if key in _OURS else key: value for key, value in fields.items() if key not in _NOT_COLUMNS}


@lru_cache(maxsize=64)
def _columns(names: tuple[str, ...], scored: tuple[str, ...], shared: tuple[str, ...]) -> tuple[str, ...]:
    scores = [SCORE + label for label in scored]
    own = {*names, *scores}
    return (*names, *(f"source_{name}" if name in own else name for name in shared), *scores, "start", "end", "spacing")


def sentence_rows(fields: Fields) -> list[NamedRow]:
    """A text with no sentences keeps one row. `spacing` holds what lies between sentences, if not a line break."""
    text, shared = fields["text"], metadata(fields)
    shared_names, shared_cells = tuple(shared), shared.values()
    sentences = fields.get("sentences") or [{"start": 0, "end": len(text) if text.strip() else 0}]
    starts = [sentence["start"] for sentence in sentences]
    rows = []
    for number, (sentence, following) in enumerate(zip(sentences, [*starts[1:], None], strict=True), 1):
        start, end = sentence["start"], sentence["end"]
        row = {"id": fields.get("id"), "sentence_number": number, "sentence": text[start:end]}
        row["labels"] = labels_cell(sentence.get("labels", None if end > start else []))
        if "gold" in sentence:
            row["gold"] = labels_cell(sentence["gold"])
        if "evidence" in sentence:
            row["evidence"] = evidence_in_words(sentence["evidence"])
        if not _SENTENCE_KEYS.issuperset(sentence):
            row |= metadata({key: value for key, value in sentence.items() if key not in _SENTENCE_KEYS})
        around = text[:start] if number == 1 else "", text[end:following]
        spacing = None if around == ("", "" if following is None else "\n") else orjson.dumps(around).decode()
        scores = sentence.get("scores") or {}
        columns = _columns(tuple(row), tuple(scores), shared_names)
        rows.append((columns, [*row.values(), *shared_cells, *scores.values(), start, end, spacing]))
    return rows


def label_totals(fields: Fields, labels: Iterable[str]) -> Fields:
    """Shares are of the labelled sentences, and blank where there are none or the text is not English."""
    labelled = [sentence["labels"] for sentence in fields["sentences"] if sentence.get("labels") is not None]
    counts = Counter(label for given in labelled for label in set(map(clean_label, given)))
    counted = not fields.get("not_english")
    totals: Fields = {"sentence_count": len(labelled)}
    for label in sorted({*labels, *counts}):
        totals[f"{label}_count"] = counts[label] if counted else None
        totals[f"{label}_share"] = round(counts[label] / len(labelled), 4) if labelled and counted else None
    return totals


def document_rows(fields: Fields) -> list[NamedRow]:
    row = {"id": fields.get("id"), "text": fields["text"], **metadata(fields)}
    sentences = fields.get("sentences") or []
    if any(sentence.get("labels") is not None for sentence in sentences) or (
        "model" in fields and "sentences" in fields
    ):
        totals = label_totals(
            fields, (sentences and sentences[0].get("scores")) or fields.get("covers") or shipped_scheme().names
        )
        row = {f"source_{name}" if name in totals else name: cell for name, cell in row.items()} | totals
    return [(tuple(row), list(row.values()))]


def _rows_as_they_come(fields: Fields) -> list[NamedRow]:
    return sentence_rows(fields) if "sentences" in fields else document_rows(fields)


def _numbered(documents: Iterable[list[NamedRow]]) -> Iterator[NamedRow]:
    for number, rows in enumerate(documents, 1):
        for columns, cells in rows:
            if cells[0] is None and columns[0] == "id":
                cells[0] = number
            yield columns, cells


def write_table(kind: str, documents: Iterable[list[NamedRow]], path: Path) -> None:
    """Rows wait in a nameless file until every column is known, so memory stays flat and no column is lost."""
    columns: dict[str, set[type]] = {}
    rows, batches, is_ascii = _numbered(documents), 0, True
    with tempfile.TemporaryFile(dir=path.parent) as spool:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            for names, run in groupby(batch, itemgetter(0)):
                table = [cells for _, cells in run]
                for name, column in zip(names, zip(*table, strict=True), strict=True):
                    columns.setdefault(name, set()).update(map(type, column))
                    if is_ascii and columns[name] & {str, list, dict}:
                        is_ascii = name.isascii() and "".join(map(str, column)).isascii()
                pickle.dump((names, table), spool)
                batches += 1
        if "sentence" in columns and "text" in columns:
            columns.pop("text")
        spool.seek(0)

        def aligned() -> Iterator[list]:
            for _ in range(batches):
                names, table = pickle.load(spool)
                if names == tuple(columns):
                    yield from table
                else:
                    for cells in table:
                        row = {"gold": UNLABELLED, "labels": UNLABELLED, **dict(zip(names, cells, strict=True))}
                        row.setdefault("sentence", row.get("text"))
                        yield [row.get(name) for name in columns]

        types = {name: held - {type(None)} for name, held in columns.items()}
        write_rows(path, kind, types or {"id": set(), "text": set()}, aligned(), is_ascii)


def writer(kind: str, rows: str | None) -> Writer:
    encode = {"sentence": sentence_rows, "document": document_rows, None: _rows_as_they_come}[rows]
    return Writer(encode, partial(write_table, kind))
