"""The whole way from Docs to the words that voters see."""

from spacy.tokens import Doc

from .placeholders import hide_placeholders
from .sentences import find_sentences
from .words import Words


def read_words(docs: list[Doc], mode: str = "auto") -> Words:
    """Also writes each Doc's sentences and placeholders."""
    return hide_placeholders(Words.of(find_sentences(docs, mode)))
