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
from .alignment import Labels, labels_on, sentences_on
from .resampling import bootstrap_totals, interval, paired_p_value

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
    """`not_english` counts the scored sentences that the system took for another language."""

    total: Tally = field(default_factory=Tally)
    by_group: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    gold: Density = field(default_factory=Density)
    predicted: Density = field(default_factory=Density)
    not_english: int = 0

    @classmethod
    def of(cls, gold: list[Record], predicted: Iterable[list[Labels]], group_by: str | None = None) -> "Scores":
        """From the labels that were predicted for each of the gold's sentences."""
        scores = cls()
        for record, labels in zip(gold, predicted, strict=True):
            scores._add(record, labels, group_by)
        return scores

    @classmethod
    def of_records(cls, gold: list[Record], predicted: Iterable[Record], group_by: str | None = None) -> "Scores":
        """From each gold record's counterpart, whose sentences may be cut differently."""
        scores = cls()
        for record, other in zip(gold, predicted, strict=True):
            labels = labels_on(record, other)
            for right, given, overlapping in zip(record.gold, labels, sentences_on(record, other), strict=True):
                if right is not None and given is None:
                    raise InputError(f"{other.place}: a sentence that the gold labels has no prediction")
                if right is not None and any(sentence.not_english for sentence in overlapping):
                    scores.not_english += 1
            scores._add(record, labels, group_by)
        return scores

    def _add(self, record: Record, predicted: list[Labels], group_by: str | None) -> None:
        group, covers = record.group(group_by), record.covers
        for right, given in zip(record.gold, predicted, strict=False):
            if right is not None:
                counted = [label for label in given or () if covers is None or label in covers or label in right]
                self.total.add(right, counted)
                self.by_group[group].add(right, counted)
                self.gold.add(right)
                self.predicted.add(counted)

    def counts(self) -> Array:
        """Groups, by labels in alphabetical order, by true positives, false positives and false negatives."""
        column = {label: number for number, label in enumerate(sorted(self.total.labels))}
        counts = np.zeros((len(self.by_group), len(column), 3))
        for row, tally in zip(counts, self.by_group.values(), strict=True):
            for label, score in tally.labels.items():
                row[column[label]] = score.tp, score.fp, score.fn
        return counts

    def summary(self, seed: int = 0) -> dict[str, Any]:
        """What `--json` prints. An interval is None where there is only one document, or too few examples."""
        summary = self.total.summary()
        resampled = bootstrap_totals(self.counts(), seed)
        summary["documents"] = len(self.by_group)
        summary["micro_f1_interval"] = interval(_f1(resampled.sum(axis=1)))
        summary["macro_f1_interval"] = interval(_macro_f1(resampled))
        for label, values in zip(sorted(self.total.labels), _f1(resampled).T, strict=True):
            score = summary["labels"][label]
            score["f1_interval"] = interval(values) if score["tp"] + score["fn"] >= _FEWEST_FOR_AN_INTERVAL else None
        return summary


def labelled(records: list[Record]) -> list[Record]:
    """The records that have gold labels."""
    if found := [record for record in records if record.has_gold]:
        return found
    if prediction := next((record for record in records if record.is_prediction), None):
        advice = 'once you have checked them, delete the "model" column or key'
        raise InputError(f"{prediction.place}: these labels are a model's predictions; {advice}")
    raise InputError(f"{records[0].place if records else 'the input'}: the corpus has no labelled sentence")


def _f1(counts: Array) -> Array:
    """NaN where nothing was given or predicted."""
    tp, fp, fn = np.moveaxis(counts, -1, 0)
    with np.errstate(invalid="ignore"):
        return 2 * tp / (2 * tp + fp + fn)


def _macro_f1(counts: Array) -> Array:
    tp, _, fn = np.moveaxis(counts, -1, 0)
    in_gold = tp + fn > 0
    with np.errstate(invalid="ignore"):
        return np.where(in_gold, _f1(counts), 0).sum(axis=-1) / in_gold.sum(axis=-1)


def _f1_gain(first: Array, second: Array) -> Array:
    return np.nan_to_num(_f1(second)) - np.nan_to_num(_f1(first))


@dataclass(frozen=True)
class Difference:
    """One system's micro-F1 less another's. The names are the keys that `--json` prints."""

    micro_f1_difference: float
    interval: list[float] | None
    p_value: float


def paired_difference(first: Scores, second: Scores, seed: int = 0) -> Difference:
    """The second less the first. The p-value comes from swapping the two within documents."""
    first_counts, second_counts = first.counts().sum(axis=1), second.counts().sum(axis=1)
    resampled = bootstrap_totals(np.stack([first_counts, second_counts], axis=1), seed)
    first_resampled, second_resampled = np.moveaxis(resampled, 1, 0)
    return Difference(
        micro_f1_difference=float(_f1_gain(first_counts.sum(axis=0), second_counts.sum(axis=0))),
        interval=interval(_f1_gain(first_resampled, second_resampled)),
        p_value=paired_p_value(first_counts, second_counts, _f1_gain, seed),
    )
