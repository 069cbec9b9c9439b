"""Lays one corpus's labels over the sentences of another that holds the same texts."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record, Sentence

Labels = list[str] | None


def _visible(text: str) -> str:
    """Without apostrophes too, since one that guards a cell such as "=)" stays when a CSV is saved as a workbook.

    A page's download leaves out NUL, which no CSV may hold.
    """
    return "".join(text.split()).replace("'", "").replace("\0", "")


def _visible_ranges(record: Record) -> list[range]:
    """Where each sentence lies, not counting white space, which formats lay out differently."""
    ranges, reached, stop = [], 0, 0
    for sentence in record.sentences:
        start = stop + len(_visible(record.text[reached : sentence.start]))
        stop = start + len(_visible(record.text[sentence.start : sentence.end]))
        ranges.append(range(start, stop))
        reached = sentence.end
    return ranges


def counterparts(records: list[Record], others: Iterable[Record]) -> list[Record | None]:
    """For each record, the other that has its text. Among several, ids decide, and then order."""
    texts = [_visible(record.text) for record in records]
    by_text: dict[str, dict[str, deque[Record]]] = {text: defaultdict(deque) for text in texts}
    for other in others:
        if (by_id := by_text.get(_visible(other.text))) is not None:
            by_id[str(other.fields.get("id"))].append(other)

    # Those that share an id are paired first, so that no other record takes one's counterpart.
    found: list[Record | None] = []
    for record, text in zip(records, texts, strict=True):
        same_id = by_text[text].get(str(record.fields.get("id")))
        found.append(same_id.popleft() if same_id else None)
    unpaired = {text: (other for same in by_id.values() for other in same) for text, by_id in by_text.items()}
    return [other or next(unpaired[text], None) for other, text in zip(found, texts, strict=True)]


def sentences_on(record: Record, other: Record) -> list[list[Sentence]]:
    """For each sentence of `record`, the sentences of `other` that overlap it."""
    theirs = _visible_ranges(other)
    starts, stops = [place.start for place in theirs], [place.stop for place in theirs]
    return [
        other.sentences[bisect_right(stops, ours.start) : bisect_left(starts, ours.stop)] if ours else []
        for ours in _visible_ranges(record)
    ]


def labels_on(record: Record, other: Record) -> list[Labels]:
    """For each sentence of `record`, the labels of the sentences of `other` that overlap it."""
    found: list[Labels] = []
    for sentence, overlapping in zip(record.sentences, sentences_on(record, other), strict=True):
        given = [labels for theirs in overlapping if (labels := theirs.labels) is not None]
        is_blank = not _visible(record.text[sentence.start : sentence.end])
        found.append(sorted(set().union(*given)) if given or is_blank else None)
    return found


def _pieced_together(record: Record, parts: list[Record]) -> Record | None:
    """The record with the predictions that its sentences have in `parts`, if each labelled one is there."""
    by_text = {_visible(part.text[one.start : one.end]): one for part in parts for one in part.sentences}
    sentences = []
    for ours in record.sentences:
        if theirs := by_text.get(_visible(record.text[ours.start : ours.end])):
            sentences.append({**theirs, "start": ours.start, "end": ours.end, "not_english": theirs.not_english})
        elif ours.gold is not None:
            return None
    return Record(parts[0].fields | {"text": record.text, "sentences": sentences, "not_english": False}, parts[0].place)


def predictions_for(gold: list[Record], predictions: Iterable[Record], name: str) -> Iterator[Record]:
    """The counterpart of each gold record, among the predictions called `name`.

    Where none has its whole text, as when rows were deleted from a sheet, those with its id may have its sentences.
    """
    with_id: dict[str, list[Record]] = {str(record.fields.get("id")): [] for record in gold if "id" in record.fields}

    def noted(other: Record) -> Record:
        with_id.get(str(other.fields.get("id")), []).append(other)
        return other

    for record, other in zip(gold, counterparts(gold, map(noted, predictions)), strict=True):
        if not (found := other or _pieced_together(record, with_id.get(str(record.fields.get("id")), []))):
            raise InputError(f"{record.place}: {name} has no document with this text")
        yield found
