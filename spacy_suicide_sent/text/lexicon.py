"""The word lists in `patterns/words`."""

from functools import cache
from importlib.resources import files

PATTERNS = files("spacy_suicide_sent.patterns")


@cache
def word_list(name: str) -> dict[str, int]:
    """Each word of a list with its position, from 0."""
    _comment, *words = (PATTERNS / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return dict(zip(words, range(len(words)), strict=True))
