"""Turns columns of the corpus into the columns of a regression."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from .columns import SECONDS_IN_A_YEAR, Column

MOST_GROUPS = 100
_NOTHING_LEFT = 1e-8
# Where length explains more of who is in which group, too few texts of like length are left to compare.
_LEAST_LEFT_BY_LENGTH = 0.2


@dataclass(frozen=True)
class Predictor:
    """`values` has a number for each document, or NaN. With `groups`, that is its group's place among them."""

    name: str
    values: Array
    groups: list[str] | None = None
    per: str | None = None

    @classmethod
    def of(cls, column: Column, as_scale: bool | None = None) -> "Predictor":
        if column.is_scale if as_scale is None else as_scale:
            scale = column.scale
            if scale.is_date:
                return cls(column.name, scale.values / SECONDS_IN_A_YEAR, per="year")
            return cls(column.name, scale.values, per="1")
        groups = column.groups
        if len(groups.names) > MOST_GROUPS:
            raise InputError(f'"{column.name}" has {len(groups.names):,} groups, and the limit is {MOST_GROUPS}')
        return cls(column.name, np.where(groups.missing[groups.numbers], np.nan, groups.numbers), groups.names)

    def columns(self, rows: Array, reference: int | None = None) -> Array:
        """For groups, a column of 0 and 1 for each that these documents have, but the reference or else the first."""
        values = self.values[rows, None]
        if self.groups is None:
            return values - values.mean()
        present = np.unique(values)
        return (values == present[present != (present[0] if reference is None else reference)]).astype(float)


def less_own_mean(values: Array, weights: Array, authors: Array) -> Array:
    """What is left of each column once each author's own level is taken off."""
    weighted = pd.DataFrame(values.reshape(len(values), -1) * weights[:, None]).groupby(authors).transform("sum")
    means = weighted.to_numpy() / np.bincount(authors, weights)[authors, None]
    return values - means.reshape(values.shape)


class DesignBuilder:
    """Gathers the covariates that leave something of the `tested` columns to estimate.

    With `authors`, only differences within an author count.
    """

    def __init__(self, tested: Array, weights: Array, authors: Array | None) -> None:
        self._weights, self._authors = weights, authors
        self._tested = self._centred(tested)
        self._covariates = np.empty((len(weights), 0))
        self._left_before_length = self._part_left(self._tested, self._covariates)

    def _centred(self, columns: Array) -> Array:
        authors = np.zeros(len(columns), int) if self._authors is None else self._authors
        return less_own_mean(columns, self._weights, authors)

    def _part_left(self, columns: Array, others: Array) -> float:
        """The least part of any mixture of the columns that the others do not explain."""
        root = np.sqrt(self._weights)[:, None]
        basis, sizes, _ = np.linalg.svd(columns * root, full_matrices=False)
        if sizes.min() ** 2 <= _NOTHING_LEFT * sizes.max() ** 2:
            return 0.0
        explained = np.linalg.qr(others * root)[0].T @ basis
        return 1 - float(np.linalg.norm(explained, 2)) ** 2 if explained.size else 1.0

    def _with(self, columns: Array) -> Array:
        """The covariates, and those of the columns that add something to them."""
        covariates = self._covariates
        for written, column in zip(columns.T, self._centred(columns).T, strict=True):
            varies = column.std() > _NOTHING_LEFT * np.abs(written).max()
            if varies and self._part_left(column[:, None], covariates) > _NOTHING_LEFT:
                covariates = np.column_stack([covariates, column / column.std()])
        return covariates

    @property
    def is_estimable(self) -> bool:
        return self._left_before_length > _NOTHING_LEFT

    def adjust_for(self, columns: Array) -> bool:
        """False if they add nothing, as an author's age does not within authors."""
        before, self._covariates = self._covariates, self._with(columns)
        self._left_before_length = self._part_left(self._tested, self._covariates)
        return self._covariates.shape != before.shape

    def adjust_for_length(self, curve: Array) -> bool:
        """By the whole curve, or else its first column. False if the lengths overlap too little for either."""
        for columns in (curve, curve[:, :1]):
            covariates = self._with(columns)
            if self._part_left(self._tested, covariates) > _LEAST_LEFT_BY_LENGTH * self._left_before_length:
                self._covariates = covariates
                return True
        return False

    @property
    def design(self) -> Array:
        """The tested columns come first."""
        intercept = np.ones((len(self._weights), 1 if self._authors is None else 0))
        return np.hstack([self._tested, self._covariates, intercept])
