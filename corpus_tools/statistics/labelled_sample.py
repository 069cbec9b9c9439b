"""Sets a labelled sample against the predictions for the corpus that it was drawn from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.loading import SHIPPED_SCHEMES
from spacy_suicide_sent.schemes import shipped_scheme

from ..corpus.records import Record, without_predictions
from ..evaluation.alignment import counterparts, labels_on
from .correction import Errors
from .design import sample_weights
from .documents import CountedCorpus
from .proportions import Counts
from .sample_checks import check_drawn_from, refuse_half_done

FEWEST_VALIDATED = 5
_SCHEME_NAMES = tuple(dict.fromkeys(SHIPPED_SCHEMES.values()))


@dataclass
class _Checked:
    """A document of the sample. The counts are of the predictions' sentences that a person has labelled."""

    row: int
    gold: Record
    sentences: int = 0
    predicted: Counter[str] = field(default_factory=Counter)
    given: Counter[str] = field(default_factory=Counter)
    both: Counter[str] = field(default_factory=Counter)

    def compare(self, prediction: Record) -> None:
        people = Record(without_predictions(self.gold), self.gold.place)
        for sentence, given in zip(prediction.sentences, labels_on(prediction, people), strict=True):
            if given is not None and not sentence.not_english and (predicted := sentence.labels) is not None:
                self.sentences += 1
                self.predicted.update(predicted)
                self.given.update(given)
                self.both.update(set(given).intersection(predicted))


@dataclass
class LabelInSample:
    """One label's counts. `rows` are the documents' rows in the corpus, and `weights` are those of their drawing."""

    rows: Array
    weights: Array
    sentences: Array
    predicted: Array
    given: Array
    both: Array

    def among(self, rows: Array) -> "LabelInSample":
        kept = np.isin(self.rows, rows)
        return LabelInSample(**{name: values[kept] for name, values in vars(self).items()})

    def sentence_errors(self, corpus: CountedCorpus) -> Errors:
        """A document's labelled sentences stand for any that were passed over."""
        clusters, weights = corpus.clusters[self.rows], self.weights * corpus.sentences[self.rows] / self.sentences
        return Errors(
            confirmed=Counts(self.both, self.predicted, clusters, weights),
            missed=Counts(self.given - self.both, self.sentences - self.predicted, clusters, weights),
        )

    def document_errors(self, corpus: CountedCorpus) -> Errors:
        clusters, predicted, given = corpus.clusters[self.rows], self.predicted.clip(0, 1), self.given.clip(0, 1)
        return Errors(
            confirmed=Counts(given * predicted, predicted, clusters, self.weights),
            missed=Counts(given * (1 - predicted), 1 - predicted, clusters, self.weights),
        )


def _matched(gold: Sequence[Record], predictions: Iterable[Record], corpus: CountedCorpus) -> list[_Checked]:
    checked: list[_Checked] = []
    pairs = list(zip(gold, counterparts(list(gold), predictions), strict=True))
    found = {"".join(record.text.split()) for record, prediction in pairs if prediction}
    for record, prediction in pairs:
        if prediction is None and "".join(record.text.split()) in found:
            raise InputError(f"{record.place}: this document is labelled twice; merge the labels with agree")
        if prediction is None:
            raise InputError(
                f"{record.place}: the corpus has no document with this text; give the whole corpus that the sample "
                "was drawn from (--by then gives its groups), and keep every row and text of the sample as it was"
            )
        checked.append(_Checked(corpus.row_of(prediction), record))
        checked[-1].compare(prediction)
    return checked


def labels_looked_for(labels: Sequence[str], given: set[str]) -> list[str]:
    """Where a model has two schemes and people gave no label of one, they were not looking for it."""

    def scheme_of(label: str) -> str:
        return next((name for name in _SCHEME_NAMES if label in shipped_scheme(name).names), "a codebook")

    used = {scheme_of(label) for label in given.intersection(labels)}
    if not given and len(schemes := set(map(scheme_of, labels))) == 1:
        used = schemes
    return [label for label in labels if scheme_of(label) in used]


def validated(gold: Sequence[Record], predictions: Iterable[Record], corpus: CountedCorpus) -> dict[str, LabelInSample]:
    """Each label that people looked for. `predictions` are read to their end, and `corpus` is counting them."""
    refuse_half_done(gold)
    matched = _matched(gold, predictions, corpus)
    checked = [one for one in matched if one.sentences and 2 * one.sentences >= corpus.sentences[one.row]]
    remarks = corpus.remarks
    if unfinished := len(matched) - len(checked):
        remarks.notes.append(f"Passed over {unfinished:,} document(s) that are less than half labelled, or not English")
    if len(checked) < FEWEST_VALIDATED:
        raise InputError(f"{gold[0].place}: a correction needs at least {FEWEST_VALIDATED} labelled documents")

    given = {label for one in checked for label in one.given}
    for scheme in map(shipped_scheme, _SCHEME_NAMES):
        if not set(scheme.names).isdisjoint(corpus.labels):
            corpus.include(given.intersection(scheme.names))
    if not (labels := labels_looked_for(corpus.labels, given)):
        raise InputError(f"{gold[0].place}: the labelled sample shares no label with the predictions")
    if unknown := [one.gold.place for one in checked if not set(one.given).issubset(corpus.labels)]:
        remarks.warnings.append(f"{unknown[0]}: passed over labels that the model lacks, in {len(unknown)} document(s)")
    records, rows = [one.gold for one in checked], np.array([one.row for one in checked])
    check_drawn_from(corpus, records, rows)
    if len(labels) < len(corpus.labels):
        remarks.warnings.append("the sample has no label of the other scheme, so that one cannot be corrected")

    weights, sentences = sample_weights(records), np.array([one.sentences for one in checked])

    def counts_of(label: str) -> LabelInSample:
        counts = np.array([(one.predicted[label], one.given[label], one.both[label]) for one in checked])
        is_covered = [record.covers is None or label in record.covers for record in records]
        return LabelInSample(rows, weights, sentences, *counts.T).among(rows[is_covered])

    return {label: found for label in labels if len((found := counts_of(label)).rows)}
