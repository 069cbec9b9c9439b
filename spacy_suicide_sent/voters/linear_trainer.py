"""Fits the linear voter, from nothing or as corrections to a base model's."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ..arrays import Array
from ..text.contexts import CONTEXTS
from ..text.lexicon import common_vectors, word_list
from ..text.ngrams import in_context
from ..training_data.vocabulary import common_keys
from .linear import Linear
from .linear_features import WORDS_IN_CONTEXT, CorpusWords, in_contexts, spellings
from .logistic import LogisticLoss, correction_width, label_rates
from .trainer import NEW_LABEL_LOGIT, Task, Trainer


class Prior(NamedTuple):
    """Standard deviations. A correction's is narrow, or a few surprising labels would shift every sentence."""

    from_nothing: float
    correction: float


PRIORS = {
    "ngrams": Prior(2.5, 0.5),
    "rules": Prior(0.7, 0.2),
    "any_rule": Prior(2.0, 0.1),
    "bias": Prior(10.0, 0.1),
    "characters": Prior(0.6, 0.05),
    "vectors": Prior(4.0, 0.2),
    "contexts": Prior(3.0, 0.2),
}


class Rows(NamedTuple):
    """Weights by hash."""

    keys: Array
    weights: Array


def _summed(*tables: Rows) -> Rows:
    keys = np.unique(np.concatenate([table.keys for table in tables]))
    total = np.zeros((len(keys), tables[0].weights.shape[1]), np.float32)
    for table in tables:
        total[keys.searchsorted(table.keys)] += table.weights
    return Rows(keys, total)


def _widened(base: Linear, labels: tuple[str, ...]) -> Linear:
    """With blank columns for the labels, last in `labels`, that it lacks."""
    more = len(labels) - len(base.labels)
    return replace(
        base,
        labels=labels,
        weights=np.pad(base.weights, ((0, 0), (0, more))),
        character_weights=np.pad(base.character_weights, ((0, 0), (0, more))),
        rule_weights=np.pad(base.rule_weights, ((0, more), (0, more))),
        bias=np.pad(base.bias, (0, more), constant_values=NEW_LABEL_LOGIT),
    )


class LinearTrainer(Trainer):
    adapts = leads = True

    def __init__(self, task: Task, base: Linear | None = None) -> None:
        super().__init__(task, base)
        self._rule_labels = task.columns([rule.label for rule in task.rules.rules])
        self._words = CorpusWords(task)
        self.features = self._words.features(self._rule_labels)
        self._start = base and _widened(base, task.data.labels)
        self._start_logits = self._start.opinion(task.batch).logits if self._start else None

    def _prior(self) -> Array:
        inherited = len(self.base.labels) if self.base else 0
        new, width = len(self.task.data.labels) - inherited, correction_width(self.task.data.weights)
        sizes = self.features.sizes
        rows = [[width * PRIORS[block].correction] * inherited + [PRIORS[block].from_nothing] * new for block in sizes]
        return np.array(rows, np.float32).repeat(list(sizes.values()), axis=0)

    def loss(self, rows: Array) -> LogisticLoss:
        """It starts from the base's logits, or else from how common each label is."""
        targets, weights = self.task.data.targets[rows], self.task.data.weights[rows]
        offset = logit(label_rates(targets, weights)) if self._start_logits is None else self._start_logits[rows]
        return LogisticLoss(self.features.of_rows(rows), targets, weights, offset, self._prior())

    def weights(self, rows: Array) -> Array:
        loss = self.loss(rows)
        weights = loss.best_weights()
        if not self._start:
            self.features.blocks(weights).bias[:] += loss.offset
        return weights

    def logits(self, weights: Array, rows: Array) -> Array:
        logits = self.features.of_rows(rows).times(weights)
        return logits if self._start_logits is None else logits + self._start_logits[rows]

    def held_out_logits(self) -> Array:
        logits = self.task.no_logits()
        for fold in self.task.folds if self.task.tunable else ():
            logits[fold] = self.logits(self.weights(~fold), fold)
        return logits

    def fit(self, rows: Array, labels: tuple[str, ...]) -> Linear:
        return self.voter(self.weights(rows))

    def final(self, chosen: tuple[str, ...]) -> Linear:
        """Kept even if it is in no union, because other voters and later training build on it."""
        return self.fit(self.task.every_row, chosen)

    def voter(self, weights: Array) -> Linear:
        """With each word's characters and vector folded into its row, and the base's weights added."""
        block, character_keys = self.features.blocks(weights), self._words.character_keys
        vocabulary = self.task.vocabulary.keys
        is_own = np.isin(self._words.keys, vocabulary) & ~np.isin(self._words.keys, common_keys())
        own_keys, own_forms = self._words.keys[is_own], [self._words.forms[i] for i in is_own.nonzero()[0]]
        common = spellings(list(word_list("common")), character_keys) @ block.characters
        context_keys = in_context(common_keys()[:WORDS_IN_CONTEXT], np.array(CONTEXTS)[:, None]).ravel()
        tables = [
            Rows(vocabulary, block.ngrams),
            Rows(common_keys(), common + common_vectors() @ block.vectors),
            Rows(context_keys, in_contexts(common_vectors()[:WORDS_IN_CONTEXT], block.contexts)),
            Rows(own_keys, spellings(own_forms, character_keys) @ block.characters),
        ]
        characters = Rows(character_keys, block.characters)
        rules, [bias] = np.concatenate([block.rules, block.any_rule]), block.bias
        if start := self._start:
            # The base scored these by their characters, as unknown words, which they now cease to be.
            spelled = start.spelling_weights(own_forms) * ~np.isin(own_keys, start.ngrams)[:, None]
            tables += [Rows(start.ngrams, start.weights), Rows(own_keys, spelled)]
            characters = _summed(characters, Rows(start.character_keys, start.character_weights))
            rules, bias = rules + start.rule_weights, bias + start.bias
        return Linear(self.task.data.labels, *_summed(*tables), *characters, self._rule_labels, rules, bias)
