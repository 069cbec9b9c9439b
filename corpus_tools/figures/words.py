"""Pictures of word scores and clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from spacy_suicide_sent.arrays import Array, unit_rows
from spacy_suicide_sent.words.scores import WordScores

from .style import BLUE, ORANGE, name_rows, shown

_POSITIVE, _NEGATIVE, _GREY = BLUE, ORANGE, "#BBBBBB"
_TOP_CLUSTERS = 30


def _signed(values: Array) -> list[str]:
    return [_POSITIVE if value > 0 else _NEGATIVE for value in values]


def _plane(vectors: Array) -> Array:
    """The first two principal components, or as many as there are."""
    from sklearn.decomposition import PCA

    count = min(2, len(vectors) - 1, vectors.shape[1])
    found = PCA(count, random_state=0).fit_transform(vectors) if count > 0 else vectors[:, :0]
    return np.pad(found, ((0, 0), (0, 2 - found.shape[1])))


def draw_top_words(figure: Any, table: WordScores, rows: Sequence[int]) -> None:
    axes = figure.subplots()
    axes.barh(range(len(rows)), table.scores[rows], color=_signed(table.scores[rows]))
    axes.set(title="The most positive and most negative words", xlabel="s(w)")
    name_rows(axes, [shown(table.words[row], lines=1) for row in rows])


def draw_histogram(figure: Any, table: WordScores) -> None:
    axes, scores = figure.subplots(), table.scores[table.scores != 0]
    axes.hist([scores[scores < 0], scores[scores > 0]], 40, (-1, 1), color=[_NEGATIVE, _POSITIVE], stacked=True)
    axes.set(title="Scores other than zero", xlabel="s(w)", ylabel="words")


def draw_pca(figure: Any, table: WordScores) -> None:
    scored = table.scores != 0
    spaces = {"Scored words before R": table.vectors.matrix, "After R": table.representations}
    for axes, (title, vectors) in zip(figure.subplots(1, 2), spaces.items(), strict=True):
        axes.scatter(*_plane(vectors[scored]).T, s=5, c=_signed(table.scores[scored]), alpha=0.6, linewidths=0)
        axes.set(title=title, xlabel="first component (blue: positive, orange: negative)", ylabel="second component")


def draw_clusters(figure: Any, words: Sequence[str], vectors: Array, clusters: Sequence[Array]) -> None:
    """The largest clusters, each named by its most central words and joined to the two nearest it."""
    axes, clusters = figure.subplots(), clusters[:_TOP_CLUSTERS]
    axes.set_axis_off()
    axes.set_title("The largest clusters; a line joins each to its two nearest" if clusters else "No cluster was found")
    if not clusters:
        return
    centres = unit_rows(np.array([vectors[members].mean(axis=0) for members in clusters]))
    # Evenly round a circle, in the order of their angles in the principal plane, so that no names overlap.
    angles = np.arctan2(*_plane(centres).T).argsort().argsort() * 2 * np.pi / len(clusters)
    places, cosines = np.column_stack([np.cos(angles), np.sin(angles)]), centres @ centres.T
    for one, others in enumerate((-cosines).argsort()[:, 1:3]):
        for other in others:
            axes.plot(*places[[one, other]].T, color=_GREY, linewidth=4 * max(cosines[one, other], 0.1), zorder=1)
    sizes = np.array(list(map(len, clusters)))
    axes.scatter(*places.T, s=40 + 260 * sizes / sizes.max(), color=_POSITIVE, zorder=2)
    for place, angle, members in zip(places, np.degrees(angles), clusters, strict=True):
        name, is_left = ", ".join(shown(words[row], lines=1) for row in members[:2]), 90 < angle < 270
        turned = {"rotation": angle + 180 * is_left, "rotation_mode": "anchor", "va": "center"}
        axes.text(*place * 1.08, f"{name} ({len(members)})", ha="right" if is_left else "left", **turned)
    axes.set(xlim=(-2.3, 2.3), ylim=(-2.3, 2.3), aspect="equal")
