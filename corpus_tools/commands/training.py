"""The commands that train."""

from __future__ import annotations

import shutil
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import click

from . import options as shared
from .measuring import show_scores
from .streams import check_output, whole_corpus
from .terminal import say

if TYPE_CHECKING:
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
    """Train a model that --model and spacy.load both open."""
    from spacy_suicide_sent.schemes import shipped_scheme
    from spacy_suicide_sent.voters.fine_tuning import remove_checkpoints

    from ..evaluation.scores import labelled
    from ..training.recipe import refuse_other_than_model

    check_output(output, [*inputs, *taught, *map(Path, filter(None, [recipe.settings.base]))])
    refuse_other_than_model(output)
    if not inputs and recipe.settings.system != "rules":
        raise click.UsageError("Name a labelled corpus. Only --system rules needs none.")
    options = replace(options, scheme=recipe.scheme)
    records = [] if recipe.settings.system == "rules" else labelled(whole_corpus(inputs, options))
    checkpoints = output.resolve().with_name(f"{output.resolve().name}.checkpoints")
    recipe = replace(recipe, settings=replace(recipe.settings, checkpoints=checkpoints))
    model = recipe.fit(records, whole_corpus(taught, options) if taught else None)
    recipe.save(model, output)
    remove_checkpoints(checkpoints)
    sentences = sum(labels is not None for record in records for labels in record.gold)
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
    from ..evaluation.scores import Scores, labelled

    check_output(output, inputs)
    writer_for(output)
    records = labelled(whole_corpus(inputs, replace(options, scheme=recipe.scheme)))
    predicted = recipe.cross_predict(records, folds)
    if output:
        write_corpus(predicted, output)
    labels = ([sentence["labels"] for sentence in fields["sentences"]] for fields in predicted)
    show_scores({predicted[0]["model"]: Scores.of(records, labels, recipe.group_by)}, recipe.settings.seed, as_json)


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
