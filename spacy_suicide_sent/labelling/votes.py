"""What voters record about a batch of sentences, and the one function that turns it into labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..results.reasons import LOOKUP, RULE, Reason

DEFAULT_THRESHOLD = 0.5
UNTRIED_RULE_SCORE = 0.8


class RuleVote(NamedTuple):
    """`offsets` are the matched words' start and end, in characters."""

    sentence: int
    label: str
    rule: str
    fingerprint: str
    offsets: list[int]


class Support(NamedTuple):
    sentence: int
    reason: Reason


@dataclass
class RuleVotes:
    labels: tuple[str, ...]
    hits: list[RuleVote]


@dataclass
class ClassifierVotes:
    """`scores` is the highest probability among each label's classifiers. `rule_scores` is by fingerprint.

    `other_threshold` is for labels that only rules or the lookup know.
    """

    labels: tuple[str, ...]
    scores: Array
    thresholds: Array
    support: list[Support]
    rule_scores: dict[str, float]
    other_threshold: float = DEFAULT_THRESHOLD


@dataclass
class LookupVotes:
    """For each of `sentences` and each label, `counts` of `totals` such lines in training had the label."""

    labels: tuple[str, ...]
    sentences: Array
    counts: Array
    totals: Array


@dataclass
class Votes:
    """Any of the three stages may be missing."""

    rules: RuleVotes | None = None
    classifiers: ClassifierVotes | None = None
    lookup: LookupVotes | None = None


@dataclass
class Verdict:
    """`scores` and `given` are sentences by labels. `evidence` lists each sentence's reasons."""

    labels: tuple[str, ...]
    scores: Array
    given: Array
    evidence: list[list[Reason]]


def decide(votes: Votes, passed_over: Array) -> Verdict:
    """The union: a label's score is its voters' highest, and it is given from its threshold up.

    The sentences that are `passed_over` score 0 for every label.
    """
    rules, classifiers, lookup = votes.rules, votes.classifiers, votes.lookup
    labels = tuple(sorted({label for stage in (rules, classifiers, lookup) if stage for label in stage.labels}))
    column = {label: number for number, label in enumerate(labels)}
    scores = np.zeros((len(passed_over), len(labels)))
    thresholds = np.full(len(labels), classifiers.other_threshold if classifiers else DEFAULT_THRESHOLD)
    if classifiers:
        columns = [column[label] for label in classifiers.labels]
        scores[:, columns], thresholds[columns] = classifiers.scores, classifiers.thresholds

    support: list[Support] = []
    rule_scores = classifiers.rule_scores if classifiers else {}
    for hit in rules.hits if rules else ():
        decided = False
        if score := rule_scores.get(hit.fingerprint, UNTRIED_RULE_SCORE):
            cell = hit.sentence, column[hit.label]
            scores[cell] = max(score, scores[cell])
            decided = bool(score >= thresholds[column[hit.label]])
        support.append(Support(hit.sentence, Reason(hit.label, RULE, hit.rule, (hit.offsets,), decided)))
    if classifiers:
        support += classifiers.support

    overruled = np.zeros(scores.shape, bool)
    if lookup and len(lookup.sentences):
        columns = [column[label] for label in lookup.labels]
        cells = lookup.sentences[:, None], columns
        support += _lookup_support(lookup, scores[cells] >= thresholds[columns])
        scores[cells], overruled[cells] = _with_lookup(lookup, scores[cells]), _loses(lookup)
    scores[passed_over] = 0
    given = (scores >= thresholds) & ~overruled

    evidence: list[list[Reason]] = [[] for _ in range(len(passed_over))]
    is_given = given.item
    for sentence, reason in support:
        if is_given(sentence, column[reason.label]):
            evidence[sentence].append(reason)
    return Verdict(labels, scores, given, evidence)


def _takes(lookup: LookupVotes) -> Array:
    """A line takes a label, or loses it, when more than two thirds of its training instances agree."""
    return 3 * lookup.counts > 2 * lookup.totals


def _loses(lookup: LookupVotes) -> Array:
    return 3 * lookup.counts < lookup.totals


def _with_lookup(lookup: LookupVotes, voted: Array) -> Array:
    """The voters count as one more instance. A line that takes a label then scores 0.5 or more."""
    pooled = (lookup.counts + voted) / (lookup.totals + 1)
    return np.where((_takes(lookup) & (pooled > voted)) | (_loses(lookup) & (pooled < voted)), pooled, voted)


def _lookup_support(lookup: LookupVotes, already_given: Array) -> Iterator[Support]:
    takes = _takes(lookup)
    line, column = takes.nonzero()
    values = lookup.sentences.take(line), column, already_given[takes], lookup.counts[takes], lookup.totals[takes]
    for sentence, label, was_given, count, total in zip(*(value.tolist() for value in values), strict=True):
        yield Support(sentence, Reason(lookup.labels[label], LOOKUP, decided=not was_given, count=count, of=total))
