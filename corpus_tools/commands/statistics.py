"""The commands that give a paper its figures: shares, compare and per-author."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options as shared
from .streams import check_output, for_model, say_what_is_unlabelled, warn, whole_corpus, with_progress
from .terminal import print_table, say

if TYPE_CHECKING:
    from ..annotation.settings import AnnotatorSettings
    from ..formats.base import Fields, ReadOptions
    from ..statistics.study import Study

_SMALLEST_P_SHOWN = 0.001


@dataclass(frozen=True)
class _Job:
    """The options that all three commands have."""

    inputs: tuple[Path, ...]
    output: Path | None
    gold: bool
    group_by: str | None
    drop_repeats: bool
    pipeline: AnnotatorSettings
    options: ReadOptions

    def check(self, figure: Path | None = None, validation: Sequence[Path] = ()) -> None:
        """Before the work, so that none of it is lost to a bad name."""
        from ..corpus.files import sheet_format
        from ..figures.saving import check_picture

        for path, check_name in ((self.output, sheet_format), (figure, check_picture)):
            if path:
                check_output(path, [*self.inputs, *validation])
                check_name(path)

    def study(self, columns: Sequence[str] | None, validation: Sequence[Path] = (), style: Any = None) -> Study:
        from ..corpus.files import read_strictly
        from ..formats.base import ReadOptions
        from ..statistics.study import StudySettings

        options = replace(for_model(self.options, self.pipeline), for_labelling=not self.gold)
        sample = whole_corpus(validation, ReadOptions(scheme=options.scheme)) if validation else None
        records = with_progress(read_strictly(self.inputs, options, warn))
        if self.gold:
            records = list(records)
            say_what_is_unlabelled(records)
        say_what_is_unlabelled(sample or ())
        settings = StudySettings(self.pipeline, self.gold, self.group_by, self.drop_repeats, style)
        return settings.study(records, columns, sample)

    def give(self, study: Study, rows: list[Fields], shown: list[Fields], subject: str) -> None:
        """`shown` is what a terminal gets, if there is no file."""
        from ..corpus.files import write_sheet

        if self.gold:
            say(f"{subject} of the gold labels")
        elif study.sample is None:
            say(f"{subject} of predicted labels; the intervals leave out the model's errors")
        else:
            documents = max(len(one.rows) for one in study.sample.values())
            say(f"{subject} corrected for the model's errors, from {documents:,} labelled documents")
        for note in study.corpus.remarks.notes:
            say(note)
        for message in study.corpus.remarks.warnings:
            warn(message)
        if self.output:
            write_sheet(rows, self.output)
        else:
            print_table(shown)


def _style(markers: bool, dictionaries: tuple[str, ...]) -> Any:
    from spacy_suicide_sent.authors.markers import StyleCounter

    return StyleCounter.of("en", dictionaries) if markers or dictionaries else None


_job = shared.option_group(
    "job",
    _Job,
    inputs=shared.corpora,
    output=shared.output("Write the table here."),
    gold=click.option("--gold", is_flag=True, help="Count the corpus's own labels rather than a model's."),
    group_by=click.option("--group-by", metavar="COLUMN", help="The authors, if not author, user or the like."),
    drop_repeats=shared.drop_repeats,
    pipeline=shared.annotating,
    options=shared.reading,
)
_markers = shared.option_group(
    "style",
    _style,
    markers=click.option("--markers", is_flag=True, help="Add the style markers."),
    dictionaries=shared.dictionaries,
)
_validation = click.option(
    "--validation",
    multiple=True,
    type=shared.PATH,
    help="A labelled sample, to correct the model's errors. Repeatable.",
)
_bin = click.option("--bin", metavar="WIDTH", help="Gather numbers by 10, say, or dates by month, year or decade.")
_figure = click.option("--figure", type=shared.PATH, help="Also draw it, as .svg, .pdf or .png.")


def _share_in_brief(row: Fields, unit: str) -> Fields:
    """A corrected row is too wide for a terminal, so it shows one unit."""
    names = list(row)
    if "validated_documents" in row:
        figures = (f"{unit}_share", f"{unit}_low", f"{unit}_high", f"uncorrected_{unit}_share", f"{unit}_more_to_label")
        names = [*names[: names.index("label") + 1], *figures]
    return {name: row[name] for name in names if name in row and name != "clustered_by"}


@click.command()
@click.option("--by", multiple=True, metavar="COLUMN", help="A column to break the shares down by. Repeatable.")
@_bin
@_validation
@click.option("--width", type=float, help="Say how many more documents to label for an interval so wide, such as 0.05.")
@_figure
@click.option("--unit", type=click.Choice(["sentence", "document"]), default="sentence", help="The share to show.")
@click.option("--label", "labels", multiple=True, metavar="NAME", help="Give only this label. Repeatable.")
@_job
def shares(
    job: _Job,
    by: tuple[str, ...],
    bin: str | None,
    validation: tuple[Path, ...],
    width: float | None,
    figure: Path | None,
    unit: str,
    labels: tuple[str, ...],
) -> None:
    """Give each label's share of sentences and documents, with intervals.

    Predictions are counted as they are, and anything else is annotated first, unless --gold is given.
    """
    from ..statistics.shares import Shares

    job.check(figure, validation)
    study = job.study(by, validation)
    rows = Shares(by, labels, bin, width).rows(study)
    job.give(study, rows, [_share_in_brief(row, unit) for row in rows], "Shares")
    if figure:
        from ..figures.intervals import draw_shares, draw_trajectories
        from ..figures.saving import picture

        with picture(figure) as drawing:
            if by and (bin or study.corpus.column(by[0]).is_scale):
                draw_trajectories(drawing, rows, by[0], by[1:], unit)
            else:
                draw_shares(drawing, rows, by, unit)


def _effects_in_brief(rows: list[Fields]) -> list[Fields]:
    """A test of several groups at once stands only on its measure's first row, where it is not taken for a row's."""
    is_trend, has_several = bool(rows[0]["per"]), len({row["group"] for row in rows}) > 1
    names = ["measure", "mean"] if is_trend else ["measure", "group", "mean", "reference_mean"]
    brief: list[Fields] = []
    for row in rows:
        cells = {name: row[name] for name in names}
        for name in ("effect", "low", "high"):
            cells[name] = f"{row[name]:.3g}" if is_trend and row[name] else row[name]
        for name in ("effect_p", "p", "q") if has_several else ("p", "q"):
            cells[name] = f"<{_SMALLEST_P_SHOWN}" if row[name] < _SMALLEST_P_SHOWN else f"{row[name]:.3f}"
        if brief and brief[-1]["measure"] == row["measure"]:
            cells |= {"p": "", "q": ""}
        brief.append(cells)
    return brief


@click.command()
@click.option("--by", required=True, metavar="COLUMN", help="Groups, a number or a date; or post_number.")
@click.option("--treat-as", type=click.Choice(["groups", "number"]), help="If the column's cells mislead.")
@_bin
@click.option("--reference", metavar="GROUP", help="The group that the others are set against, if not the first.")
@click.option("--adjust", multiple=True, metavar="COLUMN", help="A covariate. Repeatable.")
@click.option("--length/--no-length", default=True, help="Compare texts of like length.")
@click.option("--within-authors", is_flag=True, help="Compare each author only with themselves.")
@click.option(
    "--measure", "measures", multiple=True, metavar="NAME", help="Test only this label or marker. Repeatable."
)
@_markers
@_validation
@_figure
@_job
def compare(job: _Job, style: Any, validation: tuple[Path, ...], figure: Path | None, **settings: Any) -> None:
    """Compare labels across groups, or along a number or a date.

    Effects have 95% intervals, allow for the texts' length and their authors, and are corrected for false
    discoveries in the column q.
    """
    from ..statistics.comparison import comparison_rows
    from ..statistics.question import Comparison

    job.check(figure, validation)
    comparison = Comparison(**settings)
    study = job.study(comparison.columns, validation, style)
    rows = comparison_rows(study, comparison)
    job.give(study, rows, _effects_in_brief(rows), "Comparison")
    if figure:
        from ..figures.intervals import draw_effects
        from ..figures.saving import picture

        with picture(figure) as drawing:
            draw_effects(drawing, rows)


@click.command("per-author")
@_markers
@_job
def per_author(job: _Job, style: Any) -> None:
    """Give a row for each author, with each label's share and its change over their posts."""
    from ..statistics.per_author import author_rows

    job.check()
    study = job.study(None, style=style)
    rows = author_rows(study)
    job.give(study, rows, rows, "Shares")
