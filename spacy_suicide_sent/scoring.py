"""Precision, recall and F1 over (sentence, label) pairs, as the i2b2 challenge scored them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from spacy.scorer import PRFScore


def _summary(score: PRFScore) -> dict[str, float]:
    counts = {"tp": score.tp, "fp": score.fp, "fn": score.fn}
    return {**counts, "precision": score.precision, "recall": score.recall, "f1": score.fscore}


class Tally:
    def __init__(self) -> None:
        self.labels: dict[str, PRFScore] = defaultdict(PRFScore)
        self.sentences = 0

    def add(self, gold: Iterable[str], predicted: Iterable[str], covers: Collection[str] | None = None) -> None:
        """One sentence. A prediction of a label that the gold does not cover is neither right nor wrong."""
        self.sentences += 1
        gold, predicted = set(gold), set(predicted)
        for label in gold & predicted:
            self.labels[label].tp += 1
        for label in gold - predicted:
            self.labels[label].fn += 1
        for label in predicted - gold:
            if covers is None or label in covers:
                self.labels[label].fp += 1

    def summary(self) -> dict[str, Any]:
        """Macro-F1 averages over the labels that occur in the gold."""
        overall = sum(self.labels.values(), PRFScore())
        in_gold = [score.fscore for score in self.labels.values() if score.tp + score.fn]
        return {
            "micro_f1": overall.fscore,
            "macro_f1": sum(in_gold) / max(len(in_gold), 1),
            "sentences": self.sentences,
            "overall": _summary(overall),
            "labels": {label: _summary(score) for label, score in sorted(self.labels.items())},
        }
