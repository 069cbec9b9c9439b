"""The command that writes a methods paragraph."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spacy_suicide_sent.errors import InputError

from . import options as shared
from .measuring import read_gold, read_predictions
from .streams import check_output, warn, with_progress
from .terminal import printable, say

if TYPE_CHECKING:
    from ..evaluation.census import Census
    from ..formats.base import Fields, ReadOptions


def _read_results(table: Path) -> list[Fields]:
    from ..corpus.files import sheet_format
    from ..formats.base import ReadOptions, Source
    from ..formats.sheets import NoHeaderError, read_rows

    def is_header(names: list[str]) -> bool:
        return {"label", "sentence_share"} <= set(names) or {"measure", "q"} <= set(names)

    rows = []
    try:
        for item in read_rows(Source(table, table.stem, ReadOptions()), sheet_format(table), is_header):
            if isinstance(item, InputError):
                raise item
            rows.append({column: None if cell == "" else cell for column, cell in item.cells.items()})
    except NoHeaderError:
        rows = []
    if not rows:
        raise InputError(f"{table}: not a table that shares or compare wrote")
    return rows


def _warn_of_gaps(census: Census) -> None:
    if len(census.runs) > 1:
        warn(f"these predictions mix {len(census.runs)} runs, whose labels may not be comparable; annotate them again")
    if not all(run.version for run in census.runs):
        warn("the predictions do not record the version, checksum and settings; annotate them again to have those")


@click.command()
@click.argument("inputs", nargs=-1, type=shared.PATH, required=True, metavar="PREDICTED...")
@click.option("--validation", multiple=True, type=shared.PATH, help="A labelled sample of the corpus. Repeatable.")
@click.option("--table", "tables", multiple=True, type=shared.PATH, help="From shares or compare. Repeatable.")
@shared.output("Write it to this text file.")
@shared.group_by
@shared.seed
@shared.reading
def methods(
    inputs: tuple[Path, ...],
    validation: tuple[Path, ...],
    tables: tuple[Path, ...],
    output: Path | None,
    group_by: str | None,
    seed: int,
    options: ReadOptions,
) -> None:
    """Print a methods paragraph and its references, from what the predictions record.

    The options for reading are those of the labelled sample.
    """
    from spacy_suicide_sent.output import staged

    from ..evaluation.census import Census
    from ..evaluation.methods import methods_paragraph
    from ..evaluation.validation import validate
    from ..statistics.design import is_stratified

    check_output(output, [*inputs, *validation, *tables])
    results = list(map(_read_results, tables))
    census = Census()
    records = with_progress(
        chain.from_iterable(read_predictions(path, (validation or inputs)[0], options) for path in inputs)
    )
    gold, summary = read_gold(validation, options) if validation else [], None
    if gold:
        scored = validate(gold, {str(inputs[0]): census.watching(records)}, options.scheme, warn, group_by=group_by)
        [summary] = scored.summaries(seed).values()
    for record in records:
        census.add(record)
    if not census.runs:
        raise InputError(f"{inputs[0]}: holds no prediction; give the output of annotate")

    paragraph = methods_paragraph(census, gold, summary, results)
    for warning in census.repeats.warnings():
        warn(warning)
    _warn_of_gaps(census)
    if gold and not is_stratified(gold):
        say("Took the labelled documents for a random sample; if you chose them in another way, say so instead")
    lines = [" ".join(paragraph.sentences), "", "References", "", *paragraph.references]
    text = "\n".join(map(printable, lines))
    if not output:
        return print(text)
    with staged(output) as draft:
        draft.write_text(text + "\n", encoding="utf-8")
