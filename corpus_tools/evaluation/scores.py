"""A system's scores, with intervals and paired tests that resample whole documents."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.scoring import Tally

from ..corpus.records import Record
from .alignment import Labels

RESAMPLES = 1000
# Resampling one right answer would give an interval from 1 to 1.
_FEWEST_FOR_AN_INTERVAL = 5


@dataclass
class Density:
    """How many labels a set of sentences has, and how many of the sentences have any."""

    labels: int = 0
    sentences_with_labels: int = 0

    def add(self, labels: list[str]) -> None:
        self.labels += len(labels)
        self.sentences_with_labels += bool(labels)


@dataclass
class Scores:
    total: Tally = field(default_factory=Tally)
    by_group: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    gold: Density = field(default_factory=Density)
    predicted: Density = field(default_factory=Density)

    @classmethod
    def of(cls, gold: list[Record], predicted: Iterable[list[Labels]], group_by: str | None = None) -> "Scores":
        scores = cls()
        for record, given in zip(gold, predicted, strict=True):
            group, covers = record.group(group_by), record.covers
            for right, found in zip(record.gold, given, strict=False):
                if right is not None:
                    found = [label for label in found or () if covers is None or label in (*covers, *right)]
                    scores.total.add(right, found)
                    scores.by_group[group].add(right, found)
                    scores.gold.add(right)
                    scores.predicted.add(found)
        return scores

    def counts(self, labels: list[str]) -> Array:
        """Groups by labels by true positives, false positives and false negatives."""
        counts = np.zeros((len(self.by_group), len(labels), 3))
        column = {label: number for number, label in enumerate(labels)}
        for row, tally in zip(counts, self.by_group.values(), strict=True):
            for label, score in tally.labels.items():
                row[column[label]] = score.tp, score.fp, score.fn
        return counts

    def summary(self, seed: int = 0) -> dict[str, Any]:
        """With 95% intervals, which are None where there is only one document, or too few examples."""
        summary = self.total.summary()
        labels = list(summary["labels"])
        resampled = _resampled(self.counts(labels), seed)
        summary["documents"] = len(self.by_group)
        summary["micro_f1_interval"] = _interval(_f1(resampled.sum(axis=1)))
        summary["macro_f1_interval"] = _interval(_macro_f1(resampled))
        for label, values in zip(labels, _f1(resampled).T, strict=True):
            score = summary["labels"][label]
            score["f1_interval"] = _interval(values) if score["tp"] + score["fn"] >= _FEWEST_FOR_AN_INTERVAL else None
        return summary


def labelled(records: list[Record]) -> list[Record]:
    """The records that have gold labels."""
    found = [record for record in records if record.has_gold]
    if not found and records and records[0].is_prediction:
        advice = 'once you have checked them, delete the "model" column or key'
        raise InputError(f"{records[0].place}: these labels are a model's predictions; {advice}")
    if not found:
        raise InputError(f"{records[0].place if records else 'the input'}: the corpus has no labelled sentence")
    return found


def _resampled(counts: Array, seed: int) -> Array:
    random, groups = np.random.default_rng(seed), len(counts)
    totals = np.zeros((RESAMPLES * (groups > 1), *counts.shape[1:]))
    for total in totals:
        total[:] = np.tensordot(np.bincount(random.integers(groups, size=groups), minlength=groups), counts, 1)
    return totals


def _f1(counts: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return 2 * counts[..., 0] / (counts[..., 0] + counts.sum(axis=-1))


def _macro_f1(counts: Array) -> Array:
    in_gold = counts[..., 0] + counts[..., 2] > 0
    with np.errstate(invalid="ignore"):
        return np.where(in_gold, _f1(counts), 0).sum(axis=-1) / in_gold.sum(axis=-1)


def _interval(values: Array) -> list[float] | None:
    values = values[~np.isnan(values)]
    return np.percentile(values, [2.5, 97.5]).tolist() if len(values) else None


def paired_difference(first: Scores, second: Scores, seed: int = 0) -> dict[str, Any]:
    """The second's micro-F1 less the first's. The p-value comes from swapping the two within documents."""
    labels = sorted({*first.total.labels, *second.total.labels})
    pairs = np.stack([first.counts(labels).sum(axis=1), second.counts(labels).sum(axis=1)], axis=1)

    def difference(totals: Array) -> Array:
        return np.diff(np.nan_to_num(_f1(totals)))[..., 0]

    total, change = pairs.sum(axis=0), pairs[:, ::-1] - pairs
    random, observed = np.random.default_rng(seed), difference(total)
    swapped = np.array([total + change[random.random(len(pairs)) < 0.5].sum(axis=0) for _ in range(RESAMPLES)])
    as_large = (np.abs(difference(swapped)) >= np.abs(observed) - 1e-12).sum()
    return {
        "micro_f1_difference": float(observed),
        "interval": _interval(difference(_resampled(pairs, seed))),
        "p_value": float((as_large + 1) / (RESAMPLES + 1)),
    }
