"""A share and its interval, from counts that are clustered and weighted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from spacy_suicide_sent.arrays import Array

# A few cases say little about how alike a cluster's members are, so the estimate starts from this correlation,
# which counts for as much as so many clusters with a case.
_USUAL_CORRELATION = 0.1
_CASES_IT_COUNTS_FOR = 3
_UPPER = 0.975


class Share(NamedTuple):
    """With its 95% interval. A figure is None where there is too little to give it."""

    share: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Proportion:
    """`size` is the effective sample size: that of an independent sample which would be as precise."""

    share: float
    size: float
    clusters: float

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Wilson's, with the size cut as Korn and Graubard (1998) cut it where there are few clusters."""
        from statsmodels.stats.proportion import proportion_confint

        if self.clusters < 2 or not self.size:
            return 0.0, 1.0
        size = self.size * (ndtri(_UPPER) / stdtrit(self.clusters - 1, _UPPER)) ** 2
        low, high = proportion_confint(self.share * size, size, method="wilson")
        return min(max(float(low), 0.0), self.share), max(min(float(high), 1.0), self.share)

    def as_share(self) -> Share:
        if not self.size:
            return Share()
        return Share(self.share, *self.interval) if self.clusters > 1 else Share(self.share)

    def grown(self, times: float) -> "Proportion":
        return replace(self, size=self.size * times, clusters=self.clusters * times)


@dataclass(frozen=True)
class Counts:
    """`hits` out of `totals`. Each array has a value for each document, and `clusters` are small whole numbers."""

    hits: Array
    totals: Array
    clusters: Array
    weights: Array | float = 1.0

    @cached_property
    def _total(self) -> float:
        return float((self.weights * self.totals).sum())

    @cached_property
    def share(self) -> float:
        return float((self.weights * self.hits).sum() / self._total) if self._total else 0.0

    @property
    def pulls(self) -> Array:
        """How far each document pulls the share up or down."""
        return self.weights * (self.hits - self.share * self.totals) / (self._total or 1)

    @cached_property
    def proportion(self) -> Proportion:
        """Clusters never make it more precise than documents alone would."""
        clusters, numbers = np.unique(self.clusters, return_inverse=True)
        if not self._total:
            return Proportion(0.0, 0, len(clusters))
        independent_size = self._total**2 / (self.weights**2 * self.totals).sum()  # Kish's.
        effects = [self._design_effect(by, independent_size) for by in (numbers, np.arange(len(self.hits)))]
        return Proportion(self.share, float(independent_size / max(1, *effects)), len(clusters))

    def _design_effect(self, groups: Array, independent_size: float) -> float:
        """How many times the variance is that of independent sentences."""
        parts = np.bincount(groups, self.weights * self.totals) / self._total
        if_all_alike = independent_size * (parts**2).sum()
        usual = 1 + _USUAL_CORRELATION * (if_all_alike - 1)
        count = np.count_nonzero(parts)
        cases = min(np.count_nonzero(np.bincount(groups, side)) for side in (self.hits, self.totals - self.hits))
        if count < 2 or not cases:
            return usual
        variance = count / (count - 1) * (np.bincount(groups, self.pulls) ** 2).sum()
        observed = variance * independent_size / (self.share * (1 - self.share))
        return (cases * observed + _CASES_IT_COUNTS_FOR * usual) / (cases + _CASES_IT_COUNTS_FOR)
