"""Cross-validates emotional embeddings beside the paper's Naive Bayes and two-step baselines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from ..arrays import Array
from ..errors import InputError
from .embeddings import WEIGHTINGS, EmotionalEmbeddings, unit_vectors
from .preprocessing import preprocess, weight_matrix, words_in


def cross_validate(
    texts: Sequence[str],
    classes: Sequence[str],
    model: EmotionalEmbeddings,
    folds: int,
    authors: Sequence[str] | None = None,
) -> dict[str, dict[str, float]]:
    """Each system's means over the folds. Precision, recall and F1 are those of the class that sorts last.

    With `authors`, one for each text, an author's texts stay in one fold.
    """
    names, y, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    if len(names) != 2 or sizes.min() < folds:
        found = f"{len(names)} class(es), the smallest with {min(sizes, default=0)}"
        raise InputError(f"{folds} folds need two classes with at least {folds} texts each; found {found}")
    messages = preprocess(texts, model.stop_words, model.lemmas, context=False)
    vectors = unit_vectors(model.vectors, messages, model.random_state)  # Label-free, so one set serves all.
    sums = weight_matrix(messages, vectors) @ vectors.matrix
    figures = defaultdict(list)
    for train, test in _splits(y, authors, folds, model.random_state):
        systems = {
            **{f"EWE({w})": (clone(model).set_params(weighting=w, vectors=vectors), texts) for w in WEIGHTINGS},
            "naive_bayes": (make_pipeline(CountVectorizer(analyzer=words_in), MultinomialNB()), messages),
            "two_step": (LogisticRegression(max_iter=1000), sums),
        }
        for name, (system, inputs) in systems.items():
            system.fit([inputs[i] for i in train], y[train])
            figures[name].append(_figures(y[test], system.predict_proba([inputs[i] for i in test])[:, 1]))
    keys = ("precision", "recall", "f1", "auc")
    return {name: dict(zip(keys, np.nanmean(rows, axis=0).tolist(), strict=True)) for name, rows in figures.items()}


def _splits(y: Array, authors: Sequence[str] | None, folds: int, seed: int) -> Iterator[tuple[Array, Array]]:
    if authors is None:
        return StratifiedKFold(folds, shuffle=True, random_state=seed).split(y, y)
    # Shuffled here, because before version 1.8 scikit-learn's own shuffle upsets the balance of the classes.
    names, author = np.unique(authors, return_inverse=True)
    return StratifiedGroupKFold(folds).split(y, y, np.random.default_rng(seed).permutation(len(names))[author])


def _figures(y: Array, scores: Array) -> list[float]:
    rates = precision_recall_fscore_support(y, scores > 0.5, average="binary", zero_division=0)[:3]
    return [*rates, roc_auc_score(y, scores)]
