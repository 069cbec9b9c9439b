"""Learns a label from a handful of examples, on the network's sentence vectors at unit length.

The examples point a direction away from the background of ordinary sentences. People's answers then correct it, by
logistic regression. The constants were chosen on GoEmotions labels that the network never learned.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..arrays import Array
from .logistic import DenseFeatures, LogisticLoss

DEFINITION_WEIGHT = 4  # In examples.
USUAL_LOG_ODDS = -3.5  # A label is taken to fit about 3% of sentences, until answers say otherwise.
# Real sentences stand out less than examples do, which were chosen to be clear.
_REAL_SHARE_OF_SEPARATION = 0.45
_LEAST_SLOPE, _MOST_SLOPE = 0.75, 3.0
# The standard deviations of the priors on a correction.
_WEIGHT_PRIOR, _SLOPE_PRIOR, _BIAS_PRIOR = 2.0, 0.2, 1.0
_LOWEST_THRESHOLD, _HIGHEST_THRESHOLD = 0.1, 0.5


@dataclass
class Head:
    weights: Array
    bias: float

    def logits(self, vectors: Array) -> Array:
        return vectors @ self.weights + self.bias


class Background:
    """The vectors of ordinary sentences, most of which lack any one label."""

    def __init__(self, vectors: Array) -> None:
        self._vectors, self._centre = vectors, vectors.mean(axis=0)

    def _spread(self, direction: Array) -> float:
        return max(float((self._vectors @ direction).std()), 1e-9)

    def _direction(self, examples: Array, definition: Array | None) -> Array:
        return (examples - self._centre).sum(axis=0) + (0 if definition is None else DEFINITION_WEIGHT * definition)

    def separation(self, examples: Array, definition: Array | None = None) -> float:
        """How far an example stands out along the others' direction, in standard deviations of the background."""
        direction, offsets = self._direction(examples, definition), examples[:50] - self._centre
        distances = [offset @ (direction - offset) / self._spread(direction - offset) for offset in offsets]
        return float(np.mean(distances)) if len(examples) + (definition is not None) > 1 else 0.0

    def first_guess(self, examples: Array, definition: Array | None = None) -> Head:
        """As if both kinds of sentence were normally distributed along the direction, with the same spread.

        `definition` is the definition's vector less that of definitions in general.
        """
        slope = np.clip(_REAL_SHARE_OF_SEPARATION * self.separation(examples, definition), _LEAST_SLOPE, _MOST_SLOPE)
        direction = self._direction(examples, definition)
        weights = slope * direction / self._spread(direction)
        return Head(weights, float(USUAL_LOG_ODDS - slope**2 / 2 - self._centre @ weights))

    def corrected(self, guess: Head, vectors: Array, targets: Array, sentence_weights: Array) -> Head:
        centred = vectors - self._centre
        features = np.column_stack([centred, centred @ guess.weights, np.ones(len(vectors))]).astype(np.float32)
        prior = np.array([*[_WEIGHT_PRIOR] * len(self._centre), _SLOPE_PRIOR, _BIAS_PRIOR], np.float32)
        offset = guess.logits(vectors)[:, None]
        loss = LogisticLoss(DenseFeatures(features), targets[:, None], sentence_weights, offset, prior[:, None])
        *turn, steeper, shift = loss.best_weights().ravel().tolist()
        change = steeper * guess.weights + turn
        return Head(guess.weights + change, float(guess.bias + shift - self._centre @ change))

    def threshold(self, head: Head) -> float:
        """The one with the best F1 here, if the head's probabilities are right."""
        scores = np.sort(expit(head.logits(self._vectors)))[::-1]
        expected_f1 = 2 * scores.cumsum() / (np.arange(1, len(scores) + 1) + scores.sum())
        return round(float(np.clip(scores[expected_f1.argmax()], _LOWEST_THRESHOLD, _HIGHEST_THRESHOLD)), 2)
