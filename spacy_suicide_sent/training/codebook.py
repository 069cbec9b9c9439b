"""The `codebook` system: labels learned on the bundled network, from definitions, examples and any answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import spacy
from scipy.special import expit

from ..arrays import Array, unit_rows
from ..errors import InputError
from ..labelling.classifiers import Calibration, Classifiers, VoterUnion
from ..schemes import Label, Scheme
from ..span_groups import SENTENCES
from ..text.language import not_english
from ..text.reading import read_words
from ..training_data.folds import grouped_folds
from ..training_data.training_set import TrainingSet
from ..training_settings import TrainingSettings
from ..voters.few_shot import Background, Head
from ..voters.network import Network
from ..voters.network_trainer import read_vectors
from .adequacy import FEWEST_EXAMPLES, held_out_score, warn_of_chance

BACKGROUND_SENTENCES = 1200
_FOLDS = 5
# Examples that stand out less than this are no more alike than any sentences are.
_LEAST_SEPARATION = 1.0
# What definitions have in common says nothing of a label, so their mean, with these, is taken from each.
_EMPTY_DEFINITIONS = [
    "The writer says something about a topic.",
    "The writer expresses a feeling or an opinion.",
    "The text mentions or describes something.",
]


def vectors_of(network: Network, texts: list[str]) -> Array:
    """Each text is one unit."""
    docs = list(spacy.blank("en").pipe(texts))
    for doc in docs:
        doc.spans[SENTENCES] = [doc[:]]
    return unit_rows(read_vectors(network, read_words(docs), np.arange(len(docs))))


class Entry(NamedTuple):
    """What a codebook says of one label, as vectors."""

    definition: Array | None
    examples: Array
    near_misses: Array


class CodebookVectors:
    def __init__(self, network: Network, scheme: Scheme) -> None:
        definitions = [*_EMPTY_DEFINITIONS, *(label.definition for label in scheme.labels if label.definition)]
        texts = [*definitions, *(text for label in scheme.labels for text in (*label.examples, *label.near_misses))]
        self._rows, self._vectors = {text: row for row, text in enumerate(texts)}, vectors_of(network, texts)
        self._usual_definition = self._of(definitions).mean(axis=0)

    def _of(self, texts: Sequence[str]) -> Array:
        return self._vectors[[self._rows[text] for text in texts]]

    def of(self, label: Label) -> Entry:
        definition = self._of([label.definition])[0] - self._usual_definition if label.definition else None
        return Entry(definition, self._of(label.examples), self._of(label.near_misses))


@dataclass
class Lesson:
    """All that is known of one label. `answers` are sentences of the corpus as vectors, with 1 or 0 in `targets`."""

    background: Background
    entry: Entry
    answers: Array
    targets: Array
    weights: Array
    groups: Array

    @property
    def has_unlike_examples(self) -> bool:
        examples, definition = self.entry.examples, self.entry.definition
        return len(examples) > 1 and self.background.separation(examples, definition) < _LEAST_SEPARATION

    def head(self, rows: Array) -> Head:
        """With the answers in this mask."""
        entry, answers, targets = self.entry, self.answers[rows], self.targets[rows]
        # Answers are hard cases, so they point the direction only where nothing clearer does.
        examples = entry.examples if len(entry.examples) else answers[targets >= 0.5]
        guess = self.background.first_guess(examples, entry.definition)
        vectors, misses = np.concatenate([answers, entry.near_misses]), len(entry.near_misses)
        if not len(vectors):
            return guess
        targets, weights = np.append(targets, np.zeros(misses)), np.append(self.weights[rows], np.ones(misses))
        return self.background.corrected(guess, vectors, targets, weights)

    def held_out_scores(self, seed: int) -> Array:
        """Each answer's, from a head that never saw its document. NaN where the answers are too few to tell by."""
        scores, positives = np.full(len(self.targets), np.nan), (self.targets >= 0.5).sum()
        if min(positives, len(self.targets) - positives) >= FEWEST_EXAMPLES:
            for fold in grouped_folds(self.groups, _FOLDS, seed):
                head = self.head(~np.isin(np.arange(len(scores)), fold))
                scores[fold] = expit(head.logits(self.answers[fold]))
        return scores


def _lessons(network: Network, scheme: Scheme, data: TrainingSet, settings: TrainingSettings) -> Iterator[Lesson]:
    """One for each label. Of the corpus, only the answered sentences and a sample of all are read."""
    readable = (~data.words.blank & ~not_english(data.words)).nonzero()[0]
    sample = np.random.default_rng(settings.seed).permutation(readable)[:BACKGROUND_SENTENCES]
    answered = (~np.isnan(data.targets).all(axis=1)).nonzero()[0]
    vectors = unit_rows(read_vectors(network, data.words, np.union1d(sample, answered), settings.progress))
    # A small corpus is filled up with ordinary sentences.
    background = Background(np.concatenate([vectors[sample], network.usual_vectors[len(sample) :].astype(np.float32)]))
    codebook = CodebookVectors(network, scheme)
    for label in scheme.labels:
        targets = data.targets[:, data.labels.index(label.name)]
        if not (label.definition or label.examples or (targets >= 0.5).any()):
            raise InputError(
                f'the label "{label.name}" has no definition and no example, in the codebook or the corpus'
            )
        known = ~np.isnan(targets)
        yield Lesson(
            background, codebook.of(label), vectors[known], targets[known], data.weights[known], data.group[known]
        )


def fit_codebook(network: Network, scheme: Scheme, data: TrainingSet, settings: TrainingSettings) -> Classifiers:
    heads, unions, unlike = [], {}, []
    for label, lesson in zip(scheme.labels, _lessons(network, scheme, data, settings), strict=True):
        heads.append(lesson.head(np.ones(len(lesson.targets), bool)))
        threshold = lesson.background.threshold(heads[-1])
        # Answers that were chosen for being hard cannot show that a label is at chance, but a whole corpus's can.
        is_whole_corpus = len(lesson.targets) > len(data) / 2
        held_out = held_out_score(lesson.held_out_scores(settings.seed), lesson.targets, threshold, is_whole_corpus)
        unions[label.name] = VoterUnion(threshold, {network.name: Calibration()}, held_out)
        if not held_out and lesson.has_unlike_examples:
            unlike.append(label.name)
    warn_of_chance(unlike, "their examples are no more alike than any sentences are")
    voter = replace(
        network,
        labels=tuple(unions),
        head_weights=np.array([head.weights for head in heads], np.float32),
        head_bias=np.array([head.bias for head in heads], np.float32),
        added=len(heads),
    )
    return Classifiers(unions, {voter.name: voter})
