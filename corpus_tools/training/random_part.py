"""A random part of a corpus that is too large to use whole."""

import random
from itertools import accumulate

from ..corpus.records import Record


def random_part(records: list[Record], characters: int, seed: int) -> set[int]:
    """The numbers of records that are drawn at random until they hold so many characters."""
    order = random.Random(seed).sample(range(len(records)), len(records))
    before = accumulate((len(records[number].text) for number in order), initial=0)
    return {number for number, size in zip(order, before, strict=False) if size < characters}
