"""The command that writes the report."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from spacy_suicide_sent.errors import InputError

from . import options as shared
from .streams import LenientReader, check_output, for_model, warn, with_progress
from .terminal import say

if TYPE_CHECKING:
    from ..annotation.settings import AnnotatorSettings
    from ..corpus.records import Record
    from ..formats.base import ReadOptions


@click.command()
@shared.inputs
@shared.output("The HTML file.", required=True)
@click.option("--title", default="Sentence emotions", help="The page's heading.")
@click.option("--no-text", is_flag=True, help="Only the charts and tables, with no detail of any note.")
@click.option("--word-scores", metavar="TABLE", help="Colour words by this table's scores: default, or a folder.")
@shared.annotating
@shared.reading
def report(
    inputs: tuple[Path, ...],
    output: Path,
    title: str,
    no_text: bool,
    word_scores: str | None,
    pipeline: AnnotatorSettings,
    options: ReadOptions,
) -> None:
    """Write one self-contained HTML page on which to read, check and correct labels.

    Predictions are shown as they are, unless --model, --threshold or --rules asks for others. Anything else is
    annotated first.
    """
    from spacy_suicide_sent.words.scores import load_scores

    from ..report.model_runs import ModelRuns
    from ..report.page import is_page, within_limits
    from ..report.report_page import write_report, write_report_without_text

    check_output(output, inputs)
    if not is_page(output):
        raise click.UsageError("End the output's name in .html.")
    if no_text and word_scores:
        raise click.UsageError("--word-scores colours the text, which --no-text leaves out.")
    table = load_scores(word_scores) if word_scores else None
    reader = LenientReader()
    stream = reader.read(inputs, replace(for_model(options, pipeline), for_labelling=True))
    records = list(stream if no_text else within_limits(stream, "give a part of the corpus, or use --no-text"))
    records = _labelled_as_asked(records, pipeline)
    runs = ModelRuns(pipeline)
    if no_text:
        write_report_without_text(output, records, runs, title, warn)
    else:
        write_report(output, records, runs, title, table)
    for problem in sorted({run.why_missing for way in runs.distinct for run in way if not run.model}):
        warn(problem)
    reader.finish()


def _was_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT


def _are_as_asked(predictions: list[Record], pipeline: AnnotatorSettings) -> bool:
    """--model may only be saying where the model that made them is."""
    from ..report.model_runs import ModelRuns

    if _was_given("threshold") or _was_given("rules"):
        return False
    runs = ModelRuns(pipeline)
    return not _was_given("model") or all(
        record.fields["model"] == pipeline.name and all(run.model for run in runs.of(record)) for record in predictions
    )


def _labelled_as_asked(records: list[Record], pipeline: AnnotatorSettings) -> list[Record]:
    """No option is passed over: predictions are made again with it, or it is refused."""
    from spacy_suicide_sent.labelling.loading import SHIPPED_NAMES

    from ..annotation.predictions import predicted, predicted_afresh
    from ..annotation.settings import BETWEEN_NAMES

    predictions = [record for record in records if record.is_prediction]
    if predictions and pipeline.sentences:
        raise InputError(f"{predictions[0].place}: predictions keep their sentences; leave out --sentences")
    if not predictions or _are_as_asked(predictions, pipeline):
        return list(predicted(with_progress(records), pipeline))
    if not _was_given("model"):
        name, *others = {record.fields["model"] for record in predictions}
        first, *rest = name.split(BETWEEN_NAMES)
        if others or not {first, *rest} <= set(SHIPPED_NAMES):
            raise InputError(f"{predictions[0].place}: to label predictions again, also name their model with --model")
        pipeline = replace(pipeline, model=first, other_models=tuple(rest))
    say(f"Labelling the predictions again with {pipeline.name}, as the options ask")
    return list(predicted_afresh(with_progress(records), pipeline))
