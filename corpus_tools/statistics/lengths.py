"""The lengths that a comparison holds equal, so that a longer text does not count as a more emotional one."""

from dataclasses import dataclass

import numpy as np

from spacy_suicide_sent.arrays import Array

from .measures import Measure
from .question import Question

# In real text, length explains a few hundredths of how a label's share varies. Where it explains more than this,
# the label makes the length, as when labelled sentences were added to a form. To hold it equal would hide the label.
_MOST_EXPLAINED_BY_TEXTS = 0.5
_MOST_EXPLAINED_BY_SENTENCES = 0.1


@dataclass(frozen=True)
class Length:
    """`of` is "texts" or "sentences". `values` are for the documents that are compared."""

    of: str
    values: Array

    @property
    def curve(self) -> Array:
        """Columns for the logarithm and its square."""
        logarithms = np.log(self.values) - np.log(self.values).mean()
        return np.column_stack([logarithms, logarithms**2])


def _part_explained(values: Array, length: Length, tested: Array) -> float:
    """Of what the tested columns leave."""

    def left_by(*columns: Array) -> float:
        design = np.column_stack([np.ones(len(values)), *columns])
        return float(((values - design @ np.linalg.lstsq(design, values)[0]) ** 2).mean())

    before = left_by(tested)
    return 1 - left_by(tested, length.curve) / before if before > 1e-20 else 0.0


def lengths_for(measure: Measure, question: Question, rows: Array) -> list[Length]:
    corpus = question.study.corpus
    if not question.settings.length or measure.is_a_length:
        return []
    texts = Length("texts", corpus.sentences[rows])
    if measure.kind == "marker":
        return [texts, Length("texts", measure.lengths[rows])]

    sentences = Length("sentences", corpus.sentence_lengths[rows])
    shares, tested = measure.values[rows], question.by.columns(rows)
    lengths = []
    if _part_explained(shares, texts, tested) <= _MOST_EXPLAINED_BY_TEXTS:
        lengths.append(texts)
    else:
        corpus.remarks.warnings.append(f"{measure.name} all but follows from a text's length, which is not held equal")
    if _part_explained(shares, sentences, tested) <= _MOST_EXPLAINED_BY_SENTENCES:
        lengths.append(sentences)
    return lengths
