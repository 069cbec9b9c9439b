"""A system's scores, with intervals and paired tests that allow for documents, clusters and a sample's weights."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.scoring import Tally

from ..corpus.records import Record
from ..statistics.clusters import FEWEST_CLUSTERS, cluster_column, cluster_of
from ..statistics.design import sample_weights
from .alignment import Labels, labels_on, sentences_on
from .intervals import Interval, as_f1, interval_of_mean, rate_interval, sum_by_unit, widest
from .resampling import bootstrap_totals, paired_p_value, percentile_interval

_HANDFUL = 5


@dataclass
class Density:
    """How many labels a set of sentences has, and how many of the sentences have any."""

    labels: int = 0
    sentences_with_labels: int = 0

    def add(self, labels: list[str]) -> None:
        self.labels += len(labels)
        self.sentences_with_labels += bool(labels)

    def __add__(self, other: "Density") -> "Density":
        return Density(self.labels + other.labels, self.sentences_with_labels + other.sentences_with_labels)


@dataclass
class ScoredRecord:
    """`document` and `cluster` name what it is part of."""

    document: str
    cluster: str
    weight: float
    tally: Tally = field(default_factory=Tally)
    gold: Density = field(default_factory=Density)
    predicted: Density = field(default_factory=Density)

    def add(self, record: Record, predicted: list[Labels]) -> None:
        covers = record.covers
        for right, given in zip(record.gold, predicted, strict=False):
            if right is not None:
                counted = [label for label in given or () if covers is None or label in covers or label in right]
                self.tally.add(right, counted)
                self.gold.add(right)
                self.predicted.add(counted)


def _numbered(names: list[str]) -> Array:
    return np.unique(names, return_inverse=True)[1]


@dataclass(frozen=True)
class Scores:
    """`not_english` counts the scored sentences that the system took for another language."""

    records: list[ScoredRecord]
    clustered_by: str | None = None
    gives_intervals: bool = True
    not_english: int = 0

    @classmethod
    def of(cls, gold: list[Record], predicted: Iterable[list[Labels]], group_by: str | None = None) -> "Scores":
        """From the labels that were predicted for each of the gold's sentences.

        Without `group_by`, the clusters are the authors, if the gold names enough of them.
        """
        records = []
        for record, labels, weight in zip(gold, predicted, sample_weights(gold), strict=True):
            records.append(ScoredRecord(record.group(None), cluster_of(record, group_by), weight))
            records[-1].add(record, labels)
        column = next(filter(None, (cluster_column(record, group_by) for record in gold)), None)
        scores = cls(records, column)
        if scores.clusters >= FEWEST_CLUSTERS:
            return scores
        return replace(scores, gives_intervals=False) if group_by else cls(records)

    @classmethod
    def of_records(cls, gold: list[Record], predicted: Iterable[Record], group_by: str | None = None) -> "Scores":
        """From each gold record's counterpart, whose sentences may be cut differently."""
        labels, not_english = [], 0
        for record, other in zip(gold, predicted, strict=True):
            labels.append(labels_on(record, other))
            for right, given, overlapping in zip(record.gold, labels[-1], sentences_on(record, other), strict=True):
                if right is not None and given is None:
                    raise InputError(f"{other.place}: a sentence that the gold labels has no prediction")
                if right is not None and any(sentence.not_english for sentence in overlapping):
                    not_english += 1
        return replace(cls.of(gold, labels, group_by), not_english=not_english)

    def part(self, numbers: Iterable[int]) -> "Scores":
        """Of some of the records, with the weights that they have in the whole."""
        return Scores([self.records[number] for number in numbers], self.clustered_by, self.gives_intervals)

    @property
    def sentences(self) -> int:
        return sum(record.tally.sentences for record in self.records)

    @property
    def documents(self) -> int:
        return len({record.document for record in self.records})

    @property
    def clusters(self) -> int:
        return len({record.cluster for record in self.records}) if self.clustered_by else self.documents

    @property
    def labels(self) -> list[str]:
        """Those that were given or predicted."""
        return sorted({label for record in self.records for label in record.tally.labels})

    @cached_property
    def weights(self) -> Array:
        return np.array([record.weight for record in self.records])

    @property
    def is_weighted(self) -> bool:
        return not np.allclose(self.weights, self.weights[0])

    @cached_property
    def groupings(self) -> list[Array]:
        """Each record's number as a document, and as a cluster, where there are several of those.

        An interval is the widest that they give, because chance alone can make clusters look more even than they are.
        """
        groupings = [_numbered([record.document for record in self.records])]
        if self.clusters < self.documents:
            groupings.append(_numbered([record.cluster for record in self.records]))
        return [units for units in groupings if units.any() and self.gives_intervals]

    def counts(self) -> Array:
        """Records, by labels, by true positives, false positives and false negatives."""
        column = {label: number for number, label in enumerate(self.labels)}
        counts = np.zeros((len(self.records), len(column), 3))
        for row, record in zip(counts, self.records, strict=True):
            for label, score in record.tally.labels.items():
                row[column[label]] = score.tp, score.fp, score.fn
        return counts

    def weighted_counts(self) -> Array:
        return self.counts() * self.weights[:, None, None]

    def _interval(self, right: Array, wrong: Array, counts_misses: bool = True) -> Interval:
        undefined = np.full(right.shape[1], np.nan)
        found = [rate_interval(right, wrong, self.weights, units, counts_misses) for units in self.groupings]
        return widest([Interval(undefined, undefined), *found])

    def _macro_interval(self, of_labels: Interval, seed: int) -> list[float] | None:
        """The labels' own intervals allow for rare ones, and the bootstrap for errors that come together."""
        counts = self.weighted_counts()
        totals = counts.sum(axis=0)
        if not (self.groupings and len(in_gold := np.flatnonzero(_in_gold(totals)))):
            return None
        combined = interval_of_mean(_f1(totals)[in_gold], Interval(of_labels.low[in_gold], of_labels.high[in_gold]))
        tables = [sum_by_unit(counts, units) for units in self.groupings]
        resampled = [percentile_interval(_macro_f1(bootstrap_totals(one, seed)), len(one)) for one in tables]
        return widest([combined, *resampled]).to_json()

    def summary(self, seed: int = 0) -> dict[str, Any]:
        """What `--json` prints. The counts are never weighted. A single document gives no intervals."""
        by_label = self.counts()
        counts = np.concatenate([by_label, by_label.sum(axis=1, keepdims=True)], axis=1)  # The last is for all labels.
        tp, fp, fn = np.moveaxis(counts, -1, 0)
        totals = np.tensordot(self.weights, counts, 1)
        intervals = {
            "precision_interval": self._interval(tp, fp, counts_misses=False),
            "recall_interval": self._interval(tp, fn),
            "f1_interval": as_f1(self._interval(tp, fp + fn)),
        }
        *of_labels, overall = [
            dict(zip(("tp", "fp", "fn"), map(int, raw), strict=True))
            | _rates(*weighted)
            | {name: interval.to_json(column) for name, interval in intervals.items()}
            for column, (raw, weighted) in enumerate(zip(counts.sum(axis=0), totals.tolist(), strict=True))
        ]
        return {
            "micro_f1": overall["f1"],
            "macro_f1": float(np.nan_to_num(_macro_f1(totals[:-1]))),
            "micro_f1_interval": overall["f1_interval"],
            "macro_f1_interval": self._macro_interval(intervals["f1_interval"], seed),
            "sentences": self.sentences,
            "documents": self.documents,
            "clusters": self.clusters,
            "clustered_by": self.clustered_by,
            "weighted": self.is_weighted,
            "overall": overall,
            "labels": dict(zip(self.labels, of_labels, strict=True)),
        }


def labelled(records: list[Record]) -> list[Record]:
    """The records that have gold labels."""
    if found := [record for record in records if record.has_gold]:
        return found
    if prediction := next((record for record in records if record.is_prediction), None):
        advice = 'once you have checked them, delete the "model" column or key'
        raise InputError(f"{prediction.place}: these labels are a model's predictions; {advice}")
    raise InputError(f"{records[0].place if records else 'the input'}: the corpus has no labelled sentence")


def lacks_sentences_without_labels(gold: Iterable[Record]) -> bool:
    """Most wrong labels fall on sentences that deserve none, so gold without any inflates precision.

    A handful of sentences, all of them labelled, can lack one by chance.
    """
    every = [labels for record in gold for labels in record.gold]
    return [] not in every and (None in every or len(every) > _HANDFUL)


def _rates(tp: float, fp: float, fn: float) -> dict[str, float]:
    if not tp:
        return {"precision": 0.0, "recall": 0.0, "f1": 0.0}
    return {"precision": tp / (tp + fp), "recall": tp / (tp + fn), "f1": 2 * tp / (2 * tp + fp + fn)}


def _f1(counts: Array) -> Array:
    """NaN where nothing was given or predicted."""
    tp, fp, fn = np.moveaxis(counts, -1, 0)
    with np.errstate(invalid="ignore"):
        return 2 * tp / (2 * tp + fp + fn)


def _in_gold(counts: Array) -> Array:
    tp, _, fn = np.moveaxis(counts, -1, 0)
    return tp + fn > 0


def _macro_f1(counts: Array) -> Array:
    in_gold = _in_gold(counts)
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
    """The second less the first. The p-value comes from swapping the two within documents, or within clusters."""
    pairs = np.stack([scores.weighted_counts().sum(axis=1) for scores in (first, second)], axis=1)
    intervals, p_values = [], []
    for table in (sum_by_unit(pairs, units) for units in first.groupings):
        resampled = np.moveaxis(bootstrap_totals(table, seed), 1, 0)
        intervals.append(percentile_interval(_f1_gain(*resampled), len(table)))
        first_counts, second_counts = np.moveaxis(table, 1, 0)
        p_values.append(paired_p_value(first_counts, second_counts, _f1_gain, seed))
    p_value = max(p_values, default=1.0)
    if intervals and p_value > 0.05:  # Where the systems differ on only a few documents, the bootstrap is too sure.
        intervals.append(Interval(np.zeros(()), np.zeros(())))
    return Difference(float(_f1_gain(*pairs.sum(axis=0))), widest(intervals).to_json(), p_value)
