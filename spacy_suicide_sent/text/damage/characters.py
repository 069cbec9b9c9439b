"""Characters that are invisible or styled, or only look like Latin letters."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from ..spellings import is_word
from .edits import Edit, substitutions

_INVISIBLE = re.compile("[\u034f\u115f\u1160\u180b-\u180d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_PLAIN_MARKS = {"‐": "-", "‑": "-", "′": "'", "‛": "’", "\u2800": " ", "\u3164": " "}
_STYLES = ("<font>", "<wide>", "<circle>", "<square>")
_STYLED_BY_NAME = re.compile(
    r"(?:LATIN LETTER SMALL CAPITAL|MODIFIER LETTER SMALL|(?:PARENTHESIZED|SUPERSCRIPT) LATIN SMALL LETTER)"
    r" (?P<small>[A-Z])"
    r"|NEGATIVE (?:CIRCLED|SQUARED) LATIN CAPITAL LETTER (?P<capital>[A-Z])"
)
# All but ASCII, curly quotes and the ordinary letters of the Latin and Cyrillic alphabets.
_UNUSUAL = re.compile("[^\x00-\x7fÀ-ſЀ-џ‘’“”]")
_ACCENTED = re.compile(r"(?s).[\u0300-\u036f]+")
_MOST_ACCENTS = 3

_ZERO_WIDTH_SPACES = "\u200b\ufeff"
_ZERO_WIDTH_RUN = re.compile(f"[{_ZERO_WIDTH_SPACES}]+")
_WORDS_WITH_ZERO_WIDTH = re.compile(rf"[\w'’{_ZERO_WIDTH_SPACES}]+")

_LOOK_ALIKES = dict(
    zip(
        "аеорсухіјѕԁһӏԛԝғАВЕКМНОРСТХУІЈЅ" + "οαινρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧ" + "ɑɡıǫօս",
        "aeopcyxijsdhlqwfABEKMHOPCTXYIJS" + "oaivpuABEZHIKMNOPTYX" + "agiqou",
        strict=True,
    )
)
_TO_LATIN = str.maketrans(_LOOK_ALIKES)
_ALIKE = "".join(_LOOK_ALIKES)
LOOKS_LATIN = re.compile(rf"(?<![^\W_])(?=[A-Za-z]*[{_ALIKE}])[A-Za-z{_ALIKE}]+(?![^\W_])")
_OTHER_LETTER = re.compile(rf"[^\W\d_A-Za-z{_ALIKE}]")
_LATIN_LETTER = re.compile("[A-Za-z]")
_NEIGHBOURHOOD = 12


@lru_cache(maxsize=4096)
def _plain(char: str) -> str:
    category = unicodedata.category(char)
    if category == "Cf" or _INVISIBLE.match(char):
        return char if char in _ZERO_WIDTH_SPACES else ""
    if category == "Cc":  # Windows-1252, read as Latin-1.
        return char.encode("latin-1").decode("cp1252", "ignore")
    if category == "Zs":
        return " "
    if unicodedata.decomposition(char).startswith(_STYLES) or "ﬀ" <= char <= "ﬆ":
        plain = unicodedata.normalize("NFKC", char)
        return plain if plain.isascii() and (len(plain) == 1 or plain.isalpha()) else char
    if named := _STYLED_BY_NAME.fullmatch(unicodedata.name(char, "")):
        return named["capital"] or named["small"].lower()
    return _PLAIN_MARKS.get(char, char)


def styled_and_invisible(text: str) -> Iterator[Edit]:
    def plain(match: re.Match) -> str | None:
        char, (start, end) = match.group(), match.span()
        if char == "\xad" and text.startswith(("\n", "\r"), end):
            return "-"  # A soft hyphen shows at a line's end.
        if char == "\x85" and not text[start - 1 : start].isalpha():
            return None  # Also a line break.
        return _plain(char)

    return substitutions(_UNUSUAL, text, plain)


def zero_width_spaces(text: str) -> Iterator[Edit]:
    """They stand either inside a word or in place of the spaces between words."""
    if not _ZERO_WIDTH_RUN.search(text):
        return
    for stretch in _WORDS_WITH_ZERO_WIDTH.finditer(text):
        if not _ZERO_WIDTH_RUN.search(stretch.group()):
            continue
        parts = [part for part in _ZERO_WIDTH_RUN.split(stretch.group().lower()) if part]
        are_words = len(parts) > 1 and not _is_whole_word("".join(parts)) and all(map(_is_whole_word, parts))
        for run in _ZERO_WIDTH_RUN.finditer(text, *stretch.span()):
            before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
            separates = after.isalpha() and (before in tuple(".,!?;:") or (are_words and before.isalpha()))
            yield Edit(*run.span(), " " if separates else "")


def _is_whole_word(lower: str) -> bool:
    return is_word(re.sub("['’]", "", lower)) and (len(lower) > 1 or lower in "ai") and lower[0].isalpha()


def combining_marks(text: str) -> Iterator[Edit]:
    """An accent joins its letter. Marks that cannot, such as a stroke through it or a pile of them, are dropped."""

    def composed(match: re.Match) -> str:
        written = match.group()
        if len(written) > 1 + _MOST_ACCENTS:
            return unicodedata.normalize("NFD", written[0])[0]
        return unicodedata.normalize("NFC", written)[0]

    return substitutions(_ACCENTED, text, composed)


def look_alikes(text: str) -> Iterator[Edit]:
    def latin(match: re.Match) -> str | None:
        written, word = match.group(), match.group().translate(_TO_LATIN)
        around = text[max(match.start() - _NEIGHBOURHOOD, 0) : match.end() + _NEIGHBOURHOOD]
        among_latin = _LATIN_LETTER.search(around) and not _OTHER_LETTER.search(around)
        is_symbol = len(written) == 1 and "α" <= written <= "ω"
        if is_symbol or not among_latin:
            return word if _LATIN_LETTER.search(written) and len(word) > 3 and is_word(word.lower()) else None
        # Turkish has a dotless i of its own.
        return word if "ı" not in written or is_word(word.lower()) else None

    return substitutions(LOOKS_LATIN, text, latin)
