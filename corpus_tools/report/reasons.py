"""Why a sentence has a label, in plain words. The page, the notebook and the terminal all show these."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from spacy_suicide_sent.results.reasons import LOOKUP, RULE

from ..corpus.records import Sentence
from ..formats.evidence_cells import parse_evidence

_SEVERAL_RULES = "rules"
_VOTERS = {
    RULE: "A written rule",
    _SEVERAL_RULES: "Written rules",
    "network": "The neural network",
    "encoder": "The large neural network",
    "linear": "The word-based classifier",
    "naive_bayes": "The word-counting classifier",
    "ripper": "A rule learned in training",
}


class Stretch(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Explanation:
    """`standing` sets the score beside its threshold. `words` are those that the `reasons` quote."""

    label: str
    standing: str
    reasons: list[str]
    words: list[str]


def explain(sentence: Sentence, label: str, threshold: float | None) -> Explanation:
    """For a label that the sentence was given, or one that it was not. What decided comes first."""
    evidence = sentence.evidence
    by_label = parse_evidence(evidence, sentence.labels or []) if isinstance(evidence, str) else evidence
    reasons = sorted(by_label.get(label, ()), key=lambda reason: not reason.get("decided"))
    anything_decided = any(reason.get("decided") for reason in reasons)  # Predictions of version 0.1 do not say.
    in_words = [_in_words(one, anything_decided and not one.get("decided")) for one in _with_rules_joined(reasons)]
    words = [word for reason in reasons for word in reason.get("words", ())]
    standing = _standing(sentence.scores.get(label), threshold, label in (sentence.labels or ()))
    return Explanation(label, standing, list(dict.fromkeys(in_words)), list(dict.fromkeys(words)))


def _with_rules_joined(reasons: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Several written rules often match the same words, so they share a line."""
    joined = []
    for (voter, decided), group in groupby(reasons, lambda reason: (reason["voter"], reason.get("decided"))):
        alike = list(group)
        rules = list(dict.fromkeys(reason.get("rule", "") for reason in alike))
        if voter == RULE:
            words = list(dict.fromkeys(word for reason in alike for word in reason.get("words", ())))
            voter = _SEVERAL_RULES if len(rules) > 1 else RULE
            alike = [{"voter": voter, "rule": ", ".join(rules), "words": words, "decided": decided}]
        joined += alike
    return joined


def _standing(score: float | None, threshold: float | None, is_given: bool) -> str:
    if score is None:
        return "No score"
    if threshold is None:
        return f"Score {score:.2f}"
    # Rounding must not hide which side of the threshold the score is on.
    shown = f"{score:g}" if score != threshold and abs(score - threshold) < 0.01 else f"{score:.2f}"
    limit = f"{threshold:.2f}" if threshold == round(threshold, 2) else f"{threshold:g}"
    side = "above" if score > threshold else "below" if score < threshold else "at"
    standing = f"Score {shown}, {side} the threshold of {limit}"
    return f"{standing}, but the label was withheld" if score > threshold and not is_given else standing


def _listed(words: Sequence[str]) -> str:
    *others, last = (f"“{' '.join(word.split())}”" for word in words)
    return f"{', '.join(others)} and {last}" if others else last


def _in_words(reason: dict[str, Any], only_agrees: bool) -> str:
    voter, words, rule = reason["voter"], reason.get("words"), reason.get("rule")
    verb = ("agree" if voter == _SEVERAL_RULES else "agrees") if only_agrees else "gave this label"
    if voter == LOOKUP:
        return f"The training text {verb}: {reason['count']:,} of {reason['of']:,} identical sentences there have it."
    who = _VOTERS.get(voter, f"The classifier {voter}")
    because = f", {'for' if rule else 'mostly for'} {_listed(words)}" if words else ""
    return f"{who} {verb}{because}{f' ({rule})' if rule else ''}."


def _occurrences(text: str, word: str) -> Iterator[Stretch]:
    start = text.find(word)
    while word and start >= 0:
        yield Stretch(start, start + len(word))
        start = text.find(word, start + len(word))


def _is_whole(text: str, found: Stretch) -> bool:
    return not (text[found.start - 1 : found.start].isalnum() or text[found.end : found.end + 1].isalnum())


def marks(text: str, words: Iterable[str]) -> list[Stretch]:
    """Where the words stand in the text, in order and without overlaps.

    Evidence keeps no offsets. A word counts as part of a longer one only if it never stands alone, as "n't" does not.
    """
    found: list[Stretch] = []
    for word in words:
        everywhere = list(_occurrences(text, word))
        found += [place for place in everywhere if _is_whole(text, place)] or everywhere[:1]
    merged: list[Stretch] = []
    for place in sorted(found):
        if merged and place.start <= merged[-1].end:
            merged[-1] = Stretch(merged[-1].start, max(merged[-1].end, place.end))
        else:
            merged.append(place)
    return merged


def marked_parts(text: str, words: Iterable[str]) -> list[tuple[str, bool]]:
    """The text in parts, each with whether it is marked."""
    edges = [0, *(edge for mark in marks(text, words) for edge in mark), len(text)]
    return [(text[start:end], number % 2 == 1) for number, (start, end) in enumerate(pairwise(edges))]
