"""A record's way to and from a spaCy Doc."""

from functools import cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from spacy_suicide_sent.components.extensions import describe
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.span_groups import EMOTIONS, PLACEHOLDERS, SENTENCES
from spacy_suicide_sent.text.pieces import split_tokens
from spacy_suicide_sent.text.sentences import find_sentences
from spacy_suicide_sent.text.tokenising import make_doc

from .records import Record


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
