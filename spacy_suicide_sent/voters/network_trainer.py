"""Adapts the network voter without torch: its layers stay as they are, and only its head learns."""

from dataclasses import replace

import numpy as np
from tqdm import tqdm

from ..arrays import Array, unit_rows
from ..errors import InputError
from ..text.words import Words
from .few_shot import Background, Head
from .linear import Linear
from .logistic import DenseFeatures, LogisticLoss, correction_width
from .network import Network
from .trainer import Task, Trainer
from .transformer_trainer import widened

# The standard deviations of the priors on a correction to one of the base's labels.
WEIGHT_PRIOR, BIAS_PRIOR = 0.04, 0.1
_SENTENCES_AT_ONCE = 1000


def read_vectors(network: Network, words: Words, sentences: Array, progress: bool = False) -> Array:
    """A row for each sentence of `words`. Those asked for hold their mean state, and the others 0."""
    vectors = np.zeros((len(words), network.head_weights.shape[1]), np.float32)
    pieces = np.zeros((len(words), 1), np.float32)
    for start in tqdm(range(0, len(sentences), _SENTENCES_AT_ONCE), "Reading", disable=not progress, leave=False):
        for window, states in network.states(words, sentences[start : start + _SENTENCES_AT_ONCE]):
            vectors[window.sentence] += states.sum(axis=0)
            pieces[window.sentence] += len(states)
    return vectors / pieces.clip(1)


class NetworkTrainer(Trainer):
    adapts = leads = True

    def __init__(self, task: Task, base: Network | None = None) -> None:
        if base is None:
            raise InputError("the network is not trained from nothing; start from it with --base default")
        super().__init__(task, base)
        data = task.data
        self._inherited = len(base.labels)
        self._start = replace(widened(base, data.labels), added=len(data.labels) - base.shared)
        self._labelled = (~np.isnan(data.targets).all(axis=1)).nonzero()[0]
        self._vectors = read_vectors(base, data.words, self._labelled, task.settings.progress)
        self._units = unit_rows(self._vectors)
        self._background = Background(base.usual_vectors.astype(np.float32))

    def _logits(self, network: Network, rows: Array) -> Array:
        shared, added = np.split(network.head_weights, [network.shared])
        return np.hstack([self._vectors[rows] @ shared.T, self._units[rows] @ added.T]) + network.head_bias

    def _correct_shared_labels(self, network: Network, rows: Array) -> None:
        data, shared = self.task.data, slice(network.shared)
        # Centred, or the weights together could shift every sentence as the bias does.
        centre = self._vectors[self._labelled].mean(axis=0)
        features = DenseFeatures(np.column_stack([self._vectors[rows] - centre, np.ones(rows.sum(), np.float32)]))
        prior = correction_width(data.weights) * np.array([*[WEIGHT_PRIOR] * len(centre), BIAS_PRIOR], np.float32)
        offset = self._logits(network, rows)[:, shared]
        loss = LogisticLoss(features, data.targets[rows, shared], data.weights[rows], offset, prior[:, None])
        weights, [bias] = np.split(loss.best_weights(), [len(centre)])
        network.head_weights[shared] += weights.T
        network.head_bias[shared] += bias - centre @ weights

    def _added_head(self, column: int, rows: Array) -> Head:
        data = self.task.data
        known = rows & ~np.isnan(data.targets[:, column])
        vectors, targets = self._units[known], data.targets[known, column]
        if column < self._inherited:
            guess = Head(self._start.head_weights[column], float(self._start.head_bias[column]))
        else:
            guess = self._background.first_guess(vectors[targets >= 0.5])
        return self._background.corrected(guess, vectors, targets, data.weights[known])

    def fit(self, rows: Array, labels: tuple[str, ...]) -> Network:
        start = self._start
        network = replace(start, head_weights=start.head_weights.copy(), head_bias=start.head_bias.copy())
        self._correct_shared_labels(network, rows)
        for column in range(network.shared, len(network.labels)):
            head = self._added_head(column, rows)
            network.head_weights[column], network.head_bias[column] = head.weights, head.bias
        return network

    def held_out_logits(self) -> Array:
        logits = self.task.no_logits()
        for fold in self.task.folds if self.task.tunable else ():
            logits[fold] = self._logits(self.fit(~fold, self._start.labels), fold)
        return self._start.blended(logits, self.task.held_out_logits[Linear.name])

    def final(self, chosen: tuple[str, ...]) -> Network:
        return self.fit(self.task.every_row, chosen)
