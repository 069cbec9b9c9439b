"""The Naive Bayes voter: five multinomial models per label, of which the highest score counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, KeyIndex, sum_runs
from .base import Batch, Opinion, Voter
from .contributions import Contributions

if TYPE_CHECKING:
    from .trainer import Trainer


@dataclass
class NaiveBayes(Voter):
    """Log-odds: `weights` is `ngrams` by labels by models, and the last model has the most n-grams."""

    name = "naive_bayes"
    ngrams: Array
    weights: Array
    bias: Array

    @staticmethod
    def trainer() -> type["Trainer"]:
        from .naive_bayes_trainer import NaiveBayesTrainer

        return NaiveBayesTrainer

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.ngrams)

    def opinion(self, batch: Batch) -> Opinion:
        found = batch.ngrams_in(self._index)
        values = self.weights.take(found.row, axis=0)
        sums = sum_runs(values.reshape(len(values), self.bias.size), found.bounds)
        logits = (sums.reshape(-1, *self.bias.shape) + self.bias).max(axis=2)
        in_widest_model = np.asarray(values[:, :, -1])
        return Opinion(logits, Contributions(batch.words, in_widest_model, found.slot, found.bounds).explain)
