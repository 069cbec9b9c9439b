"""The commands that train."""

from __future__ import annotations

import shutil
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options as shared
from .score_tables import show_scores
from .streams import check_output, warn, warn_of_blank_cells, whole_corpus
from .terminal import say

if TYPE_CHECKING:
    from spacy_suicide_sent.labelling.model import Model

    from ..corpus.records import Record
    from ..formats.base import ReadOptions
    from ..training.recipe import Recipe


@click.command()
@click.argument("inputs", nargs=-1, type=shared.PATH, metavar="CORPUS...")
@shared.output("The model's folder.", required=True)
@shared.training
@click.option("--taught", multiple=True, type=shared.PATH, help="Another model's predictions to learn from as well.")
@shared.reading
def train(
    inputs: tuple[Path, ...], output: Path, recipe: Recipe, taught: tuple[Path, ...], options: ReadOptions
) -> None:
    """Train a model that --model and spacy.load both open.

    With --codebook the corpus may be unlabelled.
    """
    from spacy_suicide_sent.voters.fine_tuning import remove_checkpoints

    from ..training.author_folds import column_to_split_by
    from ..training.recipe import refuse_other_than_model

    check_output(output, [*inputs, *taught, *map(Path, filter(None, [recipe.settings.base]))])
    refuse_other_than_model(output)
    if not inputs and recipe.settings.system != "rules":
        raise click.UsageError("Name a corpus. Only --system rules needs none.")
    options = replace(options, scheme=recipe.scheme)
    records = [] if recipe.settings.system == "rules" else recipe.worth_reading(whole_corpus(inputs, options))
    warn_of_blank_cells(records)
    checkpoints = output.resolve().with_name(f"{output.resolve().name}.checkpoints")
    predictions = whole_corpus(taught, options) if taught else []
    group_by = column_to_split_by([*records, *predictions], recipe.group_by, warn)
    recipe = replace(recipe, group_by=group_by, settings=replace(recipe.settings, checkpoints=checkpoints))
    model = recipe.fit(records, predictions)
    recipe.save(model, output)
    remove_checkpoints(checkpoints)
    _say_what_was_trained(model, records, output)


def _say_what_was_trained(model: Model, records: list[Record], output: Path) -> None:
    from spacy_suicide_sent.schemes import shipped_scheme

    from ..corpus.records import gold_is_of_another_scheme

    gold_counts = not gold_is_of_another_scheme(records, model.labels)
    sentences = sum(
        (gold_counts and s.gold is not None) or bool(s.answers) for record in records for s in record.sentences
    )
    if model.system == "codebook":
        say(f"Trained on the codebook and {sentences:,} labelled sentences, and wrote {output}")
        for label, union in model.classifiers.unions.items():
            if score := union.held_out:
                figures = f"precision {score.precision:.2f} and recall {score.recall:.2f}"
                say(f"{label}: {figures} on your answers ({score.examples} say yes), each held out in turn")
        return
    say(f"Trained {model.system} on {sentences:,} sentences in {len(records):,} documents, and wrote {output}")
    if own := sorted(set(model.labels).difference(model.rules.labels, shipped_scheme().names)):
        say(f"Labels of your own, which have no rules: {', '.join(own)}")


@click.command()
@shared.corpora
@shared.folds
@shared.output("Also write the held-out predictions here.")
@shared.as_json
@shared.training
@shared.reading
def crossval(
    inputs: tuple[Path, ...], folds: int, output: Path | None, as_json: bool, recipe: Recipe, options: ReadOptions
) -> None:
    """Score a system on documents that it was not trained on."""
    from ..corpus.files import write_corpus, writer_for
    from ..corpus.records import Record
    from ..evaluation.scores import Scores, labelled
    from ..evaluation.seen import seen_among
    from ..evaluation.validation import Validation
    from ..training.author_folds import column_to_split_by

    check_output(output, inputs)
    writer_for(output)
    records = labelled(whole_corpus(inputs, replace(options, scheme=recipe.scheme)))
    warn_of_blank_cells(records)
    recipe = replace(recipe, group_by=column_to_split_by(records, recipe.group_by, warn))
    predicted = recipe.cross_predict(records, folds)
    if output:
        write_corpus(predicted, output)
    labels = ([sentence["labels"] for sentence in fields["sentences"]] for fields in predicted)
    scores = Scores.of(records, labels, recipe.group_by)
    if not scores.gives_intervals:  # A few groups, such as sites, still make sound folds.
        warn(f'"{recipe.group_by}" makes only {scores.clusters} groups, which is too few to give intervals')
    name, seen = predicted[0]["model"], seen_among([Record(fields, "") for fields in predicted])
    show_scores(Validation({name: scores}, {name: seen}), recipe.settings.seed, as_json)


@click.command()
@click.argument("folder", type=shared.PATH)
def template(folder: Path) -> None:
    """Copy the spaCy project template to a new folder."""
    from spacy_suicide_sent.output import refuse_full_folder, staged

    refuse_full_folder(folder)
    source = Path(str(files("spacy_suicide_sent.template")))
    with staged(folder) as draft:
        shutil.copytree(source, draft, ignore=shutil.ignore_patterns("__*__*", "work", "project.lock"))
    say(f"Now run: python -m spacy project run all {folder}")
