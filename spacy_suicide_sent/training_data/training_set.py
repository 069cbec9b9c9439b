"""Labelled Docs as the arrays that training works on."""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array, owners
from ..errors import InputError
from ..schemes import clean_label
from ..span_groups import EMOTIONS, SENTENCES, overlapping
from ..text.reading import read_words
from ..text.words import Words

_LEAST_FIRM_WEIGHT = 0.25


@dataclass
class TrainingSet:
    """`targets` is sentences by labels, NaN where unknown. The rows that a model labelled are `taught`."""

    words: Words
    labels: tuple[str, ...]
    targets: Array
    weights: Array
    taught: Array
    document: Array
    group: Array

    @classmethod
    def from_docs(cls, docs: list[Doc], other_labels: tuple[str, ...] = (), mode: str = "auto") -> "TrainingSet":
        """Reads `doc.spans["emotions"]` and its attrs, which docs/training.md describes.

        `other_labels` come first among the columns, whether or not the Docs have them.
        """
        docs = [doc for doc in docs if EMOTIONS in doc.spans]
        if not docs:
            raise InputError("the corpus has no labelled sentence")
        words = read_words(docs, mode)
        found = {clean_label(span.label_) for doc in docs for span in doc.spans[EMOTIONS]}
        if not found:
            raise InputError("no sentence in the corpus has a label")
        labels = (*other_labels, *sorted(found.difference(other_labels)))
        targets = np.concatenate([_targets(doc, labels) for doc in docs])
        targets[words.blank] = np.nan

        attrs = [doc.spans[EMOTIONS].attrs for doc in docs]
        document = owners(words.sentences.doc_bounds)
        weights = np.array([settings.get("training_weight", 1) for settings in attrs], np.float32)
        taught = np.array(["scores" in settings for settings in attrs])
        names = [f"group {settings['group']}" if "group" in settings else str(i) for i, settings in enumerate(attrs)]
        group = np.unique(names, return_inverse=True)[1]
        return cls(words, labels, targets, weights[document], taught[document], document, group[document])

    @property
    def gold(self) -> Array:
        """`targets` with the taught rows unknown."""
        return np.where(self.taught[:, None], np.nan, self.targets)

    @property
    def firm(self) -> Array:
        """`gold` for the methods that count sentences and cannot weigh them: without the very light ones."""
        return np.where(self.weights[:, None] < _LEAST_FIRM_WEIGHT, np.nan, self.gold)

    def folds(self, count: int, seed: int) -> Array:
        """Each sentence's fold. A group stays in one, and taught sentences are in none (-1)."""
        groups = np.unique(self.group[~self.taught])
        fold = np.full(self.group.max(initial=0) + 1, -1)
        if len(groups) > 1:
            fold[np.random.default_rng(seed).permutation(groups)] = np.arange(len(groups)) % count
        return np.where(self.taught, -1, fold[self.group])


def _targets(doc: Doc, labels: tuple[str, ...]) -> Array:
    sentences, emotions = doc.spans[SENTENCES], doc.spans[EMOTIONS]
    targets = np.zeros((len(sentences), len(labels)), np.float32)
    if "scores" in emotions.attrs:
        targets[:] = np.nan
        for label, scores in zip(emotions.attrs["labels"], zip(*emotions.attrs["scores"], strict=True), strict=False):
            if label in labels:
                targets[:, labels.index(label)] = scores
        return targets
    if (covers := emotions.attrs.get("covers")) is not None:
        targets[:, ~np.isin(labels, [clean_label(label) for label in covers])] = np.nan
    for span in emotions:
        targets[overlapping(sentences, span), labels.index(clean_label(span.label_))] = 1
    targets[list(emotions.attrs.get("unlabelled", ()))] = np.nan
    return targets
