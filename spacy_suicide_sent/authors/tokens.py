"""Words as dictionary methods count them: a contraction is one word, and a hyphen parts two."""

import re
import unicodedata
from collections.abc import Sequence

from ..words.spelling import meant_words
from .dictionary import Dictionary

_LETTER = r"(?:[^\W_][\u0300-\u036f]*)"
WORD = re.compile(rf"\d+(?:[.,:]\d+)+|{_LETTER}+(?:['’ʼ]{_LETTER}+)*")
_TOKEN = re.compile(rf"{WORD.pattern}|(?!(?<=\w)-\w)\S")
_TERM_PART = re.compile(rf"\*?(?:{WORD.pattern})(?:\*\w+)*\*?|(?!(?<=[\w*])-\w)\S")
_LINK = re.compile(r"[(\[]?(?:https?://|www\.)")
_SAME_LETTER = str.maketrans("’ʼё", "''е")
_OTHER_APOSTROPHE = re.compile(r"(?<=\w)[‘`´](?=\w)")


def folded(text: str) -> str:
    """In lower case, with one spelling for each letter and for the apostrophe."""
    return _OTHER_APOSTROPHE.sub("'", unicodedata.normalize("NFC", text).lower()).translate(_SAME_LETTER)


def words_of(text: str) -> list[str]:
    return WORD.findall(folded(text))


def tokens_of(chunk: str) -> list[str]:
    """The words and marks of some text that holds no white space. A link is the word "url"."""
    return ["url"] if _LINK.match(chunk) else _TOKEN.findall(folded(chunk))


def term_of(written: str) -> str:
    """A dictionary's term with a space between its tokens, each of which may hold a `*`."""
    return " ".join(_TERM_PART.findall(folded(written)))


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
