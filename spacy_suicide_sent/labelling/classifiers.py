"""A model's classifiers, and which of them join each label's union."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, sigmoid
from ..results.reasons import Reason
from ..rules.rule_set import RuleHits
from ..text.words import Words
from ..voters.base import Batch, Voter
from .votes import DEFAULT_THRESHOLD, ClassifierVotes, Support


class Calibration(NamedTuple):
    """The line that turns a voter's logit into the log-odds of the label."""

    slope: float = 1.0
    intercept: float = 0.0


class HeldOutScore(NamedTuple):
    """What training measured on documents that it held out."""

    precision: float
    recall: float
    examples: int
    beats_chance: bool = True


@dataclass
class VoterUnion:
    """The voters that can give one label, by name, and the probability that one of them must reach."""

    threshold: float = DEFAULT_THRESHOLD
    voters: dict[str, Calibration] = field(default_factory=dict)
    held_out: HeldOutScore | None = None

    def to_json(self) -> dict[str, Any]:
        held_out = self.held_out._asdict() if self.held_out else {}
        return {"threshold": self.threshold, "voters": self.voters, "held_out": held_out}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "VoterUnion":
        voters = {name: Calibration(*line) for name, line in saved["voters"].items()}
        return cls(saved["threshold"], voters, HeldOutScore(**saved["held_out"]) if saved["held_out"] else None)


class _Membership(NamedTuple):
    """One voter's place in the unions: for each label that it is heard on, its own column and the model's."""

    own_column: Array
    column: Array
    slope: Array
    intercept: Array


@dataclass
class Classifiers:
    """`unions` is by label, `voters` by name, and `rule_scores` by the rule's fingerprint.

    `yields_to` names, for some labels, a rival. They score 0 where the rival reaches its own threshold.
    """

    unions: dict[str, VoterUnion] = field(default_factory=dict)
    voters: dict[str, Voter] = field(default_factory=dict)
    rule_scores: dict[str, float] = field(default_factory=dict)
    yields_to: dict[str, str] = field(default_factory=dict)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.unions)

    @cached_property
    def _memberships(self) -> dict[str, _Membership]:
        memberships = {}
        for name, voter in self.voters.items():
            if heard_on := [label for label in voter.labels if name in self.unions[label].voters]:
                lines = [self.unions[label].voters[name] for label in heard_on]
                memberships[name] = _Membership(
                    np.array([voter.labels.index(label) for label in heard_on]),
                    np.array([self.labels.index(label) for label in heard_on]),
                    np.array([line.slope for line in lines]),
                    np.array([line.intercept for line in lines]),
                )
        return memberships

    def vote(self, words: Words, hits: RuleHits, threshold: float | None) -> ClassifierVotes:
        labels, batch = self.labels, Batch(words, hits, self.voters)
        thresholds = np.array([threshold or union.threshold for union in self.unions.values()])
        scores = np.zeros((len(words), len(labels)))
        support: list[Support] = []
        for name, member in self._memberships.items():
            opinion = batch.opinion_of(name)
            probability = sigmoid(opinion.logits[:, member.own_column] * member.slope + member.intercept)
            scores[:, member.column] = np.maximum(scores[:, member.column], probability)
            sentences, heard = (probability >= thresholds.take(member.column)).nonzero()
            explanations = opinion.explain(sentences, member.own_column.take(heard))
            columns = member.column.take(heard).tolist()
            support += [
                Support(sentence, Reason(labels[column], why.voter or name, why.rule, why.offsets, True))
                for sentence, column, why in zip(sentences.tolist(), columns, explanations, strict=True)
            ]
        for label, rival in self.yields_to.items():
            scores[scores[:, labels.index(rival)] >= self.unions[rival].threshold, labels.index(label)] = 0
        return ClassifierVotes(labels, scores, thresholds, support, self.rule_scores, threshold or DEFAULT_THRESHOLD)
