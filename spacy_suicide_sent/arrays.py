"""Array operations that the fast path shares."""

from collections.abc import Iterable

import numpy as np
from thinc.api import NumpyOps

Array = np.ndarray

_OPS = NumpyOps()


def bounds_of(lengths: Array | list[int]) -> Array:
    """Where each of several consecutive runs starts, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def owners(bounds: Array) -> Array:
    """For each position, the number of the run that holds it."""
    return np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The positions of several ranges, one range after another, and the bounds of each among them."""
    lengths = ends - starts
    bounds = bounds_of(lengths)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths), bounds


def sum_runs(rows: Array, bounds: Array) -> Array:
    """The sum of each run of rows. Several times faster than `np.add.reduceat`, and runs may be empty."""
    if not rows.size:
        return np.zeros((len(bounds) - 1, rows.shape[1]), np.float32)
    return _OPS.reduce_sum(rows, (bounds[1:] - bounds[:-1]).astype(np.int32))  # type: ignore[arg-type,return-value]


def stable_order(values: Array) -> Array:
    """A stable `argsort` of small whole numbers, several times faster: each carries its place in its low bits."""
    bits = len(values).bit_length()
    return np.sort((values.astype(np.int64) << bits) | np.arange(len(values))) & ((1 << bits) - 1)


def first_in_group(groups: Array, values: Array) -> Array:
    """Which values are the first of their kind in their group. `groups` must not fall."""
    order = stable_order(values)
    values, groups = values.take(order), groups.take(order)
    is_repeat = (values[1:] == values[:-1]) & (groups[1:] == groups[:-1])
    first = np.ones(len(values), bool)
    first[order[1:][is_repeat]] = False
    return first


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


class KeyIndex:
    """Finds the positions of 64-bit hashes in a sorted array, several times faster than a binary search."""

    def __init__(self, keys: Array) -> None:
        self.missing = len(keys)
        self._keys = np.append(keys.astype(np.uint64), np.uint64(2**64 - 1))
        bits = len(keys).bit_length() + 2
        self._shift = np.uint64(64 - bits)
        # The first key at or after each value of the top bits. Few values have more than one key.
        per_bucket = np.bincount((self._keys >> self._shift).view(np.int64), minlength=2**bits)
        self._first = bounds_of(per_bucket).astype(np.int32)

    def find(self, keys: Array) -> Array:
        """The position of each key, or `missing`."""
        positions = self._first.take((keys >> self._shift).view(np.int64))
        found = self._keys.take(positions)
        later = (found < keys).nonzero()[0]
        while len(later):
            positions[later] += 1
            found[later] = self._keys.take(positions[later])
            later = later[found[later] < keys[later]]
        positions[found != keys] = self.missing
        return positions


class KeyTable:
    """Gives each of some 64-bit hashes its value, and any other the default."""

    def __init__(self, keys: Array, values: Iterable[int], default: int) -> None:
        order = keys.argsort()
        self._index = KeyIndex(keys[order])
        self._values = np.append(np.fromiter(values, np.int64)[order], default)

    def __getitem__(self, keys: Array) -> Array:
        return self._values.take(self._index.find(keys))


def unit_rows(matrix: Array) -> Array:
    """Zero rows stay zero."""
    lengths = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)
