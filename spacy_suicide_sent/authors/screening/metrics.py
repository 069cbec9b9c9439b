"""The eRisk measures. `alerts` holds the writings read at each author's first alert, or infinity for none."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ...arrays import Array

RANKED_AFTER = (1, 100, 500, 1000)
_PENALTY_RATE = 0.0078


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else float("nan")


def _median(values: Array) -> float:
    return float(np.median(values)) if len(values) else float("nan")


def erde(labels: Array, alerts: Array, deadline: int) -> float:
    alerted = np.isfinite(alerts)
    costs = np.where(labels == 1, np.where(alerted, expit(alerts - deadline), 1), alerted * labels.mean())
    return float(costs.mean())


def _f1(labels: Array, alerts: Array) -> float:
    return _ratio(2 * labels[np.isfinite(alerts)].sum(), labels.sum() + np.isfinite(alerts).sum())


def speed(labels: Array, alerts: Array) -> float:
    return 1 - _median(2 * expit(_PENALTY_RATE * (alerts[(labels == 1) & np.isfinite(alerts)] - 1)) - 1)


def latency_weighted_f1(labels: Array, alerts: Array) -> float:
    return _f1(labels, alerts) * speed(labels, alerts)


def decision_metrics(labels: Array, alerts: Array) -> dict[str, float]:
    """A measure that is undefined, such as the latency of no true alert, is NaN."""
    delays = alerts[(labels == 1) & np.isfinite(alerts)]
    return {
        "precision": _ratio(len(delays), np.isfinite(alerts).sum()),
        "recall": _ratio(len(delays), labels.sum()),
        "f1": _f1(labels, alerts),
        "erde5": erde(labels, alerts, 5),
        "erde50": erde(labels, alerts, 50),
        "latency": _median(delays),
        "speed": speed(labels, alerts),
        "latency_weighted_f1": latency_weighted_f1(labels, alerts),
    }


def ranking_metrics(labels: Array, scores: Sequence[float] | Array) -> dict[str, float]:
    """Tied authors share their relevance, so that their order in the input cannot count."""
    _, tie, sizes = np.unique(-np.asarray(scores), return_inverse=True, return_counts=True)
    relevance = (np.bincount(tie, labels) / sizes).repeat(sizes)
    discount = 1 / np.log2(np.arange(1, len(labels) + 1).clip(2))

    def ndcg(depth: int) -> float:
        return _ratio(relevance[:depth] @ discount[:depth], discount[: min(depth, labels.sum())].sum())

    return {"p@10": float(relevance[:10].sum() / 10), "ndcg@10": ndcg(10), "ndcg@100": ndcg(100)}
