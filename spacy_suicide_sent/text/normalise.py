"""One spelling for each word, however the text was typed or tokenised."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from .repairs import Repair
from .spellings import standard_words

APOSTROPHES = "'’‘ʼ`´"
QUOTES = APOSTROPHES + '"“”„«»'
LONGEST_NUMBER = 12

_PIECE = re.compile(
    rf"""(?P<link>(?:https?://|www\.)\S+|^[\w.+-]+@\w\S*)
    |(?P<digits>\d+)
    |(?P<negation>n[{APOSTROPHES}]t+\b)
    |(?P<letters>(?:(?!n[{APOSTROPHES}]t+\b)[^\W\d_ʼ][\u0300-\u036f]*)+)
    |(?P<space>[\s\ufeff\u200b]+)
    |.""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKS = {"&": "and", "…": ". . .", "–": "-", "—": "-"}


@lru_cache(maxsize=4096)
def _word_forms(written: str) -> str:
    return "i will" if written == "Ill" else standard_words(unicodedata.normalize("NFC", written))


def pieces(text: str) -> Iterator[tuple[str, int, int]]:
    """Each normalised word of an undamaged `text`, with its offsets. Spaces and quotes have the empty form."""
    if text.isascii() and text.isalpha():  # Most tokens are this simple.
        for form in _word_forms(text).split(" "):
            yield form, 0, len(text)
        return
    for match in _PIECE.finditer(text):
        written, kind = match.group(), match.lastgroup
        if kind == "link":
            forms = "url"
        elif kind == "digits":
            forms = "9" * min(len(written), LONGEST_NUMBER)
        elif kind == "negation":
            forms = "not"
        elif kind == "space" or written in QUOTES:
            forms = ""
        elif kind == "letters":
            forms = _word_forms(written)
        else:
            forms = _MARKS.get(written) or unicodedata.normalize("NFC", written).lower()
        for form in forms.split(" "):
            yield form, match.start(), match.end()


def normalised(text: str) -> list[str]:
    return [form for form, _, _ in pieces(Repair(text).text) if form]
