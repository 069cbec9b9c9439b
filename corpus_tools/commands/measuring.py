"""The commands that give figures."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spacy_suicide_sent.errors import InputError

from . import options as shared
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
from .terminal import print_table, printable, say

if TYPE_CHECKING:
    from spacy_suicide_sent.schemes import Scheme

    from ..annotation.settings import AnnotatorSettings
    from ..corpus.records import Record
    from ..evaluation.scores import Scores
    from ..formats.base import ReadOptions


def show_scores(
    systems: dict[str, Scores], seed: int, as_json: bool, paper: bool = False, output: Path | None = None
) -> None:
    from ..corpus.files import write_sheet
    from ..evaluation.scores import paired_difference
    from ..evaluation.tables import paper_tables, score_rows

    summaries = {name: scores.summary(seed) for name, scores in systems.items()}
    first, *others = systems
    differences = {name: paired_difference(systems[first], systems[name], seed) for name in others}
    if output:
        write_sheet(({"system": name, **row} for name in systems for row in score_rows(summaries[name])), output)
    if as_json:
        return print_json({"systems": summaries, "differences": differences} if others else summaries[first])
    tables = {
        f"{name}: {summary['sentences']:,} sentences, with 95% intervals by document": score_rows(summary)
        for name, summary in summaries.items()
    }
    for title, rows in (paper_tables(systems) if paper else tables).items():
        print_table(rows, title)
    for name, found in differences.items():
        interval = " (95% interval {:+.3f} to {:+.3f})".format(*found.interval) if found.interval else ""
        line = f"{name} less {first}: micro-F1 {found.micro_f1_difference:+.3f}{interval}"
        print(printable(f"{line}, p = {found.p_value:.3f}"))


def _places_by_label(gold: list[Record]) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for record in gold:
        for number, labels in enumerate(record.gold, 1):
            for label in labels or ():
                places.setdefault(label, []).append(f"{record.place}, sentence {number}")
    return places


def _settle_unknown_labels(gold: list[Record], systems: list[Scores], scheme: Scheme) -> None:
    """Warns of gold labels that no system knows. One that occurs once may be a note's words, so it gets a number."""
    known = set(scheme.names)
    known.update(label for one in systems for label, score in one.total.labels.items() if score.tp + score.fp)
    columns = {label for record in gold for label in record.covers or ()}
    places = _places_by_label(gold)
    unknown = [label for label in places if label not in known]
    lone = [label for label in unknown if len(places[label]) == 1 and label not in columns]
    aliases = {label: f"unknown_{number}" for number, label in enumerate(lone, 1)}
    for tally in (tally for one in systems for tally in (one.total, *one.by_group.values())):
        for label in aliases.keys() & tally.labels.keys():
            tally.labels[aliases[label]] = tally.labels.pop(label)

    if len(unknown) == len(places) > 1:
        return warn(f"the gold shares no label with the {scheme.name} scheme; check its labels and the model")
    for label in unknown:
        which = f"{places[label][0]}: what is shown as {aliases[label]}" if label in aliases else f'"{label}"'
        warn(f"{which} is not a label of the {scheme.name} scheme, and was never predicted")


@click.command()
@click.argument("inputs", nargs=-1, type=shared.PATH, required=True, metavar="GOLD...")
@click.option("--model", "models", multiple=True, help=f"{shared.MODELS} Repeat to compare.")
@click.option("--predictions", multiple=True, type=shared.PATH, help="A labelled copy of GOLD. Repeat to compare.")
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
    paper_tables: bool,
    output: Path | None,
    as_json: bool,
    group_by: str | None,
    seed: int,
    pipeline: AnnotatorSettings,
    options: ReadOptions,
) -> None:
    """Score models or predictions against gold labels.

    Each system after the first is also compared with the first, document by document.
    """
    from ..annotation.predictions import predicted_afresh
    from ..evaluation.alignment import predictions_for
    from ..evaluation.scores import Scores, labelled
    from ..formats.base import ReadOptions

    check_output(output, inputs + predictions)
    if not (models or predictions):
        models = ("default",)
    if models:
        options = for_model(options, replace(pipeline, model=models[0]))
    corpus = whole_corpus(inputs, options)
    gold = labelled(corpus)
    say_what_is_unlabelled(corpus)

    systems = {}
    for model in models:
        annotated = predicted_afresh(with_progress(gold), replace(pipeline, model=model))
        systems[model] = Scores.of_records(gold, annotated, group_by)
    for path in predictions:
        # Predictions that annotate wrote have the usual column names, whatever the gold has.
        same_kind = path.suffix == inputs[0].suffix and path.is_dir() == inputs[0].is_dir()
        given = whole_corpus([path], ReadOptions(options.format if same_kind else None, scheme=options.scheme))
        systems[str(path)] = Scores.of_records(gold, predictions_for(gold, given, str(path)), group_by)

    for name, scores in systems.items():
        if scores.not_english:
            warn(f"{name} marks {scores.not_english:,} labelled sentence(s) not_english; they are scored like the rest")
    _settle_unknown_labels(gold, list(systems.values()), options.scheme)
    if len({Path(name).name for name in systems}) == len(systems):
        systems = {Path(name).name: scores for name, scores in systems.items()}
    show_scores(systems, seed, as_json, paper_tables, output)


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
