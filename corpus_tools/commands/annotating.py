"""The commands that stream a corpus into another form."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .streams import LenientReader, check_output, for_model, with_progress
from .terminal import say, shows_progress

if TYPE_CHECKING:
    from ..annotation.settings import AnnotatorSettings
    from ..formats.base import ReadOptions


@click.command()
@shared.inputs
@shared.output("Its extension picks the format.")
@shared.to_format
@shared.rows
@shared.annotating
@click.option("--jobs", type=click.IntRange(1, 1024), help="How many cores to use.")
@click.option("--scheduler", metavar="ADDRESS", help='Parquet to Parquet on this Dask cluster, or on a "local" one.')
@shared.reading
def annotate(
    inputs: tuple[Path, ...],
    output: Path | None,
    kind: str | None,
    rows: str | None,
    pipeline: AnnotatorSettings,
    jobs: int | None,
    scheduler: str | None,
    options: ReadOptions,
) -> None:
    """Label files, folders or standard input.

    Without -o, a terminal shows the labels and their evidence, and a pipe gets JSON Lines.
    """
    from ..annotation.cache import annotator_for
    from ..annotation.predictions import annotate_for_writing
    from ..corpus.files import write_encoded, writer_for

    check_output(output, inputs)
    annotator_for(pipeline).warm_up()
    gc.freeze()  # The collector would otherwise walk all of spaCy and the model, again and again.
    options = replace(for_model(options, pipeline), for_labelling=True)
    if scheduler:
        if not (inputs and output) or kind not in (None, "parquet"):
            raise click.UsageError("--scheduler needs Parquet input, and a folder to write Parquet to as -o.")
        return _annotate_on_dask(inputs, output, rows, pipeline, jobs, scheduler, options)

    writer, reader = writer_for(output, kind, rows, options.scheme), LenientReader("sentence")
    for_reading = not (output or kind) and sys.stdout.isatty()
    records = with_progress(reader.read(inputs, options), not for_reading)
    annotated = annotate_for_writing(records, pipeline, dict if for_reading else writer.encode, jobs or 1)

    def results() -> Iterator[Any]:
        for batch in annotated:
            reader.note_not_english(batch.not_english)
            yield from batch.records

    with closing(annotated):
        if for_reading:
            from ..report.model_runs import ModelRuns
            from .terminal_notes import print_notes

            print_notes(results(), ModelRuns(pipeline), options.scheme)
        else:
            write_encoded(results(), output, writer)
    reader.finish()


def _annotate_on_dask(
    inputs: tuple[Path, ...],
    output: Path,
    rows: str | None,
    pipeline: AnnotatorSettings,
    jobs: int | None,
    scheduler: str,
    options: ReadOptions,
) -> None:
    from ..scale.dask import carry_out
    from ..scale.partitions import PartitionedRun

    run = PartitionedRun(inputs, output, pipeline, options, rows)
    reader = LenientReader("text" if rows == "document" else "sentence")
    done = carry_out(run, scheduler, jobs, shows_progress())
    run.finish()
    say(f"{len(run.partitions)} partition(s) in {output}; {len(run.partitions) - done} were already done")
    for row in run.flagged_rows():
        if row.error:
            reader.skip(f"{row.place}: {row.error}")
        else:
            reader.note_not_english([row.place])
    reader.finish()


@click.command()
@shared.inputs
@shared.output("Its extension picks the format.")
@shared.to_format
@shared.rows
@shared.sentences
@shared.reading
def convert(
    inputs: tuple[Path, ...],
    output: Path | None,
    kind: str | None,
    rows: str | None,
    sentences: str | None,
    options: ReadOptions,
) -> None:
    """Write a corpus in another format.

    With --sentences or --rows sentence, documents that have no sentences are split.
    """
    from ..corpus.docs import sentences_of
    from ..corpus.files import write_encoded, writer_for

    check_output(output, inputs)
    writer, reader = writer_for(output, kind, rows), LenientReader()
    split = sentences or rows == "sentence"
    records = (
        record.fields | {"sentences": sentences_of(record, sentences or "auto")} if split else record.fields
        for record in with_progress(reader.read(inputs, options))
    )
    write_encoded(map(writer.encode, records), output, writer)
    reader.finish()
