"""spaCy's DocBin, with the same span groups as the component writes and `spacy train` reads."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic_core import from_json
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.results.labellers import lost_its_attrs
from spacy_suicide_sent.results.reasons import evidence_of
from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.schemes import Scheme
from spacy_suicide_sent.span_groups import EMOTIONS, LABELLERS, PLACEHOLDERS, SENTENCES, spans_in
from spacy_suicide_sent.text.sentences import find_sentences

from ..corpus.docs import annotation_of, blank_pipeline, label_spans, predictions_of, to_doc
from ..corpus.records import Record
from .base import Fields, Item, Source, Writer, checked, to_json

# The attrs of the sentences group keep the record's other fields, as JSON.
_FIELDS = "fields"


def _labels_in(doc: Doc, scheme: Scheme) -> SentenceLabels:
    """The scheme's group, or else the usual one, or else the first that one of our components wrote."""
    keys = [scheme.name, EMOTIONS, *(signature.label_ for signature in doc.spans.get(LABELLERS, ()))]
    return SentenceLabels(doc, next((key for key in keys if key in doc.spans), EMOTIONS))


def _fields(doc: Doc, scheme: Scheme) -> Fields:
    fields: Fields = {"text": doc.text}
    labels = _labels_in(doc, scheme)
    if SENTENCES not in doc.spans:
        if not (labels or doc.has_annotation("SENT_START")):
            return fields
        find_sentences([doc], "auto")
    spans = doc.spans[SENTENCES]
    sentences: list[Fields] = [{"start": span.start_char, "end": span.end_char} for span in spans_in(spans)]
    for sentence, own in zip(sentences, labels.by_sentence() if labels else (), strict=False):
        if own is not None:
            sentence["labels"] = own
    if labels and (covers := labels.annotation.covers) is not None:
        fields["covers"] = list(covers)
    if labels.is_prediction:
        fields["model"] = "unknown"
        _add_results(sentences, labels)
    kept = from_json(spans.attrs.get(_FIELDS, "{}"))
    if len(others := kept.pop("sentences", ())) == len(sentences):
        sentences = [found | other for found, other in zip(sentences, others, strict=True)]
    return fields | kept | {"sentences": sentences}


def _add_results(sentences: list[Fields], labels: SentenceLabels) -> None:
    if lost_its_attrs(labels.doc, labels.key):  # They are still no gold.
        for sentence in sentences:
            sentence["evidence"] = {}
        return
    predictions, text = labels.predictions, labels.doc.text
    for sentence, scores, reasons in zip(sentences, predictions.scores, predictions.evidence, strict=True):
        sentence["scores"] = dict(zip(predictions.labels, scores, strict=True))
        sentence["evidence"] = evidence_of(reasons, text)
    for number in predictions.not_english:
        sentences[number]["not_english"] = True


def read(source: Source) -> Iterator[Item]:
    try:
        docs = DocBin().from_disk(source.path).get_docs(Vocab())
    except (ValueError, KeyError, zlib.error):
        raise InputError(f"{source}: not a DocBin, or damaged") from None
    for number, doc in enumerate(docs, 1):
        yield checked({"id": f"{source.name}-{number}", **_fields(doc, source.options.scheme)}, f"{source}:{number}")


def _doc(fields: Fields, nlp: Language) -> Doc:
    record = Record(fields, "")
    doc, given = to_doc(record, nlp), record.labels
    find_sentences([doc], "auto")
    others = [{key: value for key, value in sentence.items() if key != "labels"} for sentence in record.sentences]
    kept = {**{key: value for key, value in record.fields.items() if key != "text"}, "sentences": others}
    doc.spans[SENTENCES].attrs[_FIELDS] = to_json(kept).decode()
    if any(own is not None for own in given):
        results = [predictions_of(record)] if record.is_prediction else []
        SentenceLabels(doc).write(label_spans(doc, given), annotation_of(record, given), *results)
    if record.is_prediction:
        entities = fields.get("entities", ())
        found = (doc.char_span(e["start"], e["end"], e["label"], alignment_mode="expand") for e in entities)
        doc.spans[PLACEHOLDERS] = [span for span in found if span is not None]
    return doc


def _write(records: Iterable[Fields], path: Path) -> None:
    nlp = blank_pipeline()
    DocBin(docs=(_doc(fields, nlp) for fields in records)).to_disk(path)


WRITER = Writer(dict, _write)
