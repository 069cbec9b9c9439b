"""Array operations that the fast path shares."""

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
