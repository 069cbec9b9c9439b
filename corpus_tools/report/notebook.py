"""The report's note view, for Jupyter."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from spacy_suicide_sent.results.sentence_labels import SentenceLabels

from ..annotation.cache import scheme_for
from ..annotation.settings import AnnotatorSettings
from ..corpus.docs import with_predictions
from ..corpus.records import Record
from .notes import Note
from .page import annotated_within_limits, templates

Shown = str | Doc | Record | dict


@dataclass(repr=False)
class NoteView:
    html: str

    def _repr_html_(self) -> str:
        return self.html


def _record(note: Shown, place: str) -> Record:
    if isinstance(note, Doc):
        record = Record({"text": note.text}, place)
        groups = SentenceLabels.predicted_in(note)
        return Record(with_predictions(record, groups, "unknown"), place) if groups else record
    return note if isinstance(note, Record) else Record(note if isinstance(note, dict) else {"text": note}, place)


def show_notes(notes: Shown | Iterable[Shown], **settings: Any) -> NoteView:
    """Texts, Docs or records. Those with no predictions are annotated with the component `settings`."""
    several = [notes] if isinstance(notes, str | Doc | Record | dict) else notes
    records = (_record(note, f"note {number}") for number, note in enumerate(several, 1))
    pipeline = AnnotatorSettings.of(**settings)
    results = annotated_within_limits(records, pipeline)
    views = [Note.of(record, number) for number, record in enumerate(results, 1)]
    return NoteView(templates().get_template("notes.html").render(notes=views, scheme=scheme_for(pipeline)))
