"""The one view of a span group of labels, whether people gave them or a model did.

A default DocBin drops extension values but keeps span groups and their attrs, so everything lives there.
"""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import InputError
from ..schemes import clean_label
from ..span_groups import EMOTIONS, RESERVED, SENTENCES, AnchoredSpans, overlapping, span_at, spans_in
from .labellers import LabellerGoneError, labelled_again, lost_its_attrs
from .reasons import Evidence, Reason, evidence_of


@dataclass
class Predictions:
    """A model's attrs. `scores` and `evidence` have a row for each sentence, and `not_english` lists their numbers."""

    labels: Sequence[str]
    scores: list[list[float]]
    evidence: Sequence[Sequence[Sequence[Any]]] = ()
    not_english: Sequence[int] = ()

    def only(self, labels: Collection[str]) -> "Predictions":
        columns = [column for column, label in enumerate(self.labels) if label in labels]
        return Predictions(
            [self.labels[column] for column in columns],
            [[row[column] for column in columns] for row in self.scores],
            [[row for row in rows if Reason.from_row(row).label in labels] for rows in self.evidence],
            self.not_english,
        )

    @classmethod
    def joined(cls, models: list["Predictions"]) -> "Predictions":
        """Those of several models for the same sentences, with the labels side by side."""
        if len(models) == 1:
            return models[0]
        return cls(
            [label for model in models for label in model.labels],
            [list(chain(*rows)) for rows in zip(*(model.scores for model in models), strict=True)],
            [list(chain(*rows)) for rows in zip(*(model.evidence for model in models), strict=True)],
            sorted(set.intersection(*(set(model.not_english) for model in models))),
        )


class Answer(NamedTuple):
    sentence: int
    label: str
    has_it: bool


@dataclass
class Annotation:
    """What a corpus says of a Doc's labels; docs/training.md describes each. `unlabelled` numbers sentences.

    `answers` are about one label at a time, in sentences that are otherwise unlabelled.
    """

    covers: Sequence[str] | None = None
    training_weight: float = 1
    unlabelled: Sequence[int] = field(default_factory=list)
    group: str | None = None
    answers: Sequence[Answer] = ()


def _read(kind: type, attrs: dict[str, Any]) -> Any:
    return kind(**{name: attrs[name] for name in kind.__dataclass_fields__ if name in attrs})  # type: ignore[attr-defined]


class SentenceLabels:
    """`doc.spans[key]`, which has a span for each sentence and label. A Doc that lacks it has no labels."""

    def __init__(self, doc: Doc, key: str = EMOTIONS) -> None:
        self.doc, self.key = doc, key

    @classmethod
    def predicted_in(cls, doc: Doc) -> list["SentenceLabels"]:
        """Each group of a model's labels."""
        groups = (cls(doc, key) for key in doc.spans if key not in RESERVED)
        return [labels for labels in groups if labels.is_prediction]

    def __bool__(self) -> bool:
        return self.key in self.doc.spans

    @property
    def group(self) -> SpanGroup:
        return self.doc.spans[self.key]

    def write(self, spans: list[Span], *details: Predictions | Annotation) -> None:
        attrs = {name: value for detail in details for name, value in vars(detail).items()}
        self.doc.spans[self.key] = AnchoredSpans(self.doc, name=self.key, spans=spans, attrs=attrs)

    @property
    def is_prediction(self) -> bool:
        if not self:
            return False
        return self.group.attrs.keys() >= {"labels", "scores"} or lost_its_attrs(self.doc, self.key)

    @property
    def annotation(self) -> Annotation:
        return _read(Annotation, self.group.attrs if self else {})

    @property
    def predictions(self) -> Predictions:
        """Only where `is_prediction`."""
        if "scores" not in self.group.attrs:
            self.group.attrs.update(vars(self._predicted_again()))
        predictions: Predictions = _read(Predictions, self.group.attrs)
        if len(predictions.scores) != len(self.doc.spans.get(SENTENCES, ())):
            raise InputError(f'doc.spans["{SENTENCES}"] has changed since this Doc was labelled; label it again')
        return predictions

    def _predicted_again(self) -> Predictions:
        labels: Sequence[str] = ()
        scores: list[list[float]] = []
        evidence, not_english = [], []
        for part, copy in labelled_again(self.doc, self.key):
            found = SentenceLabels(copy, self.key).predictions
            if labels and labels != found.labels:
                raise InputError("this Doc joins Docs that were given different sets of labels; label it again")
            labels = found.labels
            not_english += [len(scores) + number for number in found.not_english]
            scores += found.scores
            evidence += [[Reason.from_row(row).shifted(part.start_char) for row in rows] for rows in found.evidence]
        return Predictions(labels, scores, evidence, not_english)

    def by_sentence(self) -> list[list[str] | None]:
        """Each sentence's labels, or None where it is not labelled yet."""
        sentences = self.doc.spans[SENTENCES]
        labels: list[list[str] | None] = [[] for _ in range(len(sentences))]
        for number in self.annotation.unlabelled:
            labels[number] = None
        for span in spans_in(self.group):
            for number in overlapping(sentences, span):
                labels[number] = [*(labels[number] or ()), clean_label(span.label_)]
        return labels

    def labels_of(self, span: Span) -> list[str]:
        """Those of the sentences that the span overlaps."""
        if not self:
            return []
        group = self.group
        if self.is_prediction:  # A component writes in text order.
            return sorted({span_at(group, number).label_ for number in overlapping(group, span)})
        return sorted(
            {one.label_ for one in spans_in(group) if one.start_char < span.end_char and span.start_char < one.end_char}
        )

    def _predicted_sentences(self, span: Span) -> range:
        if not self.is_prediction:
            return range(0)
        try:
            self.predictions  # noqa: B018
        except LabellerGoneError as error:
            warnings.warn(str(error), stacklevel=2)
            return range(0)
        return overlapping(self.doc.spans[SENTENCES], span)

    def scores_of(self, span: Span) -> dict[str, float]:
        """Over several sentences, each label's highest."""
        if not (numbers := self._predicted_sentences(span)):
            return {}
        predictions = self.predictions
        columns = zip(*(predictions.scores[number] for number in numbers), strict=True)
        return dict(zip(predictions.labels, map(max, columns), strict=True))

    def evidence_of(self, span: Span) -> Evidence:
        evidence: Evidence = {}
        for number in self._predicted_sentences(span):
            sentence = span_at(self.doc.spans[SENTENCES], number)
            rows = self.predictions.evidence[number]
            for label, reasons in evidence_of(rows, sentence.text, sentence.start_char).items():
                evidence.setdefault(label, []).extend(reasons)
        return evidence

    def is_not_english(self, span: Span) -> bool:
        """Whether every sentence that the span overlaps was passed over for its language."""
        numbers = self._predicted_sentences(span)
        return bool(numbers) and set(numbers).issubset(self.predictions.not_english)
