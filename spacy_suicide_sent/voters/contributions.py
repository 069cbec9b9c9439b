"""Explains a vote by the words that added most to it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, owners, ranges, stable_order
from ..text.ngrams import slot_offsets
from ..text.words import Words
from .base import Explanation

MOST_SHOWN = 3
_WEAKEST_SHOWN = 0.4  # Beside the strongest n-gram.
# Values are ranked as whole numbers, which sort faster.
_STEPS_IN_A_LOGIT, _STEPS = 512, 2**16


@dataclass
class Contributions:
    """`values` is what the n-gram in each `slot` adds to each label's logit. `bounds` divides them by sentence."""

    words: Words
    values: Array
    slot: Array
    bounds: Array

    def explain(self, sentences: Array, columns: Array) -> list[Explanation]:
        """The strongest n-grams of each vote. Those not shown have empty offsets."""
        ngrams, vote_bounds = ranges(self.bounds.take(sentences), self.bounds.take(sentences + 1))
        if not len(ngrams):
            return [Explanation([]) for _ in sentences]
        vote = owners(vote_bounds)
        values = self.values[ngrams, columns.take(vote)]
        strength = np.ceil(np.clip(values * _STEPS_IN_A_LOGIT, 0, _STEPS - 1)).astype(np.int64)
        by_vote_and_strength = stable_order((vote + 1) * _STEPS - 1 - strength)

        places = vote_bounds[:-1, None] + np.arange(MOST_SHOWN)
        strongest = by_vote_and_strength.take(places, mode="clip")
        strength = strength.take(strongest)
        is_shown = (places < vote_bounds[1:, None]) & (strength > strength[:, :1] * _WEAKEST_SHOWN)
        offsets = slot_offsets(self.words, self.slot.take(ngrams.take(strongest))) * is_shown[..., None]
        return list(map(Explanation, offsets.tolist()))
