"""Draws the tables of `shares` and `compare`. Each function sets its figure's size."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from spacy_suicide_sent.errors import InputError

from .curves import Point, draw_curves
from .estimates import Estimate, distinct, probability_in_words
from .forest import MOST_MARKERS, Forest, draw_forests
from .style import add_note

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..formats.base import Fields

_PER_CENT = 100
_OWN_SCALES = "Each panel has its own scale."


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _cell(row: Fields, column: str) -> str:
    """In one of the user's columns of a table of shares."""
    from ..statistics.shares import heading_of

    return _text(row[heading_of(column)])


def _share(row: Fields, by: Sequence[str], unit: str) -> Estimate:
    group = ", ".join(_cell(row, column) or "(blank)" for column in by)
    return Estimate.of(row["label"], group, (row[f"{unit}_{part}"] for part in ("share", "low", "high")), _PER_CENT)


def _commonest_first(rows: Iterable[Fields], unit: str) -> list[Fields]:
    rows = _some(rows)
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row["label"]] += max(_share(row, (), unit).size, 0) * row[f"{unit}s"]
    return sorted(rows, key=lambda row: -totals[row["label"]])


def _some(rows: Iterable[Fields]) -> list[Fields]:
    if not (rows := list(rows)):
        raise InputError("there is nothing to draw, because the table has no figures")
    return rows


def _correction(rows: Sequence[Fields], subject: str) -> str:
    if any(row.get("validated_documents") for row in rows):
        return f"{subject} and their intervals are corrected for the model's errors, with a labelled sample."
    return f"{subject} and their intervals are not corrected for errors in the labels."


def _about_shares(rows: Sequence[Fields]) -> str:
    clusters = f"Clustered by {column}. " if (column := rows[0].get("clustered_by")) else ""
    return clusters + _correction(rows, "The shares")


def draw_shares(
    figure: Figure,
    rows: Iterable[Fields],
    by: Sequence[str] = (),
    unit: str = "sentence",
    colour_of: Callable[[str], str] | None = None,
) -> None:
    """`unit` is sentence or document. `colour_of` gives each label's colour, for a figure with no groups."""
    rows = _commonest_first(rows, unit)
    forest = Forest(
        [_share(row, by, unit) for row in rows], f"{unit.capitalize()}s with the label (%)", colour_of=colour_of
    )
    draw_forests(figure, [forest], ", ".join(by))
    scales = _OWN_SCALES if forest.has_panels else ""
    add_note(figure, f"Lines are 95% confidence intervals. {_about_shares(rows)} {scales}")


def _positions(rows: Sequence[Fields], along: str) -> dict[str, float | datetime]:
    """Where each of the column's numbers or dates lies on an axis. Blank and missing cells have no place."""
    from ..statistics.columns import Column

    cells = distinct(_cell(row, along) for row in rows)
    scale = Column(along, cells, places=["the figure"] * len(cells)).scale
    return {
        cell: datetime(1970, 1, 1) + timedelta(seconds=value) if scale.is_date else value
        for cell, value in zip(cells, scale.values.tolist(), strict=True)
        if not math.isnan(value)
    }


def draw_trajectories(
    figure: Figure, rows: Iterable[Fields], along: str, by: Sequence[str] = (), unit: str = "sentence"
) -> None:
    """Shares along a column of numbers or dates, with a line for each combination of the other columns `by`."""
    rows, by = _commonest_first(rows, unit), [column for column in by if column != along]
    positions = _positions(rows, along)
    placed = _some(row for row in rows if _cell(row, along) in positions)
    points = [Point(positions[_cell(row, along)], _share(row, by, unit)) for row in placed]
    draw_curves(figure, points, along, f"{unit.capitalize()}s with the label (%)", ", ".join(by))
    left_out = f"Documents with no {along} are left out." if len(points) < len(rows) else ""
    bands = "Bands are 95% confidence intervals at each point."
    add_note(figure, f"{bands} {_about_shares(rows)} Each label has its own scale. {left_out}")


def _effects(rows: Sequence[Fields], units: str, scale: float, most: int | None = None) -> Forest:
    """The measures with the largest effects come first."""
    first = rows[0]
    is_trend = bool(first["per"])
    estimates = [
        Estimate.of(
            row["measure"],
            "" if is_trend else _text(row["group"]) or "(blank)",
            (row["effect"], row["low"], row["high"]),
            scale,
        )
        for row in rows
    ]
    measures = distinct(one.measure for one in sorted(estimates, key=lambda one: -one.size))[:most]
    estimates = [one for one in estimates if one.measure in measures]
    estimates.sort(key=lambda one: measures.index(one.measure))
    if is_trend:
        step = first["per"] if str(first["per"]).isalpha() else f"rise of {first['per']}"
        title = f"Change per {step} in {first['by']} ({units})"
    else:
        title = f'Difference from {first["by"]} "{_text(first["reference"])}" ({units})'
    remarks = {row["measure"]: f"({q})" for row in rows if (q := probability_in_words("q", row["q"]))}
    return Forest(estimates, title, is_signed=True, remarks=remarks)


def draw_effects(figure: Figure, rows: Iterable[Fields]) -> None:
    """Labels and markers have different units, so each kind has its own axis."""
    rows = _some(rows)
    labels, markers = ([row for row in rows if row["kind"] == kind] for kind in ("label", "marker"))
    forests = [_effects(labels, "percentage points of sentences", _PER_CENT)] if labels else []
    forests += [_effects(markers, "standard deviations", 1, MOST_MARKERS)] if markers else []
    first, marker_count = rows[0], len(distinct(row["measure"] for row in markers))
    draw_forests(figure, forests, "" if first["per"] else first["by"])

    adjusted_for = "; ".join(distinct(str(row["adjusted_for"]) for row in rows if row["adjusted_for"]))
    sentences = [
        "Lines are 95% confidence intervals for each effect alone, and q is p corrected for false discoveries.",
        len(forests[0].groups) > 1 and "Each q tests all the groups at once.",
        first["within_authors"] and "The effects are within authors.",
        adjusted_for and f"Adjusted for {adjusted_for}.",
        first["clustered_by"] and f"Clustered by {first['clustered_by']}.",
        labels and _correction(labels, "The labels' effects"),
        marker_count > MOST_MARKERS and f"Of {marker_count} markers, the {MOST_MARKERS} largest effects are drawn.",
        any(forest.has_panels for forest in forests) and _OWN_SCALES,
    ]
    add_note(figure, " ".join(str(sentence) for sentence in sentences if sentence))
