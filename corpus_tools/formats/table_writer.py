"""Records as table rows: one per sentence, or one per document with its counts and shares."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from spacy_suicide_sent.schemes import Scheme

from ..corpus.provenance import PROVENANCE
from ..corpus.records import is_prediction, sentences_in, source_name
from .base import Fields, Writer, to_json
from .columns import SCORE
from .entity_cells import ENTITY_KEYS, are_spans, cells_by_sentence
from .labels import labels_cell
from .spool import NamedRow, write_table

_NOT_DETAILS = frozenset(["id", "text", "sentences"])
_OUR_COLUMNS = frozenset(
    "document_number sentence_number sentence labels gold evidence start end spacing entities gold_entities".split()
)
_SENTENCE_KEYS = frozenset(["start", "end", "labels", "gold", "scores", "evidence", "not_english"])


def _reason_in_words(reason: dict[str, Any]) -> str:
    if reason["voter"] == "lookup":
        return f"lookup: {reason['count']} of {reason['of']} such lines in training"
    source = f"{reason['voter']} {reason['rule']}" if "rule" in reason else reason["voter"]
    return source + ': "' + '", "'.join(reason["words"]) + '"' if reason["words"] else source


def reasons_in_words(reasons: Sequence[dict[str, Any]]) -> str:
    """What decided comes first. Predictions of version 0.1 do not say."""
    deciding = "; ".join([_reason_in_words(reason) for reason in reasons if reason.get("decided")])
    others = "; ".join([_reason_in_words(reason) for reason in reasons if not reason.get("decided")])
    if not deciding:
        return others
    return f"decided by {deciding}; agreeing: {others}" if others else f"decided by {deciding}"


def evidence_in_words(evidence: dict[str, list[dict]] | str) -> str:
    if isinstance(evidence, str):
        return evidence
    return " | ".join([f"{label} ({reasons_in_words(found)})" for label, found in evidence.items()])


def metadata(fields: Fields) -> Fields:
    """The fields that pass through, by the names of their columns."""
    return {
        source_name(key, fields) if key in _OUR_COLUMNS else key: value
        for key, value in fields.items()
        if key not in _NOT_DETAILS and not (key in ENTITY_KEYS and are_spans(value))
    }


def _entities(fields: Fields) -> dict[str, list[Fields]]:
    return {key: fields[key] for key in ENTITY_KEYS if key in fields and are_spans(fields[key])}


def _sentence_details(sentence: Fields) -> Fields:
    own = {key: value for key, value in sentence.items() if key not in _SENTENCE_KEYS}
    taken = _NOT_DETAILS | _OUR_COLUMNS | {"model", PROVENANCE}
    return {source_name(key, own) if key in taken or key.startswith(SCORE) else key: own[key] for key in own}


@lru_cache(maxsize=64)
def _sentence_columns(
    own: tuple[str, ...], details: tuple[str, ...], scored: tuple[str, ...], last: tuple[str, ...]
) -> tuple[str, ...]:
    scores = [SCORE + label for label in scored]
    taken = dict.fromkeys([*own, *details])
    renamed = [
        source_name(name, taken) if name in own or (scored and name.startswith(SCORE)) else name for name in details
    ]
    return (*own, *renamed, *scores, *last)


def _spacing(before: str, after: str, is_last: bool) -> str | None:
    if not before and after == ("" if is_last else "\n"):
        return None
    return '[""," "]' if not before and after == " " else to_json([before, after]).decode()


def sentence_rows(fields: Fields) -> list[NamedRow]:
    """A text with no sentences keeps one row. `spacing` holds what lies between sentences, if not a line break."""
    text, details, predicted = fields["text"], metadata(fields), is_prediction(fields)
    all_foreign = bool(details.pop("not_english", False))
    sentences = fields.get("sentences") or [{"start": 0, "end": len(text) if text.strip() else 0}]
    starts = [sentence["start"] for sentence in sentences]
    entities = {key: cells_by_sentence(found, starts) for key, found in _entities(fields).items()}
    name, detail_names, detail_cells, rows = fields.get("id"), tuple(details), tuple(details.values()), []
    for number, (sentence, following) in enumerate(zip(sentences, [*starts[1:], None], strict=True)):
        start, end = sentence["start"], sentence["end"]
        labels = labels_cell(sentence.get("labels", None if end > start else []))
        own = {"id": name, "sentence_number": number + 1, "sentence": text[start:end], "labels": labels}
        if "gold" in sentence:
            own["gold"] = labels_cell(sentence["gold"])
        if predicted or "evidence" in sentence:
            own["evidence"] = evidence_in_words(evidence) if (evidence := sentence.get("evidence")) else ""
        if not _SENTENCE_KEYS.issuperset(sentence):
            own |= _sentence_details(sentence)
        spacing = _spacing("" if number else text[:start], text[end:following], following is None)
        last = {"start": start, "end": end, "spacing": spacing}
        for key in entities:
            last[key] = entities[key][number]
        if all_foreign or sentence.get("not_english"):
            last["not_english"] = True
        scores = sentence.get("scores") or {}
        names = _sentence_columns(tuple(own), detail_names, tuple(scores), tuple(last))
        rows.append(NamedRow(names, [*own.values(), *detail_cells, *scores.values(), *last.values()]))
    return rows


def label_totals(fields: Fields, labels: Iterable[str]) -> Fields:
    """Counts and shares of the labelled English sentences. A text with no English has neither."""
    sentences = sentences_in(fields)
    english = [sentence for sentence in sentences if not sentence.not_english]
    labelled = [given for sentence in english if (given := sentence.labels) is not None]
    counts = Counter(label for given in labelled for label in given)
    totals: Fields = {"sentence_count": len(labelled), "not_english_sentences": len(sentences) - len(english)}
    for label in sorted({*labels, *counts}):
        totals[f"{label}_count"] = counts[label] if english or not sentences else None
        totals[f"{label}_share"] = round(counts[label] / len(labelled), 4) if labelled else None
    return totals


def document_rows(fields: Fields, scheme: Scheme) -> list[NamedRow]:
    row = {"id": fields.get("id"), "text": fields["text"], **metadata(fields)}
    sentences, predicted = fields.get("sentences") or [], is_prediction(fields)
    if (predicted and "sentences" in fields) or any(sentence.get("labels") is not None for sentence in sentences):
        scored = sentences[0].get("scores") if sentences else None
        totals = label_totals(fields, scored or fields.get("covers") or scheme.names)
        row = {source_name(name, row) if name in totals else name: cell for name, cell in row.items()} | totals
    row |= {key: to_json(found).decode() if found else None for key, found in _entities(fields).items()}
    return [NamedRow(tuple(row), list(row.values()))]


def _rows(unit: str | None, scheme: Scheme, fields: Fields) -> list[NamedRow]:
    by_sentences = unit == "sentence" or (unit is None and fields.get("sentences") is not None)
    return sentence_rows(fields) if by_sentences else document_rows(fields, scheme)


def writer(kind: str, unit: str | None, scheme: Scheme) -> Writer:
    """`unit` is what a row holds. Without it, a record that has sentences gets a row for each."""
    return Writer(partial(_rows, unit, scheme), partial(write_table, kind))
