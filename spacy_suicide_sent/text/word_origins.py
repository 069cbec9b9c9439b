"""What one word says about the language of its sentence."""

import re
from enum import IntEnum
from functools import cache

import tomli

from .lexicon import PATTERNS, word_list


class Origin(IntEnum):
    NONE = 0  # A number, a mark, a letter or a laugh.
    ENGLISH = 1
    SHARED = 2  # Such as "me" and "die".
    FOREIGN = 3  # From here on, a word counts against English.
    PARTICLE = 4  # Foreign, but also part of names.
    ACCENTED = 5
    UNKNOWN = 6
    OTHER_SCRIPT = 7


_OTHER_SCRIPT = re.compile("[^\x00-\u036f\u1e00-\u1eff]")
_NOISE = re.compile(r"[^aeiouy]+|.*(.)\1\1.*|[ab]?(?:h+[aeio]+){2,}h*|(?:xo)+x?")


@cache
def _listed() -> dict[str, Origin]:
    source = tomli.loads((PATTERNS / "words" / "languages.toml").read_text(encoding="utf-8"))
    lists = {"foreign": Origin.FOREIGN, "particles": Origin.PARTICLE, "shared": Origin.SHARED}
    return {word: origin for name, origin in lists.items() for word in source[name].split()}


def origin_of(written: str, form: str) -> Origin:
    """`form` is the normalised word."""
    if not form.isalpha() or not written[0].isalpha():
        return Origin.NONE
    if _OTHER_SCRIPT.search(form):
        return Origin.OTHER_SCRIPT
    if len(written) == 1 or form == "url":
        return Origin.ENGLISH if written == "I" else Origin.NONE
    if listed := _listed().get(written.lower()):
        return listed
    if form in word_list("common") or form == "s":
        return Origin.ENGLISH
    if not form.isascii():
        return Origin.ACCENTED
    return Origin.NONE if _NOISE.fullmatch(form) else Origin.UNKNOWN
