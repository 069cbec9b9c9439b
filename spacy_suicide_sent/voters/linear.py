"""The linear voter: logistic regression over word n-grams, character n-grams, word vectors and rule hits."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Array, KeyIndex, first_in_group, sum_runs
from ..rules.rule_set import RuleHits
from ..text.ngrams import character_ngrams
from ..text.words import Words
from .base import Batch, Opinion, Voter
from .contributions import Contributions

if TYPE_CHECKING:
    from .trainer import Trainer


def length_scale(words: Words) -> Array:
    """Damps the evidence of long sentences, which hold many weak n-grams."""
    return (np.diff(words.bounds) + 2).astype(np.float32) ** np.float32(-0.5)


class RuleFeatures(NamedTuple):
    """In order of sentence. There is a feature for each rule, then one for each label: "any of its rules"."""

    sentence: Array
    feature: Array

    @classmethod
    def of(cls, hits: RuleHits, rule_labels: Array) -> "RuleFeatures":
        label = rule_labels.take(hits.rule)
        is_first = first_in_group(hits.sentence, label)
        sentence = np.append(hits.sentence, hits.sentence[is_first])
        feature = np.append(hits.rule, len(rule_labels) + label[is_first])
        order = sentence.argsort(kind="stable")
        return cls(sentence.take(order), feature.take(order))


@dataclass
class Linear(Voter):
    """Weights have a column for each label, and a row for each sorted hash in `ngrams` or in `character_keys`.

    A known word's row of `weights` already includes its characters and its vector. `rule_labels` gives each
    rule's column.
    """

    name = "linear"
    ngrams: Array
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

    @staticmethod
    def trainer() -> type["Trainer"]:
        from .linear_trainer import LinearTrainer

        return LinearTrainer

    @cached_property
    def _weights(self) -> Array:
        return self.weights.astype(np.float32)

    @cached_property
    def _ngram_index(self) -> KeyIndex:
        return KeyIndex(self.ngrams)

    @cached_property
    def _character_index(self) -> KeyIndex:
        return KeyIndex(self.character_keys)

    def opinion(self, batch: Batch) -> Opinion:
        words, found = batch.words, batch.ngrams_in(self._ngram_index)
        values = self._weights.take(found.row, axis=0)
        logits = sum_runs(values, found.bounds)
        if len(found.unknown_words):
            logits += self._unknown_words(words, found.unknown_words)
        logits *= length_scale(words)[:, None]
        rules = RuleFeatures.of(batch.hits, self.rule_labels)
        rule_bounds = rules.sentence.searchsorted(np.arange(len(words) + 1))
        logits += sum_runs(self.rule_weights.take(rules.feature, axis=0), rule_bounds)
        return Opinion(logits + self.bias, Contributions(words, values, found.slot, found.bounds).explain)

    def spelling_weights(self, forms: list[str]) -> Array:
        """What the characters of each word add."""
        ngrams = character_ngrams(forms)
        rows = self._character_index.find(ngrams.key)
        known = (rows != self._character_index.missing).nonzero()[0]
        known = known[ngrams.word.take(known).argsort(kind="stable")]
        weights = self.character_weights.take(rows.take(known), axis=0).astype(np.float32)
        return sum_runs(weights, ngrams.word.take(known).searchsorted(np.arange(len(forms) + 1)))

    def _unknown_words(self, words: Words, positions: Array) -> Array:
        """What the words at these positions add to each sentence by their spelling, each word once."""
        _, example, word = np.unique(words.key.take(positions), return_index=True, return_inverse=True)
        weights = self.spelling_weights(words.forms(positions.take(example)))
        is_first = first_in_group(words.sentence.take(positions), word)
        return sum_runs(weights.take(word[is_first], axis=0), positions[is_first].searchsorted(words.bounds))
