"""Draws documents at random, to be labelled blind."""

import heapq
import random
from collections.abc import Iterable

from spacy_suicide_sent.text.language import is_not_english

from ..corpus.docs import sentences_of
from ..corpus.records import Record
from ..formats.base import Fields


def blind_sample(records: Iterable[Record], size: int, seed: int, mode: str, keep: tuple[str, ...]) -> list[Fields]:
    """In random order, with no labels or predictions, and of the other fields only those in `keep`."""
    draw = random.Random(seed)
    with_text = (
        (number, record)
        for number, record in enumerate(records, 1)
        if record.text.strip() and not is_not_english(record.text)
    )
    return [
        {
            "id": record.fields.get("id", number),
            "text": record.text,
            **{column: record.value(column) for column in keep},
            "sentences": [{"start": s["start"], "end": s["end"]} for s in sentences_of(record, mode)],
        }
        for number, record in heapq.nsmallest(size, with_text, key=lambda _: draw.random())
    ]
