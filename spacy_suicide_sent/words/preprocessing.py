"""From texts to the weighted words that emotional embeddings add up."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.lookups import load_lookups

from ..errors import InputError
from ..extras import require
from ..text.normalise import normalised
from .vectors import WordVectors


class WeightedWord(NamedTuple):
    word: str
    weight: float


Message = list[WeightedWord]

_NEGATORS = frozenset("not no never nor neither without hardly barely nothing nobody none".split())
_DROPPED = {"keep": set(), "keep-negation": STOP_WORDS - _NEGATORS, "drop": STOP_WORDS}
_NEGATION_REACH = 6
_NEGATED, _STOP_WORD, _BEFORE_BUT = -0.7, 0.4, 0.5


@cache
def _lemmas() -> dict[str, str]:
    require("words", "spacy_lookups_data")
    return load_lookups("en", ["lemma_lookup"]).get_table("lemma_lookup")


def _weights_in_context(forms: list[str]) -> list[float]:
    """Negated words count against, stop words and what comes before "but" count less, and length is damped."""
    last_but = max((place for place, form in enumerate(forms) if form == "but"), default=0)
    weights, reach, scale = [], 0, max(sum(map(str.isalpha, forms)), 1) ** -0.5
    for place, form in enumerate(forms):
        if not form.isalpha() or form in ("but", "and"):
            reach = 0
        weight = _STOP_WORD if form in STOP_WORDS and form not in _NEGATORS else 1
        weights.append(scale * weight * (_NEGATED if reach > 0 else 1) * (_BEFORE_BUT if place < last_but else 1))
        reach = _NEGATION_REACH if form in _NEGATORS else reach - 1
    return weights


def preprocess(texts: Iterable[str], stop_words: str, lemmas: bool, context: bool) -> list[Message]:
    """Lower-case words with no symbols. Contractions are spelled out first, so "didn't" holds a "not"."""
    if stop_words not in _DROPPED:
        raise InputError(f"stop_words must be one of {', '.join(_DROPPED)}")
    lemma, messages = (_lemmas() if lemmas else {}).get, []
    for text in texts:
        forms = [form for form in normalised(text) if form not in _DROPPED[stop_words]]
        weighted = zip(forms, _weights_in_context(forms) if context else [1.0] * len(forms), strict=True)
        messages.append(
            [WeightedWord(lemma(form, form).lower(), weight) for form, weight in weighted if form.isalpha()]
        )
    return messages


def words_in(message: Message) -> list[str]:
    return [weighted.word for weighted in message]


def weight_matrix(messages: list[Message], vectors: WordVectors) -> csr_matrix:
    """Messages by the words of `vectors`."""
    rows = vectors.rows
    cells = [(i, rows[word], weight) for i, message in enumerate(messages) for word, weight in message if word in rows]
    message, word, weight = np.array(cells).reshape(-1, 3).T
    return csr_matrix((weight, (message.astype(int), word.astype(int))), (len(messages), len(rows)), np.float32)
