"""Picks one label's voters and threshold from their scores on held-out sentences."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from ..arrays import Array
from ..labelling.classifiers import Calibration, VoterUnion
from .adequacy import held_out_score

RULES = "rules"
# For calibrated scores the best threshold is half the F1, so it is never above 0.5.
USUAL_THRESHOLD = 0.38
_THRESHOLDS = np.arange(0.2, 0.505, 0.02)
_BLUR = 0.15  # In logits.
_GAIN_TO_JOIN = 0.004
_STIFFNESS = np.array(Calibration(slope=8.0, intercept=2.0))


def calibrate(logits: Array, positive: Array, weights: Array, prior: Calibration) -> Calibration:
    """Platt's scaling, held near `prior` where examples are few."""
    inputs = np.column_stack([logits, np.ones(len(logits))])

    def loss_and_gradient(line: Array) -> tuple[float, Array]:
        fitted, away = inputs @ line, line - prior
        loss = weights @ (np.logaddexp(0, fitted) - positive * fitted) + _STIFFNESS @ away**2 / 2
        return loss, inputs.T @ (weights * (expit(fitted) - positive)) + _STIFFNESS * away

    found = minimize(loss_and_gradient, prior, jac=True, method="L-BFGS-B", bounds=[(0.01, None), (None, None)])
    return Calibration(*found.x.round(4).tolist())


class _Cut(NamedTuple):
    threshold: float
    f1: float


@dataclass
class _Scores:
    """Each voter's probabilities for one label, NaN where it saw the sentence in training, and the right answers."""

    by_voter: dict[str, Array]
    positive: Array
    weights: Array

    def highest(self, voters: list[str]) -> Array:
        return np.max([self.by_voter[voter] for voter in voters], axis=0)

    def best_cut(self, voters: list[str], rows: Array) -> _Cut:
        """Decisions are blurred, so that no single sentence picks the threshold."""
        scores, positive, weights = self.highest(voters)[rows], self.positive[rows], self.weights[rows]
        given = expit((logit(scores.clip(1e-6, 1 - 1e-6))[:, None] - logit(_THRESHOLDS)) / _BLUR)
        f1 = 2 * (weights * positive) @ given / (weights @ given + weights @ positive + 1e-9)
        caution = 4 * (_THRESHOLDS - USUAL_THRESHOLD) ** 2 / np.sqrt(positive.sum() + 1)
        best = (f1 - caution).argmax()
        return _Cut(round(float(_THRESHOLDS[best]), 2), float(f1[best]))

    def clearly_better(self, these: list[str], those: list[str]) -> bool:
        rows = ~np.isnan(self.highest(these + those))
        margin = _GAIN_TO_JOIN + 1 / (self.positive[rows].sum() + 1)
        return self.best_cut(these, rows).f1 > self.best_cut(those, rows).f1 + margin

    def members(self) -> list[str]:
        """The first voter leads unless another is clearly better. Others join when they clearly raise F1."""
        first, *others = self.by_voter
        members = [first]
        for voter in others:
            if self.clearly_better([voter], members) and not self.clearly_better([*members, voter], [voter]):
                members = [voter]
            elif self.clearly_better([*members, voter], members):
                members.append(voter)
        return members


class Choice(NamedTuple):
    union: VoterUnion
    with_rules: bool


def choose_union(
    logits: dict[str, Array], rule_scores: Array, positive: Array, weights: Array, base: VoterUnion | None = None
) -> Choice:
    """`logits` is by voter, the leader first, and is NaN where a voter saw the sentence in training."""
    lines, probabilities = {}, {}
    for voter, values in logits.items():
        judged = ~np.isnan(values)
        prior = base.voters.get(voter, Calibration()) if base else Calibration()
        line = lines[voter] = calibrate(values[judged], positive[judged], weights[judged], prior)
        probabilities[voter] = expit(values * line.slope + line.intercept)
    scores = _Scores(probabilities | {RULES: rule_scores}, positive, weights)

    members = scores.members()
    highest = scores.highest(members)
    rows = ~np.isnan(highest)
    threshold = scores.best_cut(members, rows).threshold
    held_out = held_out_score(highest, positive, threshold)
    voters = {voter: lines[voter] for voter in members if voter != RULES}
    return Choice(VoterUnion(threshold, voters, held_out), RULES in members)
