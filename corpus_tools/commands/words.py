"""The word-level commands."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .embed import embed
from .streams import check_output, print_json, warn, whole_corpus, with_progress, write_or_print
from .terminal import print_table, say

if TYPE_CHECKING:
    from spacy_suicide_sent.words.clustering import HyperoctantClustering
    from spacy_suicide_sent.words.fitting import ScoreSettings

    from ..corpus.records import Record
    from ..formats.base import ReadOptions

_PICTURES = ("top", "histogram", "pca", "clusters")
_WORDS_SHOWN = 10

table_name = click.argument("table", default="default")
tag_column = click.option("--tag-column", metavar="NAME", help="Likert answers from 0 to 5, which weigh the messages.")
count = click.option("-n", "--count", type=click.IntRange(1), default=20, help="How many of each.")
with_seeds = click.option("--seeds/--no-seeds", "with_seeds", default=False, help="List the seeds themselves too.")
scoring = shared.option_group(
    "settings",
    "spacy_suicide_sent.words.fitting:ScoreSettings",
    vectors=shared.vectors("word2vec"),
    seeds=click.option("--seeds", metavar="FILE", help="In place of the language's own."),
    language=shared.language,
    neighbours=click.option("-k", "--neighbours", type=click.IntRange(0), default=20, help="For each seed."),
    antonyms=click.option("--antonyms/--no-antonyms", default=True, help="Keep antonyms from taking a seed's sign."),
    min_documents=click.option("--min-documents", default=2, help="Keep a rare word only if so many use it."),
    seed=shared.seed,
)
clustering = shared.option_group(
    "clusterer",
    "spacy_suicide_sent.words.clustering:HyperoctantClustering",
    density=click.option("--density", type=click.FloatRange(0, min_open=True), help="By default, from the data."),
    max_diameter=click.option("--max-diameter", type=click.FloatRange(0.001, 3.14), default=1.35, help="In radians."),
)
centre = click.option("--centre/--no-centre", default=True, help="Take the mean vector from each before clustering.")


@click.group(commands=[embed])
def words() -> None:
    """Score, cluster and embed words."""


def _messages(records: list[Record], language: str, tags: str | None) -> tuple[list, list[int] | None]:
    from spacy_suicide_sent.text.tokenising import make_doc
    from spacy_suicide_sent.words.fitting import confidence
    from spacy_suicide_sent.words.vectors import blank

    levels = [confidence(record.value(tags), record.place) for record in records] if tags else None
    nlp = blank(language)
    return [make_doc(nlp, record.text) for record in records], levels


def _clusters(table: Any, clusterer: HyperoctantClustering, centred: bool) -> tuple[Any, list]:
    from ..figures.word_tables import clusters_of

    vectors = table.vectors.matrix - (table.vectors.matrix.mean(axis=0) if centred else 0)
    return vectors, clusters_of(vectors, clusterer)


@words.command()
@shared.corpora
@shared.output("The table's folder.", required=True)
@tag_column
@scoring
@shared.reading
def fit(
    inputs: tuple[Path, ...], output: Path, tag_column: str | None, settings: ScoreSettings, options: ReadOptions
) -> None:
    """Fit cognitive-emotional scores to a corpus."""
    from spacy_suicide_sent.file_format import write_files
    from spacy_suicide_sent.output import refuse_other_folder, staged
    from spacy_suicide_sent.words.fitting import missing_seeds_in_words
    from spacy_suicide_sent.words.scores import FORMAT

    check_output(output, inputs)
    refuse_other_folder(output, [FORMAT.description, FORMAT.arrays])
    table = settings.fit(*_messages(whole_corpus(inputs, options), settings.language, tag_column))
    with staged(output) as draft:
        write_files(table.to_files(), draft)
    if table.missing_seeds:
        warn(missing_seeds_in_words(table))
    say(f"Scored {(table.scores != 0).sum():,} of {len(table.words):,} words, and wrote {output}")


@words.command()
@table_name
@count
@with_seeds
@click.option("--against", metavar="TABLE", help="List the words that this other table scores most differently.")
@shared.output("Write the list to this table.")
def top(table: str, count: int, with_seeds: bool, against: str | None, output: Path | None) -> None:
    """List a table's most positive and most negative words."""
    from spacy_suicide_sent.words.scores import load_scores

    from ..figures.word_tables import changes, top_rows

    scores = load_scores(table)
    if against:
        return write_or_print(changes(scores, load_scores(against), count), output)
    rows = top_rows(scores, count, with_seeds)
    write_or_print(
        ({"word": scores.words[i], "score": float(scores.scores[i]), "seed": scores.seeds[i]} for i in rows), output
    )


@words.command()
@table_name
@count
@shared.output("Write each clustered word to this table.")
@centre
@clustering
def cluster(table: str, count: int, output: Path | None, centre: bool, clusterer: HyperoctantClustering) -> None:
    """Cluster a table's words by hyperoctant search."""
    from spacy_suicide_sent.words.scores import load_scores

    scores = load_scores(table)
    _, clusters = _clusters(scores, clusterer, centre)
    numbered, names = list(enumerate(clusters, 1)), scores.words
    if output:
        rows = (
            {"cluster": n, "word": names[i], "score": float(scores.scores[i])} for n, found in numbered for i in found
        )
        write_or_print(rows, output)
    else:
        print_table(
            {"cluster": n, "size": len(found), "words": " ".join(names[i] for i in found[:_WORDS_SHOWN])}
            for n, found in numbered[:count]
        )
    held = f"{sum(map(len, clusters)):,} of {len(names):,} words"
    say(f"{len(clusters):,} clusters hold {held}, at a density of {clusterer.density_:.2f}")


@words.command()
@table_name
@shared.output("A .png, .svg or .pdf file.", required=True)
@click.option("--kind", type=click.Choice(_PICTURES), help="By default, all four.")
@count
@with_seeds
@centre
@clustering
def plot(
    table: str,
    output: Path,
    kind: str | None,
    count: int,
    with_seeds: bool,
    centre: bool,
    clusterer: HyperoctantClustering,
) -> None:
    """Draw a table's top words, scores, principal components and clusters."""
    from spacy_suicide_sent.words.scores import load_scores

    from ..figures import words as plots
    from ..figures.saving import picture
    from ..figures.word_tables import top_rows

    scores = load_scores(table)
    draw = {
        "top": lambda part: plots.draw_top_words(part, scores, top_rows(scores, count, with_seeds)),
        "histogram": lambda part: plots.draw_histogram(part, scores),
        "pca": lambda part: plots.draw_pca(part, scores),
        "clusters": lambda part: plots.draw_clusters(part, scores.words, *_clusters(scores, clusterer, centre)),
    }
    with picture(output, (8, 7) if kind else (16, 14)) as figure:
        for name, part in (
            [(kind, figure)] if kind else zip(_PICTURES, figure.subfigures(2, 2, squeeze=False).flat, strict=True)
        ):
            draw[name](part)


@words.command()
@shared.corpora
@click.option("--label-column", metavar="NAME", help="The class to predict; by default the tag's, or else label.")
@tag_column
@click.option("--negation/--no-negation", default=True, help="Reverse the words after a negator.")
@click.option("--repeats", type=click.IntRange(1), default=5, help="How many random splits.")
@shared.group_by
@shared.as_json
@scoring
@shared.reading
def compare(
    inputs: tuple[Path, ...],
    label_column: str | None,
    tag_column: str | None,
    negation: bool,
    repeats: int,
    group_by: str | None,
    as_json: bool,
    settings: ScoreSettings,
    options: ReadOptions,
) -> None:
    """Test scored vectors (S1) against plain mean vectors (S2)."""
    import pandas as pd

    from spacy_suicide_sent.words.comparison import FEWEST_GROUPS, compare_representations

    from ..corpus.labelled_texts import class_of
    from ..statistics.clusters import cluster_of
    from ..training.author_folds import column_to_split_by

    records = whole_corpus(inputs, options)
    docs, levels = _messages(records, settings.language, tag_column)
    classes = levels if levels and not label_column else [class_of(one, label_column or "label") for one in records]
    column = column_to_split_by(records, group_by, warn, FEWEST_GROUPS)
    groups = [cluster_of(record, column) if column else record.group(None) for record in records]
    splits = [
        pd.DataFrame(compare_representations(docs, classes, groups, settings, levels, negation, settings.seed + i)).T
        for i in with_progress(range(repeats), unit="splits")
    ]
    by_system = pd.concat(splits).groupby(level=0)
    figures = by_system.mean().join(by_system.std().add_suffix("_sd"))
    if as_json:
        print_json(figures.to_dict("index"))
    else:
        print_table(figures.reset_index(names="system").to_dict("records"))
