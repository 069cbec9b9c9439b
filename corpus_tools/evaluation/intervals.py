"""95% intervals for precision, recall and F1 that hold for rare labels, weights and clusters.

The bootstrap alone does not: from six right answers it can only give an interval from 1 to 1.
"""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from spacy_suicide_sent.arrays import Array

from ..statistics.proportions import Counts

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
    undefined = np.array(np.nan)
    return Interval(reduce(np.fmin, low, undefined), reduce(np.fmax, high, undefined))


def sum_by_unit(values: Array, units: Array) -> Array:
    """`units` numbers each row's document or cluster, from 0."""
    sums = np.zeros((units.max() + 1, *values.shape[1:]))
    np.add.at(sums, units, values)
    return sums


def _bounds(right: Array, wrong: Array, weights: Array, units: Array, counts_misses: bool) -> tuple[float, float]:
    found = Counts(right, right + wrong, units, weights).proportion
    if not found.size:
        return np.nan, np.nan
    low, high = found.interval
    if counts_misses:
        # A sample by predicted label is thin just where the misses are, so each one there would weigh much.
        total, errors, heavy = weights @ (right + wrong), wrong.sum(), weights @ weights / weights.sum()
        error_weight = (errors * total / found.size + _UNOBSERVED_MISSES * heavy) / (errors + _UNOBSERVED_MISSES)
        low, _ = replace(found, size=min(found.size, total / error_weight)).interval
    return low, high


def rate_interval(right: Array, wrong: Array, weights: Array, units: Array, counts_misses: bool) -> Interval:
    """For right / (right + wrong). The counts have a row for each document, and a column for each rate."""
    bounds = [_bounds(*counts, weights, units, counts_misses) for counts in zip(right.T, wrong.T, strict=True)]
    return Interval(*np.transpose(bounds))


def as_f1(jaccard: Interval) -> Interval:
    """F1 is no proportion, but it rises with one: tp / (tp + fp + fn)."""
    return Interval(2 * jaccard.low / (1 + jaccard.low), 2 * jaccard.high / (1 + jaccard.high))


def interval_of_mean(values: Array, each: Interval) -> Interval:
    """From the intervals of independent figures (Zou and Donner 2008)."""
    below, above = np.linalg.norm(values - each.low), np.linalg.norm(each.high - values)
    return Interval(values.mean() - below / len(values), values.mean() + above / len(values))
