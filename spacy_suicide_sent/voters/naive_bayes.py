"""The Naive Bayes voter: five multinomial models per label, of which the highest score counts."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, sum_runs
from ..text.ngrams import Contributions, Features


@dataclass
class NaiveBayes:
    """Log-odds: `weights` is n-grams by labels by models, for the model's n-grams `rows` and labels `columns`."""

    rows: Array
    columns: Array
    weights: Array
    bias: Array

    def logits(self, features: Features) -> tuple[Array, Contributions]:
        """`features` are numbered as `rows` is."""
        values = self.weights.take(features.row, axis=0)
        sums = sum_runs(values.reshape(len(values), self.bias.size), features.bounds)
        logits = (sums.reshape(-1, *self.bias.shape) + self.bias).max(axis=2)
        return logits, Contributions(np.asarray(values[:, :, -1]), features.slot, features.bounds)
