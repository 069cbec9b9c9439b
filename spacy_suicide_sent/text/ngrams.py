"""Binary word n-grams and character n-grams, as 64-bit hashes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, KeyIndex, bounds_of, first_in_group, owners
from .contexts import contexts_of
from .words import Words

# Each position has a slot for the 1-, 2- and 3-gram that end there, and one for its word in its context.
SLOTS = 4
UNIGRAM, BIGRAM, TRIGRAM, IN_CONTEXT = range(SLOTS)
WIDTHS = np.array([1, 2, 3, 1])

_MIX = np.uint64(0x9E3779B97F4A7C15)


def pair_hash(earlier: Array, later: Array) -> Array:
    """The hash of one thing followed by another. Saved models depend on it."""
    return ((earlier ^ (earlier >> np.uint64(29))) * _MIX + later) * _MIX


def in_context(keys: Array, contexts: Array) -> Array:
    return pair_hash(keys, contexts.astype(np.uint64))


def ngram_keys(words: Words) -> Array:
    """The hashes in each position's slots, with 0 for none. An n-gram may begin with the sentence's start."""
    key = words.key[:-1]
    keys = np.zeros((len(key), SLOTS), np.uint64)
    keys[:, UNIGRAM] = key
    keys[1:, BIGRAM] = pair_hash(key[:-1], key[1:])
    keys[2:, TRIGRAM] = pair_hash(keys[1:-1, BIGRAM], key[2:])
    boundaries = words.bounds[:-1]
    keys[boundaries[~words.blank] + 1, TRIGRAM] = 0  # It would reach into the sentence before.

    contexts = contexts_of(key)
    marked = contexts.nonzero()[0]
    keys[marked, IN_CONTEXT] = in_context(key.take(marked), contexts.take(marked))
    keys[boundaries] = 0
    return keys


class CharacterNgrams(NamedTuple):
    """The hashes of some words' character 3- to 5-grams, and the word that each is from."""

    key: Array
    word: Array


def character_ngrams(forms: list[str]) -> CharacterNgrams:
    padded = [f"<{form}>" for form in forms]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), "<u4").astype(np.uint64)
    word = owners(bounds_of([len(form) for form in padded]))
    keys, words = [], []
    hashes = pair_hash(codes[:-1], codes[1:])
    for size in (3, 4, 5):
        hashes = pair_hash(hashes[:-1], codes[size - 1 :])
        last_word = word[size - 1 :]
        in_one_word = word[: len(hashes)] == last_word
        keys.append(hashes[in_one_word])
        words.append(last_word[in_one_word])
    return CharacterNgrams(np.concatenate(keys), np.concatenate(words))


@dataclass
class FoundNgrams:
    """The n-grams of a batch that a table has, once a sentence: each one's `row` there, and its `slot`.

    A slot is a position in `Words` times SLOTS, plus the kind of n-gram. `bounds` divides them by sentence.
    `unknown_words` holds the positions of the words that the table lacks.
    """

    row: Array
    slot: Array
    bounds: Array
    unknown_words: Array

    @classmethod
    def of(cls, words: Words, keys: Array, table: KeyIndex) -> "FoundNgrams":
        """`keys` is `ngram_keys(words)`."""
        slot = keys.ravel().nonzero()[0]
        row = table.find(keys.take(slot))
        known = row != table.missing
        unknown = slot[~known]
        slot, row = slot[known], row[known]
        first = first_in_group(words.sentence.take(slot // SLOTS), row)
        slot, row = slot[first], row[first]
        return cls(row, slot, slot.searchsorted(words.bounds * SLOTS), unknown[unknown % SLOTS == UNIGRAM] // SLOTS)


def slot_offsets(words: Words, slots: Array) -> Array:
    """The character offsets of the n-grams in these slots."""
    end = slots // SLOTS + 1
    return words.offsets(end - WIDTHS.take(slots % SLOTS), end)
