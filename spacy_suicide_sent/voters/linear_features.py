"""The features that the linear voter is fitted on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix, diags

from ..arrays import Array, KeyIndex
from ..text.contexts import CONTEXTS, PLAIN, contexts_of
from ..text.lexicon import common_vectors, word_list
from ..text.ngrams import character_ngrams
from .linear import RuleFeatures, length_scale
from .trainer import Task

MOST_CHARACTER_NGRAMS = 16_000
# So many of the commonest words get a row for each context, from their vectors.
WORDS_IN_CONTEXT = 6000


def _binary(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_matrix:
    return csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()


def spellings(forms: list[str], keys: Array) -> csr_matrix:
    """Words by the character n-grams in `keys`, counting repeats."""
    ngrams = character_ngrams(forms)
    column = KeyIndex(keys).find(ngrams.key)
    known = column < len(keys)
    return csr_matrix((np.ones(known.sum(), np.float32), (ngrams.word[known], column[known])), (len(forms), len(keys)))


def in_contexts(vectors: Array, context_weights: Array) -> Array:
    """What each of these words adds in the first context, then in the second, and so on."""
    return np.concatenate([vectors @ part for part in np.split(context_weights, len(CONTEXTS))])


@dataclass
class Blocks:
    """The rows of a matrix of weights, by the kind of feature. `contexts` has the vectors' rows for each context."""

    ngrams: Array
    rules: Array
    any_rule: Array
    bias: Array
    characters: Array
    vectors: Array
    contexts: Array

    def stacked(self) -> Array:
        return np.concatenate(list(vars(self).values()))


@dataclass
class LinearFeatures:
    """Characters and vectors belong to words, so they reach sentences through `words`, and are never multiplied out.

    The first five matrices have a row for each sentence. `spelled` and `vectors` have one for each distinct word,
    and `context_vectors` for each of the commonest words that the corpus has in some context.
    """

    ngrams: csr_matrix
    rules: csr_matrix
    any_rule: csr_matrix
    words: csr_matrix
    words_in_context: csr_matrix
    spelled: csr_matrix
    vectors: Array
    context_vectors: Array

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The number of rows in each of `Blocks`."""
        dimensions = self.vectors.shape[1]
        return {
            "ngrams": self.ngrams.shape[1],
            "rules": self.rules.shape[1],
            "any_rule": self.any_rule.shape[1],
            "bias": 1,
            "characters": self.spelled.shape[1],
            "vectors": dimensions,
            "contexts": len(CONTEXTS) * dimensions,
        }

    def blocks(self, weights: Array) -> Blocks:
        """Views, so a change to a block changes `weights`."""
        ends = np.cumsum(list(self.sizes.values()))
        return Blocks(*np.split(weights, ends[:-1]))

    def of_rows(self, rows: Array) -> "LinearFeatures":
        by_sentence = ("ngrams", "rules", "any_rule", "words", "words_in_context")
        return replace(self, **{name: getattr(self, name)[rows] for name in by_sentence})

    def squared(self) -> "LinearFeatures":
        matrices = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return replace(self, **{name: m**2 if isinstance(m, Array) else m.power(2) for name, m in matrices.items()})

    def times(self, weights: Array) -> Array:
        block = self.blocks(weights)
        logits = self.ngrams @ block.ngrams + block.bias
        logits += self.rules @ block.rules + self.any_rule @ block.any_rule
        logits += self.words @ (self.spelled @ block.characters + self.vectors @ block.vectors)
        return logits + self.words_in_context @ in_contexts(self.context_vectors, block.contexts)

    def transposed_times(self, values: Array) -> Array:
        by_word, by_context = self.words.T @ values, np.split(self.words_in_context.T @ values, len(CONTEXTS))
        return Blocks(
            ngrams=self.ngrams.T @ values,
            rules=self.rules.T @ values,
            any_rule=self.any_rule.T @ values,
            bias=values.sum(axis=0, keepdims=True),
            characters=self.spelled.T @ by_word,
            vectors=self.vectors.T @ by_word,
            contexts=np.concatenate([self.context_vectors.T @ part for part in by_context]),
        ).stacked()


class CorpusWords:
    """The distinct words of a training set, and the character n-grams that enough of its documents share."""

    def __init__(self, task: Task) -> None:
        self._task = task
        words = task.data.words
        self._positions = (words.first[:-1] >= 0).nonzero()[0]
        self._sentence = words.sentence[self._positions]
        self.keys, example, self._word = np.unique(words.key[self._positions], return_index=True, return_inverse=True)
        self.forms = words.forms(self._positions[example])
        self.character_keys = self._shared_character_ngrams()

    def _shared_character_ngrams(self) -> Array:
        groups, is_public = self._task.data.group, ~self._task.vocabulary.private[self._positions]
        shape = groups.max() + 1, len(self.forms)
        in_group = _binary(groups[self._sentence[is_public]], self._word[is_public], shape)
        candidates = np.unique(character_ngrams(self.forms).key)
        counts = (in_group @ spellings(self.forms, candidates)).getnnz(axis=0)
        frequent = (-counts).argsort(kind="stable")[:MOST_CHARACTER_NGRAMS]
        return np.sort(candidates[frequent[counts[frequent] >= max(self._task.settings.min_documents, 2)]])

    def features(self, rule_labels: Array) -> LinearFeatures:
        task, size = self._task, len(self._task.data)
        scale, all_vectors = diags(length_scale(task.data.words)), common_vectors()
        rank = np.array([word_list("common").get(form, -1) for form in self.forms], np.int64)

        context, word_rank = contexts_of(task.data.words.key)[self._positions], rank[self._word]
        counted = (context != PLAIN) & (word_rank >= 0) & (word_rank < WORDS_IN_CONTEXT)
        ranks, word = np.unique(word_rank[counted], return_inverse=True)
        columns = (context[counted] - CONTEXTS[0]).astype(np.int64) * len(ranks) + word
        in_context = _binary(self._sentence[counted], columns, (size, len(CONTEXTS) * len(ranks)))

        hits = RuleFeatures.of(task.batch.hits, rule_labels)
        rules = _binary(hits.sentence, hits.feature, (size, len(rule_labels) + len(task.data.labels)))
        return LinearFeatures(
            ngrams=(scale @ task.vocabulary.present).tocsr(),
            rules=rules[:, : len(rule_labels)],
            any_rule=rules[:, len(rule_labels) :],
            words=(scale @ _binary(self._sentence, self._word, (size, len(self.forms)))).tocsr(),
            words_in_context=(scale @ in_context).tocsr(),
            spelled=spellings(self.forms, self.character_keys),
            vectors=all_vectors[rank] * (rank >= 0)[:, None],
            context_vectors=all_vectors[ranks],
        )
