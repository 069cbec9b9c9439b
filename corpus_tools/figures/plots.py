"""Pictures of word scores, clusters, group differences and authors over time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.decomposition import PCA

from spacy_suicide_sent.arrays import Array, unit_rows
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.extras import require
from spacy_suicide_sent.output import staged
from spacy_suicide_sent.words.scores import WordScores

from ..commands.terminal import printable

_POSITIVE, _NEGATIVE, _GREY = "#0077BB", "#EE7733", "#BBBBBB"
_ENDINGS = (".png", ".svg", ".pdf")
_TOP_CLUSTERS, _TOP_MARKERS = 30, 30


@contextmanager
def picture(path: Path, extra: str, size: tuple[float, float]) -> Iterator[Any]:
    require(extra, "matplotlib")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    if path.suffix.lower() not in _ENDINGS:
        raise InputError(f"{path}: a picture's name ends in one of {', '.join(_ENDINGS)}")
    style = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "font.size": 9}
    with rc_context(style), staged(path) as draft:  # type: ignore[arg-type]
        figure = Figure(size, layout="constrained")
        yield figure
        figure.savefig(draft, dpi=150)


def _signed(values: Array) -> list[str]:
    return [_POSITIVE if value > 0 else _NEGATIVE for value in values]


def _plane(vectors: Array) -> Array:
    """The first two principal components, or as many as there are."""
    count = min(2, len(vectors) - 1, vectors.shape[1])
    found = PCA(count, random_state=0).fit_transform(vectors) if count > 0 else vectors[:, :0]
    return np.pad(found, ((0, 0), (0, 2 - found.shape[1])))


def draw_top_words(figure: Any, table: WordScores, rows: Sequence[int]) -> None:
    axes = figure.subplots()
    axes.barh([printable(table.words[row]) for row in rows], table.scores[rows], color=_signed(table.scores[rows]))
    axes.set(title="The most positive and most negative words", xlabel="s(w)", ylim=(len(rows), -1))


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
        name, is_left = ", ".join(printable(words[row]) for row in members[:2]), 90 < angle < 270
        turned = {"rotation": angle + 180 * is_left, "rotation_mode": "anchor", "va": "center"}
        axes.text(*place * 1.08, f"{name} ({len(members)})", ha="right" if is_left else "left", **turned)
    axes.set(xlim=(-2.3, 2.3), ylim=(-2.3, 2.3), aspect="equal")


def draw_group_differences(figure: Any, rows: Sequence[dict]) -> None:
    axes, rows = figure.subplots(), rows[:_TOP_MARKERS]
    effects = np.array([row["cliffs_delta"] for row in rows])
    colours = [_GREY if row["dropped"] else _POSITIVE for row in rows]
    bars = axes.barh([printable(row["marker"]) for row in rows], effects, color=colours)
    notes = [f"p = {row['kruskal_p_corrected']:.2g}{'' if row['dropped'] else ', selected'}" for row in rows]
    axes.bar_label(bars, notes, padding=3, fontsize=7)
    reach = 1.6 * max(np.abs(effects).max(), 0.1)
    axes.set(xlabel="Cliff's delta, above 0 where class 1 has more", xlim=(-reach, reach), ylim=(len(rows), -1))
    axes.set_title("The largest differences, with corrected Kruskal-Wallis p-values")


def draw_author(figure: Any, scores: Array, alerted: Array, threshold: float, emotions: dict[str, Array]) -> None:
    upper, lower = figure.subplots(2, 1, sharex=True, height_ratios=[2, 3])
    writings = np.arange(1, len(scores) + 1)
    upper.plot(writings, scores, color=_POSITIVE, marker=".", label="score so far")
    upper.axhline(threshold, color=_GREY, linestyle="--", label="alert threshold")
    if alerted.any():
        upper.axvline(alerted.argmax() + 1, color=_NEGATIVE, label="alert")
    upper.set(ylim=(0, 1.03), ylabel="score")
    upper.legend(frameon=False)
    extent = (0.5, len(scores) + 0.5, len(emotions) - 0.5, -0.5)
    image = lower.imshow(list(emotions.values()), "Blues", vmin=0, vmax=1, aspect="auto", extent=extent)
    lower.set(xlabel="writing", yticks=range(len(emotions)), yticklabels=list(emotions))
    lower.xaxis.get_major_locator().set_params(integer=True)
    figure.colorbar(image, ax=lower, label="highest sentence score")
