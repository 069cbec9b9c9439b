"""Feature selection by information gain."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import entr

from ..arrays import Array


def _entropy(positives: Array, total: Array) -> Array:
    share = positives / np.maximum(total, 1)
    return (entr(share) + entr(1 - share)) / np.log(2)


def information_gain(present: csr_matrix, positive: Array) -> Array:
    """In bits, for each binary column. `mutual_info_classif` gives the same in nats, one slow column at a time."""
    total, positives = np.array(len(positive)), positive.sum()
    inside, inside_positives = present.getnnz(axis=0), present[positive].getnnz(axis=0)
    remaining = inside * _entropy(inside_positives, inside)
    remaining += (total - inside) * _entropy(positives - inside_positives, total - inside)
    return _entropy(positives, total) - remaining / total
