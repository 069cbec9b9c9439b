"""Labelled Docs as the arrays that training works on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, owners
from ..results.sentence_labels import SentenceLabels
from ..schemes import clean_label
from ..span_groups import SENTENCES
from ..text.reading import read_words
from ..text.surnames import is_titled_name, pairs_of, surnames_in
from ..text.words import Words
from .folds import grouped_folds

_LEAST_COUNTABLE_WEIGHT = 0.25


def labels_in(corpus: Sequence[SentenceLabels]) -> set[str]:
    """Those that some sentence has."""
    labelled = [document for document in corpus if document]
    answered = (label for document in labelled for _, label, has_it in document.annotation.answers if has_it)
    return {clean_label(span.label_) for document in labelled for span in document.group}.union(answered)


@dataclass
class TrainingSet:
    """A row for each sentence. `targets` has a column for each label, and is NaN where that is unknown.

    The rows that are `predicted` hold another model's scores. A `group` is a document, or an author.
    """

    words: Words
    labels: tuple[str, ...]
    targets: Array
    weights: Array
    predicted: Array
    group: Array

    @classmethod
    def of(cls, corpus: Sequence[SentenceLabels], labels: tuple[str, ...], mode: str = "auto") -> "TrainingSet":
        """Any other label in the corpus is passed over."""
        words = read_words([one.doc for one in corpus], mode)
        targets = np.concatenate([_targets(one, labels) for one in corpus])
        targets[words.blank] = np.nan

        annotations = [one.annotation for one in corpus]
        weights = np.array([annotation.training_weight for annotation in annotations], np.float32)
        predicted = np.array([one.is_prediction for one in corpus])
        names = [str(i) if one.group is None else f"group {one.group}" for i, one in enumerate(annotations)]
        group = np.unique(names, return_inverse=True)[1]
        document = owners(words.sentences.doc_bounds)
        return cls(words, labels, targets, weights[document], predicted[document], group[document])

    def __len__(self) -> int:
        return len(self.targets)

    @cached_property
    def countable(self) -> Array:
        """`targets` for the methods that count sentences and cannot weigh them: no predictions, nor very light rows."""
        is_left_out = self.predicted | (self.weights < _LEAST_COUNTABLE_WEIGHT)
        return np.where(is_left_out[:, None], np.nan, self.targets)

    @cached_property
    def surnames(self) -> Array:
        """Which positions of `words` hold a surname that the placeholders missed."""
        pairs = list(pairs_of(self.words.forms(np.arange(len(self.words.key)))))
        counts = Counter(pairs)
        anywhere = surnames_in(counts)
        found = {pair for pair in counts if pair[1] in anywhere or is_titled_name(*pair)}
        return np.array([pair in found for pair in pairs])

    def folds(self, count: int, seed: int) -> list[Array]:
        """A mask of each fold's rows. Predicted rows are in none."""
        gold = (~self.predicted).nonzero()[0]
        rows = np.arange(len(self))
        return [np.isin(rows, gold[fold]) for fold in grouped_folds(self.group[gold], count, seed)]


def _targets(document: SentenceLabels, labels: tuple[str, ...]) -> Array:
    if not document:
        return np.full((len(document.doc.spans[SENTENCES]), len(labels)), np.nan, np.float32)
    if document.is_prediction:
        predictions = document.predictions
        scores = np.reshape(predictions.scores, (len(predictions.scores), len(predictions.labels)))
        targets = np.full((len(scores), len(labels)), np.nan, np.float32)
        for label, column in zip(predictions.labels, scores.T, strict=True):
            if label in labels:
                targets[:, labels.index(label)] = column
        targets[list(predictions.not_english)] = np.nan
        return targets

    covers = document.annotation.covers
    considered = labels if covers is None else [clean_label(label) for label in covers]
    absent = [0.0 if label in considered else np.nan for label in labels]
    rows = [
        [np.nan] * len(labels)
        if given is None
        else [1 if label in given else no for label, no in zip(labels, absent, strict=True)]
        for given in document.by_sentence()
    ]
    targets = np.array(rows, np.float32).reshape(-1, len(labels))
    for sentence, label, has_it in document.annotation.answers:
        if label in labels:
            targets[sentence, labels.index(label)] = has_it
    return targets
