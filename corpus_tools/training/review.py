"""Lists the sentences that most need a person's eye."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from spacy_suicide_sent.labelling.lookup import line_keys
from spacy_suicide_sent.schemes import Label
from spacy_suicide_sent.text.reading import read_words

from ..annotation.batches import batches
from ..corpus.docs import blank_pipeline, to_doc
from ..corpus.records import Record, Sentence
from ..formats.base import Fields
from ..formats.labels import labels_cell
from ..formats.table_writer import evidence_in_words
from .corrections import ASKED, SentenceKeys

CONTEXT = 200


@dataclass(frozen=True)
class Doubt:
    """A sentence of the corpus's record with this `number`, what is wrong with it, and how likely that is."""

    number: int
    record: Record
    sentence: Sentence
    problem: str
    degree: float

    @property
    def before(self) -> str:
        return self.record.text[max(self.sentence.start - CONTEXT, 0) : self.sentence.start]

    @property
    def after(self) -> str:
        return self.record.text[self.sentence.end : self.sentence.end + CONTEXT]

    @property
    def key(self) -> str:
        return SentenceKeys(self.number, self.record.text).of(self.sentence)

    def row(self) -> Fields:
        """The model's labels stand under `suggested`, and never where they would be taken for a person's."""
        text, sentence = self.record.text, self.sentence
        return {
            "id": self.record.fields.get("id", self.number + 1),
            "sentence": text[sentence.start : sentence.end],
            "labels": labels_cell(sentence.gold),
            "suggested": labels_cell(sentence.labels),
            "problem": self.problem,
            "doubt": round(self.degree, 3),
            "evidence": evidence_in_words(sentence.evidence),
            "before": self.before.strip(),
            "after": self.after.strip(),
            "key": self.key,
        }

    def question(self, label: Label) -> Fields:
        """A row that asks about one label. It shows nothing of what the model thinks, which would sway the answer."""
        row = self.row()
        question = {ASKED: label.name, "definition": label.definition}
        shown = {key: row[key] for key in ("id", "sentence", "labels")} | question
        return shown | {key: row[key] for key in ("before", "after", "key")}


def _most_doubtful(doubts: Iterable[Doubt], most: int) -> list[Doubt]:
    return heapq.nlargest(most, doubts, key=attrgetter("degree"))


@dataclass(frozen=True)
class _Wording:
    """Equal for sentences that the lookup takes to be identical, if the same labels were considered for them."""

    line: int
    covers: tuple[str, ...]


def _wordings(records: Iterable[Record]) -> Iterator[_Wording]:
    """One for each sentence."""
    for batch in batches(records):
        lines = line_keys(read_words([to_doc(record, blank_pipeline()) for record in batch]))
        covers = (tuple(record.covers or ()) for record in batch for _ in record.sentences)
        yield from map(_Wording, lines.tolist(), covers)


def _errors(sentence: Sentence, covers: list[str] | None) -> dict[str, float]:
    """Where the model differs from the gold, each with how sure the model is."""
    if sentence.not_english:  # The model has no opinion.
        return {}
    gold, scores = set(sentence.gold or ()), sentence.scores
    given = {label for label in sentence.labels or () if covers is None or label in covers}
    return {
        **{f"false positive: {label}": scores[label] for label in sorted(given - gold)},
        **{f"false negative: {label}": 1 - scores.get(label, 0) for label in sorted(gold - given)},
    }


def doubtful_labels(predicted: dict[int, Record]) -> list[Doubt]:
    """From cross-validated predictions, by their number in the corpus. The most doubtful come first."""
    sentences = [(number, sentence) for number, record in predicted.items() for sentence in record.sentences]
    wordings = list(_wordings(predicted.values()))
    label_sets: dict[_Wording, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for wording, (_, sentence) in zip(wordings, sentences, strict=True):
        if sentence.gold is not None:
            label_sets[wording][tuple(sentence.gold)] += 1

    doubts = []
    for wording, (number, sentence) in zip(wordings, sentences, strict=True):
        if sentence.gold is None:
            continue
        record = predicted[number]
        problems = _errors(sentence, record.covers)
        identical = label_sets[wording].total()
        if others := identical - label_sets[wording][tuple(sentence.gold)]:
            problems[f"conflict: {others} of {identical} identical sentences have other labels"] = others / identical
        if problems:
            doubts.append(Doubt(number, record, sentence, "; ".join(problems), max(problems.values())))
    return _most_doubtful(doubts, len(doubts))


def worth_asking(predicted: dict[int, Record], label: Label, most: int, gold_counts: bool) -> list[Doubt]:
    """The sentences whose score for one label is nearest 0.5, each wording once, and none answered yet.

    Gold labels count as answers unless they are of another scheme.
    """
    by_wording: dict[str, Doubt] = {}
    settled = set()
    for number, record in predicted.items():
        for sentence in record.sentences:
            wording = _wording(record, sentence)
            is_answered = label.name in sentence.answers or (gold_counts and sentence.gold is not None)
            if not wording or sentence.not_english or is_answered:
                settled.add(wording)
            else:
                score = sentence.scores[label.name]
                by_wording.setdefault(wording, Doubt(number, record, sentence, "worth asking", score * (1 - score)))
    return _most_doubtful((doubt for wording, doubt in by_wording.items() if wording not in settled), most)


def _wording(record: Record, sentence: Sentence) -> str:
    return " ".join(record.text[sentence.start : sentence.end].lower().split())


def worth_labelling(predicted: Iterable[Record], most: int) -> list[Doubt]:
    """The unlabelled English sentences that the model is least sure of, each wording once."""
    by_wording: dict[str, Doubt] = {}
    floor = -1.0
    for number, record in enumerate(predicted):
        for sentence in record.sentences:
            if sentence.not_english or sentence.gold is not None:
                continue
            degree = 4 * sum(score * (1 - score) for score in sentence.scores.values())  # 1 for a label at 0.5.
            wording = _wording(record, sentence)
            if wording and degree > floor:
                by_wording.setdefault(wording, Doubt(number, record, sentence, "worth labelling", degree))
        if len(by_wording) > 2 * most:  # Keeps memory flat.
            by_wording = dict(heapq.nlargest(most, by_wording.items(), key=lambda item: item[1].degree))
            floor = min(doubt.degree for doubt in by_wording.values())
    return _most_doubtful(by_wording.values(), most)
