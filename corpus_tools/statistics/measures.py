"""What is compared: each document's share of sentences with a label, or its value of a style marker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label

from .labelled_sample import LabelInSample
from .regression import Outcome
from .study import Study


@dataclass(frozen=True)
class Measure:
    """Each array has a value for each document. `lengths` are sentences for a label, and words for a marker."""

    name: str
    kind: str
    values: Array
    lengths: Array
    is_known: Array
    sample: LabelInSample | None = None

    @property
    def is_a_length(self) -> bool:
        return self.kind == "marker" and self.name in ("word_count", "words_per_sentence")

    def outcome(self, study: Study, rows: Array, groups: Array) -> Outcome:
        """For the documents in `rows`, which are in these groups."""
        values, lengths = self.values[rows], self.lengths[rows]
        if self.kind == "marker":
            return Outcome(values, np.zeros(len(rows)), np.full(len(rows), values.var() * 1e-12))
        if self.sample:
            return _corrected(study, values, lengths, rows, groups, self.sample.among(rows))
        return Outcome(values, np.zeros(len(rows)), _one_case_in(lengths.sum()) / lengths)


def _one_case_in(sentences: float) -> float:
    """A sentence's variance. No number of sentences shows that a thing is rarer than once in all of them."""
    return 1 / sentences


def _corrected(
    study: Study, predicted: Array, sentences: Array, rows: Array, groups: Array, sample: LabelInSample
) -> Outcome:
    """The share that the prediction leads one to expect, and for a labelled document the weighted error of that.

    Within any group these average to the true share, whatever the model's errors (Egami et al. 2023).
    """
    errors = sample.sentence_errors(study.corpus)

    def expected(share: Array) -> Array:
        return errors.precision.share * share + errors.omission_rate.share * (1 - share)

    labelled = np.searchsorted(rows, sample.rows)
    own_group, totals = groups[labelled], np.bincount(groups, sentences)
    weights = sample.weights * totals[own_group]
    weights /= np.bincount(own_group, sample.weights * sentences[labelled])[own_group]
    values, added_noise = expected(predicted), np.zeros(len(rows))
    values[labelled] += weights * (sample.given / sample.sentences - expected(sample.predicted / sample.sentences))
    added_noise[labelled] = weights**2
    least = _one_case_in(sentences.sum()) + added_noise * _one_case_in(sample.sentences.sum())
    return Outcome(values, added_noise, least / sentences)


def _all_measures(study: Study) -> Iterator[Measure]:
    corpus = study.corpus
    for label in corpus.labels:
        if study.sample is None or label in study.sample:
            shares = corpus.with_label[label] / corpus.sentences.clip(1)
            sample = study.sample[label] if study.sample else None
            yield Measure(label, "label", shares, corpus.sentences, corpus.counts_for[label], sample)
    if corpus.style:
        markers = dict(zip(corpus.style.names, corpus.style.markers(corpus.style_counts).T, strict=True))
        words = markers["word_count"]
        for name, values in markers.items():
            own_name = f"marker_{name}" if name in corpus.labels else name
            yield Measure(own_name, "marker", values, words, (words > 0) & (corpus.sentences > 0))


def chosen(known: Sequence[str], wanted: Sequence[str], hint: str = "") -> list[str]:
    """Those that are wanted, however they were typed, or else all."""
    by_spelling = {clean_label(name): name for name in known}
    if unknown := [name for name in wanted if clean_label(name) not in by_spelling]:
        raise InputError(f'"{unknown[0]}" is not among {", ".join(known)}{hint}')
    return [by_spelling[name] for name in dict.fromkeys(map(clean_label, wanted))] or list(known)


def measures_of(study: Study, names: Sequence[str] = ()) -> list[Measure]:
    """All that the study has, or those that are named. With a validation sample, only labels that it can correct."""
    measures = {measure.name: measure for measure in _all_measures(study)}
    hint = "" if study.corpus.style else "; a style marker needs --markers"
    return [measures[name] for name in chosen(list(measures), names, hint)]
