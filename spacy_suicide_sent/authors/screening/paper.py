"""Fits the scorers of the two papers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_selection import f_classif
from sklearn.linear_model import SGDClassifier

from ...arrays import Array
from ...errors import InputError
from ..groups import compare_groups, segments
from ..markers import StyleCounter
from .histories import History
from .scorers import Linear, NearestProfile, Stumps

FIRST_ROUND_OF_RUN_1 = 10
_BEST_FEATURES = 300
_STUMPS = 100


def fit_svm(profiles: Array, labels: Array, first_term: int, seed: int) -> Linear:
    """Run 1, on the TF-IDF columns."""
    columns = np.arange(first_term, profiles.shape[1])
    svm = SGDClassifier(random_state=seed).fit(profiles[:, columns], labels)
    return Linear(columns, float(svm.intercept_[0]), FIRST_ROUND_OF_RUN_1, np.zeros(1, np.float32), svm.coef_[0])


def fit_adaboost(profiles: Array, labels: Array, seed: int) -> Stumps:
    """Run 2, on the features with the highest F statistic."""
    varying = np.ptp(profiles, axis=0).nonzero()[0]
    with np.errstate(divide="ignore"):
        best = varying[(-f_classif(profiles[:, varying], labels)[0]).argsort(kind="stable")[:_BEST_FEATURES]]
    boosted = AdaBoostClassifier(n_estimators=_STUMPS, random_state=seed).fit(profiles[:, best], labels)
    trees = [stump.tree_ for stump in boosted.estimators_]
    weights = 2 * boosted.estimator_weights_[: len(trees)] / boosted.estimator_weights_.sum()
    columns = best[[max(tree.feature[0], 0) for tree in trees]]
    thresholds = np.array([tree.threshold[0] for tree in trees])
    below = np.array([_vote(tree, tree.children_left[0]) for tree in trees])
    above = np.array([_vote(tree, tree.children_right[0]) for tree in trees])
    return Stumps(columns, 0.0, 1, thresholds, below * weights, above * weights)


def _vote(tree: Any, leaf: int) -> int:
    """1 or -1. A tree that found no split has only its root, which then stands for both sides."""
    return 1 if tree.value[max(leaf, 0)].argmax() else -1


def segment_markers(histories: Sequence[History], counter: StyleCounter) -> tuple[Array, Array]:
    """The markers of each author's 200-word segments, and the number of the author of each."""
    counts = [counter.counts(segments("\n".join(history.writings))) for history in histories]
    return counter.markers(np.concatenate(counts)), np.arange(len(counts)).repeat(list(map(len, counts)))


def fit_distance(markers: Array, labels: Array, names: Sequence[str], normality: bool) -> NearestProfile:
    """The nearest-profile model, on the markers that the group comparison selects."""
    rows = compare_groups(markers, labels == 1, names, normality)
    kept = [row for row in rows if not row["dropped"] and min(row["mean_0"], row["mean_1"]) > 0]
    if not kept:
        advice = "; try --no-normality" if any("normal" in row["dropped"] for row in rows) else ""
        raise InputError(f"no marker passed the selection, so there is no distance model{advice}")
    negative, positive = (np.array([row[f"mean_{label}"] for row in kept]) for label in "01")
    return NearestProfile(np.array([names.index(row["marker"]) for row in kept]), 0.0, 1, negative, positive)
