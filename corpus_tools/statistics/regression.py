"""Weighted least squares whose intervals hold for clustered documents, few clusters and rare outcomes."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.sparse import csr_matrix
from scipy.stats import t as student
from statsmodels.regression.linear_model import WLS

from spacy_suicide_sent.arrays import Array

_RIDGE = 1e-9  # For a covariate that one cluster alone has, and that is undefined once the cluster is left out.


@dataclass(frozen=True)
class Outcome:
    """A value for each document.

    `added_noise` is the squared weight with which a document's labelling errors enter its value, or 0.
    `least_variance` is the variance below which a document's value is never taken to be.
    """

    values: Array
    added_noise: Array
    least_variance: Array


@dataclass(frozen=True)
class Effects:
    """Each array has a value for each contrast."""

    estimates: Array
    errors: Array
    degrees_of_freedom: Array

    @property
    def margins(self) -> Array:
        """Half the widths of the 95% intervals."""
        return student.ppf(0.975, self.degrees_of_freedom) * self.errors

    @property
    def p_values(self) -> Array:
        return 2 * student.sf(np.abs(self.estimates / self.errors), self.degrees_of_freedom)


class Regression:
    """One design, for any number of outcomes. Each row of `contrasts` is a sum of the coefficients to estimate.

    statsmodels' own cluster jackknife would repeat its work for each outcome, and gives no degrees of freedom.
    """

    def __init__(self, design: Array, weights: Array, clusters: Array, contrasts: Array) -> None:
        self._design, self._weights, self._contrasts = design, weights / weights.mean(), contrasts
        _, numbers = np.unique(clusters, return_inverse=True)
        self._by_cluster = csr_matrix((np.ones(len(numbers)), (numbers, np.arange(len(numbers)))))
        weighted = design * self._weights[:, None]
        information = design.T @ weighted
        # How much each document's value moves each estimate, and the same with the document's cluster left out.
        self._influence = weighted @ np.linalg.solve(information, contrasts.T)
        self._influence_left_out = np.empty_like(self._influence)
        ridged = information + _RIDGE * np.diag(information.diagonal())
        for rows in np.split(self._by_cluster.indices, self._by_cluster.indptr[1:-1]):
            without = ridged - design[rows].T @ weighted[rows]
            self._influence_left_out[rows] = weighted[rows] @ np.linalg.solve(without, contrasts.T)

    def effects(self, outcome: Outcome) -> Effects:
        """The variance is the cluster jackknife's, or the pooled one where that is larger.

        The jackknife alone takes a small group in which a rare label never occurs for one that is known exactly.
        """
        fit = WLS(outcome.values, self._design, self._weights).fit()
        jackknife = (self._by_cluster @ (self._influence_left_out * fit.resid[:, None])) ** 2
        pooled = self._pooled_variances(fit.resid, outcome)
        # Satterthwaite's rule, twice: for clusters of unequal weight, and for a variance that a few cases make up.
        # A cluster's squared residual varies as a chi-square does in the first, and as a Poisson count in the second.
        return Effects(
            estimates=self._contrasts @ fit.params,
            errors=np.sqrt(np.maximum(jackknife.sum(axis=0), pooled.sum(axis=0))),
            degrees_of_freedom=np.minimum(_effective_count(pooled) - 1, 2 * _effective_count(jackknife)).clip(1),
        )

    def _pooled_variances(self, residuals: Array, outcome: Outcome) -> Array:
        """Clusters by contrasts: what each adds to the variance if all the groups vary alike."""
        weights, influence = self._weights, self._influence
        # Variance components, by the method of moments. A document's variance has a part for the document and a part
        # for its sentences, which shrinks as they grow many. So has the noise of the errors that correct it.
        parts = np.column_stack(
            [np.ones(len(weights)), 1 / weights, outcome.added_noise, outcome.added_noise / weights]
        )
        sizes, _ = nnls(parts * weights[:, None], residuals**2 * weights)
        variances = np.maximum(parts @ sizes, outcome.least_variance)
        # The last component is what two documents of one cluster have in common.
        pairs = self._sum_over_pairs(weights).sum()
        covariance = self._sum_over_pairs(weights * residuals).sum() / pairs if pairs > 1e-9 else 0
        covariance = np.clip(covariance, 0, variances.min())
        return self._by_cluster @ (influence**2 * variances[:, None]) + covariance * self._sum_over_pairs(influence)

    def _sum_over_pairs(self, values: Array) -> Array:
        """For each cluster, of the products of two different documents' values."""
        return (self._by_cluster @ values) ** 2 - self._by_cluster @ values**2


def _effective_count(variances: Array) -> Array:
    """How many equal clusters would spread the variance as these do (Satterthwaite). Infinite if there is none."""
    squares = (variances**2).sum(axis=0)
    return np.divide(variances.sum(axis=0) ** 2, squares, out=np.full_like(squares, np.inf), where=squares > 0)
