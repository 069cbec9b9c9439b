"""The emotional-embedding paper's preprocessing: lower case, no symbols, no stop words, lemmas."""

import re
from collections.abc import Iterable
from functools import cache

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.lookups import load_lookups

from ..errors import InputError
from ..extras import require
from ..text.normalise import normalised

NEGATORS = frozenset(["not", "no", "never", "nor", "without", "hardly"])
STOP_WORD_CHOICES = {
    "keep": frozenset[str](),
    "keep-negation": frozenset(STOP_WORDS - NEGATORS),
    "drop": frozenset(STOP_WORDS),
}
_WORD = re.compile(r"[^\W\d_]+")


@cache
def _lemmas() -> dict[str, str]:
    require("words", "spacy_lookups_data")
    return load_lookups("en", ["lemma_lookup"]).get_table("lemma_lookup")


def preprocess(texts: Iterable[str], stop_words: str, lemmas: bool) -> list[list[str]]:
    """Contractions are spelled out first, so "didn't" holds a "not"."""
    if stop_words not in STOP_WORD_CHOICES:
        raise InputError(f"stop_words must be one of {', '.join(STOP_WORD_CHOICES)}")
    dropped, lemma = STOP_WORD_CHOICES[stop_words], (_lemmas() if lemmas else {}).get
    return [
        [
            lemma(word, word).lower()
            for word in normalised(text)
            if _WORD.fullmatch(word) and word not in dropped
        ]
        for text in texts
    ]
