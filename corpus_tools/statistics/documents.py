"""Counts each document's labels in one pass over a corpus, and keeps no text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..annotation.batches import batches
from ..corpus.post_details import ORDER_COLUMNS, usual_column
from ..corpus.records import Record
from ..formats.base import Fields
from ..formats.columns import column_key
from ..formats.table_writer import metadata
from .clusters import FEWEST_CLUSTERS, NAMED, cluster_column, cluster_of, refuse_few_clusters
from .columns import Column

if TYPE_CHECKING:
    from spacy_suicide_sent.authors.markers import StyleCounter

# Columns that every corpus has, unless it has one of its own with the name.
WORKED_OUT = ("post_number", "sentence_count", "word_count", "words_per_sentence")


@dataclass
class Remarks:
    """What the user should know about a table. `notes` say what was done, and `warnings` what could mislead."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Document:
    """`sentences` are labelled and English, and the plain ones have no label. `style` has the markers' counts."""

    place: str
    cluster: str
    details: Fields
    covers: list[str] | None
    sentences: int = 0
    not_english: int = 0
    words: int = 0
    plain_sentences: int = 0
    plain_words: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    style: Array | float = 0

    def add(self, record: Record) -> None:
        self.words += len(record.text.split())
        for sentence in record.sentences:
            if sentence.not_english:
                self.not_english += 1
            elif (labels := sentence.labels) is not None:
                self.sentences += 1
                if labels:
                    self.labels.update(labels)
                else:
                    self.plain_sentences += 1
                    self.plain_words += len(record.text[sentence.start : sentence.end].split())


class CountedCorpus:
    """Add all the records, and then read the arrays, which have a row for each document.

    `columns` are those to keep, or None for all.
    """

    def __init__(self, columns: Sequence[str] | None, group_by: str | None, style: StyleCounter | None = None) -> None:
        self._columns, self.group_by, self.style = columns, group_by, style
        self._documents: list[_Document] = []
        self._rows: dict[tuple[str, ...], int] = {}
        self._labels: set[str] = set()
        self.author_column = group_by
        self.order_column: str | None = None
        self.remarks = Remarks()

    def __len__(self) -> int:
        return len(self._documents)

    def _details(self, record: Record) -> Fields:
        order = usual_column(record, ORDER_COLUMNS)
        self.order_column = self.order_column or order
        self.author_column = self.author_column or cluster_column(record, None)
        if self._columns is None:
            return metadata(record.fields)
        named = [name for name in self._columns if column_key(name) not in WORKED_OUT or usual_column(record, [name])]
        return {name: record.value(name) for name in [*named, *filter(None, [order])]}

    def row_of(self, record: Record) -> int:
        """The scattered parts of one document share a row, unless they differ in a column that was asked for."""
        details = self._details(record)
        key = (record.group(None), *(map(str, details.values()) if record.part_of else ()))
        if (row := self._rows.setdefault(key, len(self))) == len(self):
            covers = None if record.is_prediction else record.covers
            self._documents.append(_Document(record.place, cluster_of(record, self.group_by), details, covers))
        return row

    def counting(self, records: Iterable[Record]) -> Iterator[Record]:
        """The same records, each added as it passes."""
        for batch in batches(records):
            documents = [self._documents[self.row_of(record)] for record in batch]
            for document, record in zip(documents, batch, strict=True):
                document.add(record)
                self._labels.update(document.labels, record.sentences[0].scores if record.sentences else ())
            if self.style:
                for document, counts in zip(documents, self.style.counts([one.text for one in batch]), strict=True):
                    document.style = document.style + counts
            yield from batch

    def include(self, labels: Iterable[str]) -> None:
        """For labels that were never predicted, in predictions that have lost their scores."""
        self._labels.update(labels)

    def _array(self, name: str) -> Array:
        return np.array([getattr(document, name) for document in self._documents])

    @property
    def labels(self) -> list[str]:
        return sorted(self._labels)

    @cached_property
    def places(self) -> list[str]:
        return [document.place for document in self._documents]

    @cached_property
    def details(self) -> list[Fields]:
        return [document.details for document in self._documents]

    @cached_property
    def sentences(self) -> Array:
        return self._array("sentences")

    @cached_property
    def not_english(self) -> Array:
        return self._array("not_english")

    @cached_property
    def words(self) -> Array:
        return self._array("words")

    @cached_property
    def sentence_lengths(self) -> Array:
        """How long each writer's sentences run, judged by those with no label, or the median where there is none.

        The others would not do as a covariate, because a label helps to decide a length: "I love you." is short.
        """
        sentences, words = self._array("plain_sentences"), self._array("plain_words")
        lengths = words.clip(1) / sentences.clip(1)
        return np.where(sentences > 0, lengths, np.median(lengths[sentences > 0]) if sentences.any() else 1)

    @cached_property
    def style_counts(self) -> Array:
        return self._array("style")

    @cached_property
    def with_label(self) -> dict[str, Array]:
        """How many of each document's sentences have each label."""
        counts = {label: np.zeros(len(self), np.int32) for label in self.labels}
        for row, document in enumerate(self._documents):
            for label, count in document.labels.items():
                counts[label][row] = count
        return counts

    @cached_property
    def counts_for(self) -> dict[str, Array]:
        """For each label, the documents in which it was looked for."""
        masks = dict(zip(self.labels, np.tile(self.sentences > 0, (len(self.labels), 1)), strict=True))
        for row, document in enumerate(self._documents):
            for label in self._labels.difference(document.covers) if document.covers is not None else ():
                masks[label][row] = False
        return masks

    @cached_property
    def authors(self) -> Array:
        """A number for each document's author. A document with none has its own."""
        return pd.factorize(np.array([document.cluster for document in self._documents], object))[0]

    @cached_property
    def has_author(self) -> Array:
        return np.array([document.cluster.startswith(NAMED) for document in self._documents], bool)

    @cached_property
    def clustered_by(self) -> str | None:
        """The column whose values are the clusters, or None where each document is one."""
        if not self.author_column:
            return None
        count = len(np.unique(self.authors[self.sentences > 0]))
        if self.group_by:
            refuse_few_clusters(count, self.group_by)
        elif count < FEWEST_CLUSTERS:
            self.remarks.warnings.append(
                f'"{self.author_column}" names only {count} author(s), so the intervals hold for their writing alone, '
                "and not for other people's"
            )
            return None
        return self.author_column

    @cached_property
    def clusters(self) -> Array:
        return self.authors if self.clustered_by else np.arange(len(self))

    @cached_property
    def post_numbers(self) -> Array:
        """From 1 for each author, by date or order where the corpus has such a column. NaN where that is blank."""
        if not self.author_column:
            raise InputError("found no column of authors; name it with --group-by")
        order = self.column(self.order_column).scale.values if self.order_column else np.arange(len(self))
        order = np.where(self.has_author & (self.sentences > 0), order, np.nan)
        source = f'the column "{self.order_column}"' if self.order_column else "the file"
        self.remarks.notes.append(f"The order of each author's posts is taken from {source}")
        return pd.Series(order).groupby(self.authors).rank(method="first").to_numpy()

    def column(self, name: str) -> Column:
        cells: Any
        if any(name in details for details in self.details):
            cells = [details.get(name) for details in self.details]
        elif column_key(name) == "post_number":
            cells = ["" if np.isnan(number) else int(number) for number in self.post_numbers]
        elif column_key(name) == "words_per_sentence":
            cells = (self.words / (self.sentences + self.not_english).clip(1)).tolist()
        else:
            cells = (self.words if column_key(name) == "word_count" else self.sentences).tolist()
        return Column(name, cells, self.places)
