"""The linear voter: logistic regression over word n-grams, character n-grams, word vectors and rule hits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, KeyIndex, sum_runs
from ..text.ngrams import SLOTS, Contributions, Features, character_keys
from ..text.words import Words


def length_scale(words: Words) -> Array:
    """Damps the evidence of long sentences, which hold many weak n-grams."""
    return (words.bounds[1:] - words.bounds[:-1] + 2).astype(np.float32) ** np.float32(-0.5)


def rule_features(hits: Array, rule_labels: Array) -> tuple[Array, Array]:
    """Sentences and feature numbers: one feature per rule, then one per label for "any of its rules"."""
    count = len(rule_labels)
    any_rule = np.unique((hits[:, 0] << 20) | rule_labels.take(hits[:, 1]))
    return np.append(hits[:, 0], any_rule >> 20), np.append(hits[:, 1], count + (any_rule & 0xFFFFF))


@dataclass
class Linear:
    """Columns are labels. A word's row of `weights` already includes its characters and its vector."""

    weights: Array
    character_keys: Array
    character_weights: Array
    rule_labels: Array
    rule_weights: Array
    bias: Array

    def __post_init__(self) -> None:
        # Held at the precision they are saved in, so that a model predicts the same once reloaded.
        self.weights = self.weights.astype(np.float16, copy=False)
        self.character_weights = self.character_weights.astype(np.float16, copy=False)

    @cached_property
    def _table(self) -> Array:
        return self.weights.astype(np.float32)

    @cached_property
    def _character_index(self) -> KeyIndex:
        return KeyIndex(self.character_keys)

    def spelling_weights(self, forms: list[str]) -> Array:
        """What the characters of each word add."""
        keys, word = character_keys(forms)
        rows = self._character_index.find(keys)
        known = (rows != self._character_index.missing).nonzero()[0]
        known = known[word.take(known).argsort(kind="stable")]
        weights = self.character_weights.take(rows.take(known), axis=0).astype(np.float32)
        return sum_runs(weights, word.take(known).searchsorted(np.arange(len(forms) + 1)))

    def logits(self, words: Words, features: Features, hits: Array) -> tuple[Array, Contributions]:
        values = self._table.take(features.row, axis=0)
        logits = sum_runs(values, features.bounds)
        if len(features.unknown_words):
            logits += self._unknown_words(words, features.unknown_words // SLOTS)
        logits *= length_scale(words)[:, None]
        sentences, rows = rule_features(hits, self.rule_labels)
        order = sentences.argsort(kind="stable")
        bounds = sentences.take(order).searchsorted(np.arange(len(words) + 1))
        logits += sum_runs(self.rule_weights.take(rows.take(order), axis=0), bounds)
        return logits + self.bias, Contributions(values, features.slot, features.bounds)

    def _unknown_words(self, words: Words, positions: Array) -> Array:
        _, first, word = np.unique(words.key.take(positions), return_index=True, return_inverse=True)
        weights = self.spelling_weights(words.forms(positions.take(first)))
        once = np.sort(np.unique((words.sentence.take(positions) << 32) | word, return_index=True)[1])
        return sum_runs(weights.take(word.take(once), axis=0), positions.take(once).searchsorted(words.bounds))
