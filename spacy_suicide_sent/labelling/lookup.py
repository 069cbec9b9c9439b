"""The lookup: how the training corpus labelled each line that it repeats. Lines are kept only as hashes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, KeyIndex, bounds_of
from ..text.ngrams import pair_hash
from ..text.words import Words, keys_of
from .votes import LookupVotes

_IGNORED = KeyIndex(np.sort(keys_of(list(".,;:!-"))))


def line_keys(words: Words) -> Array:
    """A hash of each sentence's normalised words. Punctuation counts only where it makes a question."""
    key = words.key[:-1]
    counted = _IGNORED.find(key) == _IGNORED.missing
    before = bounds_of(counted)
    place = before[:-1] - before.take(words.bounds).take(words.sentence)
    return np.add.reduceat(pair_hash(pair_hash(key, place.view(np.uint64)), key) * counted, words.bounds[:-1])


@dataclass
class Lookup:
    """For each line and label, `counts` of its training instances had the label, of `totals` that could."""

    labels: tuple[str, ...]
    keys: Array
    counts: Array
    totals: Array

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def to_arrays(self) -> dict[str, Array]:
        return {"keys": self.keys, "counts": self.counts, "totals": self.totals}

    def vote(self, words: Words) -> LookupVotes:
        rows = self._index.find(line_keys(words))
        sentences = (rows != self._index.missing).nonzero()[0]
        rows = rows.take(sentences)
        return LookupVotes(self.labels, sentences, self.counts.take(rows, axis=0), self.totals.take(rows, axis=0))
