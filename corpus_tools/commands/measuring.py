"""The commands that measure labels against people's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spacy_suicide_sent.errors import InputError

from . import options as shared
from .score_tables import show_scores
from .streams import (
    check_output,
    for_model,
    print_json,
    say_what_is_unlabelled,
    warn,
    warn_of_blank_cells,
    whole_corpus,
    with_progress,
)
from .terminal import print_table, say

if TYPE_CHECKING:
    from ..annotation.settings import AnnotatorSettings
    from ..corpus.records import Record
    from ..formats.base import ReadOptions


def read_gold(inputs: Sequence[Path], options: ReadOptions) -> list[Record]:
    from ..evaluation.scores import labelled

    corpus = whole_corpus(inputs, options)
    gold = labelled(corpus)
    say_what_is_unlabelled(corpus)
    return gold


def read_predictions(path: Path, gold: Path, options: ReadOptions) -> Iterator[Record]:
    """Predictions that annotate wrote have the usual column names, whatever the gold has."""
    from ..corpus.files import read_strictly
    from ..formats.base import ReadOptions

    same_kind = path.suffix == gold.suffix and path.is_dir() == gold.is_dir()
    return read_strictly([path], ReadOptions(options.format if same_kind else None, scheme=options.scheme), warn)


@click.command()
@click.argument("inputs", nargs=-1, type=shared.PATH, required=True, metavar="GOLD...")
@click.option("--model", "models", multiple=True, help=f"{shared.MODELS} Repeat to compare.")
@click.option("--predictions", multiple=True, type=shared.PATH, help="For GOLD, or for its corpus. Repeat to compare.")
@click.option("--by", multiple=True, metavar="COLUMN", help="Also score each group in this column. Repeatable.")
@click.option("--paper-tables", is_flag=True, help="Print the paper's Tables 2 to 4.")
@shared.output("Also write the figures to this table.")
@shared.as_json
@shared.group_by
@shared.seed
@shared.component
@shared.reading
def evaluate(
    inputs: tuple[Path, ...],
    models: tuple[str, ...],
    predictions: tuple[Path, ...],
    by: tuple[str, ...],
    paper_tables: bool,
    output: Path | None,
    as_json: bool,
    group_by: str | None,
    seed: int,
    pipeline: AnnotatorSettings,
    options: ReadOptions,
) -> None:
    """Score models or predictions against gold labels.

    Each system after the first is also compared with the first, document by document. If a shipped model has seen
    some of the documents in training, the rest are also scored apart.
    """
    from ..annotation.predictions import predicted_afresh
    from ..evaluation.validation import validate

    check_output(output, inputs + predictions)
    if not (models or predictions):
        models = ("default",)
    if models:
        options = for_model(options, replace(pipeline, model=models[0]))
    gold = read_gold(inputs, options)
    systems: dict[str, Iterable[Record]] = {
        model: predicted_afresh(with_progress(gold), replace(pipeline, model=model)) for model in models
    }
    systems |= {str(path): read_predictions(path, inputs[0], options) for path in predictions}
    show_scores(validate(gold, systems, options.scheme, warn, by, group_by), seed, as_json, paper_tables, output)


@click.command()
@shared.corpora
@shared.output("Write the labels that most of the people gave here.")
@shared.to_format
@shared.as_json
@shared.reading
def agree(inputs: tuple[Path, ...], output: Path | None, kind: str | None, as_json: bool, options: ReadOptions) -> None:
    """Give Krippendorff's alpha between labelled copies of a corpus."""
    from ..corpus.files import write_corpus
    from ..evaluation.agreement import LabelSets

    check_output(output, inputs)
    corpora = [whole_corpus([path], options) for path in inputs]
    warn_of_blank_cells(chain.from_iterable(corpora))
    rows = LabelSets(corpora).rows()
    if output:
        people = LabelSets.of_people(corpora)
        if not people.has_labels:
            raise InputError("these labels are models' predictions, and only people's are merged; leave out -o")
        write_corpus(people.majority(), output, kind)
        if predictions := sum(record.is_prediction for record in chain.from_iterable(corpora)):
            say(f"Left {predictions:,} document(s) of predictions out of {output}, which holds only people's labels")
        if ties := people.ties():
            warn(f"{ties:,} label(s) were given by exactly half, and are left out; add a corpus that settles them")
    if as_json:
        print_json(rows)
    else:
        print_table(rows)
