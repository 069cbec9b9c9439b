"""spaCy's DocBin, with the same span groups as the component writes and `spacy train` reads."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.vocab import Vocab

from spacy_suicide_sent.components.extensions import describe
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.span_groups import EMOTIONS, PLACEHOLDERS, SENTENCES, overlapping
from spacy_suicide_sent.text.sentences import find_sentences

from ..corpus.docs import blank_pipeline, to_gold_doc
from ..corpus.records import Record
from .base import Fields, Item, Source, Writer, checked

# The attrs of the sentences group keep the record's other fields, as JSON.
_FIELDS = "fields"


def _fields(doc: Doc) -> Fields:
    fields: Fields = {"text": doc.text}
    emotions = doc.spans.get(EMOTIONS)
    if SENTENCES not in doc.spans:
        if emotions is None and not doc.has_annotation("SENT_START"):
            return fields
        find_sentences([doc], "auto")
    spans = doc.spans[SENTENCES]
    sentences: list[Fields] = [{"start": span.start_char, "end": span.end_char} for span in spans]
    kept = orjson.loads(spans.attrs.get(_FIELDS, "{}"))
    if emotions is not None:
        attrs = emotions.attrs
        for number in set(range(len(spans))).difference(attrs.get("unlabelled", ())):
            sentences[number]["labels"] = []
        for span in emotions:
            for number in overlapping(spans, span):
                sentences[number].setdefault("labels", []).append(span.label_)
        if "scores" in attrs:
            fields["model"] = "unknown"
            for number, (sentence, scores) in enumerate(zip(sentences, attrs["scores"], strict=True)):
                sentence["scores"] = dict(zip(attrs["labels"], scores, strict=True))
                sentence["evidence"] = describe(attrs, number, fields["text"])
        if attrs.get("covers") is not None:
            fields["covers"] = list(attrs["covers"])
    if len(others := kept.pop("sentences", ())) == len(sentences):
        sentences = [found | other for found, other in zip(sentences, others, strict=True)]
    return fields | kept | {"sentences": sentences}


def read(source: Source) -> Iterator[Item]:
    try:
        docs = DocBin().from_disk(source.path).get_docs(Vocab())
    except (ValueError, KeyError, zlib.error):
        raise InputError(f"{source}: not a DocBin, or damaged") from None
    for number, doc in enumerate(docs, 1):
        yield checked({"id": f"{source.name}-{number}", **_fields(doc)}, f"{source}:{number}")


def _stored_evidence(sentence: Fields, text: str) -> list[tuple]:
    def offsets(words: str) -> tuple[int, int]:
        start = max(text.find(words, sentence["start"]), 0)
        return start, start + len(words)

    evidence = sentence.get("evidence")
    return [
        (label, "lookup", (reason["count"], reason["of"]), ())
        if reason["voter"] == "lookup"
        else (label, reason["voter"], reason.get("rule", ""), list(map(offsets, reason["words"])))
        for label, reasons in (evidence.items() if isinstance(evidence, dict) else ())
        for reason in reasons
    ]


def _doc(fields: Fields, nlp: Language) -> Doc:
    labelled = Record({key: value for key, value in fields.items() if key != "model"}, "")
    doc = to_gold_doc(labelled, nlp)
    find_sentences([doc], "auto")
    sentences = labelled.sentences
    others = [{key: value for key, value in sentence.items() if key != "labels"} for sentence in sentences]
    kept = {**{key: value for key, value in fields.items() if key != "text"}, "sentences": others}
    doc.spans[SENTENCES].attrs[_FIELDS] = orjson.dumps(kept, default=str).decode()
    if EMOTIONS in doc.spans:
        attrs = doc.spans[EMOTIONS].attrs
        del attrs["group"]
        if "model" in fields and all("scores" in sentence for sentence in sentences):
            attrs["labels"] = list(sentences[0]["scores"])
            attrs["scores"] = [
                [sentence["scores"].get(label, 0) for label in attrs["labels"]] for sentence in sentences
            ]
            attrs["evidence"] = [_stored_evidence(sentence, labelled.text) for sentence in sentences]
    if "model" in fields:
        found = (
            doc.char_span(e["start"], e["end"], e["label"], alignment_mode="expand") for e in fields.get("entities", ())
        )
        doc.spans[PLACEHOLDERS] = SpanGroup(
            doc, name=PLACEHOLDERS, spans=[span for span in found if isinstance(span, Span)]
        )
    return doc


def _write(records: Iterable[Fields], path: Path) -> None:
    nlp = blank_pipeline()
    DocBin(docs=(_doc(fields, nlp) for fields in records)).to_disk(path)


WRITER = Writer(dict, _write)
