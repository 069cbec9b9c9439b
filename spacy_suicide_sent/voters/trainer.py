"""What every voter's trainer is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..arrays import Array
from ..rules.rule_set import RuleSet
from ..training_data.training_set import TrainingSet
from ..training_data.vocabulary import Vocabulary
from ..training_settings import TrainingSettings
from .base import Batch, Voter

NEW_LABEL_LOGIT = -3.0  # Where a label that the base lacks starts: rare.


@dataclass
class Task:
    """What the trainers of one model share.

    `folds` are masks of the rows to hold out in turn. The `tunable` labels have enough examples there to choose
    their voters by. `held_out_logits` gains each voter's, in order, so that a later one can build on them.
    """

    data: TrainingSet
    rules: RuleSet
    settings: TrainingSettings
    folds: list[Array] = field(default_factory=list)
    tunable: tuple[str, ...] = ()
    held_out_logits: dict[str, Array] = field(default_factory=dict)

    @cached_property
    def batch(self) -> Batch:
        return Batch(self.data.words, self.rules.find(self.data.words))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.data, self.settings.min_documents)

    @property
    def every_row(self) -> Array:
        return np.ones(len(self.data), bool)

    @property
    def held_out(self) -> Array:
        """The rows that are in a fold."""
        return np.any([~self.every_row, *self.folds], axis=0)

    def columns(self, labels: Sequence[str]) -> Array:
        return np.array([self.data.labels.index(label) for label in labels], np.int64)

    def no_logits(self) -> Array:
        return np.full(self.data.targets.shape, np.nan)


class Trainer(ABC):
    """A subclass needs only `fit`. `base` is the same voter in the model that training starts from, if any.

    One that `adapts` carries on from its base. One that `leads` gives a label unless another is clearly better, and
    the last such leads. With one that `is_slow`, a single fold is held out.
    """

    adapts: ClassVar[bool] = False
    leads: ClassVar[bool] = False
    is_slow: ClassVar[bool] = False

    def __init__(self, task: Task, base: Voter | None = None) -> None:
        self.task, self.base = task, base

    @abstractmethod
    def fit(self, rows: Array, labels: tuple[str, ...]) -> Voter:
        """A voter for at least these labels, from the rows of `task.data` in this mask."""

    def held_out_logits(self) -> Array:
        """Rows by labels, each from a voter that never saw the row. NaN elsewhere."""
        logits = self.task.no_logits()
        for fold in self.task.folds if self.task.tunable else ():
            self.judge(self.fit(~fold, self.task.tunable), fold, logits)
        return logits

    def judge(self, voter: Voter, fold: Array, logits: Array) -> None:
        logits[np.ix_(fold, self.task.columns(voter.labels))] = voter.opinion(self.task.batch).logits[fold]

    def final(self, chosen: tuple[str, ...]) -> Voter | None:
        """The voter to keep, once it is known in which labels' unions it is."""
        return self.fit(self.task.every_row, chosen) if chosen else None
