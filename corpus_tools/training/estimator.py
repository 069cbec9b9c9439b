"""The sentence labeller as a scikit-learn estimator."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Scheme, clean_label
from spacy_suicide_sent.scoring import Tally
from spacy_suicide_sent.training_settings import TrainingSettings

from ..annotation.batches import batches
from ..annotation.cache import scheme_for
from ..annotation.settings import AnnotatorSettings
from ..corpus.records import Record, Sentence, sentences_in
from ..evaluation.alignment import Labels
from ..formats.base import Fields
from ..formats.labels import parse_labels
from .recipe import Recipe


def _sentences(X: Iterable[str]) -> list[str]:
    if isinstance(X, str) or (isinstance(X, pd.DataFrame) and X.shape[1] != 1):
        raise InputError("X must be a list or a single column of sentences")
    return list(X.iloc[:, 0] if isinstance(X, pd.DataFrame) else X)


def _record(number: int, text: str, fields: Fields, **sentence: Any) -> Record:
    end = len(text) if isinstance(text, str) else 0
    return Record({"text": text, "sentences": [{"start": 0, "end": end, **sentence}], **fields}, f"X[{number}]")


def _is_matrix(y: Any) -> bool:
    first_row = y[:1]
    is_matrix = np.ndim(first_row) == 2 and np.size(first_row) > 0 and np.asarray(first_row).dtype.kind in "biuf"
    if isinstance(y, pd.DataFrame) and not is_matrix:
        raise InputError("a data frame as y holds only 0 and 1; give people's labels as a list or a Series")
    return is_matrix


def _labels_in_row(row: Array, names: Array, place: str) -> Labels:
    """A row with every value missing is unlabelled. A score or a missing value never counts as a label."""
    if np.isnan(row).all():
        return None
    if not np.isin(row, (0, 1)).all():
        raise InputError(f"{place}: a matrix of labels holds only 0 and 1, not scores or missing values")
    return names[row == 1].tolist()


def _labels_in_cell(cell: Any, scheme: Scheme, place: str) -> Labels:
    """None is unlabelled, as in a record. NaN is how pandas reads a blank cell, which means no label."""
    if cell is None:
        return None
    if isinstance(cell, Iterable):
        return parse_labels(cell if isinstance(cell, str) else list(cell), place, scheme)
    if pd.isna(cell):
        return []
    raise InputError(f"{place}: give a list of labels for each sentence, or a 0/1 matrix")


class SentenceEmotionClassifier(BaseEstimator):
    """X holds sentences. y holds a list of labels for each, or is a 0/1 matrix; `predict` answers in kind.

    A matrix's columns are named by `labels`, or by its own column names. The other settings are `train`'s.
    """

    def __init__(
        self,
        system: str | None = None,
        base: str | None = None,
        threshold: float | None = None,
        labels: Sequence[str] | None = None,
        rules: Sequence[str] = AnnotatorSettings.rules,
        min_documents: int = TrainingSettings.min_documents,
        ripper: Sequence[str] = TrainingSettings.ripper,
        epochs: float = TrainingSettings.epochs,
        random_state: int = TrainingSettings.seed,
    ) -> None:
        self.system = system
        self.base = base
        self.threshold = threshold
        self.labels = labels
        self.rules = rules
        self.min_documents = min_documents
        self.ripper = ripper
        self.epochs = epochs
        self.random_state = random_state

    @property
    def _recipe(self) -> Recipe:
        settings = TrainingSettings(
            self.system,
            self.base,
            min_documents=self.min_documents,
            ripper=tuple(self.ripper),
            seed=self.random_state or 0,
            epochs=self.epochs,
        )
        return Recipe(settings, AnnotatorSettings.of(threshold=self.threshold, rules=self.rules), "group")

    def _label_lists(self, y: Any) -> list[Labels]:
        if _is_matrix(y):
            rows = enumerate(np.asarray(y, float))
            return [_labels_in_row(row, self.classes_, f"y[{number}]") for number, row in rows]
        scheme = scheme_for(AnnotatorSettings(self.base or "rules"))
        return [_labels_in_cell(cell, scheme, f"y[{number}]") for number, cell in enumerate(y)]

    def fit(self, X: Iterable[str], y: Any, groups: Sequence[Any] | None = None) -> "SentenceEmotionClassifier":
        """`groups` names each sentence's document or author, so that the inner folds keep them apart."""
        sentences = _sentences(X)
        check_consistent_length(sentences, y, groups)
        self.answers_with_matrix_ = _is_matrix(y)
        names = self.labels
        if names is None and self.answers_with_matrix_:
            names = list(map(str, pd.DataFrame(y).columns))
        elif names is None:
            names = sorted({label for labels in self._label_lists(y) for label in labels or ()})
        if self.answers_with_matrix_ and len(names) != np.shape(y)[1]:
            raise InputError(f"labels has {len(names)} names for the {np.shape(y)[1]} columns of y")
        self.classes_ = np.array([clean_label(str(name)) for name in names])
        rows = zip(sentences, self._label_lists(y), range(len(sentences)) if groups is None else groups, strict=True)
        records = [
            _record(number, text, {"group": str(group)}, labels=labels)
            for number, (text, labels, group) in enumerate(rows)
        ]
        self.model_ = self._recipe.fit(records)
        return self

    def _results(self, X: Iterable[str]) -> list[Sentence]:
        check_is_fitted(self)
        records = (_record(number, text, {}) for number, text in enumerate(_sentences(X)))
        annotated = chain.from_iterable(map(self._recipe.annotator(self.model_), batches(records)))
        return [sentences_in(fields)[0] for fields in annotated]

    def predict_proba(self, X: Iterable[str]) -> Array:
        """Sentences by `classes_`."""
        scores = [[result.scores.get(label, 0) for label in self.classes_] for result in self._results(X)]
        return np.array(scores).reshape(-1, len(self.classes_))

    def predict(self, X: Iterable[str]) -> Array | list[list[str]]:
        given = [np.isin(self.classes_, result.labels or []) for result in self._results(X)]
        if self.answers_with_matrix_:
            return np.array(given, int).reshape(-1, len(self.classes_))
        return [self.classes_[row].tolist() for row in given]

    def score(self, X: Iterable[str], y: Any) -> float:
        """Micro-F1."""
        tally = Tally()
        for gold, result in zip(self._label_lists(y), self._results(X), strict=True):
            if gold is not None:
                tally.add(gold, result.labels or [], self.classes_)
        return tally.summary()["micro_f1"]
