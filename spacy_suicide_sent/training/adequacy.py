"""Says plainly when a model had too little to learn from, or did not learn."""

import warnings
from collections.abc import Collection

import numpy as np
from scipy.stats import mannwhitneyu

from ..arrays import Array
from ..labelling.classifiers import Classifiers, HeldOutScore
from ..training_data.training_set import TrainingSet

FEWEST_EXAMPLES = 12
FEWEST_TO_RETUNE_A_BASE = 40
_SIGNIFICANCE = 0.01


class TrainingWarning(UserWarning):
    """The model was made, but some of its labels cannot be trusted."""


def _beats_chance(scores: Array, positive: Array) -> bool:
    """Whether the sentences with the label score higher, by a one-sided Mann-Whitney test."""
    if positive.all() or not positive.any():
        return False
    test = mannwhitneyu(scores[positive], scores[~positive], alternative="greater", method="asymptotic")
    return bool(test.pvalue < _SIGNIFICANCE)


def held_out_score(scores: Array, targets: Array, threshold: float, test_chance: bool = True) -> HeldOutScore | None:
    """Over the sentences whose score is not NaN, if there are any."""
    if not (judged := ~np.isnan(scores)).any():
        return None
    scores, positive = scores[judged], targets[judged] >= 0.5
    given = scores >= threshold
    right, examples = (given & positive).sum(), int(positive.sum())
    precision, recall = float(right / max(given.sum(), 1)), float(right / max(examples, 1))
    beats_chance = not test_chance or _beats_chance(scores, positive)
    return HeldOutScore(round(precision, 3), round(recall, 3), examples, beats_chance)


def warn_of_chance(labels: Collection[str], cause: str) -> None:
    if labels:
        message = f"these labels are no better than chance, because {cause}: {', '.join(labels)}"
        warnings.warn(message, TrainingWarning, stacklevel=2)


def warn_of_weak_labels(
    classifiers: Classifiers,
    data: TrainingSet,
    measured: Collection[str],
    known_otherwise: Collection[str] = (),
    has_base: bool = False,
) -> None:
    """Labels that a base model or rules make `known_otherwise` are passed over if the corpus never gives them."""
    examples = dict(zip(data.labels, (data.countable >= 0.5).sum(axis=0).tolist(), strict=True))
    unmeasured = [
        f"{label} ({count})"
        for label, count in examples.items()
        if label not in measured and (count or label not in known_otherwise)
    ]
    if unmeasured:
        warnings.warn(
            f"too few labelled sentences to tell how good these labels are: {', '.join(unmeasured)}. "
            f"Each needs at least {FEWEST_EXAMPLES} that have it and as many that do not, from several documents"
            + (f", and a label of the base needs {FEWEST_TO_RETUNE_A_BASE}" if has_base else ""),
            TrainingWarning,
            stacklevel=2,
        )
    scores = {label: classifiers.unions[label].held_out for label in measured}
    at_chance = [label for label, score in scores.items() if score and not score.beats_chance]
    warn_of_chance(at_chance, "held-out sentences that have them score no higher than the others")
