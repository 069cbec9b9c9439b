"""The word lists in `patterns/words`, and vectors for the common words."""

from functools import cache
from importlib.resources import files

import numpy as np

from ..arrays import Array
from ..file_format import SHIPPED

PATTERNS = files("spacy_suicide_sent.patterns")


@cache
def word_list(name: str) -> dict[str, int]:
    """Each word of a list with its position, from 0."""
    _comment, *words = (PATTERNS / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return dict(zip(words, range(len(words)), strict=True))


def common_vectors() -> Array:
    """A row for each word of the list "common"."""
    return np.load(SHIPPED / "vectors.npz")["vectors"].astype(np.float32) / 127
