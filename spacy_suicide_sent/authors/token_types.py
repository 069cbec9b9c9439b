"""All that the style counts know of each distinct token, worked out once, so that a text costs a lookup a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, bounds_of
from ..dictionaries.dictionary import Dictionary
from ..dictionaries.tokens import tokens_of
from ..text.repairs import Repair, may_be_damaged
from . import spelling_counts
from .in_context import ContextMatcher
from .speller import Speller

_NUMBER = np.dtype("<i4")
_FLAGS = np.dtype([("opens_phrase", bool), ("continues_phrase", bool), ("depends_on_neighbours", bool)])
_FIRST_ROWS = 1024


@dataclass
class CountedDictionary:
    """`columns` says where each category stands among the counts."""

    dictionary: Dictionary
    columns: dict[str, int]

    def __post_init__(self) -> None:
        self.matcher = ContextMatcher(self.dictionary)
        self.second_words = {phrase[1] for phrase in self.dictionary.phrases}


class TokenType(NamedTuple):
    """`patterns` has a list for each dictionary, and `second_words` is from the phrases that the token opens."""

    spelling: str
    patterns: list[list[str]]
    every_pattern: list[str]
    second_words: set[str]


class TokenStream(NamedTuple):
    """The type of each token of several texts. A start token opens each text, and one more closes the last."""

    types: Array
    text_bounds: Array


class TokenTypes(dict[str, bytes]):
    """Gives each chunk of text between spaces the numbers of its tokens' types, as bytes, which join quickly.

    `counts` and `flags` have a row for each of `types`, and spare rows after them.
    """

    def __init__(self, dictionaries: Sequence[CountedDictionary], speller: Speller, columns: int) -> None:
        self._dictionaries, self._speller = dictionaries, speller
        self._numbers: dict[str, bytes] = {}
        self._perhaps_damaged: set[str] = set()
        self.types: list[TokenType] = []
        self.counts: Array = np.zeros((_FIRST_ROWS, columns), np.float32)
        self.flags: Array = np.zeros(_FIRST_ROWS, _FLAGS)
        self._start = self._add_type(spelling_counts.TEXT_START)

    def read(self, texts: Sequence[str]) -> TokenStream:
        packed = [self._start + self._read_one(text) for text in texts]
        bounds = bounds_of([len(numbers) // _NUMBER.itemsize for numbers in packed])
        return TokenStream(np.frombuffer(b"".join([*packed, self._start]), _NUMBER), bounds)

    def _read_one(self, text: str) -> bytes:
        """Repairing costs more than counting, so it is tried only where some chunk shows a sign of damage."""
        chunks = text.split()
        numbers = b"".join(map(self.__getitem__, chunks))
        if self._perhaps_damaged.isdisjoint(chunks):
            return numbers
        return b"".join(map(self.__getitem__, Repair(text).text.split()))

    def places_that_need_context(self, stream: TokenStream) -> list[int]:
        """Where a phrase's first two words stand, or a word whose count depends on its neighbours."""
        flags = self.flags.take(stream.types)
        firsts = (flags["opens_phrase"][:-1] & flags["continues_phrase"][1:]).nonzero()[0]
        pairs = zip(firsts.tolist(), stream.types[firsts].tolist(), stream.types[firsts + 1].tolist(), strict=True)
        places = {
            place
            for place, first, second in pairs
            if not self.types[first].second_words.isdisjoint(self.types[second].every_pattern)
        }
        return sorted(places.union(flags["depends_on_neighbours"].nonzero()[0].tolist()))

    def __missing__(self, chunk: str) -> bytes:
        if may_be_damaged(chunk.rstrip(".,!?")):
            self._perhaps_damaged.add(chunk)
        meant = self._speller.respelled(chunk)
        if meant.isascii() and meant.isalpha():
            tokens = [meant.lower()]
        else:
            tokens = tokens_of(meant) + spelling_counts.implied_tokens(meant)
        self[chunk] = numbers = b"".join([self._numbers.get(token) or self._add_type(token) for token in tokens])
        return numbers

    def _add_type(self, token: str) -> bytes:
        number = len(self.types)
        if number == len(self.counts):
            self.counts = np.concatenate([self.counts, np.zeros_like(self.counts)])
            self.flags = np.concatenate([self.flags, np.zeros_like(self.flags)])
        counts, new = self.counts[number], TokenType(token, [], [], set())
        for name in spelling_counts.counts_of(token):
            counts[spelling_counts.NAMES.index(name)] += 1
        for counted in self._dictionaries:
            patterns = counted.dictionary.matches(token) if token != spelling_counts.TEXT_START else []
            new.patterns.append(patterns)
            if not patterns:
                continue
            new.every_pattern.extend(patterns)
            new.second_words.update(counted.matcher.second_words(patterns))
            for category, weight in counted.dictionary.weights(patterns).items():
                counts[counted.columns[category]] = weight
            flags = self.flags[number]
            flags["opens_phrase"] = bool(new.second_words)
            flags["continues_phrase"] |= not counted.second_words.isdisjoint(patterns)
            flags["depends_on_neighbours"] |= counted.matcher.depends_on_neighbours(patterns)
        self.types.append(new)
        self._numbers[token] = packed = number.to_bytes(_NUMBER.itemsize, "little")
        return packed
