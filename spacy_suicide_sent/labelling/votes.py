"""What voters record about a batch of sentences, and the one function that turns it into labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array

DEFAULT_THRESHOLD = 0.5
UNTRIED_RULE_SCORE = 0.8

# Sentence, label, rule id, rule fingerprint, character offsets.
RuleHit = tuple[int, str, str, str, list[int]]
# Label, voter, a detail (rule id, rule in words or lookup counts), character offsets.
Reason = tuple[str, str, object, Sequence[Sequence[int]]]


@dataclass
class ClassifierVotes:
    """`scores` is the highest probability among each label's classifiers; `rule_scores` is by fingerprint."""

    labels: tuple[str, ...]
    scores: Array
    thresholds: Array
    reasons: list[tuple[int, Reason]]
    rule_scores: dict[str, float]
    other_threshold: float = DEFAULT_THRESHOLD


@dataclass
class LookupVotes:
    labels: tuple[str, ...]
    sentences: Array
    counts: Array
    totals: Array


@dataclass
class Votes:
    """Any of the three stages may be missing."""

    rule_labels: tuple[str, ...] = ()
    rule_hits: list[RuleHit] = field(default_factory=list)
    classifier: ClassifierVotes | None = None
    lookup: LookupVotes | None = None


@dataclass
class Verdict:
    """`scores` and `given` are sentences by labels; `evidence` lists each sentence's reasons."""

    labels: tuple[str, ...]
    scores: Array
    given: Array
    evidence: list[list[Reason]]


def decide(votes: Votes, blank: Array) -> Verdict:
    """The union: a label's score is its voters' highest, and it is given from its threshold up."""
    classifier, lookup = votes.classifier, votes.lookup
    learned = [stage.labels for stage in (classifier, lookup) if stage]
    labels = tuple(sorted(set(votes.rule_labels).union(*learned)))
    column = {label: number for number, label in enumerate(labels)}
    scores = np.zeros((len(blank), len(labels)))
    thresholds = np.full(len(labels), classifier.other_threshold if classifier else DEFAULT_THRESHOLD)
    if classifier:
        columns = [column[label] for label in classifier.labels]
        scores[:, columns], thresholds[columns] = classifier.scores, classifier.thresholds

    rule_score = (classifier.rule_scores if classifier else {}).get
    reasons: list[tuple[int, Reason]] = []
    for sentence, label, rule, fingerprint, offsets in votes.rule_hits:
        reasons.append((sentence, (label, "rule", rule, (offsets,))))
        if score := rule_score(fingerprint, UNTRIED_RULE_SCORE):
            scores[sentence, column[label]] = max(score, scores[sentence, column[label]])
    if classifier:
        reasons += classifier.reasons

    lost = np.zeros(scores.shape, bool)
    if lookup and len(lookup.sentences):
        reasons += _apply_lookup(lookup, [column[label] for label in lookup.labels], scores, lost)
    scores[blank] = 0
    given = (scores >= thresholds) & ~lost

    evidence: list[list[Reason]] = [[] for _ in range(len(blank))]
    is_given, width = given.tobytes(), len(labels)
    for sentence, reason in reasons:
        if is_given[sentence * width + column[reason[0]]]:
            evidence[sentence].append(reason)
    return Verdict(labels, scores, given, evidence)


def _apply_lookup(lookup: LookupVotes, columns: list[int], scores: Array, lost: Array) -> list[tuple[int, Reason]]:
    """A line takes or loses a label when more than two thirds of its training instances agree."""
    cells = lookup.sentences[:, None], columns
    counts, totals, voted = lookup.counts, lookup.totals, scores[cells]
    takes, loses = 3 * counts > 2 * totals, 3 * counts < totals
    # The voters count as one more instance. A line that takes a label then scores 0.5 or more.
    pooled = (counts + voted) / (totals + 1)
    scores[cells] = np.where((takes & (pooled > voted)) | (loses & (pooled < voted)), pooled, voted)
    lost[cells] = loses
    line, label = takes.nonzero()
    rows = np.column_stack([lookup.sentences.take(line), label, counts[takes], totals[takes]]).tolist()
    return [(sentence, (lookup.labels[i], "lookup", (count, total), ())) for sentence, i, count, total in rows]
