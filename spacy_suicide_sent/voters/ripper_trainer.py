"""Fits the paper's nine RIPPER models per label, and compiles their rules to arrays."""

import warnings
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from tqdm import tqdm
from wittgenstein import RIPPER

from ..arrays import Array
from ..errors import InputError
from ..training_data.information_gain import information_gain
from ..training_settings import TrainingSettings
from .ripper import Ripper
from .trainer import Trainer

PRUNING_SIZES = (1 / 3, 1 / 5, 1 / 10)
SEEDS = 3
RULE_SETS = len(PRUNING_SIZES) * SEEDS
# A fit's time grows with both.
MOST_FEATURES = 30
MOST_SENTENCES = 4000


class Condition(NamedTuple):
    """An n-gram's column in the vocabulary, and whether it must be present or absent."""

    ngram: int
    needed: bool


LearnedRule = tuple[Condition, ...]


def _learn(sentences: Array, positive: Array, ngrams: Array, pruning: float, seed: int) -> list[LearnedRule]:
    learner = RIPPER(prune_size=pruning, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of an empty rule set, which simply never votes.
        learner.fit(sentences, positive, pos_class=True)
    rules = [
        tuple(sorted(Condition(int(ngrams[condition.feature]), bool(condition.val)) for condition in rule.conds))
        for rule in learner.ruleset_.rules
    ]
    # A rule made only of absences would label sentences with no words to show for it.
    return [rule for rule in rules if any(condition.needed for condition in rule)]


class RipperTrainer(Trainer):
    """It is slow, so it is fitted once rather than in every fold, and judged on the one fold that it did not see."""

    _judged: Ripper | None = None

    def held_out_logits(self) -> Array:
        task, asked = self.task, set(self.task.settings.ripper)
        if unknown := asked.difference(task.data.labels, TrainingSettings.ripper, ["all", "none"]):
            raise InputError(f"RIPPER was asked for labels that the corpus lacks: {', '.join(sorted(unknown))}")
        logits = task.no_logits()
        if labels := tuple(label for label in task.tunable if {label, "all"} & asked):
            self._judged = self.fit(~task.folds[0], labels)
            self.judge(self._judged, task.folds[0], logits)
        return logits

    def final(self, chosen: tuple[str, ...]) -> Ripper | None:
        """Kept even if it is in no union, so that its rules can be read."""
        return self._judged

    def fit(self, rows: Array, labels: tuple[str, ...]) -> Ripper:
        members: dict[LearnedRule, Array] = {}
        shown = self.task.settings.progress
        for label, column in enumerate(tqdm(self.task.columns(labels), "RIPPER", disable=not shown, leave=False)):
            for number, rule_set in enumerate(self._rule_sets(rows, self.task.data.countable[:, column])):
                for rule in rule_set:
                    members.setdefault(rule, np.zeros((len(labels), RULE_SETS), np.float32))[label, number] = 1

        rules = sorted(members)
        ngrams = np.array(sorted({condition.ngram for rule in rules for condition in rule}), np.int64)
        conditions = np.zeros((len(ngrams), len(rules)), np.float32)
        for number, rule in enumerate(rules):
            for condition in rule:
                conditions[ngrams.searchsorted(condition.ngram), number] = 1 if condition.needed else -1
        membership = np.array([members[rule] for rule in rules], np.float32).reshape(-1, len(labels), RULE_SETS)
        return Ripper(
            labels, self.task.vocabulary.keys[ngrams], conditions, membership, list(map(self._in_words, rules))
        )

    def _rule_sets(self, rows: Array, targets: Array) -> Iterator[list[LearnedRule]]:
        vocabulary, seed = self.task.vocabulary, self.task.settings.seed
        present = vocabulary.present[:, vocabulary.plain]
        known = (rows & ~np.isnan(targets)).nonzero()[0]
        best = (-information_gain(present[known], targets[known] == 1)).argsort(kind="stable")[:MOST_FEATURES]
        sample = np.random.default_rng(seed).permutation(known)[:MOST_SENTENCES]
        sentences, positive = present[sample][:, best].toarray().astype(np.int64), targets[sample] == 1
        if len(best) and 1 < positive.sum() < len(positive):
            for pruning, run in product(PRUNING_SIZES, range(SEEDS)):
                yield _learn(sentences, positive, vocabulary.plain[best], pruning, seed * SEEDS + run + 1)

    def _in_words(self, rule: LearnedRule) -> str:
        needed_first = sorted(rule, key=lambda condition: not condition.needed)
        spelling = self.task.vocabulary.spelling
        return " and ".join(f'{"" if needed else "not "}"{spelling(ngram)}"' for ngram, needed in needed_first)
