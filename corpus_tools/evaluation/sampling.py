"""Draws documents at random, to be labelled blind."""

import heapq
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from spacy_suicide_sent.span_groups import SENTENCES
from spacy_suicide_sent.text.language import not_english
from spacy_suicide_sent.text.reading import read_words

from ..corpus.docs import blank_pipeline, to_doc
from ..corpus.records import Record
from ..formats.base import Fields


@dataclass(order=True)
class _Drawn:
    """The sample is the documents that drew the highest `ticket`."""

    ticket: float
    fields: Fields = field(compare=False)


def _english_sentences(record: Record, mode: str) -> list[Fields]:
    """Offsets alone, so that the sample holds nobody's labels."""
    doc = to_doc(record, blank_pipeline())
    is_foreign = not_english(read_words([doc], mode))
    if record.sentences:
        offsets = [{"start": sentence.start, "end": sentence.end} for sentence in record.sentences]
        is_foreign = is_foreign | [sentence.not_english for sentence in record.sentences]
    else:
        offsets = [{"start": span.start_char, "end": span.end_char} for span in doc.spans[SENTENCES]]
    return [sentence for sentence, foreign in zip(offsets, is_foreign, strict=True) if not foreign]


def blind_sample(records: Iterable[Record], size: int, seed: int, mode: str, keep: tuple[str, ...]) -> list[Fields]:
    """In random order, with only the English sentences, and of the other fields only those in `keep`."""
    draw = random.Random(seed)
    drawn: list[_Drawn] = []  # A heap, with the lowest ticket first.
    for number, record in enumerate(records, 1):
        if not record.text.strip():
            continue
        ticket = 1 - draw.random()
        is_full = len(drawn) == size
        # Only a document that could be in the sample is read, which is few of a large corpus.
        if (is_full and ticket <= drawn[0].ticket) or not (sentences := _english_sentences(record, mode)):
            continue
        kept = {column: record.value(column) for column in keep}
        fields = {"id": record.fields.get("id", number), "text": record.text, **kept, "sentences": sentences}
        if is_full:
            heapq.heappop(drawn)
        heapq.heappush(drawn, _Drawn(ticket, fields))
    return [document.fields for document in sorted(drawn, reverse=True)]


def random_part(records: list[Record], characters: int, seed: int) -> set[int]:
    """The numbers of records that are drawn at random until they hold so many characters."""
    order = random.Random(seed).sample(range(len(records)), len(records))
    before = accumulate((len(records[number].text) for number in order), initial=0)
    return {number for number, size in zip(order, before, strict=False) if size < characters}
