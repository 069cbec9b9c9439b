"""Builds the report: one HTML file that loads nothing from outside."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.classifiers import HeldOutScore
from spacy_suicide_sent.labelling.loading import SHIPPED_NAMES, load_model
from spacy_suicide_sent.words.scores import load_scores

from ..annotation.cache import scheme_for
from ..annotation.predictions import predicted
from ..annotation.settings import BETWEEN_NAMES, AnnotatorSettings
from ..corpus.records import Record
from ..evaluation.scores import Scores
from ..evaluation.tables import score_rows
from .charts import PARTS, Charts
from .notes import Note

MOST_NOTES = 10_000
MOST_CHARACTERS = 20_000_000


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["figure"] = lambda value: "" if value is None else f"{value:.2f}"
    return environment


def annotated_within_limits(records: Iterable[Record], pipeline: AnnotatorSettings) -> list[Record]:
    kept, size = [], 0
    for record in records:
        kept.append(record)
        size += len(record.text)
        if len(kept) > MOST_NOTES or size > MOST_CHARACTERS:
            limits = f"{MOST_NOTES:,} notes and {MOST_CHARACTERS:,} characters"
            raise InputError(f"a report holds at most {limits}; draw a part with sample, or use shares")
    return list(predicted(kept, pipeline))


def _held_out(models: set[str], pipeline: AnnotatorSettings) -> dict[str, HeldOutScore]:
    """What training measured, if the predictions come from one model that is at hand."""
    name = next(iter(models), "")
    sources = pipeline.models if name == pipeline.name else name.split(BETWEEN_NAMES)
    if len(models) != 1 or pipeline.threshold or not (name == pipeline.name or set(sources) <= set(SHIPPED_NAMES)):
        return {}
    # A codebook's figures are of answers that were picked for being hard.
    trained = [model for model in map(load_model, sources) if model.system != "codebook"]
    unions = (union for model in trained for union in model.classifiers.unions.items())
    return {label: union.held_out for label, union in unions if union.held_out}


def report_page(
    records: Iterable[Record], pipeline: AnnotatorSettings, title: str, word_scores: str | None = None
) -> str:
    table = load_scores(word_scores) if word_scores else None
    results = annotated_within_limits(records, pipeline)
    notes = [Note.of(record, number, table) for number, record in enumerate(results, 1)]
    gold = [record for record in results if record.has_gold]
    models = {str(record.fields["model"]) for record in results}
    script = templates().get_template("report.js").render()
    return (
        templates()
        .get_template("report.html")
        .render(
            title=title,
            notes=notes,
            scheme=scheme_for(pipeline),
            labels=sorted({tag.label for note in notes for sentence in note.sentences for tag in sentence.tags}),
            models=sorted(models),
            charts=Charts.of(results),
            parts=PARTS,
            scored_words=bool(table),
            against_gold=gold and score_rows(Scores.of(gold, (record.labels for record in gold)).summary()),
            held_out=_held_out(models, pipeline),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
