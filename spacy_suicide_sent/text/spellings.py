"""The standard spelling of a word that is contracted, stretched, mistyped, masked or slang."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, product

import tomli

from .lexicon import PATTERNS, word_list

_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "s", "nt": "not"}
# What spaCy leaves of can't, won't, shan't, gonna, gotta and y'all.
_STUMPS = {"ca": "can", "wo": "will", "sha": "shall", "gon": "going", "na": "to", "ta": "to", "y": "you"}
# Contractions typed without the apostrophe. "were", "well", "hell" and "ill" are words of their own.
_HOSTS = {
    "m": "i",
    "re": "you they",
    "ve": "i you we they would could should",
    "ll": "you they it that",
    "d": "i you he they",
    "s": "it he she that there what who where let",
    "nt": "ca wo sha ai do does did is are was were has have had could would should must need",
}
SHORT_FORMS = {
    **_CLITICS,
    **_STUMPS,
    **{
        host + clitic: f"{_STUMPS.get(host, host)} {_CLITICS[clitic]}"
        for clitic, hosts in _HOSTS.items()
        for host in hosts.split()
    },
    "cannot": "can not",
    "gonna": "going to",
    "gotta": "got to",
    "wanna": "want to",
    "yall": "you all",
    "u": "you",
    "ur": "your",
    "pls": "please",
    "plz": "please",
    "luv": "love",
    "thx": "thanks",
}

_LONGEST_WORD = 24
_SHORTEST_TYPO = 6
_FREQUENT = 10_000  # The words that a typing error may stand for.
_VERY_FREQUENT = 1000
_MOST_STRETCHES = 6
_STRETCH = re.compile(r"([a-z])\1\1")
_NUMERAL_OR_ONE_LETTER = re.compile(r"[ivxlc]*(?:iii|xxx|ccc)[ivx]*|(.)\1+")
_STAYS_DOUBLE = ("too", "off")  # Though "to" and "of" are more frequent.

WILDCARDS = "*#_\ufffd"
_STANDS_FOR = {"0": "o", "1": "[il]", "!": "i", "|": "[il]", "3": "e", "4": "a", "@": "a", "5": "s", "$": "s", "7": "t"}
MASKS = WILDCARDS + "".join(_STANDS_FOR)


@dataclass(frozen=True)
class _Tables:
    slang: dict[str, str]
    lower_case_slang: dict[str, str]
    misspellings: dict[str, str]
    correct: frozenset[str]
    masked: list[str]


@cache
def _tables() -> _Tables:
    source = tomli.loads((PATTERNS / "words" / "spellings.toml").read_text(encoding="utf-8"))

    def by_spelling(table: str) -> dict[str, str]:
        return {other: standard for standard, others in source[table].items() for other in others.split()}

    shortened = {word[:i] + word[i + 1 :]: word for word in source["distinctive"].split() for i in range(1, len(word))}
    typos = {typo: word for typo, word in shortened.items() if not is_word(typo)}
    return _Tables(
        slang=by_spelling("slang"),
        lower_case_slang=by_spelling("lower_case_slang"),
        misspellings=typos | by_spelling("misspellings"),
        correct=frozenset(source["correct"].split()),
        masked=source["masked"].split(),
    )


def is_word(lower: str) -> bool:
    return lower in word_list("common") or lower in SHORT_FORMS


def _rank(lower: str) -> int:
    return word_list("common").get(lower, _VERY_FREQUENT)


def standard_words(written: str) -> str:
    """The lower-case word that a run of letters stands for, or several with spaces between."""
    tables, word = _tables(), corrected(written.lower())
    return SHORT_FORMS.get(word) or tables.slang.get(word) or tables.lower_case_slang.get(written, word)


def corrected(lower: str) -> str:
    """A word without its stretching or typing error. Any other word comes back as it is."""
    tables = _tables()
    if lower in tables.correct:
        return lower
    if _STRETCH.search(lower):
        lower = _unstretched(lower)
    if lower in tables.misspellings:
        return tables.misspellings[lower]
    if _SHORTEST_TYPO <= len(lower) <= _LONGEST_WORD and lower.isascii() and not is_word(lower):
        return _unswapped(lower)
    return lower


def _unstretched(lower: str) -> str:
    runs = [(letter, len(list(run))) for letter, run in groupby(lower)]
    too_long = len(runs) > _LONGEST_WORD or sum(length > 1 for _, length in runs) > _MOST_STRETCHES
    if too_long or _NUMERAL_OR_ONE_LETTER.fullmatch(lower):
        return lower
    choices = [(letter, letter * 2) if length > 1 else (letter,) for letter, length in runs]
    words = [word for word in map("".join, product(*choices)) if is_word(word) or word in _tables().slang]
    return min(words, key=lambda word: (word not in _STAYS_DOUBLE, _rank(word)), default=lower)


def _unswapped(lower: str) -> str:
    """Two neighbouring letters in the wrong order: unlike other slips, this hardly ever makes a rare word."""
    common = word_list("common")
    for i in range(1, len(lower) - 1):
        word = lower[:i] + lower[i + 1] + lower[i] + lower[i + 2 :]
        # "Centre" and "colonise" are no errors, and nor are names.
        if common.get(word, _FREQUENT) < _FREQUENT and not lower.endswith(("re", "res", "ise")):
            return lower if any(lower in word_list(name) for name in ("first_names", "places", "not_names")) else word
    return lower


@cache
def _by_initial_and_length() -> dict[tuple[str, int], list[str]]:
    words = defaultdict(list)
    for word in word_list("common"):
        words[word[0], len(word)].append(word)
    return words


@lru_cache(maxsize=4096)
def unmasked(lower: str) -> str | None:
    """The word behind "su*cide", "d!e" or "k1ll", if there is one."""
    letters = "".join(filter(str.isalpha, lower))
    has_wildcard = any(mark in lower for mark in WILDCARDS)
    is_footnote = lower.rstrip(WILDCARDS) == letters and len(letters) > 2 and is_word(letters)
    if len(lower) < 3 or is_footnote or len(letters) < (1 if has_wildcard else 2):
        return None
    fits = re.compile("".join("." if char in WILDCARDS else _STANDS_FOR.get(char, char) for char in lower)).fullmatch
    if word := next(filter(fits, _tables().masked), None):
        return word
    # With a mask at its edge, or few letters, anything else is more likely a code or a measure, such as "5am".
    if not (lower[0].isalpha() and lower[-1].isalpha()) or 2 * len(letters) <= len(lower) or "_" in lower:
        return None
    if has_wildcard and letters in _tables().masked:
        return letters
    word = next(filter(fits, _by_initial_and_length().get((lower[0], len(lower)), ())), None)
    is_doubtful = len(lower) == 3 and word and (has_wildcard or _rank(word) >= _VERY_FREQUENT)
    return None if is_doubtful else word


def is_often_masked(lower: str) -> bool:
    return lower in _tables().masked


def in_case_of(written: str, lower: str) -> str:
    if written.isupper() and sum(map(str.isalpha, written)) > 1:
        return lower.upper()
    return lower.capitalize() if written[0].isupper() else lower
