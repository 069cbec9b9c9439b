"""The commands that give shares."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options as shared
from .streams import (
    check_output,
    for_model,
    say_what_is_unlabelled,
    warn,
    with_progress,
    write_or_print,
)
from .terminal import say

if TYPE_CHECKING:
    from ..annotation.settings import AnnotatorSettings
    from ..formats.base import ReadOptions


@click.command()
@shared.corpora
@click.option("--by", multiple=True, metavar="COLUMN", help="A column to break the shares down by. Repeatable.")
@click.option("--gold", is_flag=True, help="Count the corpus's own labels rather than a model's.")
@shared.output("Write the table here.")
@shared.group_by
@shared.annotating
@shared.reading
def shares(
    inputs: tuple[Path, ...],
    by: tuple[str, ...],
    gold: bool,
    output: Path | None,
    group_by: str | None,
    pipeline: AnnotatorSettings,
    options: ReadOptions,
) -> None:
    """Give each label's share of sentences and documents, with intervals.

    Predictions are counted as they are, and anything else is annotated first, unless --gold is given.
    """
    from ..annotation.predictions import predicted
    from ..corpus.files import read_strictly
    from ..corpus.records import Record, without_predictions
    from ..evaluation.scores import labelled
    from ..statistics.shares import share_rows

    check_output(output, inputs)
    options = replace(for_model(options, pipeline), for_labelling=not gold)
    records = with_progress(read_strictly(inputs, options, warn))
    if gold:
        corpus = list(records)
        records = [Record(without_predictions(one), one.place, one.part_of) for one in labelled(corpus)]
        say_what_is_unlabelled(corpus)
        say("Shares of the gold labels")
    else:
        records = predicted(records, pipeline)
        say("Shares of predicted labels; the intervals leave out the model's errors")
    write_or_print(share_rows(records, by, group_by), output)
