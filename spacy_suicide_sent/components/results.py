"""Writes verdicts to Docs, and carries votes on a Doc from one separate component to the next."""

from typing import Any

import numpy as np
from spacy.tokens import Span, SpanGroup

from ..labelling.votes import ClassifierVotes, LookupVotes, Verdict, Votes, decide
from ..span_groups import EMOTIONS
from ..text.words import Words


def write_verdict(words: Words, verdict: Verdict) -> None:
    sentences = words.sentences
    tokens, labels = sentences.token_ranges, verdict.labels
    scores = verdict.scores.round(4).tolist()
    sentence, column = verdict.given.nonzero()
    cells = list(zip(sentence.tolist(), column.tolist(), strict=True))
    bounds = sentence.searchsorted(sentences.doc_bounds).tolist()
    for (doc, first, end), low, high in zip(sentences.by_doc(), bounds, bounds[1:], strict=False):
        spans = [Span(doc, *tokens[i], labels[label]) for i, label in cells[low:high]]
        attrs = {"labels": labels, "scores": scores[first:end], "evidence": verdict.evidence[first:end]}
        doc.spans[EMOTIONS] = SpanGroup(doc, name=EMOTIONS, spans=spans, attrs=attrs)


def _plain(stage: ClassifierVotes | LookupVotes) -> dict[str, Any]:
    return {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in vars(stage).items()}


def _votes(recorded: dict[str, Any]) -> Votes:
    votes = Votes(*recorded.get("rules", ()))
    if stage := recorded.get("classifier"):
        scores = np.reshape(stage["scores"], (len(stage["scores"]), len(stage["labels"])))
        votes.classifier = ClassifierVotes(**stage | {"scores": scores, "thresholds": np.array(stage["thresholds"])})
    if stage := recorded.get("lookup"):
        arrays = (np.array(stage[name], np.int64) for name in ("sentences", "counts", "totals"))
        votes.lookup = LookupVotes(stage["labels"], *arrays)
    return votes


def add_votes(words: Words, votes: Votes) -> None:
    """Add one stage's votes to those recorded on the batch's single Doc, and decide again."""
    [doc] = words.sentences.pieces.docs
    recorded = dict(doc.spans[EMOTIONS].attrs.get("votes", {})) if EMOTIONS in doc.spans else {}
    if votes.rule_labels:
        recorded["rules"] = votes.rule_labels, votes.rule_hits
    if votes.classifier:
        recorded["classifier"] = _plain(votes.classifier)
    if votes.lookup:
        recorded["lookup"] = _plain(votes.lookup)
    write_verdict(words, decide(_votes(recorded), words.blank))
    doc.spans[EMOTIONS].attrs["votes"] = recorded
