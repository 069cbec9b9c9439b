"""A blank pipeline for streams of any length."""

import gc

import spacy
from spacy.language import Language

from .quick_english import QuickEnglish


class FreshPipeline:
    """A vocab never forgets a word, so this starts a new blank pipeline whenever its vocab has grown large."""

    def __init__(self, most_words: int = 40_000, language: str = "en") -> None:
        self._most_words, self._language = most_words, language
        self._nlp = self._blank()

    def _blank(self) -> Language:
        nlp = QuickEnglish() if self._language == "en" else spacy.blank(self._language)
        nlp.tokenizer.max_cache_size = self._most_words  # type: ignore[union-attr]
        return nlp

    def for_batch(self) -> Language:
        """Ask once for each batch, so that its Docs share a vocab."""
        if len(self._nlp.vocab) > self._most_words:
            self._nlp = self._blank()
            gc.collect()  # The old pipeline is held in reference cycles.
        return self._nlp
