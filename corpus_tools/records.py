"""The native corpus record, and its way to and from a Doc. The format is in docs/formats.md."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import spacy
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from spacy_suicide_sent.components.extensions import describe
from spacy_suicide_sent.emotions.labels import clean_label
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.span_groups import EMOTIONS, PLACEHOLDERS, SENTENCES
from spacy_suicide_sent.text.pieces import split_tokens
from spacy_suicide_sent.text.sentences import find_sentences
from spacy_suicide_sent.text.tokenising import make_doc

MOST_CHARACTERS = 1_000_000


class _Sentence(BaseModel):
    model_config = ConfigDict(strict=True)
    start: int = Field(ge=0)
    end: int
    labels: list[str] | None = None
    gold: list[str] | None = None


class _Record(BaseModel):
    model_config = ConfigDict(strict=True)
    text: str
    sentences: list[_Sentence] | None = None
    covers: list[str] | None = None
    training_weight: float = Field(1, gt=0, le=1000)


@dataclass
class Record:
    """`fields` is the JSON object. `place` is its file and line, for messages.

    Records that are parts of one document, as the scattered rows of a sorted table are, share `part_of`.
    """

    fields: dict[str, Any]
    place: str
    part_of: str | None = None

    def __post_init__(self) -> None:
        try:
            _Record.model_validate(self.fields)
        except ValidationError as error:
            problem = error.errors()[0]
            field = ".".join(map(str, problem["loc"]))
            cause = "must be a JSON object" if problem["type"] == "model_type" else problem["msg"].lower()
            raise InputError(f"{self.place}: {field or 'the record'}: {cause}") from None
        if len(self.text) > MOST_CHARACTERS:
            raise InputError(f"{self.place}: the text is over the limit of {MOST_CHARACTERS:,} characters")
        try:
            self.text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{self.place}: text: character {error.start} is half of a surrogate pair") from None
        reached = 0
        for number, sentence in enumerate(self.sentences):
            if not reached <= sentence["start"] <= sentence["end"] <= len(self.text):
                raise InputError(f"{self.place}: sentences.{number}: offsets must be in order and inside the text")
            if not all(label.strip() for label in sentence.get("labels") or ()):
                raise InputError(f"{self.place}: sentences.{number}: a label is empty")
            reached = sentence["end"]

    @property
    def text(self) -> str:
        return self.fields["text"]

    @property
    def sentences(self) -> list[dict[str, Any]]:
        return self.fields.get("sentences") or []

    @property
    def is_prediction(self) -> bool:
        return "model" in self.fields

    @property
    def covers(self) -> list[str] | None:
        covers = self.fields.get("covers")
        return covers and [clean_label(label) for label in covers]

    def value(self, column: str) -> Any:
        """A field, by a name in any case."""
        for name, value in self.fields.items():
            if name.lower() == column.lower():
                return value
        raise InputError(f'{self.place}: no field or column named "{column}"')

    def group(self, column: str | None) -> str:
        """What must stay together in folds and resamples: the document, or all with its value in `column`."""
        value = self.value(column) if column else None
        return (self.part_of or self.place) if value in (None, "") else f"{column} {str(value).strip()}"

    def _labels(self, key: str) -> list[list[str] | None]:
        found = [sentence.get(key) for sentence in self.sentences]
        return [labels and sorted(set(map(clean_label, labels))) for labels in found]

    @property
    def labels(self) -> list[list[str] | None]:
        """Each sentence's labels, or None where it is unlabelled."""
        return self._labels("labels")

    @property
    def has_gold(self) -> bool:
        return any(labels is not None for labels in self.gold)

    @property
    def gold(self) -> list[list[str] | None]:
        """The same, but never a model's predictions."""
        return self._labels("gold" if self.is_prediction else "labels")


def to_doc(record: Record, nlp: Language) -> Doc:
    """The record's tokens, and its sentences if it has any."""
    doc = make_doc(nlp, record.text)
    if record.sentences:
        offsets = [sentence[edge] for sentence in record.sentences for edge in ("start", "end")]
        split_tokens(doc, offsets)
        tokens = doc.to_array("IDX").astype(int).searchsorted(offsets).reshape(-1, 2).tolist()
        doc.spans[SENTENCES] = SpanGroup(doc, name=SENTENCES, spans=[Span(doc, a, b) for a, b in tokens])
    return doc


def to_gold_doc(record: Record, nlp: Language, group_by: str | None = None) -> Doc:
    """The same with the gold labels, if it has any, in `doc.spans["emotions"]`."""
    doc, gold = to_doc(record, nlp), record.gold
    if not record.has_gold:
        return doc
    attrs = {
        "covers": record.covers,
        "training_weight": record.fields.get("training_weight", 1),
        "unlabelled": [number for number, labels in enumerate(gold) if labels is None],
        "group": record.group(group_by),
    }
    spans = [
        Span(doc, sentence.start, sentence.end, label)
        for sentence, labels in zip(doc.spans[SENTENCES], gold, strict=True)
        for label in labels or ()
    ]
    doc.spans[EMOTIONS] = SpanGroup(doc, name=EMOTIONS, spans=spans, attrs=attrs)
    return doc


def to_taught_doc(record: Record, nlp: Language, group_by: str | None = None) -> Doc:
    """A record of predictions as a Doc whose scores can be learned."""
    if not all(sentence.get("scores") for sentence in record.sentences):
        raise InputError(f"{record.place}: a sentence has no scores; give the output of annotate")
    doc, labels = to_doc(record, nlp), list(record.sentences[0]["scores"])
    attrs = {
        "labels": labels,
        "scores": [[sentence["scores"].get(label, 0) for label in labels] for sentence in record.sentences],
        "training_weight": record.fields.get("training_weight", 1),
        "group": record.group(group_by),
    }
    doc.spans[EMOTIONS] = SpanGroup(doc, name=EMOTIONS, attrs=attrs)
    return doc


def without_predictions(record: Record) -> dict[str, Any]:
    """A copy of the record's fields, with its gold labels and entities back in their places."""
    fields = dict(record.fields)
    if record.sentences:
        fields["sentences"] = [dict(sentence) for sentence in record.sentences]
    if record.is_prediction:
        for key in ("model", "entities", "not_english"):
            fields.pop(key, None)
        if "gold_entities" in fields:
            fields["entities"] = fields.pop("gold_entities")
        for sentence in fields.get("sentences") or ():
            for key in ("labels", "scores", "evidence"):
                sentence.pop(key, None)
            if "gold" in sentence:
                sentence["labels"] = sentence.pop("gold")
    return fields


def with_predictions(record: Record, doc: Doc, model: str) -> dict[str, Any]:
    """The record's fields with the results in `doc`. Labels and entities that it had become gold."""
    attrs = doc.spans[EMOTIONS].attrs
    fields = dict(record.fields)
    is_prediction = record.is_prediction
    if not is_prediction and "entities" in fields:
        fields["gold_entities"] = fields.pop("entities")
    given = record.sentences or [{"start": span.start_char, "end": span.end_char} for span in doc.spans[SENTENCES]]
    sentences = []
    for number, (sentence, scores) in enumerate(zip(given, attrs["scores"], strict=True)):
        result = dict(sentence)
        if not is_prediction and sentence.get("labels") is not None:
            result["gold"] = sentence["labels"]
        evidence = describe(attrs, number, record.text)
        result.update(labels=list(evidence), scores=dict(zip(attrs["labels"], scores, strict=True)), evidence=evidence)
        sentences.append(result)
    entities = [{"start": s.start_char, "end": s.end_char, "label": s.label_} for s in doc.spans[PLACEHOLDERS]]
    return {**fields, "sentences": sentences, "entities": entities, "model": model}


@cache
def blank_pipeline() -> Language:
    return spacy.blank("en")


def load_pipeline(name: str) -> Language:
    try:
        return spacy.load(name)
    except OSError:
        raise InputError(f"{name}: not an installed spaCy pipeline, nor the folder of one") from None


def sentences_of(record: Record, mode: str = "auto") -> list[dict[str, Any]]:
    """Copies of the record's sentences, or else those that the splitter finds."""
    if record.sentences:
        return [dict(sentence) for sentence in record.sentences]
    doc = make_doc(blank_pipeline(), record.text)
    find_sentences([doc], mode)
    return [{"start": span.start_char, "end": span.end_char} for span in doc.spans[SENTENCES]]
