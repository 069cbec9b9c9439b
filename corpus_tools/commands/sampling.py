"""The command that draws a sample to label."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spacy_suicide_sent.errors import InputError

from . import options as shared
from .streams import check_output, warn, whole_corpus, with_progress
from .terminal import say

if TYPE_CHECKING:
    from ..corpus.records import Record
    from ..formats.base import ReadOptions


def _predictions(records: Iterable[Record], labels: tuple[str, ...]) -> Iterator[Record]:
    """The same records, once it is plain that they can be drawn by these labels."""
    unmet = set(labels)
    for record in records:
        if record.text.strip() and not (record.is_prediction and record.sentences):
            raise InputError(f"{record.place}: to draw by label, give predictions with a row for each sentence")
        unmet.difference_update(*filter(None, record.labels))
        yield record
    if unmet:
        raise InputError(f"no sentence was given the label {', '.join(sorted(unmet))}")


@click.command()
@shared.corpora
@shared.output("The sheet, an .html page to label in, or a Label Studio .json file.", required=True)
@click.option("-n", "--size", type=click.IntRange(1), default=50, help="How many documents.")
@click.option("--by-label", is_flag=True, help="Draw from each predicted label, so that the rare ones are reached.")
@click.option("--label", "labels", multiple=True, metavar="NAME", help="The same for this label alone. Repeatable.")
@click.option("--by", multiple=True, metavar="COLUMN", help="Draw from each group in this column. Repeatable.")
@click.option("--keep", multiple=True, metavar="COLUMN", help="A column to show beside the text. Repeatable.")
@click.option("--skip", multiple=True, type=shared.PATH, help="An earlier sample, to draw others. Repeatable.")
@click.option("--model", "models", multiple=True, help="For a page, the model whose labels to offer. Repeatable.")
@shared.drop_repeats
@shared.seed
@shared.sentences
@shared.reading
def sample(
    inputs: tuple[Path, ...],
    output: Path,
    size: int,
    by_label: bool,
    labels: tuple[str, ...],
    by: tuple[str, ...],
    keep: tuple[str, ...],
    skip: tuple[Path, ...],
    models: tuple[str, ...],
    drop_repeats: bool,
    seed: int,
    sentences: str | None,
    options: ReadOptions,
) -> None:
    """Draw a blind random sample of documents to label.

    Replace each "?" with the sentence's labels, or with "none". Then give the sheet to evaluate, or to shares or
    compare as --validation.
    """
    from spacy_suicide_sent.output import refuse_existing
    from spacy_suicide_sent.schemes import clean_label

    from ..corpus.files import read_strictly, write_corpus
    from ..evaluation.repeats import Repeats, without_repeats
    from ..formats.base import ReadOptions
    from ..report.labelling_pages import labels_to_offer, write_sample_page
    from ..report.page import is_page
    from ..statistics.sampling import SamplePlan, blind_sample

    check_output(output, inputs + skip)
    refuse_existing(output)
    if models and not is_page(output):
        raise click.UsageError("--model gives a page its labels; end the output's name in .html, or leave it out.")
    labels = tuple(map(clean_label, labels))
    plan = SamplePlan(size, by, by_label or bool(labels), labels, keep, seed, sentences or "auto")
    earlier = whole_corpus(skip, ReadOptions()) if skip else []
    repeats = Repeats()
    corpus = read_strictly(inputs, replace(options, for_labelling=True), warn)
    first = list(islice(corpus, 1))
    records = with_progress(chain(first, corpus))
    records = without_repeats(records) if drop_repeats else repeats.watching(records)
    drawn = blind_sample(_predictions(records, labels) if plan.by_label else records, plan, earlier)
    if not drawn:
        raise InputError(f"{inputs[0]}: found no English sentence to draw")
    if is_page(output):
        write_sample_page(output, drawn, labels_to_offer(models, first))
    else:
        write_corpus(drawn, output)
    for message in repeats.warnings():
        warn(f"{message}. --drop-repeats leaves them out")
    total = sum(len(fields["sentences"]) for fields in drawn)
    say(f"Wrote {total:,} sentences of {len(drawn):,} documents to {output}")
    if plan.is_stratified and not is_page(output):
        say("Keep its draw column, which says how to weigh each document")
