"""Spots text that is plainly not English, which would otherwise pass for text without emotion."""

import re
from functools import cache
from importlib.resources import files
from itertools import islice
from runpy import run_path

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from ..arrays import Array
from .lexicon import word_list
from .words import Words

_OPENING = 400
_FEWEST_WORDS = 5
_ALSO_FOREIGN = set("me no he so in an as do am on".split())
_ALSO_ENGLISH = set("die son man war hat let met come state gave ok oh ha hi ho im ma ex pas plus dire lot".split())
_WORD = re.compile(r"[^\W\d_]{2,}")
# One of these settles it quickly. None is a word in another major European language.
_PLAINLY_ENGLISH = re.compile(r"\b(?:the|and|you|that|with|this|have)\b")


@cache
def _everyday_words() -> frozenset[str]:
    return frozenset(islice(word_list("common"), 5000))


@cache
def _foreign_stop_words() -> list[set[str]]:
    # Run as files: importing spaCy's French package alone takes seconds.
    paths = (files("spacy.lang") / code / "stop_words.py" for code in ("de", "es", "fr", "it", "nl", "pt"))
    return [run_path(str(path))["STOP_WORDS"] - STOP_WORDS - _ALSO_ENGLISH for path in paths]


def is_not_english(text: str) -> bool:
    opening = text[:_OPENING].lower()
    if _PLAINLY_ENGLISH.search(opening):
        return False
    words = _WORD.findall(opening)
    letters = "".join(words)
    if not letters.isascii() and 2 * sum(letter > "\u024f" for letter in letters) > len(letters):
        return True  # Mostly not the Latin alphabet.
    english = len(STOP_WORDS.intersection(words) - _ALSO_FOREIGN)
    if english > 2 or len(words) < 2:
        return False
    if max(len(stops.intersection(words)) for stops in _foreign_stop_words()) > max(2 * english + 1, len(words) / 4):
        return True
    # Names say nothing about the language.
    words = [word for word in words if word not in word_list("first_names")]
    longer = [word for word in words if len(word) > 2]
    known = sum((word in _everyday_words()) + (word in word_list("common")) for word in longer)
    return len(words) >= _FEWEST_WORDS and known < 0.6 * len(longer)


def not_english(words: Words) -> Array:
    """Whether each sentence is in another language."""
    sentences = words.sentences
    texts = (
        doc[slice(*tokens)].text
        for doc, start, stop in sentences.by_doc()
        for tokens in sentences.token_ranges[start:stop]
    )
    return np.fromiter(map(is_not_english, texts), bool, len(words))
