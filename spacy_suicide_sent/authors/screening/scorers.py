"""Classifiers compiled to arrays. Each gives a logit that is a sum of its features' contributions."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array


@dataclass
class Scorer:
    """Reads the profiles' `columns`. It gives no alert before an author has `min_writings` writings."""

    columns: Array
    bias: float
    min_writings: int

    def terms(self, values: Array) -> Array:
        raise NotImplementedError

    def logits(self, profiles: Array) -> Array:
        return self.terms(profiles[:, self.columns]).sum(axis=1, dtype=np.float64) + self.bias

    def contributions(self, profile: Array) -> Array:
        return np.bincount(self.columns, self.terms(profile[None, self.columns])[0], len(profile))


@dataclass
class Linear(Scorer):
    centre: Array
    weights: Array

    def terms(self, values: Array) -> Array:
        return (values - self.centre) * self.weights


@dataclass
class Stumps(Scorer):
    """AdaBoost's trees of one split each."""

    thresholds: Array
    below: Array
    above: Array

    def terms(self, values: Array) -> Array:
        return np.where(values <= self.thresholds, self.below, self.above)


@dataclass
class NearestProfile(Scorer):
    """The distance to the negative class's mean, less that to the positive class's."""

    negative: Array
    positive: Array

    def terms(self, values: Array) -> Array:
        to_negative, to_positive = ((values - mean) ** 2 / mean for mean in (self.negative, self.positive))
        return (to_negative - to_positive) / len(self.columns)


KINDS: dict[str, type[Scorer]] = {kind.__name__: kind for kind in (Linear, Stumps, NearestProfile)}
