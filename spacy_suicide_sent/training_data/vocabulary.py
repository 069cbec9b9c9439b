"""Chooses the n-grams that a model may keep, and builds the matrices that every voter learns from."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Array, KeyIndex
from ..text.lexicon import word_list
from ..text.ngrams import IN_CONTEXT, SLOTS, WIDTHS, FoundNgrams, ngram_keys
from ..text.word_types import SHAPES
from ..text.words import SPECIAL_FORMS, Words, keys_of
from .training_set import TrainingSet

MOST_NGRAMS = 70_000
_WRITTEN_LIKE_A_NAME = np.array([case in ("Title", "Upper") for case, _ in SHAPES])
_LISTED = np.array([word_class in ("Common", "NameOrWord", "NotName") for _, word_class in SHAPES])
_UNKNOWN = np.array([word_class == "Unknown" for _, word_class in SHAPES])


@cache
def common_keys() -> Array:
    return keys_of(list(word_list("common")))


def document_counts(keys: Array, documents: Array) -> tuple[Array, Array]:
    """The distinct keys, sorted, and the number of documents that each occurs in."""
    order = np.lexsort((documents, keys))
    keys, documents = keys[order], documents[order]
    new = np.ones(len(keys), bool)
    new[1:] = (keys[1:] != keys[:-1]) | (documents[1:] != documents[:-1])
    return np.unique(keys[new], return_counts=True)


def possible_names(words: Words) -> Array:
    """Which positions hold a word that may be a name which the placeholders missed.

    That is a word outside the dictionary that is a first name or a place, or is capitalised anywhere.
    """
    pieces = words.sentences.pieces
    suspect = ~_LISTED[pieces.shape] & (_WRITTEN_LIKE_A_NAME[pieces.shape] | ~_UNKNOWN[pieces.shape])
    hidden = np.ones(len(pieces), bool)
    hidden[words.first[(words.first >= 0) & ~np.isin(words.key, keys_of(list(SPECIAL_FORMS.values())))]] = False
    return np.isin(words.key, pieces.key[suspect | (hidden & ~_LISTED[pieces.shape])])


@dataclass
class Vocabulary:
    """`keys` are sorted n-gram hashes. `present` is sentences by n-grams; `example` is a slot of each.

    `private` marks the positions of the words that may be names, which are in no n-gram.
    """

    words: Words
    keys: Array
    present: csr_matrix
    example: Array
    private: Array

    @classmethod
    def of(cls, data: TrainingSet, min_documents: int) -> "Vocabulary":
        words = data.words
        private = (possible_names(words) | data.surnames)[:-1]
        every_key = ngram_keys(words)
        keys = every_key.copy()
        for slot, width in enumerate(WIDTHS):
            for back in range(width):
                keys[np.roll(private, back), slot] = 0
        slots = keys.ravel().nonzero()[0]
        distinct, counts = document_counts(keys.ravel()[slots], data.group[words.sentence[slots // SLOTS]])
        frequent = (-counts).argsort(kind="stable")[:MOST_NGRAMS]
        kept = np.sort(distinct[frequent[counts[frequent] >= min_documents]])

        found = FoundNgrams.of(words, every_key, KeyIndex(kept))
        ones = np.ones(len(found.row), np.float32)
        present = csr_matrix((ones, found.row, found.bounds), (len(words), len(kept)), copy=True)
        example = np.zeros(len(kept), np.int64)
        example[found.row] = found.slot
        return cls(words, kept, present, example, private)

    @property
    def plain(self) -> Array:
        """The columns that are 1- to 3-grams, as in the paper."""
        return (self.example % SLOTS != IN_CONTEXT).nonzero()[0]

    def spelling(self, column: int) -> str:
        """An n-gram in words. A model holds no word in the clear that is not in the dictionary."""
        position, slot = divmod(int(self.example[column]), SLOTS)
        forms = self.words.forms(np.arange(position + 1 - WIDTHS[slot], position + 1))
        return " ".join(form if not form.isalpha() or form in word_list("common") else "<rare word>" for form in forms)
