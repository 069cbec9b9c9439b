"""A record's way to and from a spaCy Doc."""

import threading
from functools import lru_cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.results.reasons import Reason, evidence_of
from spacy_suicide_sent.results.sentence_labels import Annotation, Answer, Predictions, SentenceLabels
from spacy_suicide_sent.span_groups import EMOTIONS, PLACEHOLDERS, SENTENCES
from spacy_suicide_sent.text.fresh_pipeline import FreshPipeline
from spacy_suicide_sent.text.pieces import split_tokens
from spacy_suicide_sent.text.sentences import find_sentences
from spacy_suicide_sent.text.tokenising import make_doc

from .provenance import PROVENANCE, provenance_in
from .records import Record, source_name


def to_doc(record: Record, nlp: Language) -> Doc:
    """The record's tokens, and its sentences if it has any."""
    doc = make_doc(nlp, record.text)
    if record.sentences:
        offsets = [sentence[edge] for sentence in record.sentences for edge in ("start", "end")]
        split_tokens(doc, offsets)
        tokens = doc.to_array("IDX").astype(int).searchsorted(offsets).reshape(-1, 2).tolist()
        doc.spans[SENTENCES] = SpanGroup(doc, name=SENTENCES, spans=[Span(doc, a, b) for a, b in tokens])
    return doc


def label_spans(doc: Doc, labels: list[list[str] | None]) -> list[Span]:
    """A span for each sentence and each of its labels."""
    return [
        Span(doc, sentence.start, sentence.end, label)
        for sentence, own in zip(doc.spans[SENTENCES], labels, strict=True)
        for label in own or ()
    ]


def annotation_of(record: Record, labels: list[list[str] | None], group: str | None = None) -> Annotation:
    unlabelled = [number for number, own in enumerate(labels) if own is None]
    answers = [Answer(i, *answer) for i, sentence in enumerate(record.sentences) for answer in sentence.answers.items()]
    return Annotation(record.covers, record.fields.get("training_weight", 1), unlabelled, group, answers)


def to_gold_doc(record: Record, nlp: Language, group_by: str | None = None, key: str = EMOTIONS) -> Doc:
    """The same with the gold labels, if it has any, in `doc.spans[key]`."""
    doc, gold = to_doc(record, nlp), record.gold
    if record.has_gold or record.has_answers:
        SentenceLabels(doc, key).write(label_spans(doc, gold), annotation_of(record, gold, record.group(group_by)))
    return doc


def predictions_of(record: Record) -> Predictions:
    """A predicted record's results, as a Doc holds them."""
    sentences = record.sentences
    labels = list(sentences[0].scores) if sentences else []
    evidence = [
        [
            Reason.from_json(label, reason, record.text, sentence.start)
            for label, reasons in (() if isinstance(sentence.evidence, str) else sentence.evidence.items())
            for reason in reasons
        ]
        for sentence in sentences
    ]
    scores = [[sentence.scores.get(label, 0) for label in labels] for sentence in sentences]
    return Predictions(labels, scores, evidence, [i for i, sentence in enumerate(sentences) if sentence.not_english])


def to_predicted_doc(record: Record, nlp: Language, group_by: str | None = None) -> Doc:
    """A record of predictions as a Doc whose scores can be learned."""
    if not all(sentence.scores or sentence.not_english for sentence in record.sentences):
        raise InputError(f"{record.place}: a sentence has no scores; give the output of annotate")
    doc = to_doc(record, nlp)
    SentenceLabels(doc).write([], predictions_of(record), annotation_of(record, [], record.group(group_by)))
    return doc


def with_predictions(
    record: Record, groups: list[SentenceLabels], model: str, provenance: str | None = None
) -> dict[str, Any]:
    """The record's fields with the results in these groups of its Doc. Labels and entities that it had become gold."""
    doc, text = groups[0].doc, record.text
    predictions = Predictions.joined([group.predictions for group in groups])
    fields, was_prediction = dict(record.fields), record.is_prediction
    if not was_prediction and "entities" in fields:
        fields["gold_entities"] = fields.pop("entities")
    sentences = [dict(sentence) for sentence in fields.get("sentences") or ()] or _offsets(doc)
    for sentence, scores, reasons in zip(sentences, predictions.scores, predictions.evidence, strict=True):
        if not was_prediction and sentence.get("labels") is not None:
            sentence["gold"] = sentence["labels"]
        evidence = evidence_of(reasons, text) if reasons else {}
        sentence["labels"] = list(evidence)
        sentence["scores"] = dict(zip(predictions.labels, scores, strict=True))
        sentence["evidence"] = evidence
        sentence.pop("not_english", None)
    for number in predictions.not_english:
        sentences[number]["not_english"] = True
    entities = [{"start": s.start_char, "end": s.end_char, "label": s.label_} for s in doc.spans.get(PLACEHOLDERS, ())]
    fields.pop("not_english", None)
    fields.update(sentences=sentences, entities=entities, model=model)
    if provenance:
        if fields.get(PROVENANCE) not in (None, "") and not provenance_in(fields[PROVENANCE]):
            fields[source_name(PROVENANCE, fields)] = fields.pop(PROVENANCE)
        fields[PROVENANCE] = provenance
    if sentences and len(predictions.not_english) == len(sentences):
        fields["not_english"] = True
    return fields


def _offsets(doc: Doc) -> list[dict[str, Any]]:
    return [{"start": span.start_char, "end": span.end_char} for span in doc.spans[SENTENCES]]


@lru_cache(maxsize=8)
def _fresh_pipeline(_thread: int) -> FreshPipeline:
    return FreshPipeline()


def blank_pipeline() -> Language:
    """One for each thread, because a tokenizer cannot be shared."""
    return _fresh_pipeline(threading.get_ident()).for_batch()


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
    return _offsets(doc)
