"""Adapts the network voter without torch: its layers stay as they are, and its head learns corrections."""

from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..errors import InputError
from .linear import Linear
from .logistic import LogisticLoss, correction_width
from .network import Network
from .trainer import Task, Trainer
from .transformer_trainer import widened

# Standard deviations of the priors: on a label that is learned from nothing, and on a correction to the base's.
NEW_WEIGHT, NEW_BIAS = 0.7, 10.0
CORRECTED_WEIGHT, CORRECTED_BIAS = 0.04, 0.1
_SENTENCES_AT_ONCE = 1000


@dataclass
class _DenseFeatures:
    matrix: Array

    def times(self, weights: Array) -> Array:
        return self.matrix @ weights

    def transposed_times(self, values: Array) -> Array:
        return self.matrix.T @ values

    def squared(self) -> "_DenseFeatures":
        return _DenseFeatures(self.matrix**2)


class NetworkTrainer(Trainer):
    adapts = leads = True

    def __init__(self, task: Task, base: Network | None = None) -> None:
        if base is None:
            raise InputError("the network is not trained from nothing; start from it with --base default")
        super().__init__(task, base)
        self._inherited = len(base.labels)
        self._start = widened(base, task.data.labels)
        self._vectors = self._sentence_vectors(base)

    def _sentence_vectors(self, network: Network) -> Array:
        """The mean state of each labelled sentence, or of the last window of a long one."""
        data = self.task.data
        vectors = np.zeros((len(data), network.head_weights.shape[1]), np.float32)
        labelled = (~np.isnan(data.targets).all(axis=1)).nonzero()[0]
        starts = range(0, len(labelled), _SENTENCES_AT_ONCE)
        for start in tqdm(starts, "Reading", disable=not self.task.settings.progress, leave=False):
            for window, states in network.states(data.words, labelled[start : start + _SENTENCES_AT_ONCE]):
                vectors[window.sentence] = states.mean(axis=0)
        return vectors

    def _logits(self, network: Network, rows: Array) -> Array:
        return self._vectors[rows] @ network.head_weights.T + network.head_bias

    def _prior(self) -> Array:
        """A row for each dimension, then one for the bias."""
        prior = np.full((self._vectors.shape[1] + 1, len(self._start.labels)), NEW_WEIGHT, np.float32)
        prior[-1] = NEW_BIAS
        width = correction_width(self.task.data.weights)
        prior[:-1, : self._inherited], prior[-1, : self._inherited] = width * CORRECTED_WEIGHT, width * CORRECTED_BIAS
        return prior

    def fit(self, rows: Array, labels: tuple[str, ...]) -> Network:
        data, start = self.task.data, self._start
        # Centred, or the weights together could shift every sentence as the bias does.
        centre = self._vectors.mean(axis=0)
        features = _DenseFeatures(np.column_stack([self._vectors[rows] - centre, np.ones(rows.sum(), np.float32)]))
        loss = LogisticLoss(features, data.targets[rows], data.weights[rows], self._logits(start, rows), self._prior())
        correction = loss.best_weights()
        weights, bias = correction[:-1], correction[-1] - centre @ correction[:-1]
        return replace(start, head_weights=start.head_weights + weights.T, head_bias=start.head_bias + bias)

    def held_out_logits(self) -> Array:
        logits = self.task.no_logits()
        for fold in self.task.folds if self.task.tunable else ():
            logits[fold] = self._logits(self.fit(~fold, self._start.labels), fold)
        return self._start.blended(logits, self.task.held_out_logits[Linear.name])

    def final(self, chosen: tuple[str, ...]) -> Network:
        return self.fit(self.task.every_row, chosen)
