"""Pages on which people label sentences, in place of the sheets of `sample` and `review`."""

from pathlib import Path

from spacy_suicide_sent.schemes import Label, Scheme, shipped_scheme

from ..annotation.cache import scheme_for
from ..annotation.settings import AnnotatorSettings
from ..corpus.records import Record
from ..formats.base import Fields
from ..formats.table_writer import sentence_rows
from ..training.review import CONTEXT, Doubt
from .model_runs import ModelRuns
from .notes import CorpusLabels, Note, as_cell, details_of, name_of, shown_sentence
from .page import within_limits, write_page
from .page_data import page_data


def _sheet_rows(records: list[Record]) -> list[Fields]:
    """One for each sentence, as in the sheet that `sample` writes."""
    ids_repeat = len({name_of(record, number) for number, record in enumerate(records)}) < len(records)
    return [
        dict(zip(row.names, row.cells, strict=True))
        | ({"id": number + 1} if record.fields["id"] is None else {})
        | ({"document_number": number + 1} if ids_repeat else {})
        for number, record in enumerate(records)
        for row in sentence_rows(record.fields)
    ]


def labels_to_offer(models: tuple[str, ...], records: list[Record]) -> Scheme:
    """Those of the named models, or else of the ones that labelled these records, or else the emotions."""
    if models:
        return scheme_for(AnnotatorSettings.of(models))
    predictions = [record for record in records if record.is_prediction]
    labels = CorpusLabels(predictions, ModelRuns(AnnotatorSettings()))
    return labels.scheme.with_labels(labels.predicted) if labels.scored else shipped_scheme()


def write_sample_page(output: Path, drawn: list[Fields], scheme: Scheme) -> None:
    records = list(within_limits((Record(fields, str(output)) for fields in drawn), "draw fewer"))
    notes = [Note.of(record, number) for number, record in enumerate(records)]
    rows = _sheet_rows(records)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    for sentence, row in zip((sentence for note in notes for sentence in note.sentences), rows, strict=True):
        sentence.row = [as_cell(row.get(name)) for name in columns]
    data = page_data(notes, scheme) | {"task": "sample", "sheetColumns": columns}
    write_page(output, "labelling.html", data, title="Label a sample")


def _excerpt(doubt: Doubt, labels: CorpusLabels | None) -> Note:
    """The sentence amid the text around it. Without `labels` it is as blind as the sheet of questions."""
    record, sentence = doubt.record, doubt.sentence
    before = f"…{doubt.before}" if sentence.start > CONTEXT else doubt.before
    after = f"{doubt.after}…" if sentence.end + CONTEXT < len(record.text) else doubt.after
    shown = shown_sentence(record, sentence, before, labels)
    shown.key = doubt.key
    if labels:
        shown.problem = doubt.problem
    else:
        shown.details = {}
    return Note(name_of(record, doubt.number), details_of(record) if labels else {}, [shown], after.rstrip())


def write_review_page(output: Path, doubts: list[Doubt], runs: ModelRuns) -> None:
    labels = CorpusLabels(list({doubt.number: doubt.record for doubt in doubts}.values()), runs)
    data = page_data([_excerpt(doubt, labels) for doubt in doubts], labels.scheme) | {"task": "review"}
    write_page(output, "labelling.html", data, title="Review labels", has_gold=labels.has_gold)


def write_questions_page(output: Path, doubts: list[Doubt], label: Label) -> None:
    notes = [_excerpt(doubt, None) for doubt in doubts]
    data = page_data(notes, Scheme(label.name, (label,))) | {"task": "questions"}
    write_page(output, "labelling.html", data, title=f"Is it {label.name}?")
