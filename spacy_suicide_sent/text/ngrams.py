"""Binary word n-grams and character n-grams, as 64-bit hashes."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, KeyIndex, bounds_of, owners, ranges
from .contexts import contexts_of
from .words import Words

# Each position has a slot for the 1-, 2- and 3-gram that end there, and one for its word in its context.
SLOTS = 4
WIDTHS = np.array([1, 2, 3, 1])
CONTEXT_SLOT = 3
STRONGEST = 3

_WEAKEST_SHOWN = 0.4  # Beside the strongest n-gram.
_MIX = np.uint64(0x9E3779B97F4A7C15)


def chain(earlier: Array, later: Array) -> Array:
    """The hash of one thing followed by another. Saved models depend on it."""
    return ((earlier ^ (earlier >> np.uint64(29))) * _MIX + later) * _MIX


def in_context(keys: Array, contexts: Array) -> Array:
    return chain(keys, contexts.astype(np.uint64))


def ngram_keys(words: Words) -> Array:
    """The hashes in each position's slots, with 0 for none. An n-gram may begin with the sentence's start."""
    key = words.key[:-1]
    keys = np.zeros((len(key), SLOTS), np.uint64)
    keys[:, 0] = key
    keys[1:, 1] = chain(key[:-1], key[1:])
    keys[2:, 2] = chain(keys[1:-1, 1], key[2:])
    starts = words.bounds[:-1]
    keys[starts[~words.blank] + 1, 2] = 0

    contexts = contexts_of(key)
    marked = contexts.nonzero()[0]
    keys[marked, CONTEXT_SLOT] = in_context(key.take(marked), contexts.take(marked))
    keys[starts] = 0
    return keys


def character_keys(forms: list[str]) -> tuple[Array, Array]:
    """The hashes of the character 3- to 5-grams of some words, and the word that each is from."""
    padded = [f"<{form}>" for form in forms]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), "<u4").astype(np.uint64)
    word = owners(bounds_of([len(form) for form in padded]))
    keys, owner = [], []
    gram = chain(codes[:-1], codes[1:])
    for more in (2, 3, 4):
        gram = chain(gram[:-1], codes[more:])
        inside = word[: len(gram)] == word[more:]
        keys.append(gram[inside])
        owner.append(word[more:][inside])
    return np.concatenate(keys), np.concatenate(owner)


@dataclass
class Features:
    """The known n-grams of a batch, once a sentence: each one's `row` in a table, and its `slot`.

    A slot is a position in `Words` times SLOTS, plus the kind of n-gram. `bounds` divides them by sentence.
    """

    row: Array
    slot: Array
    bounds: Array
    unknown_words: Array

    @classmethod
    def find(cls, words: Words, index: KeyIndex) -> "Features":
        keys = ngram_keys(words).ravel()
        slot = keys.nonzero()[0]
        row = index.find(keys.take(slot))
        known = row != index.missing
        unknown = slot[~known]
        slot, row = slot[known], row[known]
        sentence = words.sentence.take(slot // SLOTS)
        ordered = np.sort((row.astype(np.int64) << 32) | np.arange(len(row)))
        order = ordered & 0xFFFFFFFF
        in_sentence = (ordered - order) | sentence.take(order)
        first = np.ones(len(row), bool)
        first[order[1:][in_sentence[1:] == in_sentence[:-1]]] = False
        slot = slot[first]
        return cls(row[first], slot, slot.searchsorted(words.bounds * SLOTS), unknown[unknown % SLOTS == 0])

    def among(self, renumbered: Array) -> "Features":
        """The features of a smaller table, given each row's number there or -1."""
        row = renumbered.take(self.row)
        kept = (row >= 0).nonzero()[0]
        return Features(row.take(kept), self.slot.take(kept), kept.searchsorted(self.bounds), kept[:0])


def renumbering(rows: Array, size: int) -> Array:
    numbers = np.full(size, -1, np.int32)
    numbers[rows] = np.arange(len(rows))
    return numbers


def slot_offsets(words: Words, slots: Array) -> Array:
    """The character offsets of the n-grams in these slots."""
    end = slots // SLOTS + 1
    return words.offsets(end - WIDTHS.take(slots % SLOTS), end)


@dataclass
class Contributions:
    """What each n-gram of a batch adds to each column of scores. `bounds` divides them by sentence."""

    values: Array
    slot: Array
    bounds: Array

    def strongest(self, words: Words, sentences: Array, columns: Array) -> list[list[list[int]]]:
        """For each sentence and column, the offsets of the n-grams that add most. Unused ones are empty."""
        starts = self.bounds.take(sentences)
        items, bounds = ranges(starts, self.bounds.take(sentences + 1))
        if not len(items):
            return [[] for _ in sentences]
        cell = owners(bounds)
        values = self.values[items, columns.take(cell)]
        # One integer sort orders by cell, then by falling value, then by place in the sentence.
        weakness = (0xFFFF - np.clip(values * 512, 0, 0xFFFF)).astype(np.int64)
        ordered = np.sort((cell << 40) | (weakness << 24) | (items - starts.take(cell)))
        top = bounds[:-1, None] + np.arange(STRONGEST)
        best = ordered.take(top, mode="clip")
        strength = 0xFFFF - ((best >> 24) & 0xFFFF)
        used = (top < bounds[1:, None]) & (strength > strength[:, :1] * _WEAKEST_SHOWN)
        slots = self.slot.take(starts[:, None] + (best & 0xFFFFFF), mode="clip")
        return (slot_offsets(words, slots) * used[..., None]).tolist()
