"""Folds for cross-validation that keep each document, or each author, together."""

import numpy as np
from sklearn.model_selection import GroupKFold

from ..arrays import Array


def grouped_folds(groups: Array, count: int, seed: int) -> list[Array]:
    """The rows of each fold. With fewer groups than folds there is a fold for each, and with one group none."""
    count = min(count, len(np.unique(groups)))
    if count < 2:
        return []
    return [held for _, held in GroupKFold(count, shuffle=True, random_state=seed).split(groups, groups=groups)]
