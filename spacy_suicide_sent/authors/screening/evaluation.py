"""Measures screening models on labelled authors."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from ...arrays import Array
from .histories import History, labels_of
from .metrics import RANKED_AFTER, decision_metrics, ranking_metrics
from .model import ScreeningModel
from .settings import ScreeningSettings
from .training import train_screening


class Course(NamedTuple):
    """An author's score after each writing, and the writings read at their alert, or infinity."""

    scores: Array
    alert: float


def course_of(model: ScreeningModel, history: History) -> Course:
    scores, alerted = model.trajectory(history)
    return Course(scores, alerted.argmax() + 1.0 if alerted.any() else np.inf)


def measures(labels: Array, courses: Sequence[Course]) -> dict[str, float]:
    """AUC is of the last scores. Rankings are given only after as many writings as some author has."""

    def scores_after(writings: int | None) -> list[float]:
        return [course.scores[:writings][-1] if len(course.scores) else 0 for course in courses]

    found = {"auc": float(roc_auc_score(labels, scores_after(None))) if 0 < labels.sum() < len(labels) else np.nan}
    found |= decision_metrics(labels, np.array([course.alert for course in courses]))
    for writings in RANKED_AFTER:
        if writings <= max(len(course.scores) for course in courses):
            ranked = ranking_metrics(labels, scores_after(writings))
            found |= {f"{name} after {writings}": value for name, value in ranked.items()}
    return found


def held_out_models(
    histories: Sequence[History], settings: ScreeningSettings, folds: int, repeats: int
) -> Iterator[tuple[ScreeningModel, Array]]:
    """For each fold by author, a model and the numbers of the authors that it did not see."""
    labels = labels_of(histories, fewest=max(folds, 4))
    splits = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=settings.seed)
    for train, test in splits.split(labels, labels):
        yield train_screening([histories[i] for i in train], settings), test


def cross_validated(histories: Sequence[History], models: Iterable[tuple[ScreeningModel, Array]]) -> dict[str, float]:
    """The measures of each repeat's held-out authors together, averaged over the repeats."""
    labels, repeats = labels_of(histories), []
    courses: dict[int, Course] = {}
    for model, authors in models:
        courses |= {author: course_of(model, histories[author]) for author in authors}
        if len(courses) == len(histories):
            repeats.append(measures(labels, [courses.pop(author) for author in range(len(histories))]))
    return {name: float(np.mean([found[name] for found in repeats])) for name in repeats[0]}
