"""Records as what a reader is shown: notes, their sentences, and what there is to say of each label."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from spacy_suicide_sent.schemes import Scheme

from ..corpus.provenance import PROVENANCE
from ..corpus.records import Record, Sentence, gold_is_of_another_scheme
from ..formats.columns import cell_text
from ..formats.sheets import flat
from .model_runs import ModelRuns
from .reasons import Explanation, explain

_OUR_RECORD_FIELDS = frozenset(
    [PROVENANCE, *"id text sentences model entities gold_entities not_english covers training_weight draw".split()]
)
_OUR_SENTENCE_FIELDS = frozenset("start end labels gold scores evidence not_english draw".split())
# A label is nearly given from half its threshold, or from this score where the threshold is not known.
_NEAR_SCORE = 0.2

# Against gold a label is right, wrong or missed. Without gold it is given, or only near.
Outcome = Literal["given", "right", "wrong", "missed", "near"]


class ScoredWord(NamedTuple):
    start: int
    end: int
    score: float
    seed: str


@dataclass
class Finding:
    """What became of one label in one sentence. `is_near` is for one that was not given, though it came close."""

    outcome: Outcome
    score: float | None
    threshold: float | None
    is_near: bool
    explanation: Explanation

    @property
    def label(self) -> str:
        return self.explanation.label


@dataclass
class ShownSentence:
    """`before` is the text since the last sentence. `key` and `row` are what a downloaded sheet needs of it."""

    before: str
    text: str
    details: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    gold: list[str] | None = None
    not_english: bool = False
    scored_words: list[ScoredWord] = field(default_factory=list)
    problem: str = ""
    key: str = ""
    row: list[str] = field(default_factory=list)


@dataclass
class Note:
    name: str
    details: dict[str, str]
    sentences: list[ShownSentence]
    after: str

    @classmethod
    def of(cls, record: Record, number: int, labels: "CorpusLabels | None" = None) -> "Note":
        """Without `labels`, it holds nobody's labels."""
        sentences, reached = [], 0
        for sentence in record.sentences:
            sentences.append(shown_sentence(record, sentence, record.text[reached : sentence.start], labels))
            reached = sentence.end
        return cls(name_of(record, number), details_of(record), sentences, record.text[reached:].rstrip())


def name_of(record: Record, number: int) -> str:
    return cell_text(record.fields.get("id")).strip() or str(number + 1)


def as_cell(value: Any) -> str:
    return cell_text(flat(value))


def _details(fields: Mapping[str, Any], ours: frozenset[str]) -> dict[str, str]:
    return {name: cell for name, value in fields.items() if name not in ours and (cell := as_cell(value).strip())}


def details_of(record: Record) -> dict[str, str]:
    return _details(record.fields, _OUR_RECORD_FIELDS)


def shown_sentence(record: Record, sentence: Sentence, before: str, labels: "CorpusLabels | None") -> ShownSentence:
    shown = ShownSentence(before, record.text[sentence.start : sentence.end])
    shown.details, shown.not_english = _details(sentence.fields, _OUR_SENTENCE_FIELDS), sentence.not_english
    if labels:
        shown.findings, shown.gold = list(labels.findings(record, sentence)), labels.gold(sentence)
    return shown


class CorpusLabels:
    """The labels of some predictions, and how they stand against any gold.

    `scored` are the labels that the models know, and `predicted` adds any that another system gave without scores.
    Gold in one scheme says nothing of a model of another. `judged` are the labels that it does speak of.
    """

    def __init__(self, records: list[Record], runs: ModelRuns) -> None:
        self.runs = runs
        models = {id(run.model): run.model for record in records for run in runs.of(record) if run.model}
        by_model = [set(model.labels) for model in models.values()]
        sentences = [sentence for record in records for sentence in record.sentences]
        self.scored = set().union(*by_model, *(sentence.scores for sentence in sentences))
        self.predicted = self.scored.union(*(sentence.labels or () for sentence in sentences))
        schemes = filter(None, [*by_model, self.scored.difference(*by_model)])
        self.judged = self.predicted.difference(*(one for one in schemes if gold_is_of_another_scheme(records, one)))
        self.has_gold = bool(self.judged or not self.scored) and any(record.has_gold for record in records)
        in_gold = {label for sentence in sentences for label in self.gold(sentence) or ()}
        self.judged |= in_gold
        self.scheme: Scheme = runs.scheme(self.predicted | in_gold)

    def gold(self, sentence: Sentence) -> list[str] | None:
        return sentence.gold if self.has_gold else None

    def findings(self, record: Record, sentence: Sentence) -> Iterator[Finding]:
        """The labels that were given, then those that were missed, then those that came near."""
        given, gold, scores = sentence.labels or [], self.gold(sentence), sentence.scores
        near = [label for label, score in scores.items() if self._is_near(record, label, score) and label not in given]
        for label in dict.fromkeys([*given, *(gold or ()), *near]):
            outcome: Outcome
            if gold and label in gold:
                outcome = "right" if label in given else "missed"
            elif label not in given:
                outcome = "near"
            else:
                is_judged = gold is not None and label in self.judged and label in (record.covers or [label])
                outcome = "wrong" if is_judged else "given"
            threshold = self.runs.threshold(record, label)
            yield Finding(outcome, scores.get(label), threshold, label in near, explain(sentence, label, threshold))

    def _is_near(self, record: Record, label: str, score: float) -> bool:
        if not score or score < 0.01:  # As most are, which saves looking up their thresholds.
            return False
        threshold = self.runs.threshold(record, label)
        return score >= (threshold / 2 if threshold else _NEAR_SCORE)
