"""Words that are masked, misspelt, or cut at a line's end."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..spellings import MASKS, corrected, in_case_of, is_often_masked, is_word, unmasked
from .edits import Edit, substitutions

_MASK = f"[{re.escape(MASKS)}]"
_MASK_BY_A_LETTER = re.compile(rf"{_MASK}(?:[A-Za-z]|(?<=[A-Za-z][^!]))")
# A whole word, and no part of an address. It cannot start or end with an exclamation mark.
_MASKED = re.compile(
    rf"(?<![\w*#$@/])(?![A-Za-z]+!*(?![\w!]|{_MASK}))[A-Za-z$@015](?:[A-Za-z]|{_MASK}){{2,23}}(?<!!)(?!\w|\.[a-z])"
)
_DOTTED = re.compile(r"\.(?<=\b[A-Za-z]\.)(?<!\...)(?:[A-Za-z]\.){1,12}[A-Za-z]\b")
_DIGITS_FOR_SOUNDS = {
    "h8": "hate",
    "gr8": "great",
    "l8r": "later",
    "b4": "before",
    "4ever": "forever",
    "4give": "forgive",
    "2day": "today",
    "2nite": "tonight",
    "some1": "someone",
    "any1": "anyone",
    "every1": "everyone",
}
_WITH_DIGITS = re.compile(rf"(?<![\w/.-])(?:{'|'.join(_DIGITS_FOR_SOUNDS)})\b")
# Not kilometres.
_KMS = re.compile(
    r"(?i)(?:\b(?P<amount>\d+|few|many|of|several|some|two|three|four|five|ten|hundred|thousand) ?)?\bkms\b"
)

_HYPHEN_AND_BREAK = re.compile(r"-(?<=[A-Za-z]-)(?:(?P<line_break>[ \t]?\r?\n[ \t]*)| )(?=(?P<tail>[A-Za-z]{1,24}))")
_HEAD = re.compile(r"[A-Za-z]+\Z")
_LONGEST_HEAD = 24
_ENDINGS = frozenset("less lessness ness ful fully ing ed er ly ment tion sion ble able ity".split())
_HYPHENATED_HEADS = ("self", "ex", "non")
_LETTERS = re.compile(r"[^\W\d_]{3,}")


def masks(text: str) -> Iterator[Edit]:
    def word(match: re.Match) -> str | None:
        written = match.group()
        changes_case = not written.isupper() and written[1:] != written[1:].lower()  # As in "go!No".
        lower = None if changes_case or written.isalpha() else unmasked(written.lower())
        return lower and in_case_of(written, lower)

    if _MASK_BY_A_LETTER.search(text):
        yield from substitutions(_MASKED, text, word)


def dotted_words(text: str) -> Iterator[Edit]:
    for dots in _DOTTED.finditer(text):
        letters = text[dots.start() - 1 : dots.end() : 2]
        if is_often_masked(letters.lower()):
            yield Edit(dots.start() - 1, dots.end(), letters)


def digits_for_sounds(text: str) -> Iterator[Edit]:
    return substitutions(_WITH_DIGITS, text, lambda match: _DIGITS_FOR_SOUNDS[match.group()])


def kms(text: str) -> Iterator[Edit]:
    if "kms" in text.lower():
        yield from substitutions(_KMS, text, lambda match: None if match["amount"] else "kill myself")


def line_end_hyphens(text: str) -> Iterator[Edit]:
    def joint(hyphen: re.Match) -> str | None:
        [written] = _HEAD.findall(text[max(hyphen.start() - _LONGEST_HEAD, 0) : hyphen.start()])
        if hyphen["tail"][0].isupper() and not written.isupper():
            return None
        head, tail = written.lower(), hyphen["tail"].lower()
        makes_a_word = is_word(head + tail) and head not in _HYPHENATED_HEADS
        has_a_fragment = tail in _ENDINGS or not is_word(tail) or not is_word(head)
        if not hyphen["line_break"]:  # Lines that were run together, or else a dash.
            return "" if makes_a_word and has_a_fragment else None
        if makes_a_word or tail in _ENDINGS or not (is_word(head) or is_word(tail)):
            return ""
        return "-" if head in _HYPHENATED_HEADS else None  # Between two whole words it may be a dash.

    return substitutions(_HYPHEN_AND_BREAK, text, joint)


def misspellings(text: str) -> Iterator[Edit]:
    def word(match: re.Match) -> str | None:
        lower = match.group().lower()
        standard = corrected(lower)
        return None if standard == lower else in_case_of(match.group(), standard)

    if any(map(_has_misspelling, set(text.split()))):
        yield from substitutions(_LETTERS, text, word)


@lru_cache(maxsize=20_000)
def _has_misspelling(chunk: str) -> bool:
    return any(corrected(word) != word for word in _LETTERS.findall(chunk.lower()))
