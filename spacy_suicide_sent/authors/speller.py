"""Respells words before a dictionary counts them."""

from collections.abc import Sequence

from ..dictionaries.dictionary import Dictionary
from ..dictionaries.tokens import WORD
from ..words.spelling import meant_words


class Speller:
    """Puts the usual spelling for a stretched, mistyped or slang word, unless a dictionary lists it as it is."""

    def __init__(self, language: str, dictionaries: Sequence[Dictionary]) -> None:
        self._is_english, self._dictionaries = language == "en", dictionaries

    def respelled(self, chunk: str) -> str:
        if not self._is_english:
            return chunk
        return self._word(chunk) if chunk.isalpha() else WORD.sub(lambda found: self._word(found.group()), chunk)

    def _word(self, written: str) -> str:
        meant = meant_words(written)
        if len(meant) != 1:  # "Idk" is still one word.
            return written
        return written if any(written.lower() in dictionary.entries for dictionary in self._dictionaries) else meant[0]
