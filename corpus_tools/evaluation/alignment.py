"""Lays one corpus's labels over the sentences of another that holds the same texts."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record

Labels = list[str] | None


def _visible(text: str) -> str:
    return "".join(text.split())


def _visible_edges(record: Record) -> list[int]:
    """Each sentence's start and end, not counting white space, which formats lay out differently."""
    edges, reached, seen = [], 0, 0
    for offset in (sentence[edge] for sentence in record.sentences for edge in ("start", "end")):
        seen += len(_visible(record.text[reached:offset]))
        edges.append(seen)
        reached = offset
    return edges


def counterparts(records: list[Record], others: Iterable[Record]) -> Iterator[Record | None]:
    """For each record, the other that has its text. Among several, ids decide, and then order."""
    wanted = {_visible(record.text) for record in records}
    by_text: dict[str, dict[str, list[Record]]] = defaultdict(dict)
    for other in others:
        if (text := _visible(other.text)) in wanted:
            by_text[text].setdefault(str(other.fields.get("id")), []).append(other)
    for record in records:
        by_id = by_text[_visible(record.text)]
        name = str(record.fields.get("id"))
        name = name if name in by_id else next(iter(by_id), name)
        same = by_id.get(name)
        yield same.pop(0) if same else None
        if not same:
            by_id.pop(name, None)


def labels_on(record: Record, other: Record) -> list[Labels]:
    """For each sentence of `record`, the labels of the sentences of `other` that overlap it."""
    ours, theirs, labels = _visible_edges(record), _visible_edges(other), other.labels
    starts, ends = theirs[::2], theirs[1::2]
    found: list[Labels] = []
    for start, end in zip(ours[::2], ours[1::2], strict=True):
        overlapped = labels[bisect_right(ends, start) : bisect_left(starts, end)] if end > start else [[]]
        known = [labels for labels in overlapped if labels is not None]
        found.append(sorted(set().union(*known)) if known else None)
    return found


def predictions_on(gold: list[Record], predictions: Iterable[Record], name: str) -> Iterator[list[Labels]]:
    for record, other in zip(gold, counterparts(gold, predictions), strict=True):
        if other is None:
            raise InputError(f"{record.place}: {name} has no document with this text")
        labels = labels_on(record, other)
        if any(ours is not None and theirs is None for ours, theirs in zip(record.gold, labels, strict=True)):
            raise InputError(f"{other.place}: a sentence that the gold labels has no prediction")
        yield labels
