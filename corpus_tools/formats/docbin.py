"""spaCy's DocBin, with the same span groups as the component writes and `spacy train` reads."""

import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from pydantic_core import from_json
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.results.labellers import lost_its_attrs
from spacy_suicide_sent.results.reasons import evidence_of
from spacy_suicide_sent.results.sentence_labels import Predictions, SentenceLabels
from spacy_suicide_sent.schemes import Scheme, shipped_scheme
from spacy_suicide_sent.span_groups import EMOTIONS, PLACEHOLDERS, SENTENCES, spans_in
from spacy_suicide_sent.text.sentences import find_sentences

from ..corpus.docs import annotation_of, blank_pipeline, label_spans, predictions_of, to_doc
from ..corpus.records import Record
from .base import Fields, Item, Source, Writer, to_json
from .categories import Categories

# The attrs of the sentences group keep the record's other fields, as JSON.
_FIELDS = "fields"
_CONSTRUCTS = "constructs"


def _groups_in(doc: Doc, scheme: Scheme) -> list[SentenceLabels]:
    """People's labels if there are any, and otherwise those of each model."""
    named = (SentenceLabels(doc, key) for key in (scheme.name, EMOTIONS, _CONSTRUCTS))
    gold = [labels for labels in named if labels and not labels.is_prediction]
    return gold[:1] or SentenceLabels.predicted_in(doc)


def _fields(doc: Doc, scheme: Scheme) -> Fields:
    fields: Fields = {"text": doc.text}
    groups = _groups_in(doc, scheme)
    if SENTENCES not in doc.spans:
        if not (groups or doc.has_annotation("SENT_START")):
            return fields
        find_sentences([doc], "auto")
    spans = doc.spans[SENTENCES]
    sentences: list[Fields] = [{"start": span.start_char, "end": span.end_char} for span in spans_in(spans)]
    for labels in groups:
        for sentence, own in zip(sentences, labels.by_sentence(), strict=True):
            if own is not None:
                sentence["labels"] = sorted({*sentence.get("labels", ()), *own})
        if (covers := labels.annotation.covers) is not None:
            fields["covers"] = list(covers)
    if groups and groups[0].is_prediction:
        fields["model"] = "unknown"
        _add_results(sentences, groups)
    kept = from_json(spans.attrs.get(_FIELDS, "{}"))
    if len(others := kept.pop("sentences", ())) == len(sentences):
        sentences = [found | other for found, other in zip(sentences, others, strict=True)]
    return fields | kept | {"sentences": sentences}


def _add_results(sentences: list[Fields], groups: list[SentenceLabels]) -> None:
    if any(lost_its_attrs(labels.doc, labels.key) for labels in groups):  # They are still no gold.
        for sentence in sentences:
            sentence["evidence"] = {}
        return
    predictions, text = Predictions.joined([labels.predictions for labels in groups]), groups[0].doc.text
    for sentence, scores, reasons in zip(sentences, predictions.scores, predictions.evidence, strict=True):
        sentence["scores"] = dict(zip(predictions.labels, scores, strict=True))
        sentence["evidence"] = evidence_of(reasons, text)
    for number in predictions.not_english:
        sentences[number]["not_english"] = True


def read(source: Source) -> Iterator[Item]:
    with source.binary() as file:
        content = file.read()
    try:
        docs = DocBin().from_bytes(content).get_docs(Vocab())
    except (ValueError, KeyError, zlib.error):
        raise InputError(f"{source}: not a DocBin, or damaged") from None
    for number, doc in enumerate(docs, 1):
        fields, place = {"id": f"{source.name}-{number}", **_fields(doc, source.options.scheme)}, f"{source}:{number}"
        categories = None if _groups_in(doc, source.options.scheme) else Categories.of_cats(doc.cats)
        try:
            yield Record(categories.given_to(fields, place, source.options) if categories else fields, place)
        except InputError as error:
            yield error


def _labels_by_key(record: Record, scheme: Scheme) -> dict[str, set[str]]:
    """Which span group each label goes in. Any that no scheme claims go in the first."""
    labels = {label for sentence in record.sentences for label in (*sentence.scores, *(sentence.labels or ()))}
    first, *others = scheme.parts or (scheme,)
    constructs = shipped_scheme(_CONSTRUCTS)
    has_constructs = record.is_prediction and labels.issuperset(constructs.names)
    if has_constructs and first.name == EMOTIONS and not others:  # `convert` has no model to name them.
        others = [constructs]
    by_key = {other.name: set(other.names) for other in others}
    rest = labels.difference(*by_key.values())
    return {first.name: rest, **by_key} if rest or not by_key else by_key


def _doc(fields: Fields, scheme: Scheme) -> Doc:
    record = Record(fields, "")
    doc, given = to_doc(record, blank_pipeline()), record.labels
    find_sentences([doc], "auto")
    others = [{key: value for key, value in sentence.items() if key != "labels"} for sentence in record.sentences]
    kept = {**{key: value for key, value in record.fields.items() if key != "text"}, "sentences": others}
    doc.spans[SENTENCES].attrs[_FIELDS] = to_json(kept).decode()
    if any(own is not None for own in given):
        for key, labels in _labels_by_key(record, scheme).items():
            spans = [span for span in label_spans(doc, given) if span.label_ in labels]
            results = [predictions_of(record).only(labels)] if record.is_prediction else []
            SentenceLabels(doc, key).write(spans, annotation_of(record, given), *results)
    if record.is_prediction:
        entities = fields.get("entities", ())
        found = (doc.char_span(e["start"], e["end"], e["label"], alignment_mode="expand") for e in entities)
        doc.spans[PLACEHOLDERS] = [span for span in found if span is not None]
    return doc


def _write(scheme: Scheme, records: Iterable[Fields], path: Path) -> None:
    DocBin(docs=(_doc(fields, scheme) for fields in records)).to_disk(path)


def writer(scheme: Scheme) -> Writer:
    return Writer(dict, partial(_write, scheme))
