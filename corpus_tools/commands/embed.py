"""`words embed`: emotional word embeddings."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .streams import check_output, print_json
from .terminal import print_table

if TYPE_CHECKING:
    from spacy_suicide_sent.words.embeddings import EmotionalEmbeddings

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

    from ..corpus.labelled_texts import read_labelled_texts

    check_output(output, [file, Path(str(model.vectors))])
    as_file = output and output.suffix.lower() in (".txt", ".vec")
    if output and not as_file:
        refuse_full_folder(output)
    texts, classes = read_labelled_texts(file, options, label_column)
    if len(set(classes)) != 2:
        raise InputError(f"{file}: the texts must be of two classes, but they are of {len(set(classes))}")
    model.set_params(vectors=unit_vectors(model.vectors, model.messages([*texts, *similar]), model.random_state))
    systems = cross_validate(texts, classes, model, folds)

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
