"""Compares measures across groups, or along a number or a date."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..corpus.labelled_texts import class_name
from ..formats.base import Fields
from .clusters import FEWEST_CLUSTERS
from .measures import Measure, measures_of
from .predictors import DesignBuilder, Predictor, less_own_mean
from .regression import Regression
from .study import Study
from .validation import FEWEST_VALIDATED

FEWEST_IN_A_GROUP = 3
_NO_VARIATION = 1e-12
# A working correlation between an author's posts. It sets only their weights, so the intervals hold if it is wrong.
_LIKENESS_OF_POSTS = 0.1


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

    def rows(self, study: Study) -> list[Fields]:
        """For each measure, a row for each group but the reference, or one row for a trend."""
        measures = measures_of(study, self.measures)
        if self.length and not self.measures:
            measures = [measure for measure in measures if not measure.is_a_length]
        if not measures:
            raise InputError("the corpus has no label to compare")
        question = _Question(self, study)
        models: dict[
            tuple[str, bool, bytes], _Model
        ] = {}  # Most measures have the same documents, and so share a model.
        results = []
        for measure in measures:
            rows = question.rows_for(measure)
            if (key := (measure.kind, measure.is_a_length, rows.tobytes())) not in models:
                models[key] = _Model(question, measure, rows)
            results.append(models[key].result(measure))
        tested = [result for result in results if result.varies]
        for result, q in zip(tested, _false_discovery_rates([result.p for result in tested]), strict=True):
            result.q = q
        table = [row for result in results for row in result.rows()]
        remarks = study.corpus.remarks
        remarks.warnings = list(dict.fromkeys(remarks.warnings))
        remarks.notes.append(_in_words(table[0]))
        if len(table) > len(results):
            remarks.notes.append("p and q test whether any group differs, and effect_p tests the row's own effect")
        return table


def _in_words(row: Fields) -> str:
    parts = [
        f'An effect is the change per {row["per"]} of "{row["by"]}"'
        if row["per"]
        else f'An effect is the difference from "{row["reference"]}"',
        row["within_authors"] and "within authors",
        row["adjusted_for"] and f"adjusted for {row['adjusted_for'].replace(', ', ' and ')}",
        row["clustered_by"] and f'with {row["clusters"]:,} clusters by "{row["clustered_by"]}"',
    ]
    return ", ".join(filter(None, parts))


def _false_discovery_rates(p_values: Sequence[float] | Array) -> list[float]:
    return multipletests(p_values, method="fdr_bh")[1].tolist() if len(p_values) else []


def _figure(value: float) -> float:
    return float(f"{value:.4g}")


@dataclass
class _Result:
    """One measure's. A measure that never varies is not one of the tests that `q` allows for."""

    effects: list[Fields]
    details: Fields
    varies: bool
    p: float
    q: float = 1.0

    def rows(self) -> Iterator[Fields]:
        return (effect | {"p": _figure(self.p), "q": _figure(self.q)} | self.details for effect in self.effects)


class _Question:
    """A comparison's columns in one corpus, and the documents that can answer it."""

    def __init__(self, settings: Comparison, study: Study) -> None:
        self.settings, self.study = settings, study
        corpus = study.corpus
        if settings.treat_as not in (None, "groups", "number"):
            raise InputError('a column is treated as "groups" or as a "number"')
        column = corpus.column(settings.by)
        as_scale = settings.treat_as == "number" if settings.treat_as or settings.bin else None
        self.by = Predictor.of(column.binned(settings.bin) if settings.bin else column, as_scale)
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


class _Model:
    """The regression for the documents in `rows`, with the lengths that `measure` and its kind go by."""

    def __init__(self, question: _Question, measure: Measure, rows: Array) -> None:
        self._question, self._rows = question, rows
        study, by = question.study, question.by
        clusters = study.corpus.clusters[rows]
        # One prolific author would otherwise outweigh dozens of others.
        posts = np.bincount(clusters)[clusters]
        self._weights = measure.lengths[rows] * study.weights[rows] / (1 + _LIKENESS_OF_POSTS * (posts - 1))
        self._authors = study.corpus.authors[rows] if question.is_within else None
        self._groups = np.zeros(len(rows), int) if by.groups is None else by.values[rows].astype(int)
        present = np.unique(self._groups)
        self._reference = None if by.groups is None else question.reference_among(present)
        self._compared = present[present != self._reference]

        builder = DesignBuilder(by.columns(rows, self._reference), self._weights, self._authors)
        self._adjusted_for = self._adjust(builder, measure)
        design, contrasts = builder.design, self._contrasts()
        contrasts = np.pad(contrasts, ((0, 0), (0, design.shape[1] - contrasts.shape[1])))
        if len(rows) <= design.shape[1] + (0 if self._authors is None else len(np.unique(self._authors))):
            raise InputError(f"{len(rows)} documents are too few for so many groups and covariates")
        self._regression = Regression(design, self._weights, clusters, contrasts)

    def _adjust(self, builder: DesignBuilder, measure: Measure) -> list[str]:
        question, names = self._question, []
        for covariate in question.covariates:
            builder.adjust_for(covariate.columns(self._rows))
            names.append(covariate.name)
        if not builder.is_estimable:
            others = " and ".join([*names, *(["the author"] if question.is_within else [])])
            raise InputError(f'"{question.by.name}" cannot be told apart from {others} in this corpus')
        if not question.settings.length or measure.is_a_length:
            return names
        corpus = question.study.corpus
        words = corpus.sentence_lengths if measure.kind == "label" else measure.lengths
        is_adjusted = [builder.adjust_for_length(lengths[self._rows]) for lengths in (corpus.sentences, words)]
        if not all(is_adjusted):
            corpus.remarks.warnings.append(
                f'"{question.by.name}" all but fixes the length of the {"sentences" if is_adjusted[0] else "texts"}, '
                "so that cannot be adjusted for; the measures are still per sentence or per word"
            )
        return ["length", *names] if is_adjusted[0] else names

    def _contrasts(self) -> Array:
        """Each group against the reference, and then each group against all the others together."""
        against_reference = np.eye(len(self._compared))
        if self._reference is None:
            return against_reference
        levels = np.vstack([np.zeros(len(self._compared)), against_reference])
        sizes = np.bincount(self._groups, self._weights)[[self._reference, *self._compared], None]
        of_others = ((sizes * levels).sum(axis=0) - sizes * levels) / (sizes.sum() - sizes)
        return np.vstack([against_reference, levels - of_others])

    def _mean(self, values: Array, group: int | None) -> float | None:
        if group is None:
            return None
        members = self._groups == group
        return _figure(max(np.average(values[members], weights=self._weights[members]), 0))

    def result(self, measure: Measure) -> _Result:
        outcome = measure.outcome(self._question.study, self._rows, self._groups)
        values, count = outcome.values, len(self._compared)
        spread = float(np.sqrt(np.cov(values, aweights=self._weights, ddof=0)))
        effects = [self._heading(measure, values, group) for group in self._compared.tolist()]
        if spread < _NO_VARIATION:
            nothing = {"effect": 0.0, "low": None, "high": None, "effect_p": 1.0}
            return _Result([effect | nothing for effect in effects], self._details(measure), varies=False, p=1.0)

        if self._authors is not None:
            outcome = replace(outcome, values=less_own_mean(values, self._weights, self._authors))
        found = self._regression.effects(outcome)
        unit = spread if measure.kind == "marker" else 1
        for effect, estimate, margin, p in zip(effects, found.estimates, found.margins, found.p_values, strict=False):
            bounds = {"effect": estimate, "low": estimate - margin, "high": estimate + margin}
            effect |= {name: _figure(value / unit) for name, value in bounds.items()} | {"effect_p": _figure(p)}
        # Simes's test that no group differs from the rest. A small group cannot spoil it, as it would an F test.
        p = min(_false_discovery_rates(found.p_values[count:] if count > 1 else found.p_values[:1]))
        return _Result(effects, self._details(measure), varies=True, p=p)

    def _heading(self, measure: Measure, values: Array, group: int) -> Fields:
        by = self._question.by
        names, reference = by.groups, self._reference
        return {
            "measure": measure.name,
            "kind": measure.kind,
            "by": by.name,
            "group": names[group] if names else None,
            "reference": names[reference] if names and reference is not None else None,
            "per": by.per,
            "mean": self._mean(values, group),
            "reference_mean": self._mean(values, reference),
        }

    def _details(self, measure: Measure) -> Fields:
        corpus = self._question.study.corpus
        return {
            "unit": "standard deviations" if measure.kind == "marker" else "share of sentences",
            "documents": len(self._rows),
            "clusters": len(np.unique(corpus.clusters[self._rows])),
            "clustered_by": corpus.clustered_by,
            "adjusted_for": ", ".join(self._adjusted_for) or None,
            "within_authors": self._question.is_within,
            "validated_documents": len(measure.sample.among(self._rows).rows) if measure.sample else None,
        }
