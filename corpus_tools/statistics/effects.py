"""Fits a comparison's regression to each measure, and gives its effects."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..formats.base import Fields
from .lengths import Length
from .measures import Measure
from .predictors import DesignBuilder, less_own_mean
from .question import Question
from .regression import Regression

_NO_VARIATION = 1e-12
# A working correlation between an author's posts. It sets only their weights, so the intervals hold if it is wrong.
_LIKENESS_OF_POSTS = 0.1


def _simes(p_values: Array) -> float:
    """Tests that none of several effects is real. A small group cannot spoil it, as it would an F test."""
    return float((np.sort(p_values) * len(p_values) / np.arange(1, len(p_values) + 1)).min())


def _figure(value: float) -> float:
    return float(f"{value:.4g}")


@dataclass
class Result:
    """One measure's. A measure that never varies is not one of the tests that `q` allows for."""

    effects: list[Fields]
    details: Fields
    varies: bool
    p: float
    q: float = 1.0

    def rows(self) -> Iterator[Fields]:
        return (effect | {"p": _figure(self.p), "q": _figure(self.q)} | self.details for effect in self.effects)


class EffectModel:
    """The regression for the documents in `rows`, weighted as measures of this one's kind are."""

    def __init__(self, question: Question, measure: Measure, rows: Array, lengths: list[Length]) -> None:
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
        self._adjusted_for = self._adjust(builder, lengths)
        design, contrasts = builder.design, self._contrasts()
        contrasts = np.pad(contrasts, ((0, 0), (0, design.shape[1] - contrasts.shape[1])))
        if len(rows) <= design.shape[1] + (0 if self._authors is None else len(np.unique(self._authors))):
            raise InputError(f"{len(rows)} documents are too few for so many groups and covariates")
        self._regression = Regression(design, self._weights, clusters, contrasts)

    def _adjust(self, builder: DesignBuilder, lengths: list[Length]) -> list[str]:
        """Gives the names of what it did adjust for."""
        question, remarks = self._question, self._question.study.corpus.remarks
        names = []
        for covariate in question.covariates:
            if builder.adjust_for(covariate.columns(self._rows)):
                names.append(covariate.name)
            else:
                remarks.warnings.append(f'"{covariate.name}" is already held equal, so it is no covariate')
        if not builder.is_estimable:
            others = " and ".join([*names, *(["the author"] if question.is_within else [])])
            raise InputError(f'"{question.by.name}" cannot be told apart from {others} in this corpus')
        is_adjusted = False
        for length in lengths:
            if builder.adjust_for_length(length.curve):
                is_adjusted |= length.of == "texts"
            else:
                remarks.warnings.append(
                    f'"{question.by.name}" all but fixes the length of the {length.of}, so that cannot be adjusted '
                    "for; the measures are still per sentence or per word"
                )
        return ["length", *names] if is_adjusted else names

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

    def result(self, measure: Measure) -> Result:
        outcome = measure.outcome(self._question.study, self._rows, self._groups)
        values, count = outcome.values, len(self._compared)
        spread = float(np.sqrt(np.cov(values, aweights=self._weights, ddof=0)))
        effects = [self._heading(measure, values, group) for group in self._compared.tolist()]
        if spread < _NO_VARIATION:
            nothing = {"effect": 0.0, "low": None, "high": None, "effect_p": 1.0}
            return Result([effect | nothing for effect in effects], self._details(measure), varies=False, p=1.0)

        if self._authors is not None:
            outcome = replace(outcome, values=less_own_mean(values, self._weights, self._authors))
        found = self._regression.effects(outcome)
        unit = spread if measure.kind == "marker" else 1
        for effect, estimate, margin, p in zip(effects, found.estimates, found.margins, found.p_values, strict=False):
            bounds = {"effect": estimate, "low": estimate - margin, "high": estimate + margin}
            effect |= {name: _figure(value / unit) for name, value in bounds.items()} | {"effect_p": _figure(p)}
        p = _simes(found.p_values[count:] if count > 1 else found.p_values[:1])
        return Result(effects, self._details(measure), varies=True, p=p)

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
