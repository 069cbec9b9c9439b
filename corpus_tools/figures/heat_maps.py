"""Tables whose cells are shaded on one scale."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .style import LINE_HEIGHT, PAGE_WIDTH, PALE, SMALL, line_count, name_rows, shown, width_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHADES = 32  # With 50 or more, matplotlib would put the key in an SVG as a bitmap.
_DARK = 0.65  # Of the scale. Beyond it white text is the easier to read.
_KEY_HEIGHT = 0.65


@dataclass(frozen=True)
class HeatMap:
    """`values` has a list for each row, with None for an empty cell. `form` is how to write one, such as "{:.1f}"."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    key_title: str
    form: str


def draw_heat_map(figure: Figure, table: HeatMap) -> None:
    from matplotlib import colormaps
    from matplotlib.ticker import MaxNLocator

    rows, columns = ([shown(name, lines=1) for name in names] for names in (table.rows, table.columns))
    cell_width = (PAGE_WIDTH - width_of(*rows)) / len(columns)
    is_slanted = width_of(*columns) > cell_width
    headings = 0.75 * width_of(*columns) if is_slanted else LINE_HEIGHT * line_count(*columns)
    figure.set_size_inches(PAGE_WIDTH, 1.7 * LINE_HEIGHT * len(rows) + headings + _KEY_HEIGHT + 0.15)

    axes, values = figure.subplots(), np.ma.masked_invalid(np.array(table.values, float))
    highest = max(values.filled(0).max(), 1)
    shades = colormaps["Blues"].resampled(_SHADES).with_extremes(bad=PALE)
    edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
    mesh = axes.pcolormesh(*edges, values, cmap=shades, vmin=0, vmax=highest, edgecolors="white", linewidth=0.5)
    size = min(SMALL, 100 * cell_width / len(table.form.format(highest)))
    for (row, column), value in np.ma.ndenumerate(values):
        look = {"fontsize": size, "color": "white" if value > _DARK * highest else "black", "in_layout": False}
        axes.text(column, row, table.form.format(value), ha="center", va="center", **look)  # type: ignore[arg-type]

    name_rows(axes, rows)
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_slanted else {}
    axes.set_xticks(range(len(columns)), columns, **slant)  # type: ignore[arg-type]
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    place = {"location": "top", "shrink": 0.6, "aspect": 30, "fraction": 0.5, "pad": 0.02}
    figure.colorbar(mesh, label=table.key_title, ticks=MaxNLocator(5, steps=[1, 2, 5, 10], integer=True), **place)  # type: ignore[arg-type]
