"""Logistic regression for all labels at once, with a Gaussian prior on each weight.

It uses SciPy's L-BFGS, because scikit-learn's takes neither unknown labels nor a starting model, and would need
each sentence's characters and vectors spelled out.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..arrays import Array

ITERATIONS = 150
_SENTENCES_TO_WIDEN, _WIDEST_CORRECTION = 1000, 4


class Features(Protocol):
    """A matrix of sentences by features, which need not be held as one."""

    def times(self, weights: Array) -> Array: ...

    def transposed_times(self, values: Array) -> Array: ...

    def squared(self) -> "Features": ...


@dataclass
class DenseFeatures:
    matrix: Array

    def times(self, weights: Array) -> Array:
        return self.matrix @ weights

    def transposed_times(self, values: Array) -> Array:
        return self.matrix.T @ values

    def squared(self) -> "DenseFeatures":
        return DenseFeatures(self.matrix**2)


def correction_width(sentence_weights: Array) -> float:
    """How much wider the prior on corrections to a base model may be, for a corpus of this size."""
    return float(np.sqrt(sentence_weights.sum() / _SENTENCES_TO_WIDEN).clip(1, _WIDEST_CORRECTION))


def label_rates(targets: Array, sentence_weights: Array) -> Array:
    importance = ~np.isnan(targets) * sentence_weights[:, None]
    return ((importance * np.nan_to_num(targets)).sum(axis=0) + 1) / (importance.sum(axis=0) + 2)


@dataclass
class LogisticLoss:
    """`targets` is NaN where unknown. `offset` is added to the logits. `prior` has each weight's standard deviation."""

    features: Features
    targets: Array
    sentence_weights: Array
    offset: Array
    prior: Array

    def __post_init__(self) -> None:
        self._importance = ~np.isnan(self.targets) * self.sentence_weights[:, None]
        self._known_targets = np.nan_to_num(self.targets)
        self._precision = self.prior**-2

    def with_gradient(self, weights: Array) -> tuple[float, Array]:
        logits = self.features.times(weights) + self.offset
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        pull = weights * self._precision
        loss = (self._importance * (softplus - self._known_targets * logits)).sum(dtype=np.float64)
        loss += (weights * pull).sum(dtype=np.float64) / 2
        return loss, self.features.transposed_times(self._importance * (expit(logits) - self._known_targets)) + pull

    def best_weights(self) -> Array:
        # Scaling each weight by its curvature lets L-BFGS converge in a few dozen steps.
        rate = label_rates(self.targets, self.sentence_weights)
        squares = self.features.squared().transposed_times(self.sentence_weights[:, None])
        scale = (self._precision + squares * rate * (1 - rate)).astype(np.float32) ** -0.5

        def unscaled(flat: Array) -> Array:
            return flat.reshape(scale.shape).astype(np.float32) * scale

        def scaled_loss(flat: Array) -> tuple[float, Array]:
            loss, gradient = self.with_gradient(unscaled(flat))
            return loss, (gradient * scale).ravel().astype(np.float64)

        options = {"maxiter": ITERATIONS, "maxcor": 5, "ftol": 1e-5}
        return unscaled(minimize(scaled_loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options).x)
