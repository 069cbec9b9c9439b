"""Forest plots: a point and a line for each estimate and its interval."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from .estimates import Estimate, distinct
from .style import (
    BLACK,
    GREY,
    LINE_HEIGHT,
    LOOKS,
    PAGE_WIDTH,
    PALE,
    SMALL,
    add_key,
    beside,
    line_count,
    name_rows,
    shown,
    width_of,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

MOST_GROUPS = 60
MOST_MARKERS = 30
_MOST_IN_ONE_PANEL = 64  # Estimates. More would not fit on a page.
_PANEL_WIDTH = 1.35
_AXIS_HEIGHT = 0.3


def draw_points(axes: Axes, rows: Sequence[float], estimates: Sequence[Estimate], look: dict[str, Any]) -> None:
    lows, highs = [one.low for one in estimates], [one.high for one in estimates]
    axes.hlines(rows, lows, highs, color=look["color"])
    # Unclipped, so that a share of zero shows whole.
    point: dict[str, Any] = look | {"linestyle": "none", "clip_on": False, "zorder": 3}
    axes.plot([one.value for one in estimates], rows, **point)


@dataclass
class Forest:
    """A few groups share one panel. With many, each measure has its own. `remarks` go under or after measures."""

    estimates: Sequence[Estimate]
    axis_title: str
    is_signed: bool = False
    remarks: dict[str, str] = field(default_factory=dict)
    colour_of: Callable[[str], str] | None = None

    def __post_init__(self) -> None:
        if len(self.groups) > MOST_GROUPS:
            raise InputError(f"a figure holds at most {MOST_GROUPS} groups, and there are {len(self.groups):,}")

    @cached_property
    def measures(self) -> list[str]:
        return distinct(one.measure for one in self.estimates)

    @cached_property
    def groups(self) -> list[str]:
        return distinct(one.group for one in self.estimates)

    @property
    def has_panels(self) -> bool:
        if len(self.groups) > len(LOOKS):
            return True
        return len(self.groups) > 2 and len(self.estimates) > _MOST_IN_ONE_PANEL

    @property
    def height(self) -> float:
        title = _AXIS_HEIGHT + LINE_HEIGHT * line_count(self._axis_title)
        if self.has_panels:
            lines = sum(map(line_count, self._group_names)) + line_count(*self._panel_titles)
            return title + math.ceil(len(self.measures) / self._columns) * (LINE_HEIGHT * lines + _AXIS_HEIGHT + 0.15)
        return title + LINE_HEIGHT * max(sum(self._row_heights), 3)

    def draw(self, figure: Figure | SubFigure) -> None:
        self._draw_panels(figure) if self.has_panels else self._draw_together(figure.subplots())

    @property
    def _axis_title(self) -> str:
        return shown(self.axis_title, width=100 if self.has_panels else 60)

    @property
    def _group_names(self) -> list[str]:
        return [shown(group, width=32) for group in self.groups]

    @property
    def _row_names(self) -> list[str]:
        return [f"{shown(name, width=32, lines=2)} {self.remarks.get(name, '')}".rstrip() for name in self.measures]

    @property
    def _row_heights(self) -> list[float]:
        """In lines."""
        return [max(len(self.groups), line_count(name)) + 0.5 for name in self._row_names]

    @property
    def _panel_titles(self) -> list[str]:
        return [f"{shown(name, width=22)}\n{self.remarks.get(name, '')}".rstrip() for name in self.measures]

    @property
    def _columns(self) -> int:
        return min(len(self.measures), int((PAGE_WIDTH - width_of(*self._group_names)) / _PANEL_WIDTH))

    def _draw_together(self, axes: Axes) -> None:
        decimals = _decimals(self.estimates)
        row_of = dict(zip(self.measures, _striped_rows(axes, self._row_names, self._row_heights), strict=True))
        for number, group in enumerate(self.groups):
            own = [one for one in self.estimates if one.group == group]
            shift = number - (len(self.groups) - 1) / 2
            rows = [row_of[one.measure] + shift for one in own]
            draw_points(axes, rows, own, LOOKS[number] | ({"color": GREY} if self.colour_of else {}))
            if self.colour_of:
                fill = {"c": [self.colour_of(one.measure) for one in own], "edgecolors": BLACK, "linewidths": 0.5}
                axes.scatter([one.value for one in own], rows, clip_on=False, zorder=4, **fill)  # type: ignore[arg-type]
            for row, estimate in zip(rows, own, strict=True):
                beside(axes, row, estimate.in_words(decimals), fontsize=SMALL)
        self._scale(axes, ticks=7)
        axes.set_xlabel(self._axis_title)

    def _draw_panels(self, figure: Figure | SubFigure) -> None:
        grid = figure.add_gridspec(math.ceil(len(self.measures) / self._columns), self._columns)
        names, heights = self._group_names, list(map(line_count, self._group_names))
        for number, (measure, title) in enumerate(zip(self.measures, self._panel_titles, strict=True)):
            axes = figure.add_subplot(grid[number])
            rows = _striped_rows(axes, [""] * len(names) if number % self._columns else names, heights)
            row_of = dict(zip(self.groups, rows, strict=True))
            own = [one for one in self.estimates if one.measure == measure]
            draw_points(axes, [row_of[one.group] for one in own], own, LOOKS[0])
            axes.set_title(title, fontsize=SMALL, pad=3, y=1)
            self._scale(axes, ticks=3)
            for estimate in own:
                _say_what_is_missing(axes, row_of[estimate.group], estimate)
        figure.supxlabel(self._axis_title, fontsize="medium")

    def _scale(self, axes: Axes, ticks: int) -> None:
        axes.grid(axis="x")
        axes.locator_params(axis="x", nbins=ticks, steps=[1, 2, 5, 10])
        axes.spines["left"].set_visible(not self.is_signed)
        if self.is_signed:
            axes.axvline(0, color=GREY, linewidth=0.8)
        else:
            axes.set_xlim(0, max(axes.get_xlim()[1], 1))


def _striped_rows(axes: Axes, names: Sequence[str], heights: Sequence[float]) -> Array:
    middles = name_rows(axes, names, heights)
    for middle, height in zip(middles[::2], heights[::2], strict=True):
        axes.axhspan(middle - height / 2, middle + height / 2, color=PALE, linewidth=0, zorder=0, in_layout=False)
    return middles


def _say_what_is_missing(axes: Axes, row: float, estimate: Estimate) -> None:
    if math.isnan(estimate.value + estimate.low):
        edge, side = (0.02, "left") if estimate.value > sum(axes.get_xlim()) / 2 else (0.98, "right")
        words = "no estimate" if math.isnan(estimate.value) else "no interval"
        axes.text(edge, row, words, fontsize=6, color=GREY, ha=side, va="center", transform=axes.get_yaxis_transform())


def _decimals(estimates: Sequence[Estimate]) -> int:
    """One for values such as 12.3, and more where all are small."""
    largest = max(one.size for one in estimates)
    return min(max(1, math.ceil(math.log10(5 / largest)) + 1), 6) if largest > 0 else 1


def draw_forests(figure: Figure, forests: Sequence[Forest], key_title: str) -> None:
    """One above another. They have the same groups."""
    heights = [forest.height for forest in forests]
    figure.set_size_inches(PAGE_WIDTH, sum(heights))
    parts = figure.subfigures(len(forests), height_ratios=heights, squeeze=False, hspace=0.02)
    for forest, part in zip(forests, parts.flat, strict=True):
        forest.draw(part)
    if together := [forest for forest in forests if not forest.has_panels and forest.groups != [""]]:
        add_key(figure, shown(key_title, width=90), [shown(group, width=40) for group in together[0].groups])
    elif key_title:
        figure.suptitle(shown(key_title, width=90), fontsize="medium")
        figure.set_figheight(figure.get_figheight() + 2 * LINE_HEIGHT)
