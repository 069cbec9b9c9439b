"""One spelling for each word, however the text was typed or tokenised."""

import re
import unicodedata
from collections.abc import Iterator

APOSTROPHES = "'’‘ʼ`´"
QUOTES = APOSTROPHES + '"“”„«»'
LONGEST_NUMBER = 12

_PIECE = re.compile(
    rf"""(?P<link>(?:https?://|www\.)\S+|^[\w.+-]+@\w\S*)
    |(?P<digits>\d+)
    |(?P<negation>n[{APOSTROPHES}]t\b)
    |(?P<letters>(?:(?!n[{APOSTROPHES}]t\b)[^\W\d_ʼ][\u0300-\u036f]*)+)
    |(?P<space>[\s\ufeff\u200b]+)
    |.""",
    re.VERBOSE | re.IGNORECASE,
)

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
_SPELLINGS = {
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
    "&": "and",
    "…": ". . .",
    "–": "-",
    "—": "-",
}


def pieces(text: str) -> Iterator[tuple[str, int, int]]:
    """Each normalised word of `text` with its offsets. Spaces and quotes have the empty form."""
    if text.isascii() and text.isalpha() and (lower := text.lower()) not in _SPELLINGS and text != "Ill":
        yield lower, 0, len(text)  # Most tokens are this simple.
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
        elif written == "Ill":
            forms = "i will"
        else:
            lower = unicodedata.normalize("NFC", written).lower()
            forms = _SPELLINGS.get(lower, lower)
        for form in forms.split(" "):
            yield form, match.start(), match.end()


def normalised(text: str) -> list[str]:
    return [form for form, _, _ in pieces(text) if form]
