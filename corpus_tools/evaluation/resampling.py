"""The bootstrap and the permutation test, over the rows of a table of counts, in bounded memory."""

from collections.abc import Callable

import numpy as np
from scipy.stats import bootstrap, norm, permutation_test
from scipy.stats import t as student

from spacy_suicide_sent.arrays import Array

from .intervals import Interval

RESAMPLES = 1000
# SciPy resamples row numbers, never the rows themselves, and holds about this many at a time.
_ROW_NUMBERS_AT_ONCE = 2_000_000


def _batch_size(rows: int) -> int:
    return int(np.clip(_ROW_NUMBERS_AT_ONCE // rows, 1, RESAMPLES))


def _total(table: Array, rows: Array) -> Array:
    return np.tensordot(np.bincount(rows, minlength=len(table)), table, 1)


def bootstrap_totals(table: Array, seed: int) -> Array:
    """The sum of the rows in each bootstrap sample. A single row gives no samples."""
    if len(table) < 2 or not table.size:
        return np.zeros((0, *table.shape[1:]))
    result = bootstrap(
        [np.arange(len(table))],
        lambda rows: _total(table, rows),
        n_resamples=RESAMPLES,
        batch=_batch_size(len(table)),
        method="percentile",
        rng=seed,
    )
    return np.moveaxis(result.bootstrap_distribution, -1, 0)


def percentile_interval(values: Array, rows: int) -> Interval:
    """From a figure's bootstrap values, where it is defined. Expanded, since few rows give too narrow a spread.

    The expansion is Hesterberg's (2015).
    """
    tail = norm.sf(np.sqrt(rows / (rows - 1)) * student.ppf(0.975, rows - 1))
    return Interval(*np.nanquantile(values, [tail, 1 - tail]))


def paired_p_value(first: Array, second: Array, difference: Callable[[Array, Array], Array], seed: int) -> float:
    """Two-sided, for the `difference` of two tables' totals, from swapping rows between the tables."""
    differs = (first != second).any(axis=1)  # To swap any other row changes nothing.
    count = int(differs.sum())
    if count < 2:
        return 1.0
    shared = first[~differs].sum(axis=0)
    table = np.concatenate([first[differs], second[differs]])

    def size_of_difference(first_rows: Array, second_rows: Array) -> Array:
        found = difference(shared + _total(table, first_rows), shared + _total(table, second_rows))
        return np.abs(found).round(12)  # So that ties are exact.

    result = permutation_test(
        [np.arange(count), np.arange(count, 2 * count)],
        size_of_difference,
        permutation_type="samples",
        alternative="greater",
        n_resamples=RESAMPLES,
        batch=_batch_size(count),
        rng=seed,
    )
    return float(result.pvalue)
