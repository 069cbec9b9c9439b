"""A row for each author: their details, their measures, and how those changed over their posts."""

import numpy as np
import pandas as pd

from spacy_suicide_sent.arrays import Array

from ..annotation.frames import plain_rows
from ..corpus.records import source_name
from ..formats.base import Fields
from ..formats.columns import cell_text
from .measures import measures_of
from .study import Study

_DECIMALS = 4


def _own_details(details: list[Fields], authors: Array, author_column: str) -> list[str]:
    """The columns that describe the writer, because no author has two values in them."""
    names = dict.fromkeys(name for one in details for name in one)
    return [
        name
        for name in names
        if name != author_column
        and pd.Series([cell_text(one.get(name)).strip() for one in details]).groupby(authors).nunique().max() == 1
    ]


def _means(values: Array, weights: Array, authors: Array) -> Array:
    """For each author, or NaN where their weights are all 0."""
    with np.errstate(invalid="ignore"):
        return np.bincount(authors, np.nan_to_num(values) * weights) / np.bincount(authors, weights)


def author_rows(study: Study) -> list[Fields]:
    """A change is the later half of an author's posts less the earlier half. A middle post is in neither."""
    corpus = study.corpus
    numbers, column = corpus.post_numbers, corpus.author_column
    assert column
    rows = np.flatnonzero(corpus.has_author & (corpus.sentences > 0))
    if left_out := len(corpus) - len(rows):
        corpus.remarks.warnings.append(f"left out {left_out:,} document(s) with no author or no English sentence")
    if not len(rows):
        return []
    authors, _ = pd.factorize(corpus.authors[rows])
    middle = (pd.Series(numbers[rows]).groupby(authors).transform("max").to_numpy() + 1) / 2
    is_earlier, is_later = numbers[rows] < middle, numbers[rows] > middle

    table = {"documents": np.bincount(authors), "sentences": np.bincount(authors, corpus.sentences[rows]).astype(int)}
    changes = {}
    for measure in measures_of(study):
        values, weights = measure.values[rows], (measure.lengths * measure.is_known)[rows]
        if measure.name == "word_count":
            weights = np.sign(weights)
        table[f"{measure.name}_share" if measure.kind == "label" else measure.name] = _means(values, weights, authors)
        earlier, later = (_means(values, weights * half, authors) for half in (is_earlier, is_later))
        changes[f"{measure.name}_change"] = later - earlier
    figures = pd.DataFrame(table | changes).round(_DECIMALS)

    details = [corpus.details[row] for row in rows]
    named = next(name for one in details for name in one if name.lower().removeprefix("source_") == column.lower())
    kept = [named, *_own_details(details, authors, named)]
    _, firsts = np.unique(authors, return_index=True)
    return [
        {source_name(name, own) if name in own else name: details[first].get(name) for name in kept} | own
        for first, own in zip(firsts, plain_rows(figures), strict=True)
    ]
