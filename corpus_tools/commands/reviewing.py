"""The command that lists labels to check, and applies the corrections."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spacy_suicide_sent.errors import InputError

from . import options as shared
from .streams import check_output, for_model, warn, whole_corpus, with_progress
from .terminal import say

if TYPE_CHECKING:
    from spacy_suicide_sent.schemes import Label, Scheme

    from ..annotation.settings import AnnotatorSettings
    from ..corpus.records import Record
    from ..formats.base import ReadOptions
    from ..training.recipe import Recipe
    from ..training.review import Doubt

_WORTH_LABELLING = 200
_QUESTIONS = 50
# Questions are picked from so much of a corpus, about 5,000 sentences, so that a round takes seconds.
_CHARACTERS_TO_ASK_FROM = 400_000


@click.command()
@shared.corpora
@shared.output("The sheet, or an .html page; with --apply, the new copy of the corpus.", required=True)
@click.option("--apply", "corrections", type=shared.PATH, help="The corrected sheet.")
@click.option("--new-label", multiple=True, help="With --apply, a label that the corpus lacks. Repeatable.")
@shared.to_format
@click.option("--unlabelled", is_flag=True, help="List sentences worth labelling, though some have labels.")
@click.option("--label", metavar="NAME", help="Ask about this one label of --model.")
@click.option(
    "--top",
    type=click.IntRange(1),
    help=f"The most rows; {_WORTH_LABELLING} for unlabelled text, {_QUESTIONS} with --label.",
)
@shared.model
@shared.folds
@shared.training
@shared.reading
def review(
    inputs: tuple[Path, ...],
    output: Path,
    corrections: Path | None,
    new_label: tuple[str, ...],
    kind: str | None,
    unlabelled: bool,
    label: str | None,
    top: int | None,
    model: str,
    folds: int,
    recipe: Recipe,
    options: ReadOptions,
) -> None:
    """List doubtful labels in a sheet or a page, or apply the corrected sheet.

    A labelled corpus is cross-validated. For an unlabelled one, --model picks the sentences most worth
    labelling. With --label, it picks those that would teach that label most. Edit the labels column, or download
    your answers from the page, then run review again with --apply.
    """
    from spacy_suicide_sent.output import refuse_existing

    from ..annotation.predictions import predicted_afresh
    from ..corpus.files import read_strictly, sheet_format, write_corpus, write_sheet
    from ..corpus.records import Record
    from ..report.page import is_page
    from ..training.corrections import corrected
    from ..training.review import doubtful_labels, worth_labelling

    check_output(output, [*inputs, corrections] if corrections else inputs)
    if recipe.settings.base or recipe.settings.codebook:
        options = replace(options, scheme=recipe.scheme)
    else:
        options = for_model(options, replace(recipe.pipeline, model=model))
    if corrections:
        mode = recipe.pipeline.sentences or "auto"
        result = corrected(whole_corpus(inputs, options), corrections, options.scheme, new_label, mode)
        write_corpus(result.records, output, kind)
        return say(f"Changed the labels of {result.changed_sentences:,} sentences, and wrote {output}")

    if not is_page(output):
        sheet_format(output)
    refuse_existing(output)
    pipeline = replace(recipe.pipeline, model=model)
    asked = _label_named(label, pipeline) if label else None
    records = () if unlabelled or asked else read_strictly(inputs, options, warn)
    if asked:
        doubts = _questions(whole_corpus(inputs, options), asked, pipeline, top or _QUESTIONS)
    elif gold := {number: record for number, record in enumerate(records) if record.has_gold}:
        held_out = zip(gold, recipe.cross_predict(list(gold.values()), folds), strict=True)
        doubts = doubtful_labels({number: Record(fields, gold[number].place) for number, fields in held_out})[:top]
    elif recipe.settings.codebook:
        raise click.UsageError("Train on the codebook first, then give that model as --model.")
    else:
        texts = with_progress(read_strictly(inputs, options))
        doubts = worth_labelling(predicted_afresh(texts, pipeline), top or _WORTH_LABELLING)
    if not doubts:
        return say("Found nothing to review")
    if is_page(output):
        _write_page(output, doubts, asked, pipeline, options.scheme)
        task = "Answer in a browser and download the sheet"
    else:
        write_sheet([doubt.question(asked) if asked else doubt.row() for doubt in doubts], output)
        task = f"{'Put yes or no in' if asked else 'Edit'} its labels column"
    say(f"Wrote {len(doubts):,} sentences to {output}. {task}, then run review with --apply")


def _write_page(
    output: Path, doubts: list[Doubt], asked: Label | None, pipeline: AnnotatorSettings, scheme: Scheme
) -> None:
    from ..report.labelling_pages import write_questions_page, write_review_page
    from ..report.model_runs import ModelRuns

    if asked:
        write_questions_page(output, doubts, asked)
    else:
        write_review_page(output, doubts, ModelRuns(pipeline, scheme))


def _label_named(name: str, pipeline: AnnotatorSettings) -> Label:
    from spacy_suicide_sent.schemes import clean_label

    from ..annotation.cache import scheme_for

    scheme, wanted = scheme_for(pipeline), clean_label(name)
    if label := next((label for label in scheme.labels if wanted in (label.name, label.code)), None):
        return label
    raise InputError(f"{pipeline.name} has no such label; it has {', '.join(scheme.names)}")


def _questions(records: list[Record], label: Label, pipeline: AnnotatorSettings, most: int) -> list[Doubt]:
    from ..annotation.cache import scheme_for
    from ..annotation.predictions import predicted_afresh
    from ..corpus.records import gold_is_of_another_scheme
    from ..training.random_part import random_part
    from ..training.review import worth_asking

    answered = sum(record.has_answers for record in records)  # As the seed, so that each round sees another part.
    numbers = sorted(random_part(records, _CHARACTERS_TO_ASK_FROM, answered))
    predicted = predicted_afresh(with_progress([records[number] for number in numbers]), pipeline)
    gold_counts = not gold_is_of_another_scheme(records, scheme_for(pipeline).names)
    return worth_asking(dict(zip(numbers, predicted, strict=True)), label, most, gold_counts)
