"""`words embed`: emotional word embeddings."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .streams import check_output, print_json, warn
from .terminal import print_table

if TYPE_CHECKING:
    from spacy_suicide_sent.words.embeddings import EmotionalEmbeddings

    from ..corpus.records import Record
    from ..formats.base import ReadOptions

embedding = shared.option_group(
    "model",
    "spacy_suicide_sent.words.embeddings:EmotionalEmbeddings",
    vectors=shared.vectors("bundled"),
    weighting=click.option("--weighting", type=click.Choice(["1", "delta-idf"]), default="1", help="Of the words."),
    stop_words=click.option("--stop-words", type=click.Choice(["keep", "keep-negation", "drop"]), default="keep"),
    lemmas=click.option("--lemmas", is_flag=True, help="Replace words by their lemmas, as the paper does."),
    context=click.option("--context/--no-context", default=True, help="Weigh words by negation and clause."),
    shared=click.option("--shared/--no-shared", default=True, help="Carry what is learned over to similar words."),
    random_state=click.option("--seed", "random_state", type=click.IntRange(0), default=0),
)


def _authors_and_folds(records: list[Record], classes: list[str], folds: int) -> tuple[list[str] | None, int]:
    """Each text's author, where the corpus can be split by them, and no more folds than a class has authors."""
    from ..statistics.clusters import cluster_of
    from ..training.author_folds import column_to_split_by

    if not (column := column_to_split_by(records, None, warn)):
        return None, folds
    authors = [cluster_of(record, column) for record in records]
    fewest = min(Counter(name for name, _ in set(zip(classes, authors, strict=True))).values())
    if fewest == 1:
        warn("one class has a single author, so the figures may not hold for other authors")
        return None, folds
    return authors, min(folds, fewest)


@click.command()
@click.argument("file", type=shared.PATH)
@click.option("--folds", type=click.IntRange(2), default=10, help="Cross-validation folds.")
@click.option("--label-column", default="label", metavar="NAME", help="Where FILE is a table.")
@shared.output("Export the tuned vectors: a .txt or .vec file in word2vec format, or else a spaCy pipeline's folder.")
@click.option("--nearest", multiple=True, metavar="WORD", help="List this word's neighbours. Repeatable.")
@click.option("--similar", multiple=True, metavar="TEXT", help="List the texts most like this one. Repeatable.")
@shared.as_json
@embedding
@shared.reading
def embed(
    file: Path,
    folds: int,
    label_column: str,
    output: Path | None,
    nearest: tuple[str, ...],
    similar: tuple[str, ...],
    as_json: bool,
    model: EmotionalEmbeddings,
    options: ReadOptions,
) -> None:
    """Tune word vectors on texts of two classes, and cross-validate the classifier.

    FILE is a table, or has a text, a tab and a label on each line.
    """
    from spacy_suicide_sent.errors import InputError
    from spacy_suicide_sent.output import refuse_full_folder, staged
    from spacy_suicide_sent.words.baselines import cross_validate
    from spacy_suicide_sent.words.embeddings import unit_vectors

    from ..corpus.labelled_texts import read_labelled_records, texts_and_classes

    check_output(output, [file, Path(str(model.vectors))])
    as_file = output and output.suffix.lower() in (".txt", ".vec")
    if output and not as_file:
        refuse_full_folder(output)
    records = read_labelled_records(file, options, label_column)
    texts, classes = texts_and_classes(records, label_column)
    if len(set(classes)) != 2:
        raise InputError(f"{file}: the texts must be of two classes, but they are of {len(set(classes))}")
    model.set_params(vectors=unit_vectors(model.vectors, model.messages([*texts, *similar]), model.random_state))
    authors, folds = _authors_and_folds(records, classes, folds)
    systems = cross_validate(texts, classes, model, folds, authors)

    answers: dict[str, Any] = {}
    if output or nearest or similar:
        tuned = model.fit(texts, classes).vectors_
        answers = {word: tuned.nearest(word) for word in nearest}
        answers |= {text: model.nearest_sentences(text, texts) for text in similar}
        if output:
            exported = model.public_vectors(texts)
            with staged(output) as draft:
                (exported.to_word2vec if as_file else exported.to_spacy)(draft)
    if as_json:
        return print_json({**systems[f"EWE({model.weighting})"], "systems": systems, "nearest": answers})
    print_table(({"system": name, **figures} for name, figures in systems.items()), f"Means over {folds} folds")
    for query, found in answers.items():
        print_table(({"nearest": text, "cosine": cosine} for text, cosine in found), query)
