"""A share corrected for a model's errors: prediction-powered inference, for predictions that are yes or no."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from spacy_suicide_sent.arrays import Array

from .proportions import Counts, Proportion, Share


@dataclass(frozen=True)
class Errors:
    """One label in a labelled sample: how many predictions people confirmed, and how much of the rest was missed."""

    confirmed: Counts
    missed: Counts

    @property
    def precision(self) -> Proportion:
        """Where the sample holds no prediction, it is the model's word, with an interval from 0 to 1."""
        found = self.confirmed.proportion
        return found if found.size else replace(found, share=1.0)

    @property
    def omission_rate(self) -> Proportion:
        return self.missed.proportion


@dataclass(frozen=True)
class CorrectedShare:
    """What was predicted and is right, plus what was not predicted and was missed.

    `dependence` is how many times the variance exceeds the sum of its parts. The same writers are behind all three,
    and one who says much that the model finds also says much that it misses.
    """

    predicted: Proportion
    precision: Proportion
    omission_rate: Proportion
    dependence: float

    @classmethod
    def of(cls, predicted: Counts, errors: Errors) -> "CorrectedShare":
        """The corpus and its sample number their clusters alike."""
        alone = cls(predicted.proportion, errors.precision, errors.omission_rate, dependence=1)
        clusters = predicted.clusters.max() + 1
        pulls = np.array(
            [
                np.bincount(counts.clusters, slope * counts.pulls, clusters)
                for counts, slope in zip((predicted, errors.confirmed, errors.missed), alone._slopes, strict=True)
            ]
        )
        apart, together = (pulls**2).sum(), (pulls.sum(axis=0) ** 2).sum()
        return replace(alone, dependence=float(together / apart)) if together > apart > 1e-20 else alone

    @property
    def share(self) -> float:
        predicted = self.predicted.share
        return predicted * self.precision.share + (1 - predicted) * self.omission_rate.share

    @property
    def _slopes(self) -> tuple[float, float, float]:
        """How the share moves with each of the three proportions."""
        return self.precision.share - self.omission_rate.share, self.predicted.share, 1 - self.predicted.share

    @property
    def interval(self) -> tuple[float, float]:
        """Joins the three proportions' own intervals, each side by itself (MOVER; Zou and Donner 2008)."""
        reaches = np.array(list(map(_reach, (self.predicted, self.precision, self.omission_rate), self._slopes)))
        below, above = np.sqrt(self.dependence * (reaches**2).sum(axis=0)).tolist()
        return max(self.share - below, 0.0), min(self.share + above, 1.0)

    def as_share(self) -> Share:
        return Share(self.share, *self.interval)

    def documents_for(self, width: float, labelled: int, corpus: int) -> int | None:
        """How many more to label for an interval so wide, if the rates hold. None if the whole corpus would not do."""

        def is_enough(more: int) -> bool:
            times = 1 + more / labelled
            larger = replace(self, precision=self._precision_in(times), omission_rate=self.omission_rate.grown(times))
            low, high = larger.interval
            return high - low <= width

        choices = range(max(corpus - labelled, 0) + 1)
        return more if (more := bisect_left(choices, True, key=is_enough)) in choices else None

    def _precision_in(self, times: float) -> Proportion:
        """A sample that holds no prediction yet will gain them at the corpus's rate."""
        if self.precision.size:
            return self.precision.grown(times)
        gained = (times - 1) * self.omission_rate.size * self.predicted.share
        return Proportion(self.precision.share, gained, math.inf)


def _reach(proportion: Proportion, slope: float) -> Array:
    """How far down and how far up its interval can move an estimate that has this slope in it."""
    return np.abs(np.sort(slope * (np.array(proportion.interval) - proportion.share)))
