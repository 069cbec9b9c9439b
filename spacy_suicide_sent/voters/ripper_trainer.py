"""Fits the paper's nine RIPPER models per label, and compiles their rules to arrays."""

import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
from wittgenstein import RIPPER

from ..arrays import Array
from ..training_data.information_gain import information_gain
from ..training_data.vocabulary import Vocabulary
from .ripper import Ripper

PRUNING_SIZES = (1 / 3, 1 / 5, 1 / 10)
SEEDS = 3
RULE_SETS = len(PRUNING_SIZES) * SEEDS
# A fit's time grows with both.
MOST_FEATURES = 30
MOST_SENTENCES = 4000

# Pairs of an n-gram's column and whether it must be present.
Conditions = tuple[tuple[int, bool], ...]


def _learn(sentences: Array, positive: Array, columns: Array, pruning: float, seed: int) -> list[Conditions]:
    learner = RIPPER(prune_size=pruning, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of an empty rule set, which simply never votes.
        learner.fit(sentences, positive, pos_class=True)
    rules = [
        tuple(sorted((int(columns[condition.feature]), bool(condition.val)) for condition in rule.conds))
        for rule in learner.ruleset_.rules
    ]
    # A rule made only of absences would label sentences with no words to show for it.
    return [rule for rule in rules if any(needed for _, needed in rule)]


def fit_ripper(
    vocabulary: Vocabulary, targets: Array, columns: list[int], seed: int, advance: Callable[[], object]
) -> Ripper:
    """For the labels in `columns`, on the sentences where each is known. `rows` are the vocabulary's."""
    plain = vocabulary.plain
    present = vocabulary.present[:, plain]
    members: dict[Conditions, Array] = {}
    for label, column in enumerate(columns):
        known = (~np.isnan(targets[:, column])).nonzero()[0]
        gain = information_gain(present[known], targets[known, column] == 1)
        best = (-gain).argsort(kind="stable")[:MOST_FEATURES]
        sample = np.random.default_rng(seed).permutation(known)[:MOST_SENTENCES]
        sentences, positive = (present[sample][:, best].toarray().astype(np.int64), targets[sample, column] == 1)
        for number, (pruning, run) in enumerate(product(PRUNING_SIZES, range(SEEDS))):
            if len(best) and 1 < positive.sum() < len(positive):
                for rule in _learn(sentences, positive, plain[best], pruning, seed * SEEDS + run + 1):
                    members.setdefault(rule, np.zeros((len(columns), RULE_SETS), np.float32))[label, number] = 1
            advance()

    rules = sorted(members)
    rows = np.array(sorted({ngram for rule in rules for ngram, _ in rule}), np.int64)
    conditions = np.zeros((len(rows), len(rules)), np.float32)
    for number, rule in enumerate(rules):
        for ngram, needed in rule:
            conditions[rows.searchsorted(ngram), number] = 1 if needed else -1
    membership = np.array([members[rule] for rule in rules], np.float32).reshape(-1, len(columns), RULE_SETS)
    texts = [_in_words(rule, vocabulary) for rule in rules]
    return Ripper(rows, np.array(columns, np.int64), conditions, membership, texts)


def _in_words(rule: Conditions, vocabulary: Vocabulary) -> str:
    needed_first = sorted(rule, key=lambda condition: not condition[1])
    return " and ".join(f'{"" if needed else "not "}"{vocabulary.spelling(ngram)}"' for ngram, needed in needed_first)
