"""Counts style markers. All that depends on a spelling is worked out once, so a text costs a lookup a word."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ..arrays import Array, bounds_of, owners
from .dictionary import Dictionary
from .dictionary_files import empath_categories, read_dictionary, shipped_lists
from .tokens import WORD, tokens_of

_MARKS = {
    "period": ".…",
    "comma": ",",
    "colon": ":",
    "semicolon": ";",
    "question_mark": "?",
    "exclamation_mark": "!",
    "dash": "-–—",
    "quote": '"“”„«»',
    "apostrophe": "'‘",
    "parenthesis": "()[]",
}
_MARK_NAMES = {mark: name for name, marks in _MARKS.items() for mark in marks}
_OWN_COUNTS = (
    *("word_count", "sentences", "distinct_words", "lexical_diversity", "long_words", "punctuation"),
    *(*_MARKS, "other_punctuation", "emoji"),
)
WORDS, SENTENCES, DISTINCT, FRESH = range(4)
_RECENT_WORDS = 50
_MOST_TYPES = 100_000

_EMOJI = re.compile(r"[\U0001f300-\U0001f3fa\U0001f400-\U0001faff\u2600-\u27bf\u2b50]")
_EMOTICON = re.compile(r"[:;=]['-]?[()DPp/]+|<3+")
_ENDS_SENTENCE = re.compile(r"""(?<!\b[Mm]r)(?<!\b[Mm]rs)(?<!\b[Mm]s)(?<!\b[Dd]r)[.!?…]["”»')\]]{0,3}$""")
# Types that no text can hold. Every text opens with the first.
_TEXT_START, _SENTENCE_END, _FACE = " start", " end", " face"


class _Lookup(dict):
    """A dict that works out a missing value on first use."""

    def __init__(self, work_out: Any) -> None:
        self._work_out = work_out

    def __missing__(self, key: str) -> Any:
        value = self[key] = self._work_out(key)
        return value


class StyleCounter:
    """`counts` add up over texts, except for the distinct words. `markers` turns them into what is reported."""

    def __init__(self, dictionaries: Sequence[Dictionary]) -> None:
        self.dictionaries = list(dictionaries)
        self.count_names = list(_OWN_COUNTS)
        self._columns: list[dict[str, int]] = []
        for dictionary in dictionaries:
            first = len(self.count_names)
            self._columns.append({category: first + i for i, category in enumerate(dictionary.categories)})
            for name in dictionary.categories:
                while name in self.count_names or name in ("id", "words_per_sentence", "type_token_ratio"):
                    name = f"{dictionary.name}_{name}"
                self.count_names.append(name)
        self.names = ("word_count", "words_per_sentence", "type_token_ratio", *self.count_names[FRESH:])
        # A phrase is tried only where two neighbours fit first and second words that share a bit.
        self._openings: list[dict[str, list[list[str]]]] = [{} for _ in dictionaries]
        self._bits: dict[str, list[int]] = {}
        for openings, dictionary in zip(self._openings, dictionaries, strict=True):
            for number, phrase in enumerate(dictionary.phrases):
                openings.setdefault(phrase[0], []).append(phrase)
                for place in (0, 1):
                    self._bits.setdefault(phrase[place], [0, 0])[place] |= 1 << number % 63
        self._forget()

    @classmethod
    def of(cls, language: str = "en", files: Iterable[str | Path] = (), empath: bool = False) -> "StyleCounter":
        return cls([shipped_lists(language), *map(read_dictionary, files), *([empath_categories()] if empath else [])])

    def to_json(self) -> list[dict[str, Any]]:
        return list(map(asdict, self.dictionaries))

    @classmethod
    def from_json(cls, dictionaries: list[dict[str, Any]]) -> "StyleCounter":
        return cls([Dictionary(**fields) for fields in dictionaries])

    def __reduce__(self) -> tuple:
        return type(self), (self.dictionaries,)

    def _forget(self) -> None:
        self._chunks, self._ids = _Lookup(self._chunk), _Lookup(self._new_type)
        self._types: list[tuple[str, list[list[str]]]] = []
        self._table: Array = np.zeros((1024, len(self.count_names)), np.float32)
        self._flags: Array = np.zeros((1024, 3), np.int64)

    def _chunk(self, chunk: str) -> bytes:
        tokens = [chunk.lower()] if chunk.isascii() and chunk.isalpha() else tokens_of(chunk)
        if len(tokens) > 1 or not chunk[-1].isalnum():
            tokens += [_FACE] if _EMOTICON.fullmatch(chunk) else []
            tokens += [_SENTENCE_END] if _ENDS_SENTENCE.search(chunk[-8:]) else []
        return b"".join([self._ids[token] for token in tokens])

    def _new_type(self, token: str) -> bytes:
        number = len(self._types)
        if number == len(self._table):
            self._table, self._flags = (np.concatenate([rows, 0 * rows]) for rows in (self._table, self._flags))
        row, matches = self._table[number], [dictionary.matches(token) for dictionary in self.dictionaries]
        self._types.append((token, matches))
        for name in _own_counts(token):
            row[_OWN_COUNTS.index(name)] += 1
        for dictionary, columns, found in zip(self.dictionaries, self._columns, matches, strict=True):
            if not found:
                continue
            for category, weight in dictionary.weights(found).items():
                row[columns[category]] = weight
            for pattern in filter(self._bits.__contains__, found):
                self._flags[number, :2] |= self._bits[pattern]
            if dictionary.conditions and dictionary.best(found) in dictionary.conditions:
                self._flags[number, 2] = 1
        return number.to_bytes(4, "little")

    def counts(self, texts: Sequence[str]) -> Array:
        """Texts by `count_names`."""
        if len(self._chunks) > _MOST_TYPES:
            self._forget()
        start, known = self._ids[_TEXT_START], self._chunks.__getitem__
        packed = [start + b"".join(map(known, text.split())) for text in texts]
        ids, bounds = (np.frombuffer(b"".join([*packed, start]), "<i4"), bounds_of([len(p) // 4 for p in packed]))
        shape = len(texts), len(self._table)
        counts = csr_matrix((np.ones(bounds[-1], np.float32), ids[:-1], bounds), shape) @ self._table
        text = owners(bounds)

        is_word = self._table[ids[:-1], WORDS] > 0
        ends = (self._table[ids[:-1], SENTENCES] > 0) | (ids[1:] == ids[-1])
        words_before = is_word.cumsum()
        closing = ends.nonzero()[0]
        with_words = closing[np.diff(words_before.take(closing), prepend=0) > 0]
        counts[:, SENTENCES] = np.bincount(text.take(with_words), minlength=len(texts))
        counts[:, DISTINCT], counts[:, FRESH] = _variety(ids[:-1][is_word], text[is_word], len(texts))

        flags = self._flags.take(ids, axis=0)
        if len(places := ((flags[:-1, 0] & flags[1:, 1]) | flags[:-1, 2]).nonzero()[0]):
            for number in range(len(self.dictionaries)):
                self._count_in_context(number, ids, places.tolist(), text, counts)
        return counts

    def _count_in_context(self, number: int, ids: Array, places: list[int], text: Array, counts: Array) -> None:
        """Adds one dictionary's phrases and conditional entries."""
        dictionary, columns, openings = (self.dictionaries[number], self._columns[number], self._openings[number])

        def matches(place: int) -> list[str]:
            return self._types[ids[place]][1][number]

        def add(weights: dict[str, float], place: int, sign: int = 1) -> None:
            for category, weight in weights.items():
                counts[text[place], columns[category]] += sign * weight

        reached = 0
        for place in places:
            if place < reached:
                continue
            opened = (phrase for pattern in matches(place) for phrase in openings.get(pattern, ()))
            found = [p for p in opened if all(part in matches(place + i) for i, part in enumerate(p[1:], 1))]
            if found:
                size = max(map(len, found))
                weights = dictionary.weights([" ".join(p) for p in found if len(p) == size or not dictionary.exclusive])
                singles = [dictionary.weights(matches(place + i)) for i in range(size)]
                if dictionary.exclusive:
                    reached = place + size
                    for single in singles:
                        add(single, place, -1)
                else:  # A category that has counted one of its words does not count the phrase too.
                    weights = {c: w for c, w in weights.items() if not any(c in single for single in singles)}
                add(weights, place)
                continue
            for following, after, then, other in dictionary.conditions.get(dictionary.best(matches(place)) or "", ()):
                earlier = dictionary.weights(matches(place - 1))
                holds = self._types[ids[place + 1]][0] == following or any(name in earlier for name in after)
                if (category := then if holds else other) and category not in dictionary.weights(matches(place)):
                    add({category: 1}, place)

    @staticmethod
    def markers(counts: Array) -> Array:
        """Columns as in `names`: percentages of the word count, and NaN where there are no words."""
        counts = counts.astype(np.float64)
        words = np.where(counts[:, :1] > 0, counts[:, :1], np.nan)
        markers = 100 * counts / words
        markers[:, WORDS], markers[:, SENTENCES] = (counts[:, WORDS], words[:, 0] / counts[:, SENTENCES].clip(1))
        return markers


def _own_counts(token: str) -> list[str]:
    if WORD.match(token):
        inner = ["apostrophe", "punctuation"] * token.count("'")
        return ["word_count", *inner, *(["long_words"] if sum(map(str.isalpha, token)) > 6 else [])]
    if token == _FACE or _EMOJI.match(token):
        return ["emoji"]
    if token in _MARK_NAMES or (len(token) == 1 and token.isascii() and token.isprintable()):
        return ["punctuation", _MARK_NAMES.get(token, "other_punctuation")]
    return ["sentences"] if token == _SENTENCE_END else []


def _variety(ids: Array, text: Array, texts: int) -> tuple[Array, Array]:
    """For each text, its distinct words, and its words that repeat none of those just before."""
    ordered = np.sort((ids.astype(np.int64) << 32) | np.arange(len(ids)))
    text = text.take(ordered & 0xFFFFFFFF)
    step = np.diff(ordered, prepend=-(2**32))
    first = (step >= 2**31) | (np.diff(text, prepend=-1) != 0)
    return np.bincount(text, first, texts), np.bincount(text, first | (step > _RECENT_WORDS), texts)
