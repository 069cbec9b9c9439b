"""The RIPPER voter: nine learned rule sets per label, which vote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, sum_runs
from ..text.ngrams import Features, slot_offsets
from ..text.words import Words


@dataclass
class Ripper:
    """Rules over the model's n-grams `rows`, for its labels `columns`.

    `conditions` is n-grams by rules: 1 where the rule needs the n-gram, -1 where it forbids it.
    `members` is rules by labels by rule sets. `texts` holds each rule in words.
    """

    rows: Array
    columns: Array
    conditions: Array
    members: Array
    texts: list[str]

    @cached_property
    def _needed(self) -> Array:
        return (self.conditions > 0).sum(axis=0)

    def fired(self, features: Features) -> Array:
        """Sentences by rules. `features` are numbered as `rows` is."""
        return sum_runs(self.conditions.take(features.row, axis=0), features.bounds) == self._needed

    def logits(self, fired: Array) -> Array:
        """The votes for each label less those against, so that a majority is positive."""
        _, labels, sets = self.members.shape
        votes = fired.astype(np.float32) @ self.members.reshape(len(self.texts), labels * sets) > 0
        return (2 * votes.reshape(len(fired), labels, sets).sum(axis=2) - sets).astype(np.float32)

    def reason(
        self, words: Words, features: Features, fired: Array, sentence: int, label: int
    ) -> tuple[str, list[list[int]]]:
        """Of the rules that fired, the one that most rule sets hold, and the offsets of its n-grams."""
        support = fired[sentence] * self.members[:, label].sum(axis=1)
        if not support.any():
            return "", []
        rule = int(support.argmax())
        present = slice(*features.bounds[sentence : sentence + 2])
        slots = features.slot[present][self.conditions[features.row[present], rule] > 0]
        return self.texts[rule], slot_offsets(words, slots).tolist()

    def in_words(self, labels: tuple[str, ...]) -> list[str]:
        """One line per rule, those that most rule sets hold first."""
        lines = []
        for label, column in enumerate(self.columns):
            counts, sets = self.members[:, label].sum(axis=1), self.members.shape[2]
            for rule in (-counts).argsort(kind="stable")[: np.count_nonzero(counts)]:
                lines.append(f"{labels[column]} if {self.texts[rule]}  ({counts[rule]:.0f} of {sets} rule sets)")
        return lines
