"""Krippendorff's alpha between several label sets, and their majority."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, permutations
from operator import ne
from typing import TypeVar

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record, without_predictions
from ..formats.base import Fields
from .alignment import Labels, counterparts, labels_on

Value = TypeVar("Value", bound=Hashable)


def alpha(units: Iterable[list[Value]], distance: Callable[[Value, Value], float] = ne) -> float | None:
    """Each unit lists the values that it was given. None where every value is the same."""
    observed, totals = 0.0, Counter[Value]()
    for values, times in Counter(tuple(unit) for unit in units if len(unit) > 1).items():
        observed += times * sum(distance(*pair) for pair in permutations(values, 2)) / (len(values) - 1)
        for value in values:
            totals[value] += times
    expected = sum(totals[one] * totals[other] * distance(one, other) for one, other in permutations(totals, 2))
    return 1 - (totals.total() - 1) * observed / expected if expected else None


def dice_distance(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one ^ other) / max(len(one) + len(other), 1)


@dataclass(frozen=True)
class _Opinion:
    """What one corpus says of one sentence. `covers` is None where it considered every label."""

    labels: frozenset[str]
    covers: list[str] | None


def _votes(opinions: list[_Opinion], label: str) -> list[bool]:
    """Whether each of those who considered the label gave it."""
    return [label in opinion.labels for opinion in opinions if not opinion.covers or label in opinion.covers]


def _labels_given(opinions: Iterable[_Opinion]) -> list[str]:
    return sorted({label for opinion in opinions for label in opinion.labels})


class _Document:
    """A record, and for each of its sentences the opinions of the corpora that labelled it."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.opinions: list[list[_Opinion]] = [[] for _ in record.sentences]
        self._covers: list[list[str] | None] = []
        self.add(record.labels, record.covers)

    def add(self, labels: list[Labels], covers: list[str] | None) -> None:
        if any(given is not None for given in labels):
            self._covers.append(covers)
        for opinions, given in zip(self.opinions, labels, strict=True):
            if given is not None:
                opinions.append(_Opinion(frozenset(given), covers))

    def majority(self) -> Fields:
        fields = without_predictions(self.record)
        fields.pop("covers", None)
        if self._covers and all(self._covers):
            fields["covers"] = sorted({label for covers in self._covers for label in covers or ()})
        for sentence, opinions in zip(fields["sentences"], self.opinions, strict=True):
            sentence.pop("labels", None)
            if opinions:
                votes = {label: _votes(opinions, label) for label in _labels_given(opinions)}
                sentence["labels"] = [label for label, cast in votes.items() if 2 * sum(cast) > len(cast)]
        return fields


class LabelSets:
    """Several corpora's labels for each sentence. A document's sentences are those of the first to hold it."""

    def __init__(self, corpora: list[list[Record]]) -> None:
        self._documents: list[_Document] = []
        for corpus in corpora:
            others = counterparts([document.record for document in self._documents], corpus)
            for document, other in zip(self._documents, others, strict=True):
                if other:
                    document.add(labels_on(document.record, other), other.covers)
            matched = set(map(id, others))
            self._documents += [_Document(one) for one in corpus if id(one) not in matched and one.sentences]
        self._sentences = [opinions for document in self._documents for opinions in document.opinions]

    @classmethod
    def of_people(cls, corpora: list[list[Record]]) -> "LabelSets":
        """Without predictions. The gold labels that those carry are copies, which would give someone two votes."""
        return cls([[record for record in corpus if not record.is_prediction] for corpus in corpora])

    @property
    def has_labels(self) -> bool:
        return any(self._sentences)

    def rows(self) -> list[Fields]:
        """Alpha for each label, and overall."""
        shared = [opinions for opinions in self._sentences if len(opinions) > 1]
        if not shared:
            raise InputError("no sentence is labelled in two of these corpora")
        rows: list[Fields] = []
        for label in _labels_given(chain.from_iterable(self._sentences)):
            units = [votes for opinions in shared if len(votes := _votes(opinions, label)) > 1]
            rows.append({"label": label, "sentences": sum(map(any, units)), "alpha": alpha(units)})
        label_sets = ([opinion.labels for opinion in opinions] for opinions in shared)
        return [*rows, {"label": "overall", "sentences": len(shared), "alpha": alpha(label_sets, dice_distance)}]

    def ties(self) -> int:
        """How many times exactly half gave a sentence a label."""
        polls = (_votes(opinions, label) for opinions in self._sentences for label in _labels_given(opinions))
        return sum(2 * sum(votes) == len(votes) for votes in polls if votes)

    def majority(self) -> Iterator[Fields]:
        """A sentence keeps the labels that more than half of those who considered them gave it."""
        return (document.majority() for document in self._documents)
