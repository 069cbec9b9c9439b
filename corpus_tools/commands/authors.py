"""The style commands."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options as shared
from .streams import LenientReader, check_output, warn, with_progress
from .terminal import print_table, say

if TYPE_CHECKING:
    from spacy_suicide_sent.authors.markers import StyleCounter

    from ..corpus.histories import HistoryOptions
    from ..formats.base import Fields, ReadOptions

_SHOWN = ("marker", "mean_1", "mean_0", "cliffs_delta", "hedges_g", "kruskal_p", "kruskal_p_corrected", "dropped")


def _counter(language: str, dictionaries: tuple[str, ...], empath: bool) -> StyleCounter:
    from spacy_suicide_sent.authors.markers import StyleCounter

    counter = StyleCounter.of(language, dictionaries, empath)
    if not counter.dictionaries[0].categories:
        warn(f'word lists ship only for en and ru, not for "{language}"')
    return counter


counting = shared.option_group(
    "counter",
    _counter,
    language=shared.language,
    dictionaries=shared.dictionaries,
    empath=click.option("--empath", is_flag=True, help="Add Empath's categories."),
)


@click.command()
@shared.inputs
@shared.output("A .csv, .tsv, .xlsx or .parquet file.", required=True)
@counting
@shared.reading
def style(inputs: tuple[Path, ...], output: Path, counter: StyleCounter, options: ReadOptions) -> None:
    """Write a row of style markers for each document."""
    from spacy_suicide_sent.text.language import is_not_english

    from ..annotation.batches import batches
    from ..corpus.files import write_sheet
    from ..formats.table_writer import metadata

    check_output(output, inputs)
    stream, names = LenientReader(), set(counter.names)
    expects_english = counter.language == "en"

    def rows() -> Iterator[Fields]:
        for batch in batches(with_progress(stream.read(inputs, options))):
            markers = counter.markers(counter.counts([record.text for record in batch])).round(4)
            for record, values in zip(batch, markers.tolist(), strict=True):
                row = {"id": record.fields.get("id"), **dict(zip(counter.names, values, strict=True))}
                word_count = int(row["word_count"])
                if not word_count:
                    row |= dict.fromkeys(counter.names)
                row["word_count"] = word_count
                if expects_english and is_not_english(record.text):
                    row["not_english"] = True
                    stream.note_not_english([record.place])
                yield row | {f"source_{k}" if k in names else k: v for k, v in metadata(record.fields).items()}

    write_sheet(rows(), output)
    stream.finish()


@click.command()
@shared.corpora
@shared.output("Write the full table here.")
@click.option("--plot", type=shared.PATH, help="Draw the largest differences to this .png, .svg or .pdf file.")
@click.option("--segments", is_flag=True, help="Compare 200-word segments, as the paper does, rather than authors.")
@shared.normality
@counting
@shared.histories
@shared.reading
def groups(
    inputs: tuple[Path, ...],
    output: Path | None,
    plot: Path | None,
    segments: bool,
    normality: bool,
    counter: StyleCounter,
    columns: HistoryOptions,
    options: ReadOptions,
) -> None:
    """Compare the style markers of two groups of authors.

    Where no column names the authors, each text counts as an author.
    """
    import numpy as np

    from spacy_suicide_sent.authors.groups import compare_groups
    from spacy_suicide_sent.authors.screening.histories import labels_of
    from spacy_suicide_sent.authors.screening.paper import segment_markers

    from ..corpus.files import write_sheet
    from ..corpus.histories import class_in_words, read_histories
    from ..figures.authors import draw_group_differences
    from ..figures.saving import check_picture, picture

    if plot:
        check_picture(plot)
    for target in (output, plot):
        check_output(target, inputs)
    histories = read_histories(*inputs, reading=options, options=columns, alone=True, warn=warn)
    labels = labels_of(histories)
    positive, negative = (class_in_words(histories, label, columns) for label in (1, 0))
    if segments:
        markers, authors = segment_markers(histories, counter)
        labels = labels[authors]
        warn("one author's segments are not independent, so these p-values are too small")
    else:
        markers = counter.markers(np.array([counter.counts(history.writings).sum(axis=0) for history in histories]))
    rows = compare_groups(markers, labels == 1, counter.names, normality)
    write_sheet(rows, output) if output else print_table({key: row[key] for key in _SHOWN} for row in rows)
    if plot:
        with picture(plot) as figure:
            draw_group_differences(figure, rows, positive, negative, segments)
    unit = "segments" if segments else "authors"
    sizes = f"{labels.sum():,} {unit} in {positive} and {len(labels) - labels.sum():,} in {negative}"
    say(f"Selected {sum(not row['dropped'] for row in rows)} of {len(rows)} markers, from {sizes}")
