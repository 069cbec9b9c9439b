"""What the word commands list."""

import numpy as np

from spacy_suicide_sent.arrays import Array, unit_rows
from spacy_suicide_sent.words.clustering import NOISE, HyperoctantClustering
from spacy_suicide_sent.words.scores import WordScores

from ..formats.base import Fields


def top_rows(table: WordScores, count: int, with_seeds: bool) -> list[int]:
    """The `count` most positive words' rows, then those of the most negative."""
    rows = [row for row in (-table.scores).argsort(kind="stable").tolist() if table.scores[row]]
    rows = [row for row in rows if with_seeds or table.seeds[row] != table.words[row]]
    negative = [row for row in rows if table.scores[row] < 0]
    return rows[: min(count, len(rows) - len(negative))] + negative[-count:]


def changes(table: WordScores, other: WordScores, count: int) -> list[Fields]:
    """The words whose scores differ most between two tables."""
    pairs = {word: (table.score_of(word), other.score_of(word)) for word in sorted({*table.words, *other.words})}
    moved = sorted((word for word, (a, b) in pairs.items() if a != b), key=lambda w: -abs(pairs[w][0] - pairs[w][1]))
    return [{"word": word, "score": pairs[word][0], "other_score": pairs[word][1]} for word in moved[:count]]


def clusters_of(vectors: Array, clusterer: HyperoctantClustering) -> list[Array]:
    """Each cluster's rows, the most central first; the largest cluster first."""
    labels, units, clusters = clusterer.fit_predict(vectors), unit_rows(vectors), []
    for label in np.unique(labels[labels != NOISE]):
        members = (labels == label).nonzero()[0]
        clusters.append(members[(-units[members] @ units[members].mean(axis=0)).argsort(kind="stable")])
    return sorted(clusters, key=len, reverse=True)
