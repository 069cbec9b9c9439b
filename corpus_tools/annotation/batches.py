"""Cuts a stream of records into batches of about the same amount of text."""

from collections.abc import Iterable, Iterator

from spacy.training.batchers import minibatch_by_words

from ..corpus.records import Record

_CHARACTERS_PER_BATCH = 80_000
# Even an empty record takes some memory and time.
_CHARACTERS_PER_RECORD = 100


def _size(record: Record) -> int:
    # Capped, because spaCy would give out an oversized record ahead of those that came before it.
    return min(len(record.text) + _CHARACTERS_PER_RECORD, _CHARACTERS_PER_BATCH)


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """In the records' order."""
    yield from minibatch_by_words(records, _CHARACTERS_PER_BATCH, tolerance=0, get_length=_size)
