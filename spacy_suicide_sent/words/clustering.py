"""Hyperoctant search: clusters of directions in many dimensions, with no count given."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import validate_data

from ..arrays import Array, unit_rows
from .vectors import nearest_rows

NOISE = -1
# The share of steps along the walk that are short enough to start a cluster.
_STARTING_STEPS = 0.25
_ROUNDING = 1e-5


def gray_order(signs: Array) -> Array:
    """The order in which a depth-first walk from the all-negative vertex meets these hyperoctants."""
    ranks = np.packbits(np.logical_xor.accumulate(signs, axis=1), axis=1)
    return np.lexsort(ranks.T[::-1])


def _principal_signs(units: Array) -> Array:
    centred = units - units.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1] > 0


class _Cluster:
    """`floor` is the lowest cosine between members, so its arc cosine is the diameter."""

    def __init__(self, units: Array, buffer: Array, first: int) -> None:
        self._units, self._vectors = units, buffer
        self.members: list[int] = []
        self.floor = 1.0
        self.add(first, 1.0)

    def lowest_cosine(self, point: int) -> float:
        return float((self._vectors[: len(self.members)] @ self._units[point]).min())

    def add(self, point: int, cosine: float) -> None:
        self._vectors[len(self.members)] = self._units[point]
        self.members.append(point)
        self.floor = min(self.floor, cosine)


class HyperoctantClustering(ClusterMixin, BaseEstimator):
    """Each cluster has an angular diameter of at most `max_diameter`, and only positive cosines: Definition 1.

    `density` is the fewest members per radian of diameter. With `rotate`, the hyperoctants are those of the
    principal axes, so that points close in the walk are more often close. Points in no cluster get -1.
    """

    def __init__(
        self, density: float | None = None, max_diameter: float = 1.35, n_neighbors: int = 10, rotate: bool = True
    ) -> None:
        self.density = density
        self.max_diameter = max_diameter
        self.n_neighbors = n_neighbors
        self.rotate = rotate

    def fit(self, X: Any, y: object = None) -> "HyperoctantClustering":
        if self.density is not None:
            check_scalar(self.density, "density", Real, min_val=0, include_boundaries="neither")
        check_scalar(self.max_diameter, "max_diameter", Real, min_val=0, max_val=np.pi, include_boundaries="right")
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=0)
        units = unit_rows(validate_data(self, X, dtype=np.float32))
        order = gray_order(_principal_signs(units) if self.rotate else units > 0)
        steps = np.arccos(np.einsum("ij,ij->i", units[order[1:]], units[order[:-1]]).clip(-1, 1))
        usual_step = np.quantile(steps, _STARTING_STEPS) if len(steps) else 0
        self.density_ = self.density or float(2 / (usual_step + 1e-2))
        self.labels_ = self._walk(units, order)
        return self

    def _walk(self, units: Array, order: Array) -> Array:
        neighbours = nearest_rows(units, units, self.n_neighbors, np.arange(len(units)))[0]
        labels, buffer = np.full(len(units), NOISE), np.empty_like(units)
        cluster, label = None, 0
        for point in order.tolist():
            if labels[point] != NOISE:
                continue
            if cluster:
                widest = min(self.max_diameter, (len(cluster.members) + 1) / self.density_, np.pi / 2)
                if (cosine := cluster.lowest_cosine(point)) >= np.cos(widest) + _ROUNDING:
                    joined = [*cluster.members, point] if len(cluster.members) == 1 else [point]
                    cluster.add(point, cosine)
                    labels[joined] = label
                    self._take_neighbours(cluster, joined, neighbours, labels, label)
                    continue
                label += len(cluster.members) > 1
            cluster = _Cluster(units, buffer, point)
        return labels

    @staticmethod
    def _take_neighbours(cluster: _Cluster, joined: list[int], neighbours: Array, labels: Array, label: int) -> None:
        """Those of the members that `joined`, and theirs in turn, which leave the diameter as it is."""
        tried = set()
        for member in joined:
            for point in neighbours[member].tolist():
                if labels[point] == NOISE and point not in tried:
                    tried.add(point)
                    if (cosine := cluster.lowest_cosine(point)) >= cluster.floor:
                        cluster.add(point, cosine)
                        labels[point] = label
                        joined.append(point)


def coherence(vectors: Array, labels: Array) -> float:
    """The mean cosine between a clustered point and the others of its cluster."""
    units, total, count = unit_rows(vectors), 0.0, 0
    for label in np.unique(labels[labels != NOISE]):
        if (size := len(members := units[labels == label])) > 1:
            total, count = total + ((members.sum(axis=0) ** 2).sum() - size) / (size - 1), count + size
    return float(total / count) if count else float("nan")
