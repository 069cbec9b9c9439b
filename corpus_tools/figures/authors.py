"""Pictures of how two groups' markers differ, and of one author over time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from spacy_suicide_sent.arrays import Array

from .estimates import Estimate, probability_in_words
from .forest import MOST_MARKERS, Forest, draw_forests
from .style import BLUE, GREY, ORANGE, PAGE_WIDTH, add_note

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _tests_in_words(row: dict) -> str:
    tests = [probability_in_words("p", row["kruskal_p"]), probability_in_words("q", row["kruskal_p_corrected"])]
    return ("" if row["dropped"] else "† ") + (f"({', '.join(tests)})" if all(tests) else "")


def draw_group_differences(figure: Figure, rows: Sequence[dict], positive: str, negative: str, segments: bool) -> None:
    """The rows are those of `compare_groups`, and `positive` and `negative` are the classes' names."""
    drawn = rows[:MOST_MARKERS]
    estimates = [
        Estimate.of(row["marker"], "", (row["cliffs_delta"], row["cliffs_delta_low"], row["cliffs_delta_high"]))
        for row in drawn
    ]
    title = f"Cliff's delta (above 0: more in {positive} than in {negative})"
    remarks = {row["marker"]: _tests_in_words(row) for row in drawn}
    draw_forests(figure, [Forest(estimates, title, is_signed=True, remarks=remarks)], key_title="")
    add_note(
        figure,
        f"The {len(drawn)} largest differences among {len(rows)} markers. Lines are 95% confidence intervals for each "
        "alone. p is from the Kruskal-Wallis test, and q is p corrected for false discoveries. † marks those that the "
        "paper's rule selects, which goes by p and not by q."
        + (" One author's segments are not independent, so the intervals, p and q are too small." if segments else ""),
    )


def draw_author(figure: Figure, scores: Array, alerted: Array, threshold: float, emotions: dict[str, Array]) -> None:
    figure.set_size_inches(PAGE_WIDTH, 5)
    upper, lower = figure.subplots(2, 1, sharex=True, height_ratios=[2, 3])
    writings = np.arange(1, len(scores) + 1)
    upper.plot(writings, scores, color=BLUE, marker=".", label="score so far")
    upper.axhline(threshold, color=GREY, linestyle="--", label="alert threshold")
    if alerted.any():
        upper.axvline(alerted.argmax() + 1, color=ORANGE, label="alert")
    upper.set(ylim=(0, 1.03), ylabel="score")
    upper.legend()
    extent = (0.5, len(scores) + 0.5, len(emotions) - 0.5, -0.5)
    image = lower.imshow(list(emotions.values()), "Blues", vmin=0, vmax=1, aspect="auto", extent=extent)
    lower.set(xlabel="writing", yticks=range(len(emotions)), yticklabels=list(emotions))
    lower.xaxis.get_major_locator().set_params(integer=True)
    figure.colorbar(image, ax=lower, label="highest sentence score")
