"""Picks one label's voters and threshold from their scores on held-out sentences."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.metrics import precision_recall_fscore_support

from ..arrays import Array
from ..labelling.classifiers import Union

RULES = "rules"
# For calibrated scores the best threshold is half the F1, so it is never above 0.5.
USUAL_THRESHOLD = 0.38
_THRESHOLDS = np.arange(0.2, 0.505, 0.02)
_GAIN_TO_JOIN = 0.004
_USUAL_SHARE = 0.25


def calibrate(logits: Array, positive: Array, weights: Array, prior: list[float]) -> list[float]:
    """Platt's slope and intercept, held near `prior` where examples are few."""
    inputs = np.column_stack([logits, np.ones(len(logits))])
    stiffness = np.array([8.0, 2.0])

    def loss_and_gradient(line: Array) -> tuple[float, Array]:
        fitted, away = inputs @ line, line - prior
        loss = weights @ (np.logaddexp(0, fitted) - positive * fitted) + stiffness @ away**2 / 2
        return loss, inputs.T @ (weights * (expit(fitted) - positive)) + stiffness * away

    found = minimize(loss_and_gradient, prior, jac=True, method="L-BFGS-B", bounds=[(0.01, None), (None, None)])
    return found.x.round(4).tolist()


def best_share(own: Array, other: Array, positive: Array, weights: Array) -> float:
    """The share of `other` that gives a blend of logits the least log loss; near the usual where data are few."""

    def loss(share: float) -> float:
        blend = (1 - share) * own + share * other
        return weights @ (np.logaddexp(0, blend) - positive * blend) + 50 * (share - _USUAL_SHARE) ** 2

    return min(np.arange(0, 0.81, 0.05).round(2).tolist(), key=loss)


def _best_threshold(scores: Array, positive: Array, weights: Array) -> tuple[float, float]:
    """The F1 and its threshold. Decisions are blurred, so that no single sentence picks the threshold."""
    given = expit((logit(scores.clip(1e-6, 1 - 1e-6))[:, None] - logit(_THRESHOLDS)) / 0.15)
    f1 = 2 * (weights * positive) @ given / (weights @ given + weights @ positive + 1e-9)
    caution = 4 * (_THRESHOLDS - USUAL_THRESHOLD) ** 2 / np.sqrt(positive.sum() + 1)
    best = (f1 - caution).argmax()
    return float(f1[best]), round(float(_THRESHOLDS[best]), 2)


def tune_union(
    logits: dict[str, Array], rule_scores: Array, positive: Array, weights: Array, base: Union | None
) -> tuple[Union, bool]:
    """The union, and whether the rules are in it. A logit is NaN where its voter saw the sentence in training.

    The first voter leads unless another is clearly better. Others join when they clearly raise F1.
    """
    lines, scores = {}, {}
    for voter, values in logits.items():
        judged = ~np.isnan(values)
        prior = base.voters.get(voter, [1.0, 0.0]) if base else [1.0, 0.0]
        slope, intercept = lines[voter] = calibrate(values[judged], positive[judged], weights[judged], prior)
        scores[voter] = expit(values * slope + intercept)
    scores[RULES] = rule_scores

    def judge(voters: list[str], rows: Array) -> tuple[float, float]:
        highest = np.max([scores[voter][rows] for voter in voters], axis=0)
        return _best_threshold(highest, positive[rows], weights[rows])

    def clearly_better(these: list[str], those: list[str]) -> bool:
        rows = ~np.isnan(sum(scores[voter] for voter in these + those))
        margin = _GAIN_TO_JOIN + 1 / (positive[rows].sum() + 1)
        return judge(these, rows)[0] > judge(those, rows)[0] + margin

    first, *others = scores
    members = [first]
    for voter in others:
        if clearly_better([voter], members) and not clearly_better([*members, voter], [voter]):
            members = [voter]
        elif clearly_better([*members, voter], members):
            members.append(voter)
    highest = np.max([scores[voter] for voter in members], axis=0)
    rows = ~np.isnan(highest)
    _, threshold = judge(members, rows)
    precision, recall, _, examples = precision_recall_fscore_support(
        positive[rows], highest[rows] >= threshold, labels=[1], zero_division=0
    )
    held_out = {
        "precision": round(precision.item(), 3),
        "recall": round(recall.item(), 3),
        "examples": int(examples[0]),
    }
    return Union(threshold, {voter: lines[voter] for voter in members if voter != RULES}, held_out), RULES in members
