"""What a comparison asks, and which documents can answer it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..corpus.labelled_texts import class_name
from ..formats.columns import column_key
from .clusters import FEWEST_CLUSTERS
from .labelled_sample import FEWEST_VALIDATED
from .measures import Measure
from .predictors import Predictor
from .study import Study

FEWEST_IN_A_GROUP = 3


@dataclass(frozen=True)
class Comparison:
    """`treat_as` is "groups" or "number", where the column's cells should not decide. `length` adjusts for it."""

    by: str
    adjust: Sequence[str] = ()
    measures: Sequence[str] = ()
    reference: str | None = None
    treat_as: str | None = None
    bin: str | None = None
    within_authors: bool = False
    length: bool = True

    @property
    def columns(self) -> list[str]:
        return [self.by, *self.adjust]


class Question:
    """A comparison's columns in one corpus, and the documents that can answer it."""

    def __init__(self, settings: Comparison, study: Study) -> None:
        self.settings, self.study = settings, study
        corpus = study.corpus
        if settings.treat_as not in (None, "groups", "number"):
            raise InputError('a column is treated as "groups" or as a "number"')
        column = corpus.column(settings.by)
        as_scale = settings.treat_as == "number" if settings.treat_as or settings.bin else None
        self.by = Predictor.of(column.binned(settings.bin) if settings.bin else column, as_scale)
        if settings.reference is not None and self.by.groups is None:
            raise InputError(f'"{settings.by}" is taken for a number or a date, so it has no reference group')
        if corpus.clustered_by and column_key(settings.by) == column_key(corpus.clustered_by):
            raise InputError("each author is one observation, so authors cannot be compared; see per-author")
        self.covariates = [Predictor.of(corpus.column(name)) for name in settings.adjust]
        if settings.within_authors and not corpus.author_column:
            raise InputError("found no column of authors; name it with --group-by")
        # A few authors cannot stand for others, so only what changes within them can be told.
        self.is_within = settings.within_authors or bool(corpus.author_column and not corpus.clustered_by)
        self._is_complete = np.ones(len(corpus), bool)
        for predictor in (self.by, *self.covariates):
            is_missing = np.isnan(predictor.values)
            if count := np.count_nonzero(is_missing & (corpus.sentences > 0)):
                corpus.remarks.warnings.append(
                    f'left out {count:,} document(s) whose "{predictor.name}" is blank or NA'
                )
            self._is_complete &= ~is_missing

    def rows_for(self, measure: Measure) -> Array:
        corpus = self.study.corpus
        rows = np.flatnonzero(self._is_complete & measure.is_known)
        while len(kept := self._in_large_groups(self._of_changing_authors(rows), measure)) < len(rows):
            rows = kept
        if len(np.unique(self.by.values[rows])) < 2 or len(np.unique(corpus.clusters[rows])) < FEWEST_CLUSTERS:
            raise InputError(f'there is too little to compare by "{self.by.name}": {self._needs(measure)}')
        if measure.sample and len(measure.sample.among(rows).rows) < FEWEST_VALIDATED:
            raise InputError(f"fewer than {FEWEST_VALIDATED} of the documents to compare are in the labelled sample")
        return rows

    def _needs(self, measure: Measure) -> str:
        corpus = self.study.corpus
        units = f'different values of "{corpus.clustered_by}"' if corpus.clustered_by else "documents"
        needs = f"it takes {FEWEST_CLUSTERS} {units}"
        if self.by.groups is not None:
            needs += f", and two groups with {FEWEST_IN_A_GROUP} each"
            needs += f" and {FEWEST_VALIDATED} labelled documents (see sample --by)" if measure.sample else ""
        if self.is_within and not self.settings.within_authors:
            return f"with under {FEWEST_CLUSTERS} authors, only a change within an author can be told from who wrote"
        return needs + (", from authors in whom it changes" if self.is_within else "")

    def _of_changing_authors(self, rows: Array) -> Array:
        if not self.is_within:
            return rows
        different = pd.Series(self.by.values[rows]).groupby(self.study.corpus.authors[rows]).transform("nunique")
        return rows[different.to_numpy() > 1]

    def _in_large_groups(self, rows: Array, measure: Measure) -> Array:
        if self.by.groups is None:
            return rows
        corpus, groups = self.study.corpus, self.by.values[rows]
        clusters = pd.Series(corpus.clusters[rows]).groupby(groups).transform("nunique").to_numpy()
        is_small = clusters < FEWEST_IN_A_GROUP
        cause = f"fewer than {FEWEST_IN_A_GROUP} {'authors' if corpus.clustered_by else 'documents'}"
        if measure.sample:
            is_labelled = pd.Series(np.isin(rows, measure.sample.rows))
            is_small |= is_labelled.groupby(groups).transform("sum").to_numpy() < FEWEST_VALIDATED
            cause += f", or fewer than {FEWEST_VALIDATED} labelled documents"
        if is_small.any():
            count, first = len(np.unique(groups[is_small])), corpus.places[rows[is_small][0]]
            corpus.remarks.warnings.append(f"left out {count} group(s) with {cause}; the first is at {first}")
        return rows[~is_small]

    def reference_among(self, present: Array) -> int:
        assert self.by.groups is not None
        if (wanted := self.settings.reference) is None:
            return int(present[0])
        for number in present:
            if class_name(self.by.groups[number]) == class_name(wanted):
                return int(number)
        raise InputError(f'the reference "{wanted}" is not among the groups of "{self.by.name}" that can be compared')
