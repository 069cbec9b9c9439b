"""Trajectories: a panel for each label, with a line and a band for each group."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from spacy_suicide_sent.errors import InputError

from .estimates import Estimate, distinct
from .style import LINE_HEIGHT, LOOKS, PAGE_WIDTH, SMALL, add_key, key_marks, line_count, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_GROUPS = 20
_PANEL_HEIGHT = 1.35
_MOST_MARKERS = 15
_KEY_WIDTH = 18  # In letters.


@dataclass(frozen=True)
class Point:
    position: float | datetime
    estimate: Estimate


def _draw_curve(axes: Axes, points: Sequence[Point], look: dict[str, Any]) -> None:
    points = sorted(points, key=lambda point: point.position)
    positions = np.array([point.position for point in points])
    values, lows, highs = np.array([(one.estimate.value, one.estimate.low, one.estimate.high) for one in points]).T
    axes.fill_between(positions, lows, highs, color=look["color"], alpha=0.16, linewidth=0)
    # A point with no neighbour would have no band, and no line.
    has_band = np.pad(~np.isnan(lows), 1)
    alone = ~(has_band[:-2] | has_band[2:])
    axes.vlines(positions[alone], lows[alone], highs[alone], color=look["color"], alpha=0.4)
    marked = alone | (np.arange(len(points)) % math.ceil(len(points) / _MOST_MARKERS) == 0)
    axes.plot(positions, values, **look, markersize=2.8, markevery=marked.tolist(), clip_on=False, in_layout=False)


def _scale(axes: Axes, positions: Sequence[Any]) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    axes.update_datalim([(axes.convert_xunits(end), 0) for end in (min(positions), max(positions))])
    axes.autoscale_view()
    axes.set_ylim(0, max(axes.get_ylim()[1], 1))
    axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
    axes.tick_params(labelsize=SMALL)
    axes.grid(axis="y")
    if isinstance(positions[0], datetime):
        locator = AutoDateLocator(minticks=2, maxticks=5)
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
        axes.xaxis.get_offset_text().set_fontsize(SMALL)
    else:
        axes.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10], integer=all(one % 1 == 0 for one in positions))
        axes.ticklabel_format(axis="x", useOffset=False)


def _add_column_key(axes: Axes, title: str, groups: Sequence[str]) -> None:
    names = [shown(group, width=_KEY_WIDTH) for group in groups]
    marks, title = key_marks(len(groups), with_dashes=True), shown(title, width=_KEY_WIDTH)
    axes.legend(
        marks, names, title=title, loc="lower center", bbox_to_anchor=(0.5, 1.12), fontsize=SMALL, handlelength=2.6
    )


def draw_curves(figure: Figure, points: Sequence[Point], along: str, axis_title: str, key_title: str) -> None:
    """More groups than one panel can hold are divided among columns, and each label then has a row."""
    curves: dict[tuple[str, str], list[Point]] = defaultdict(list)
    for point in points:
        curves[point.estimate.measure, point.estimate.group].append(point)
    labels, groups = distinct(label for label, _ in curves), distinct(group for _, group in curves)
    if len(groups) > MOST_GROUPS:
        raise InputError(f"a figure holds the trajectories of at most {MOST_GROUPS} groups, not {len(groups):,}")
    size = math.ceil(len(groups) / math.ceil(len(groups) / len(LOOKS)))
    sets = [groups[start : start + size] for start in range(0, len(groups), size)]
    panels = [(label, members) for label in labels for members in sets]
    columns = len(sets) if len(sets) > 1 else min(len(labels), 3 if len(labels) <= 15 else 4)
    rows = math.ceil(len(panels) / columns)
    figure.set_size_inches(PAGE_WIDTH, max(rows * _PANEL_HEIGHT, 2) + 0.3)
    body = figure.add_subfigure(figure.add_gridspec()[0])  # Its axis titles leave the figure's own for the note.
    grid, positions = body.add_gridspec(rows, columns), distinct(point.position for point in points)
    for number, (label, members) in enumerate(panels):
        # A label's panels share one scale.
        axes = body.add_subplot(grid[number], sharey=body.axes[-1] if number % len(sets) else None)
        for group, look in zip(members, LOOKS, strict=False):
            if (label, group) in curves:
                _draw_curve(axes, curves[label, group], look)
        axes.set_title(shown(label, width=22), fontsize=SMALL, pad=3, y=1)
        if len(sets) > 1 and number < len(sets):
            _add_column_key(axes, key_title, members)
    for axes in body.axes:
        _scale(axes, positions)
    body.supxlabel(shown(along, width=90), fontsize="medium")
    body.supylabel(axis_title, fontsize="medium")
    if len(sets) > 1:
        key_lines = 2 + size * line_count(*(shown(group, width=_KEY_WIDTH) for group in groups))
        figure.set_figheight(figure.get_figheight() + LINE_HEIGHT * key_lines)
    elif key_title:
        add_key(figure, shown(key_title, width=90), [shown(group, width=40) for group in groups], with_dashes=True)
