"""Spots text that is plainly not English, which would otherwise pass for text without emotion."""

import re
from functools import cache
from itertools import islice

from spacy_suicide_sent.text.lexicon import word_list

_OPENING = 400
_FEWEST_WORDS = 5
_WORD = re.compile(r"[^\W\d_]{2,}")
# One of these settles it quickly. None is a word in another major European language.
_PLAINLY_ENGLISH = re.compile(r"\b(?:the|and|you|that|with|this|have)\b")


@cache
def _everyday_words() -> frozenset[str]:
    return frozenset(islice(word_list("common"), 5000))


def is_plainly_not_english(text: str) -> bool:
    opening = text[:_OPENING]
    if _PLAINLY_ENGLISH.search(opening):
        return False
    words = _WORD.findall(opening.lower())
    letters = "".join(words)
    if 2 * sum(letter > "\u024f" for letter in letters) > len(letters):  # Mostly not the Latin alphabet.
        return True
    # Names say nothing about the language.
    words = [word for word in words if word not in word_list("first_names")]
    longer = [word for word in words if len(word) > 2]
    known = sum(word in _everyday_words() for word in longer) + sum(word in word_list("common") for word in longer)
    return len(words) >= _FEWEST_WORDS and known < 0.6 * len(longer)
