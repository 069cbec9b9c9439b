"""Reads Docs as the words that were meant, however the text was damaged or its tokens were merged.

Nearly all tokens are plain, and are looked up as arrays. Only a Doc with some other token is looked at more closely.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDX, IS_PUNCT, IS_SPACE, LENGTH, LOWER, ORTH
from spacy.tokens import Doc, Token

from ..arrays import Array, KeyIndex, bounds_of
from ..text.doc_text import text_of
from ..text.fresh_pipeline import FreshPipeline
from ..text.normalise import APOSTROPHES
from ..text.repairs import Repair, may_be_damaged
from ..text.tokenising import make_doc
from ..text.words import keys_of
from .spelling import contraction_parts, contractions, meant_words

LINE_BREAK, BLANK_LINE = "\n", "\n\n"
_COLUMNS = [ORTH, LOWER, IDX, LENGTH, IS_PUNCT, IS_SPACE]
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_MOST_SPELLINGS = 100_000


@dataclass
class Tokens:
    """Each token's number among the reader's forms, its character offsets, and whether it is a word or a mark.

    The only white space is a break between lines. `bounds` says where each Doc's tokens start.
    """

    form: Array
    start: Array
    end: Array
    is_word: Array
    bounds: Array


class _Spelling(NamedTuple):
    """`forms` are what the token stands for. It is composite if the language's tokenizer would split it."""

    forms: list[int]
    is_respelled: bool
    may_be_damaged: bool
    is_composite: bool


class _Suspects(NamedTuple):
    """The numbers of the Docs that have a token of each kind."""

    damaged: set[int]
    composite: set[int]


class FormReader:
    """Finds some lower-case forms in the Docs of one language. Any other token has the number `unknown`."""

    def __init__(self, forms: list[str], language: str) -> None:
        self.forms, self.unknown = forms, len(forms)
        self._language = language or "xx"
        self._numbers = {form: number for number, form in enumerate(forms)}
        keys = keys_of(forms)
        order = keys.argsort()
        self._index, self._number_at = KeyIndex(keys[order]), np.append(order, self.unknown)
        # What has been learned so far: the forms that are plain in any case, and each other spelling, None if plain.
        self._is_plain = np.zeros(len(forms) + 1, bool)
        self._spellings: dict[int, _Spelling | None] = {}

    def __reduce__(self) -> tuple:
        return type(self), (self.forms, self._language)

    @cached_property
    def _pipeline(self) -> FreshPipeline:
        return FreshPipeline(language=self._language)

    def read(self, docs: list[Doc]) -> Tokens:
        if len(self._spellings) > _MOST_SPELLINGS:
            self._spellings = {}
        arrays = [doc.to_array(_COLUMNS) for doc in docs]
        tokens, suspects = self._read_as_tokenised(docs, arrays)
        repairs = {}
        for number in suspects.damaged | suspects.composite:
            if not docs[number].vocab.writing_system.get("has_letters", True):
                continue  # Its words were found by a segmenter, which a blank pipeline lacks.
            written = text_of(docs[number])
            if (repair := Repair(written)).text != written or number in suspects.composite:
                repairs[number] = repair
        if not repairs:
            return tokens
        nlp, mended = self._pipeline.for_batch(), list(docs)
        for number, repair in repairs.items():
            mended[number] = make_doc(nlp, repair.text)
            arrays[number] = mended[number].to_array(_COLUMNS)
        tokens, _ = self._read_as_tokenised(mended, arrays)
        for number, repair in repairs.items():
            own = slice(tokens.bounds[number], tokens.bounds[number + 1])
            tokens.start[own], tokens.end[own] = repair.as_written(tokens.start[own], tokens.end[own])
        return tokens

    def _read_as_tokenised(self, docs: list[Doc], arrays: list[Array]) -> tuple[Tokens, _Suspects]:
        arrays = arrays or [np.zeros((0, len(_COLUMNS)), np.uint64)]
        orth, lower, start, length, is_punct, is_space = np.concatenate(arrays).T
        form = self._number_at.take(self._index.find(np.ascontiguousarray(lower)))
        start, end = start.astype(np.int64), (start + length).astype(np.int64)
        tokens = Tokens(form, start, end, (is_punct | is_space) == 0, bounds_of(list(map(len, docs))))

        suspects, replacements = _Suspects(set(), set()), {}
        for place, number, token in self._unusual_tokens(docs, tokens, orth):
            if token.orth not in self._spellings:
                self._learn(token)
            if not (spelling := self._spellings[token.orth]):
                continue
            if spelling.may_be_damaged:
                suspects.damaged.add(number)
            if spelling.is_composite:
                suspects.composite.add(number)
            if token.is_space:
                replacements[place] = [self._numbers[LINE_BREAK]] if _breaks_line(token) else []
            elif spelling.is_respelled:
                replacements[place] = spelling.forms
        return _replaced(tokens, replacements) if replacements else tokens, suspects

    def _unusual_tokens(self, docs: list[Doc], tokens: Tokens, orth: Array) -> Iterator[tuple[int, int, Token]]:
        """Those that are not known to be plain, each with its place in the batch and its Doc's number."""
        places = (~self._is_plain.take(tokens.form)).nonzero()[0]
        if not len(places):
            return
        numbers, bounds = tokens.bounds.searchsorted(places, "right") - 1, tokens.bounds.tolist()
        for place, number, key in zip(places.tolist(), numbers.tolist(), orth[places].tolist(), strict=True):
            if self._spellings.get(key, True):
                yield place, number, docs[number][place - bounds[number]]

    def _learn(self, token: Token) -> None:
        written, lower = token.text, token.lower_
        forms = self._forms_of(written)
        spelling = _Spelling(
            forms=[self._numbers.get(form, self.unknown) for form in forms],
            is_respelled=forms != [lower],
            may_be_damaged=may_be_damaged(written),
            is_composite=forms == [lower] and not token.is_space and self._would_be_split(written),
        )
        is_odd_space = token.is_space and written != BLANK_LINE
        is_plain = not (is_odd_space or spelling.is_respelled or spelling.may_be_damaged or spelling.is_composite)
        self._spellings[token.orth] = None if is_plain else spelling
        if is_plain and written == lower and lower in self._numbers:
            self._is_plain[self._numbers[lower]] = True

    def _forms_of(self, written: str) -> list[str]:
        """spaCy splits "don't", but not "DON'T" or "don´t"."""
        lower = written.lower()
        if parts := contractions(self._language).get(lower.translate(_ONE_APOSTROPHE)):
            return parts
        meant = meant_words(written) if self._language == "en" else []
        return meant if meant and all(word in self._numbers for word in meant) else [lower]

    def _would_be_split(self, written: str) -> bool:
        if len(written) == 1 or written.isalnum() or written.lower() in contraction_parts(self._language):
            return False
        return len(make_doc(self._pipeline.for_batch(), written)) > 1


def _breaks_line(space: Token) -> bool:
    """A single break before a word in lower case is only a wrap."""
    breaks = space.text.count(LINE_BREAK)
    return breaks > 1 or (breaks == 1 and not (space.i + 1 < len(space.doc) and space.nbor().is_lower))


def _replaced(tokens: Tokens, replacements: dict[int, list[int]]) -> Tokens:
    """With the token at each of some places, which are in order, giving way to any number of forms."""
    copies = np.ones(len(tokens.form), np.int64)
    copies[list(replacements)] = list(map(len, replacements.values()))
    is_replaced = np.zeros(len(copies), bool)
    is_replaced[list(replacements)] = True
    source = np.arange(len(copies)).repeat(copies)
    form = tokens.form[source]
    form[is_replaced[source]] = [number for numbers in replacements.values() for number in numbers]
    return Tokens(
        form, tokens.start[source], tokens.end[source], tokens.is_word[source], source.searchsorted(tokens.bounds)
    )
