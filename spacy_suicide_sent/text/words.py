"""The normalised words of a batch of sentences: what rules, classifiers and the lookup see."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from spacy.strings import hash_string

from ..arrays import Array, bounds_of, owners, ranges
from .sentences import Sentences

BOUNDARY = "<start>"
PLACEHOLDER_TYPES = ("NAME", "SALUTATION", "DATE", "MONEY", "ADDRESS", "CAR", "LOCATION", "PHONE")
PLACEHOLDER_FORMS = tuple(f"__{name}__" for name in PLACEHOLDER_TYPES)
SPECIAL_FORMS = {hash_string(form): form for form in (BOUNDARY, *PLACEHOLDER_FORMS)}
BOUNDARY_KEY = np.uint64(hash_string(BOUNDARY))
_NO_PIECE = -1  # For a boundary. As an index, it takes the value that is appended to an array of the pieces.


def keys_of(forms: list[str] | tuple[str, ...]) -> Array:
    return np.array([hash_string(form) for form in forms], np.uint64)


@dataclass
class Words:
    """One stream of word hashes, in which a boundary opens each sentence and one more closes the last.

    `bounds` holds the positions of the boundaries. A word covers the pieces from `first` to `last`.
    """

    sentences: Sentences
    key: Array
    first: Array
    last: Array
    bounds: Array

    @classmethod
    def of(cls, sentences: Sentences) -> "Words":
        pieces = sentences.pieces
        spoken = pieces.key.nonzero()[0]
        positions, bounds = ranges(spoken.searchsorted(sentences.first), spoken.searchsorted(sentences.end))
        bounds += np.arange(len(bounds))  # Make room for the boundaries.
        is_word = np.ones(bounds[-1] + 1, bool)
        is_word[bounds] = False
        piece = np.full(len(is_word), _NO_PIECE)
        piece[is_word] = spoken.take(positions)
        return cls(sentences, np.append(pieces.key, BOUNDARY_KEY).take(piece), piece, piece, bounds)

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.bounds) - 1

    @cached_property
    def sentence(self) -> Array:
        """The sentence of each position but the closing boundary."""
        return owners(self.bounds)

    @cached_property
    def remembered(self) -> dict[str, Any]:
        """What a voter has worked out from these words, and another model's voter may use."""
        return {}

    @cached_property
    def blank(self) -> Array:
        return self.bounds[1:] - self.bounds[:-1] == 1

    def per_word(self, per_piece: Array) -> Array:
        """A value of each word's first piece; 0 for boundaries."""
        return np.append(per_piece, per_piece.dtype.type(0)).take(self.first)

    def offsets(self, start: Array, end: Array) -> Array:
        """Character offsets, in a last axis of two, of ranges of words. Boundaries at the edges are trimmed."""
        starts, ends = self.sentences.pieces.written_words
        starts_on_boundary, ends_on_boundary = self.first.take(start) == _NO_PIECE, self.last.take(end - 1) == _NO_PIECE
        first = self.first.take(start + starts_on_boundary, mode="clip")
        last = self.last.take(end - 1 - ends_on_boundary)
        return np.stack([starts.take(first), ends.take(last)], axis=-1)

    def forms(self, positions: Array) -> list[str]:
        """The normalised spelling at each position. Slow: prediction works on the hashes."""
        keys = self.key.take(positions)
        distinct, example, which = np.unique(keys, return_index=True, return_inverse=True)
        pieces = self.first.take(positions.take(example))
        forms = [
            SPECIAL_FORMS.get(key) or self.sentences.pieces.form(piece)
            for key, piece in zip(distinct.tolist(), pieces.tolist(), strict=True)
        ]
        return [forms[number] for number in which.tolist()]

    def collapsed(self, start: Array, end: Array, keys: Array) -> "Words":
        """These words with each of some ranges replaced by one word."""
        key, last = self.key.copy(), self.last.copy()
        key[start], last[start] = keys, self.last.take(end - 1)
        kept = np.ones(len(key), bool)
        kept[ranges(start + 1, end)[0]] = False
        bounds = bounds_of(kept).take(self.bounds)
        return Words(self.sentences, key[kept], self.first[kept], last[kept], bounds)
