"""The share of sentences and of documents that have each label, by any column, with intervals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record
from ..formats.base import Fields
from .correction import CorrectedShare
from .documents import CountedCorpus
from .labelled_sample import FEWEST_VALIDATED, LabelInSample
from .measures import chosen
from .proportions import Counts, Share
from .study import Study

UNITS = ("sentence", "document")
_DECIMALS = 4


def _figures(prefix: str, found: Share) -> Fields:
    return {f"{prefix}_{name}": figure and round(figure, _DECIMALS) for name, figure in found._asdict().items()}


def heading_of(column: str) -> str:
    """A user's column keeps its name in the table, unless one of ours has it."""
    return f"by_{column}" if column in ("label", "sentences", "documents", "not_english", "clustered_by") else column


@dataclass(frozen=True)
class Shares:
    """`bin` gathers the numbers or dates of the first column `by`. `width` is one that intervals should reach."""

    by: Sequence[str] = ()
    labels: Sequence[str] = ()
    bin: str | None = None
    width: float | None = None

    def rows(self, study: Study) -> list[Fields]:
        """A row for each label in each combination of the columns `by`. What is not English is counted apart."""
        if self.width is not None and (study.sample is None or not 0 < self.width < 1):
            raise InputError("a width is a fraction, such as 0.05 for five points, and needs a validation sample")
        corpus, rows = study.corpus, []
        labels = chosen(corpus.labels, self.labels)
        for values, members in self._subsets(corpus):
            not_english = corpus.not_english[members]
            details = {
                "not_english": int(np.count_nonzero(not_english[corpus.sentences[members] == 0])),
                "not_english_sentences": int(not_english.sum()),
                "clustered_by": corpus.clustered_by,
            }
            rows += [values | self._label_columns(study, label, members) | details for label in labels]
        _remark(study, rows)
        return rows

    def _subsets(self, corpus: CountedCorpus) -> Iterator[tuple[Fields, Array]]:
        """Each combination of values, and its documents' rows."""
        columns = list(map(corpus.column, self.by))
        if self.bin:
            if not columns:
                raise InputError("a bin needs a column to go by")
            columns[0] = columns[0].binned(self.bin)
        numbers = [column.groups.numbers for column in columns] or [np.zeros(len(corpus), int)]
        for _, subset in pd.Series(np.arange(len(corpus))).groupby(numbers):
            first = subset.iloc[0]
            names = {heading_of(one.name): one.groups.names[one.groups.numbers[first]] for one in columns}
            yield names, subset.to_numpy()

    def _label_columns(self, study: Study, label: str, members: Array) -> Fields:
        corpus = study.corpus
        rows = members[corpus.counts_for[label][members]]
        hits, clusters, weights = corpus.with_label[label][rows], corpus.clusters[rows], study.weights[rows]
        counts = {
            "sentence": Counts(hits, corpus.sentences[rows], clusters, weights),
            "document": Counts(hits.clip(0, 1), np.ones(len(rows)), clusters, weights),
        }
        columns: Fields = {"label": label}
        for unit in UNITS:
            columns[f"{unit}s"] = int(counts[unit].totals.sum())
            columns[f"{unit}s_with_label"] = int(counts[unit].hits.sum())
            columns |= _figures(unit, counts[unit].proportion.as_share())
        if study.sample is None:
            return columns
        sample = study.sample[label].among(rows) if label in study.sample else None
        return self._corrected(columns, counts, sample, corpus)

    def _corrected(
        self, columns: Fields, counts: dict[str, Counts], sample: LabelInSample | None, corpus: CountedCorpus
    ) -> Fields:
        """The corrected figures take the usual columns, and are blank where the sample is too small to give them."""
        validated = len(sample.rows) if sample else 0
        for unit in UNITS:
            found = None
            if sample and validated >= FEWEST_VALIDATED:
                errors = sample.sentence_errors(corpus) if unit == "sentence" else sample.document_errors(corpus)
                found = CorrectedShare.of(counts[unit], errors)
            columns |= _figures(f"uncorrected_{unit}", counts[unit].proportion.as_share())
            columns |= _figures(unit, found.as_share() if found else Share())
            if self.width:
                more = found.documents_for(self.width, validated, columns["documents"]) if found else None
                columns[f"{unit}_more_to_label"] = more
        return columns | {"validated_documents": validated}


def _remark(study: Study, rows: list[Fields]) -> None:
    remarks = study.corpus.remarks
    if column := study.corpus.clustered_by:
        remarks.notes.append(f'Documents with the same "{column}" count as one cluster')
    if any(row.get("sentence_more_to_label", 0) is None and row["sentence_share"] is not None for row in rows):
        remarks.notes.append("Where more_to_label is blank, even labelling every document would not reach that width")
    if blank := sum(row["sentence_share"] is None for row in rows if row["label"] in (study.sample or ())):
        remarks.warnings.append(
            f"{blank:,} row(s) have no corrected share, because fewer than {FEWEST_VALIDATED} of their documents were "
            "labelled for it; sample --by draws from each group"
        )


def share_rows(records: Iterable[Record], by: Sequence[str] = (), group_by: str | None = None) -> list[Fields]:
    """Of the labels that the records have, with no correction."""
    return Shares(by).rows(Study.of(records, CountedCorpus(by, group_by)))
