"""The early-screening commands."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spacy_suicide_sent.authors.screening.settings import SYSTEMS, ScreeningSettings
from spacy_suicide_sent.errors import InputError

from . import options as shared
from .streams import check_output, print_json, warn, with_progress, write_or_print
from .terminal import print_table, say

if TYPE_CHECKING:
    from spacy_suicide_sent.authors.screening.histories import History
    from spacy_suicide_sent.authors.screening.model import ScreeningModel

    from ..corpus.histories import HistoryOptions
    from ..formats.base import ReadOptions

model_folder = click.argument("model", type=shared.PATH)
posts = click.argument("inputs", nargs=-1, type=shared.PATH, required=True, metavar="POSTS...")
screening = shared.option_group(
    "settings",
    ScreeningSettings,
    system=click.option("--system", type=click.Choice(SYSTEMS), default="default"),
    language=shared.language,
    dictionaries=shared.dictionaries,
    normality=shared.normality,
    seed=shared.seed,
)


def _read(inputs: tuple[Path, ...], columns: HistoryOptions, options: ReadOptions, labelled: bool) -> list[History]:
    from ..corpus.histories import read_histories

    return read_histories(*inputs, reading=options, options=columns, labelled=labelled, warn=warn)


def _load(folder: Path) -> ScreeningModel:
    from spacy_suicide_sent.authors.screening.model import ScreeningModel

    return ScreeningModel.load(folder)


def _in_words(reasons: dict[str, Any]) -> dict[str, str]:
    features = "; ".join(f"{name} {value:+.2f}" for name, value in reasons["features"])
    return {"features": features, "writings": "; ".join(map(str, reasons["writings"]))}


def _write_lines(rows: dict[str, list], output: Path) -> None:
    from spacy_suicide_sent.output import staged

    from ..formats.erisk import write_lines

    with staged(output) as draft:
        write_lines(rows, draft)


@click.group()
def screen() -> None:
    """Train and measure early screening of authors, for research.

    POSTS is a table with a column for the author, or a folder of eRisk XML files.
    """


@screen.command()
@posts
@shared.output("The model's folder.", required=True)
@screening
@shared.histories
@shared.reading
def train(
    inputs: tuple[Path, ...], output: Path, settings: ScreeningSettings, columns: HistoryOptions, options: ReadOptions
) -> None:
    """Train a model on labelled authors."""
    from spacy_suicide_sent.authors.screening.model import FILES, FORMAT
    from spacy_suicide_sent.authors.screening.training import train_screening
    from spacy_suicide_sent.output import refuse_other_folder, staged

    check_output(output, inputs)
    refuse_other_folder(output, FILES if FORMAT.folders(output) else ())
    histories = _read(inputs, columns, options, labelled=True)
    model = train_screening(histories, settings)
    with staged(output) as draft:
        model.save(draft)
    policy = f"alerts at {model.alert_threshold} from writing {min(scorer.min_writings for scorer in model.scorers)}"
    say(f"Trained {model.system} on {len(histories):,} authors, with {policy}, and wrote {output}")


@screen.command()
@model_folder
@posts
@shared.output("A table of author, score and decision.")
@click.option("--why", is_flag=True, help="Add the features and the writings behind each score.")
@shared.histories
@shared.reading
def predict(
    model: Path, inputs: tuple[Path, ...], output: Path | None, why: bool, columns: HistoryOptions, options: ReadOptions
) -> None:
    """Score each author's whole history."""
    check_output(output, inputs)
    results = with_progress(_load(model).predict(_read(inputs, columns, options, labelled=False)), unit="authors")
    explained = why or not output
    rows = (
        {key: row[key] for key in ("author", "score", "decision")} | (_in_words(row) if explained else {})
        for row in results
    )
    write_or_print(rows, output)


@screen.command()
@model_folder
@posts
@shared.output("A table, or eRisk's decisions file if its name ends in .txt.")
@shared.histories
@shared.reading
def replay(
    model: Path, inputs: tuple[Path, ...], output: Path | None, columns: HistoryOptions, options: ReadOptions
) -> None:
    """Feed the writings round by round, and record each author's alert."""
    from spacy_suicide_sent.authors.screening.screener import Screener

    check_output(output, inputs)
    screener = Screener(_load(model))
    rounds = max(
        with_progress(screener.replay(_read(inputs, columns, options, labelled=False)), unit="rounds"), default=0
    )
    decisions = {nick: [int(bool(one.alert)), one.alert or one.writings] for nick, one in screener.subjects.items()}
    if output and output.suffix.lower() == ".txt":
        _write_lines(decisions, output)
    else:
        rows = (
            {"author": nick, "score": screener.subjects[nick].score, "decision": decision, "delay": delay}
            | _in_words(screener.explain(nick))
            for nick, (decision, delay) in decisions.items()
        )
        write_or_print(rows, output)
    alerts = sum(decision for decision, _ in decisions.values())
    say(f"{alerts:,} alerts for {len(decisions):,} authors in {rounds:,} rounds")


@screen.command()
@posts
@click.option("--model", type=shared.PATH, help="Replay this trained model.")
@click.option("--decisions", type=shared.PATH, help="Score this decisions file.")
@shared.folds
@click.option("--repeats", type=click.IntRange(1), default=1, help="Of the cross-validation.")
@shared.as_json
@screening
@shared.histories
@shared.reading
def evaluate(
    inputs: tuple[Path, ...],
    model: Path | None,
    decisions: Path | None,
    folds: int,
    repeats: int,
    as_json: bool,
    settings: ScreeningSettings,
    columns: HistoryOptions,
    options: ReadOptions,
) -> None:
    """Give the eRisk measures, by default by cross-validating --system by author."""
    import numpy as np

    from spacy_suicide_sent.authors.screening import evaluation
    from spacy_suicide_sent.authors.screening.histories import labels_of
    from spacy_suicide_sent.authors.screening.metrics import decision_metrics

    from ..formats.erisk import read_decisions

    histories = _read(inputs, columns, options, labelled=True)
    labels = labels_of(histories, fewest=0)
    if decisions:
        alerts = read_decisions(decisions)
        if undecided := next((history for history in histories if history.author not in alerts), None):
            raise InputError(f"{undecided.place}: {decisions} has no line for this author")
        found = decision_metrics(labels, np.array([alerts[history.author] for history in histories]))
    elif model:
        trained = _load(model)
        found = evaluation.measures(labels, [evaluation.course_of(trained, history) for history in histories])
    else:
        models = with_progress(evaluation.held_out_models(histories, settings, folds, repeats), unit="folds")
        found = evaluation.cross_validated(histories, models)
    print_json(found) if as_json else print_table({"measure": name, "value": value} for name, value in found.items())


@screen.command()
@model_folder
@posts
@click.option("--author", required=True, help="Whom to draw.")
@shared.output("A .png, .svg or .pdf file.", required=True)
@shared.histories
@shared.reading
def plot(
    model: Path, inputs: tuple[Path, ...], author: str, output: Path, columns: HistoryOptions, options: ReadOptions
) -> None:
    """Draw one author's scores and emotions over time."""
    from ..annotation.frames import label_sentences
    from ..figures.authors import draw_author
    from ..figures.saving import check_picture, picture

    check_picture(output)
    check_output(output, inputs)
    history = next((one for one in _read(inputs, columns, options, labelled=False) if one.author == author), None)
    if not (history and history.writings):
        raise InputError(f"{inputs[0]}: found no writing by that author")
    trained = _load(model)
    highest = label_sentences(history.writings).filter(regex="^(id$|score_)").groupby("id").max()
    emotions = {name.removeprefix("score_"): column.to_numpy() for name, column in highest.items()}
    with picture(output) as figure:
        draw_author(figure, *trained.trajectory(history), trained.alert_threshold, emotions)


@screen.command()
@model_folder
@posts
@shared.output("The answer file: a line for each author, with 21 answers.", required=True)
@click.option("--answers", type=shared.PATH, help="True answers to fit to, and to be measured against.")
@shared.as_json
@shared.histories
@shared.reading
def questionnaire(
    model: Path,
    inputs: tuple[Path, ...],
    output: Path,
    answers: Path | None,
    as_json: bool,
    columns: HistoryOptions,
    options: ReadOptions,
) -> None:
    """Estimate depression-inventory answers, from a MODEL trained on depression. Its accuracy is unmeasured."""
    from spacy_suicide_sent.authors.questionnaire import Questionnaire

    from ..formats.erisk import read_answers

    check_output(output, [*inputs, *filter(None, [answers])])
    truth = read_answers(answers) if answers else None
    estimator = Questionnaire(_load(model), _read(inputs, columns, options, labelled=False))
    _write_lines(estimator.estimate(truth), output)
    if truth is not None:
        found = estimator.measure(truth)
        print_json(found) if as_json else print_table({"system": name, **figures} for name, figures in found.items())
