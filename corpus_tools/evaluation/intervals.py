"""95% intervals for precision, recall and F1 that hold for rare labels, weights and clusters.

The bootstrap alone does not: from six right answers it can only give an interval from 1 to 1.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.stats import t as student

from spacy_suicide_sent.arrays import Array

# About the most misses that a sample can fail to show, at this level of confidence.
_UNOBSERVED_MISSES = 4


@dataclass(frozen=True)
class Interval:
    """The bounds of one figure, or of an array of them. They are NaN where a figure is undefined."""

    low: Array
    high: Array

    def to_json(self, index: int | tuple[()] = ()) -> list[float] | None:
        bounds = [float(self.low[index]), float(self.high[index])]
        return None if np.isnan(bounds).any() else bounds


def widest(intervals: list[Interval]) -> Interval:
    low, high = [one.low for one in intervals], [one.high for one in intervals]
    return Interval(reduce(np.fmin, low, np.float64("nan")), reduce(np.fmax, high, np.float64("nan")))


def sum_by_unit(values: Array, units: Array) -> Array:
    """`units` numbers each row's document or cluster, from 0."""
    sums = np.zeros((units.max() + 1, *values.shape[1:]))
    np.add.at(sums, units, values)
    return sums


def _wilson_bound(rate: Array, size: Array, z: float) -> Array:
    """The upper one, or with a negative `z` the lower."""
    margin = z * np.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2))
    return np.clip((rate + z**2 / (2 * size) + margin) / (1 + z**2 / size), 0, 1)


@np.errstate(invalid="ignore", divide="ignore")
def rate_interval(right: Array, wrong: Array, weights: Array, units: Array, counts_misses: bool) -> Interval:
    """Wilson's interval on the effective sample size (Korn and Graubard 1998), for right / (right + wrong).

    The counts have a row for each document, and a column for each rate.
    """
    weights = weights[:, None]
    hits, trials = sum_by_unit(weights * right, units), sum_by_unit(weights * (right + wrong), units)
    total, contributing = trials.sum(axis=0), (trials > 0).sum(axis=0)
    rate = hits.sum(axis=0) / total
    variance = ((hits - rate * trials) ** 2).sum(axis=0) / total**2 * contributing / np.maximum(contributing - 1, 1)
    # Where no unit differs from another, the data say nothing of how alike a unit's sentences are: assume the worst.
    size = np.where(variance > 1e-15, rate * (1 - rate) / variance, total**2 / (trials**2).sum(axis=0))
    size = size_below = np.minimum(size, total**2 / (weights**2 * (right + wrong)).sum(axis=0))
    if counts_misses:
        # A sample by predicted label is thin just where the misses are, so each one there would weigh much.
        heavy, errors = (weights**2).sum() / weights.sum(), wrong.sum(axis=0)
        error_weight = (errors * total / size + _UNOBSERVED_MISSES * heavy) / (errors + _UNOBSERVED_MISSES)
        size_below = np.minimum(size, total / error_weight)
    z = student.ppf(0.975, len(trials) - 1)
    return Interval(_wilson_bound(rate, size_below, -z), _wilson_bound(rate, size, z))


def as_f1(jaccard: Interval) -> Interval:
    """F1 is no proportion, but it rises with one: tp / (tp + fp + fn)."""
    return Interval(2 * jaccard.low / (1 + jaccard.low), 2 * jaccard.high / (1 + jaccard.high))


def interval_of_mean(values: Array, each: Interval) -> Interval:
    """From the intervals of independent figures (Zou and Donner 2008)."""
    below, above = np.linalg.norm(values - each.low), np.linalg.norm(each.high - values)
    return Interval(values.mean() - below / len(values), values.mean() + above / len(values))
