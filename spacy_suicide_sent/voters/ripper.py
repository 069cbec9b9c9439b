"""The RIPPER voter: nine learned rule sets per label, which vote."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, KeyIndex, sum_runs
from ..text.ngrams import slot_offsets
from .base import Batch, Explanation, Opinion, Voter

if TYPE_CHECKING:
    from .trainer import Trainer


@dataclass
class Ripper(Voter):
    """`conditions` is `ngrams` by rules: 1 where the rule needs the n-gram, -1 where it forbids it.

    `members` is rules by labels by rule sets. `texts` holds each rule in words.
    """

    name = "ripper"
    ngrams: Array
    conditions: Array
    members: Array
    texts: list[str]

    @staticmethod
    def trainer() -> type["Trainer"]:
        from .ripper_trainer import RipperTrainer

        return RipperTrainer

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.ngrams)

    @cached_property
    def _needed(self) -> Array:
        return (self.conditions > 0).sum(axis=0)

    def opinion(self, batch: Batch) -> Opinion:
        """A logit is the rule sets for the label less those against, so that a majority is positive."""
        found = batch.ngrams_in(self._index)
        fired = sum_runs(self.conditions.take(found.row, axis=0), found.bounds) == self._needed
        rules, labels, sets = self.members.shape
        is_for = fired.astype(np.float32) @ self.members.reshape(rules, labels * sets) > 0
        votes = is_for.reshape(len(fired), labels, sets).sum(axis=2)

        def by_rule(sentence: int, column: int) -> Explanation:
            """Of the rules that fired, the one that most rule sets hold."""
            support = fired[sentence] * self.members[:, column].sum(axis=1)
            if not support.any():
                return Explanation([])
            rule = int(support.argmax())
            present = slice(found.bounds[sentence], found.bounds[sentence + 1])
            slots = found.slot[present][self.conditions[found.row[present], rule] > 0]
            return Explanation(slot_offsets(batch.words, slots).tolist(), self.texts[rule])

        logits = (2 * votes - sets).astype(np.float32)
        return Opinion(logits, lambda sentences, columns: list(map(by_rule, sentences, columns)))

    def learned_rules(self) -> list[str]:
        """Those that most rule sets hold come first."""
        lines = []
        for column, label in enumerate(self.labels):
            counts, sets = self.members[:, column].sum(axis=1), self.members.shape[2]
            for rule in (-counts).argsort(kind="stable")[: np.count_nonzero(counts)]:
                lines.append(f"{label} if {self.texts[rule]}  ({counts[rule]:.0f} of {sets} rule sets)")
        return lines
