"""The paper's test of the scores: boosted trees on R(m), its S1, against plain mean vectors, its S2."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import accuracy_score, f1_score
from spacy.tokens import Doc

from ..arrays import Array
from ..errors import InputError
from .fitting import ScoreSettings

_SPLIT = np.cumsum([18, 2]) / 25
_FEWEST_MESSAGES = 25
FEWEST_GROUPS = 13  # With fewer, the validation part could be empty.
_DEPTHS = (2, 4, 6)


def _boosted(features: Array, classes: Array, parts: list[Array], seed: int) -> Array:
    """Predictions for the test part, with the depth and number of trees that do best on the validation part."""
    train, validation, test = parts
    best, predictions = -1.0, classes[test]
    for depth in _DEPTHS:
        trees = HistGradientBoostingClassifier(max_depth=depth, max_bins=63, early_stopping=False, random_state=seed)
        staged = trees.fit(features[train], classes[train]).staged_predict(features[np.append(validation, test)])
        for guesses in staged:
            if (accuracy := accuracy_score(classes[validation], guesses[: len(validation)])) > best:
                best, predictions = accuracy, guesses[len(validation) :]
    return predictions


def compare_representations(
    docs: list[Doc],
    classes: Sequence[object],
    groups: Sequence[str],
    settings: ScoreSettings,
    levels: Sequence[int] | None = None,
    negation: bool = True,
    seed: int = 0,
) -> dict[str, dict[str, float]]:
    """Test accuracy and macro-F1 on one split, 18:2:5 by group. The scores see only the training part."""
    names, group = np.unique(groups, return_inverse=True)
    if len(group) < _FEWEST_MESSAGES or len(names) < FEWEST_GROUPS:
        raise InputError(f"splitting 18:2:5 needs at least {_FEWEST_MESSAGES} messages, in {FEWEST_GROUPS} groups")
    place = np.random.default_rng(seed).permutation(len(names))[group] / len(names)
    parts = [(np.digitize(place, _SPLIT) == part).nonzero()[0] for part in range(3)]
    train, _, test = parts
    y = np.unique(list(map(str, classes)), return_inverse=True)[1]
    if len(set(y[train])) < 2:
        raise InputError("the training part has a single class")

    table = settings.fit([docs[i] for i in train], levels and [levels[i] for i in train])
    predictions = {
        "S1": _boosted(table.message_vectors(docs, negation), y, parts, seed),
        "S2": _boosted(table.message_vectors(docs, scored=False), y, parts, seed),
        "majority": np.full(len(test), np.bincount(y[train]).argmax()),
    }
    return {
        system: {"accuracy": accuracy_score(y[test], found), "macro_f1": f1_score(y[test], found, average="macro")}
        for system, found in predictions.items()
    }
