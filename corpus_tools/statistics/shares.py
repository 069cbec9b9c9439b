"""The share of sentences and of documents that have each label, by any column, with intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.stats import t as student

from spacy_suicide_sent.arrays import Array

from ..corpus.records import Record
from ..formats.base import Fields


class Share(NamedTuple):
    """With its 95% interval. A figure is None where there is too little to give it."""

    share: float | None = None
    low: float | None = None
    high: float | None = None


def clustered_share(hits: Array, totals: Array) -> Share:
    """The interval is Wilson's, on a sample shrunk by how alike each cluster's members are."""
    size, clusters = totals.sum(), len(totals)
    if not size:
        return Share()
    share = float(hits.sum() / size)
    if clusters < 2:
        return Share(share)
    variance = clusters / (clusters - 1) * ((hits - share * totals) ** 2).sum() / size**2
    # Where no cluster differs from another, the data say nothing of how alike members are: assume the worst.
    effective_size = min(size, share * (1 - share) / variance) if variance > 1e-15 else clusters
    z = student.ppf(0.975, clusters - 1)
    shrinkage = 1 + z**2 / effective_size
    centre = (share + z**2 / (2 * effective_size)) / shrinkage
    margin = z * np.sqrt(share * (1 - share) / effective_size + z**2 / (4 * effective_size**2)) / shrinkage
    return Share(share, float(max(centre - margin, 0)), float(min(centre + margin, 1)))


@dataclass(slots=True)
class _Document:
    """`sentences` counts those that are labelled and English."""

    cluster: str
    covers: list[str] | None
    sentences: int = 0
    not_english: int = 0
    labels: Counter[str] = field(default_factory=Counter)

    def add(self, record: Record) -> None:
        for sentence in record.sentences:
            if sentence.not_english:
                self.not_english += 1
            elif (labels := sentence.labels) is not None:
                self.sentences += 1
                self.labels.update(labels)

    def counts_for(self, label: str) -> bool:
        return self.sentences > 0 and (self.covers is None or label in self.covers)


def _unit_columns(unit: str, clusters: Array, hits: Array, totals: Array) -> Fields:
    """The columns for sentences, or for documents. The arrays have a value for each document."""
    found = clustered_share(np.bincount(clusters, hits), np.bincount(clusters, totals))
    figures = {f"{unit}_{name}": figure and round(figure, 4) for name, figure in found._asdict().items()}
    return {f"{unit}s": int(totals.sum()), f"{unit}s_with_label": int(hits.sum()), **figures}


def _label_columns(label: str, documents: Iterable[_Document]) -> Fields:
    counted = [document for document in documents if document.counts_for(label)]
    _, clusters = np.unique([document.cluster for document in counted], return_inverse=True)
    hits = np.array([document.labels[label] for document in counted])
    sentences = np.array([document.sentences for document in counted])
    return {
        "label": label,
        **_unit_columns("sentence", clusters, hits, sentences),
        **_unit_columns("document", clusters, hits > 0, np.ones(len(counted))),
    }


def share_rows(records: Iterable[Record], by: Sequence[str], group_by: str | None) -> Iterator[Fields]:
    """A row for each label in each combination of the columns `by`. What is not English is counted apart."""
    subsets: dict[tuple[str, ...], dict[str, _Document]] = defaultdict(dict)
    labels: set[str] = set()
    for record in records:
        values = tuple("" if (value := record.value(column)) is None else str(value).strip() for column in by)
        covers = None if record.is_prediction else record.covers
        document = subsets[values].setdefault(record.group(None), _Document(record.group(group_by), covers))
        document.add(record)
        labels.update(document.labels, record.sentences[0].scores if record.sentences else ())

    headings = ["by_label" if column == "label" else column for column in by]
    for values in sorted(subsets):
        documents = subsets[values].values()
        left_out = {
            "not_english": sum(document.not_english > 0 and not document.sentences for document in documents),
            "not_english_sentences": sum(document.not_english for document in documents),
        }
        for label in sorted(labels):
            yield {**dict(zip(headings, values, strict=True)), **_label_columns(label, documents), **left_out}
