"""Counts style markers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Array, owners
from ..dictionaries.dictionary import Dictionary
from ..dictionaries.files import empath_categories, read_dictionary, shipped_lists
from . import spelling_counts
from .speller import Speller
from .spelling_counts import DISTINCT_WORDS, SENTENCES, UNREPEATED_WORDS, WORDS
from .token_types import CountedDictionary, TokenStream, TokenType, TokenTypes

_MARKER_NAMES = {"sentences": "words_per_sentence", "distinct_words": "type_token_ratio"}
_RECENT_WORDS = 50
_MOST_CHUNKS_REMEMBERED = 100_000


@dataclass
class _TokensOfDictionary:
    """A stream of tokens as one dictionary sees it."""

    numbers: Array
    types: list[TokenType]
    dictionary: int

    def spelling(self, place: int) -> str:
        return self.types[self.numbers[place]].spelling

    def patterns(self, place: int) -> list[str]:
        return self.types[self.numbers[place]].patterns[self.dictionary]


class StyleCounter:
    """`counts` add up over texts, except for the distinct words. `markers` turns them into what is reported."""

    def __init__(self, dictionaries: Sequence[Dictionary]) -> None:
        """The first dictionary is the shipped one, whose name is its language's."""
        self.dictionaries = list(dictionaries)
        self.count_names = list(spelling_counts.NAMES)
        self._counted = [CountedDictionary(dictionary, self._add_columns(dictionary)) for dictionary in dictionaries]
        self.names = tuple(_MARKER_NAMES.get(name, name) for name in self.count_names)
        self._types = self._no_types()

    @classmethod
    def of(cls, language: str = "en", files: Iterable[str | Path] = (), empath: bool = False) -> "StyleCounter":
        return cls([shipped_lists(language), *map(read_dictionary, files), *([empath_categories()] if empath else [])])

    @property
    def language(self) -> str:
        return self.dictionaries[0].name

    def to_json(self) -> list[dict[str, Any]]:
        return [dictionary.to_json() for dictionary in self.dictionaries]

    @classmethod
    def from_json(cls, dictionaries: list[dict[str, Any]]) -> "StyleCounter":
        return cls(list(map(Dictionary.from_json, dictionaries)))

    def __reduce__(self) -> tuple:
        return type(self), (self.dictionaries,)

    def _add_columns(self, dictionary: Dictionary) -> dict[str, int]:
        """A category whose name is taken gets the dictionary's name in front."""
        columns, taken = {}, {*self.count_names, *_MARKER_NAMES.values(), "id"}
        for category in dictionary.categories:
            name = category
            while name in taken:
                name = f"{dictionary.name}_{name}"
            taken.add(name)
            columns[category] = len(self.count_names)
            self.count_names.append(name)
        return columns

    def _no_types(self) -> TokenTypes:
        return TokenTypes(self._counted, Speller(self.language, self.dictionaries), len(self.count_names))

    def counts(self, texts: Sequence[str]) -> Array:
        """Texts by `count_names`."""
        if len(self._types) > _MOST_CHUNKS_REMEMBERED:
            self._types = self._no_types()
        stream = self._types.read(texts)
        types, by_type = stream.types[:-1], self._types.counts
        occurrences = (np.ones(len(types), np.float32), types, stream.text_bounds)
        counts = csr_matrix(occurrences, (len(texts), len(by_type))) @ by_type

        text_of, is_word = owners(stream.text_bounds), by_type[types, WORDS] > 0
        ends_sentence = by_type[types, SENTENCES] > 0
        ends_sentence[stream.text_bounds[1:] - 1] = True
        counts[:, SENTENCES] = np.bincount(text_of[_ends_after_words(ends_sentence, is_word)], minlength=len(texts))

        distances = _distances_to_repeat(types[is_word], text_of[is_word])
        counts[:, DISTINCT_WORDS] = np.bincount(text_of[is_word], np.isinf(distances), len(texts))
        counts[:, UNREPEATED_WORDS] = np.bincount(text_of[is_word], distances > _RECENT_WORDS, len(texts))
        self._correct_for_context(counts, stream, text_of)
        return counts

    def _correct_for_context(self, counts: Array, stream: TokenStream, text_of: Array) -> None:
        places = self._types.places_that_need_context(stream)
        for number, counted in enumerate(self._counted):
            tokens = _TokensOfDictionary(stream.types, self._types.types, number)
            for correction in counted.matcher.corrections(places, tokens):
                for category, weight in correction.weights.items():
                    counts[text_of[correction.place], counted.columns[category]] += weight

    @staticmethod
    def markers(counts: Array) -> Array:
        """Columns as in `names`: percentages of the word count, and NaN where there are no words."""
        counts = counts.astype(np.float64)
        words = np.where(counts[:, WORDS] > 0, counts[:, WORDS], np.nan)
        markers = 100 * counts / words[:, None]
        markers[:, WORDS] = counts[:, WORDS]
        markers[:, SENTENCES] = words / counts[:, SENTENCES].clip(1)
        return markers


def _ends_after_words(ends_sentence: Array, is_word: Array) -> Array:
    """The places of the ends of those sentences that hold a word."""
    ends = ends_sentence.nonzero()[0]
    return ends[np.diff(is_word.cumsum()[ends], prepend=0) > 0]


def _distances_to_repeat(types: Array, text_of: Array) -> Array:
    """For each word, how many words back the same one last stood in its text, or infinity."""
    total = len(types)
    # Sorting one number that holds both type and place is several times faster than a stable argsort.
    in_order, places = np.divmod(np.sort(types.astype(np.int64) * total + np.arange(total)), max(total, 1))
    earlier, later = places[:-1], places[1:]
    repeats = (in_order[:-1] == in_order[1:]) & (text_of[earlier] == text_of[later])
    distances = np.full(total, np.inf)
    distances[later[repeats]] = (later - earlier)[repeats]
    return distances
