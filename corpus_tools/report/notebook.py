"""Notes with their labels and reasons, for Jupyter. A notebook runs no script of ours, so this is plain HTML."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from spacy_suicide_sent.results.sentence_labels import SentenceLabels

from ..annotation.predictions import predicted
from ..annotation.settings import AnnotatorSettings
from ..corpus.docs import with_predictions
from ..corpus.records import Record
from .model_runs import ModelRuns
from .notes import CorpusLabels, Note, ShownSentence
from .page import templates, within_limits
from .reasons import marked_parts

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


def _parts(sentence: ShownSentence) -> list[tuple[str, bool]]:
    return marked_parts(sentence.text, (word for finding in sentence.findings for word in finding.explanation.words))


def show_notes(notes: Shown | Iterable[Shown], **settings: Any) -> NoteView:
    """Texts, Docs or records. Those with no predictions are annotated with the component `settings`."""
    several = [notes] if isinstance(notes, str | Doc | Record | dict) else notes
    records = (_record(note, f"note {number}") for number, note in enumerate(several, 1))
    pipeline = AnnotatorSettings.of(**settings)
    results = list(predicted(list(within_limits(records, "show fewer")), pipeline))
    labels = CorpusLabels(results, ModelRuns(pipeline))
    shown = [Note.of(record, number, labels) for number, record in enumerate(results)]
    definitions = {label.name: label.definition for label in labels.scheme.labels}
    template = templates().get_template("notebook.html")
    return NoteView(template.render(notes=shown, scheme=labels.scheme, definitions=definitions, parts=_parts))
