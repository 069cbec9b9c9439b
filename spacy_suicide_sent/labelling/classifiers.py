"""A model's classifiers, and which of them join each label's union."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Array, KeyIndex, sigmoid
from ..text.ngrams import SLOTS, Contributions, Features, renumbering
from ..text.words import Words
from ..voters.encoder import Encoder
from ..voters.linear import Linear
from ..voters.naive_bayes import NaiveBayes
from ..voters.ripper import Ripper
from .votes import DEFAULT_THRESHOLD, ClassifierVotes, Reason

# Given sentences and columns, a detail and the offsets of the words behind each vote.
Explain = Callable[[Array, Array], list[tuple[str, list[list[int]]]]]


@dataclass
class Union:
    """One label's threshold, and for each voter the slope and intercept that make its logit a probability.

    `held_out` has the precision, recall and number of examples that training found on held-out documents.
    """

    threshold: float = DEFAULT_THRESHOLD
    voters: dict[str, list[float]] = field(default_factory=dict)
    held_out: dict[str, float] = field(default_factory=dict)


@dataclass
class Opinion:
    """One voter's logits for the labels in `columns`."""

    columns: Array
    logits: Array
    explain: Explain


@dataclass
class Classifiers:
    """`unions` is in the order of the voters' columns. `ngrams` holds the sorted hashes of all their n-grams."""

    unions: dict[str, Union] = field(default_factory=dict)
    rule_scores: dict[str, float] = field(default_factory=dict)
    ngrams: Array = field(default_factory=lambda: np.zeros(0, np.uint64))
    linear: Linear | None = None
    naive_bayes: NaiveBayes | None = None
    ripper: Ripper | None = None
    encoder: Encoder | None = None

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.unions)

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.ngrams)

    @cached_property
    def _renumberings(self) -> dict[str, Array]:
        voters = {"naive_bayes": self.naive_bayes, "ripper": self.ripper}
        return {name: renumbering(voter.rows, len(self.ngrams)) for name, voter in voters.items() if voter}

    @cached_property
    def _calibrations(self) -> dict[str, Array]:
        """For each voter, rows of slopes, intercepts, and 1 where it is in the label's union."""
        unions = self.unions.values()
        return {
            voter: np.array([[*union.voters.get(voter, (0, 0)), voter in union.voters] for union in unions]).T
            for voter in {voter for union in unions for voter in union.voters}
        }

    def opinions(self, words: Words, hits: Array) -> dict[str, Opinion]:
        def by_strongest(contributions: Contributions) -> Explain:
            return lambda *cells: [("", offsets) for offsets in contributions.strongest(words, *cells)]

        opinions = {}
        every_label = np.arange(len(self.labels))
        features = Features.find(words, self._index)
        if self.linear:
            logits, contributions = self.linear.logits(words, features, hits)
            opinions["linear"] = Opinion(every_label, logits, by_strongest(contributions))
        if self.naive_bayes:
            logits, contributions = self.naive_bayes.logits(features.among(self._renumberings["naive_bayes"]))
            opinions["naive_bayes"] = Opinion(self.naive_bayes.columns, logits, by_strongest(contributions))
        if (ripper := self.ripper) and "ripper" in self._calibrations:
            present = features.among(self._renumberings["ripper"])
            fired = ripper.fired(present)

            def by_rule(sentences: Array, columns: Array) -> list[tuple[str, list[list[int]]]]:
                return [ripper.reason(words, present, fired, *cell) for cell in zip(sentences, columns, strict=True)]

            opinions["ripper"] = Opinion(ripper.columns, ripper.logits(fired), by_rule)
        if self.encoder:
            logits, shares = self.encoder.logits(words)
            logits = self.encoder.blended(logits, opinions["linear"].logits)
            # The encoder spreads a sentence's score over all its words, so only their ranking tells.
            shares = np.exp(np.minimum(shares, 4))
            shares[words.bounds] = 0
            contributions = Contributions(shares, np.arange(len(shares)) * SLOTS, words.bounds)
            opinions["encoder"] = Opinion(every_label, logits, by_strongest(contributions))
        return opinions

    def vote(self, words: Words, hits: Array, threshold: float | None) -> ClassifierVotes:
        labels = self.labels
        thresholds = np.array([threshold or union.threshold for union in self.unions.values()])
        scores = np.zeros((len(words), len(labels)))
        reasons: list[tuple[int, Reason]] = []
        for voter, opinion in self.opinions(words, hits).items() if self._calibrations else ():
            if voter not in self._calibrations:
                continue
            slope, intercept, member = self._calibrations[voter].take(opinion.columns, axis=1)
            probability = sigmoid(opinion.logits * slope + intercept) * member
            scores[:, opinion.columns] = np.maximum(scores[:, opinion.columns], probability)
            sentences, columns = (probability >= thresholds.take(opinion.columns)).nonzero()
            cells = zip(sentences.tolist(), opinion.columns.take(columns).tolist(), strict=True)
            reasons += [
                (sentence, (labels[column], voter, detail, offsets))
                for (sentence, column), (detail, offsets) in zip(
                    cells, opinion.explain(sentences, columns), strict=True
                )
            ]
        return ClassifierVotes(labels, scores, thresholds, reasons, self.rule_scores, threshold or DEFAULT_THRESHOLD)
