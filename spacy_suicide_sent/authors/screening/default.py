"""Fits our default: logistic regression on every feature, with its alert policy chosen on held-out authors."""

from collections.abc import Callable
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

from ...arrays import Array, sigmoid
from .features import AuthorFeatures
from .metrics import latency_weighted_f1
from .model import ScreeningModel
from .scorers import Linear

FOLDS = 5
_RATE_SCALE = 0.28
_STRENGTH = 3.0
_THRESHOLDS = np.arange(0.1, 0.96, 0.025).round(3)
_MIN_WRITINGS = (1, 2, 3, 5, 10, 20, 50)


def _fit_linear(profiles: Array, labels: Array, features: AuthorFeatures) -> Linear:
    centre, scale = profiles.mean(axis=0), np.ones(profiles.shape[1], np.float32)
    rates = profiles[:, : features.first_term] - centre[: features.first_term]
    spread = np.where(rates.std(axis=0) > 1e-4, rates.std(axis=0), np.inf)
    correlation = (labels - labels.mean()) @ rates / (len(labels) * labels.std() * spread)
    # Most rates are noise in a small corpus, so each gets room in step with what it explains alone.
    scale[: features.first_term] = _RATE_SCALE * correlation**2 / spread
    fitted = LogisticRegression(C=_STRENGTH, class_weight="balanced", max_iter=500)
    fitted.fit((profiles - centre) * scale, labels)
    weights = (fitted.coef_[0] * scale).astype(np.float32)
    return Linear(np.arange(len(centre)), float(fitted.intercept_[0]), 1, centre, weights)


def checkpoints(writings: int) -> Array:
    """After how many writings a history is judged in tuning: every one at first, then ever fewer."""
    return np.unique(np.append(np.arange(1, 21), np.geomspace(20, max(writings, 20), 30).round()).clip(0, writings))


def fit_default(
    features: AuthorFeatures, profiles: Array, labels: Array, early: Callable[[int], tuple[Array, Array]], seed: int
) -> ScreeningModel:
    """`early` gives an author's checkpoints, and their profile at each."""
    final, courses = np.zeros(len(labels)), {}
    folds = StratifiedKFold(min(FOLDS, np.bincount(labels).min()), shuffle=True, random_state=seed)
    for train, test in folds.split(profiles, labels):
        scorer = _fit_linear(profiles[train], labels[train], features)
        final[test] = sigmoid(scorer.logits(profiles[test]))
        for author in test:
            writings, so_far = early(author)
            courses[author] = writings, sigmoid(scorer.logits(so_far))

    def alerts(fewest: int, threshold: float) -> Array:
        courses_in_order = (courses[author] for author in range(len(labels)))
        return np.array([k[(k >= fewest) & (s >= threshold)].min(initial=np.inf) for k, s in courses_in_order])

    # Among equals, the threshold nearest one half and the earliest alert.
    thresholds = sorted(_THRESHOLDS.tolist(), key=lambda threshold: abs(threshold - 0.5))
    policies = product(_MIN_WRITINGS, thresholds)
    fewest, alert = max(policies, key=lambda policy: np.nan_to_num(latency_weighted_f1(labels, alerts(*policy))))
    threshold = max(thresholds, key=lambda threshold: f1_score(labels, final >= threshold, zero_division=0))
    scorer = _fit_linear(profiles, labels, features)
    scorer.min_writings = fewest
    return ScreeningModel("default", features, [scorer], threshold, alert)
