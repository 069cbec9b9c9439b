"""Counts the labels of the lines that a corpus repeats."""

import numpy as np

from ..labelling.lookup import Lookup, line_keys
from ..training_data.training_set import TrainingSet
from ..training_data.vocabulary import document_counts


def fit_lookup(data: TrainingSet, min_documents: int, base: Lookup | None = None) -> Lookup:
    """Only labels that are known for a line count. Where the corpus has a say, it overrides `base`."""
    gold = data.countable
    labelled = ~np.isnan(gold).all(axis=1)
    if min_documents > 1:  # With 1, every line is kept, as in the paper.
        labelled[data.words.sentence[data.surnames[:-1]]] = False
    lines, gold = line_keys(data.words)[labelled], gold[labelled]
    distinct, documents = document_counts(lines, data.group[labelled])
    kept = distinct[documents >= min_documents]
    keys = np.union1d(kept, base.keys) if base else kept

    counts, totals = np.zeros((2, len(keys), len(data.labels)), np.int32)
    counted = np.isin(lines, kept)
    rows = keys.searchsorted(lines[counted])
    np.add.at(counts, rows, gold[counted] == 1)
    np.add.at(totals, rows, ~np.isnan(gold[counted]))
    if base:
        cells = keys.searchsorted(base.keys)[:, None], [data.labels.index(label) for label in base.labels]
        silent = totals[cells] == 0
        counts[cells] += base.counts * silent
        totals[cells] += base.totals * silent
    return Lookup(data.labels, keys, counts, totals)
