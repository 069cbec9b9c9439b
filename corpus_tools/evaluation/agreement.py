"""Krippendorff's alpha between several label sets, and their majority."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import permutations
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


class LabelSets:
    """Several corpora's labels for each sentence. A document's sentences are those of the first to hold it."""

    def __init__(self, corpora: list[list[Record]]) -> None:
        self._records: list[Record] = []
        self._versions: list[list[tuple[list[Labels], list[str] | None]]] = []
        for corpus in corpora:
            matched = set()
            for record, versions, other in zip(
                self._records, self._versions, counterparts(self._records, corpus), strict=True
            ):
                if other:
                    versions.append((labels_on(record, other), other.covers))
                    matched.add(id(other))
            new = [record for record in corpus if id(record) not in matched and record.sentences]
            self._records += new
            self._versions += [[(record.labels, record.covers)] for record in new]
        if not any(len(unit) > 1 for unit in self._units()):
            raise InputError("no sentence is labelled in two of these corpora")

    def _units(self, label: str | None = None) -> Iterator[list[frozenset[str]]]:
        """For each sentence, the label sets that it was given, by those who considered `label`."""
        for record, versions in zip(self._records, self._versions, strict=True):
            counted = [labels for labels, covers in versions if not (label and covers) or label in covers]
            for number in range(len(record.sentences)):
                yield [frozenset(given) for labels in counted if (given := labels[number]) is not None]

    @cached_property
    def _labels(self) -> list[str]:
        return sorted({label for unit in self._units() for given in unit for label in given})

    def rows(self) -> list[Fields]:
        rows: list[Fields] = []
        for label in self._labels:
            units = [[label in given for given in unit] for unit in self._units(label) if len(unit) > 1]
            rows.append({"label": label, "sentences": sum(map(any, units)), "alpha": alpha(units)})
        shared = [unit for unit in self._units() if len(unit) > 1]
        return [*rows, {"label": "overall", "sentences": len(shared), "alpha": alpha(shared, dice_distance)}]

    def ties(self) -> int:
        """How many times exactly half gave a sentence a label."""
        return sum(
            2 * sum(label in given for given in unit) == len(unit) > 0
            for label in self._labels
            for unit in self._units(label)
        )

    def majority(self) -> Iterator[Fields]:
        """A sentence keeps the labels that more than half of those who considered them gave it."""
        votes = {label: self._units(label) for label in self._labels}
        anyone = self._units()
        for record, versions in zip(self._records, self._versions, strict=True):
            fields = without_predictions(record)
            covered = [covers for _, covers in versions if covers]
            fields.pop("covers", None)
            if len(covered) == len(versions):
                fields["covers"] = sorted(set().union(*covered))
            for sentence in fields["sentences"]:
                units = {label: next(units) for label, units in votes.items()}
                sentence.pop("labels", None)
                if next(anyone):
                    sentence["labels"] = [
                        label for label, unit in units.items() if 2 * sum(label in s for s in unit) > len(unit)
                    ]
            yield fields
