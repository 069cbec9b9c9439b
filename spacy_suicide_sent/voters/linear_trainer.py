"""Fits the linear voter.

All labels are fitted at once with SciPy's L-BFGS, because scikit-learn's logistic regression takes neither
unknown labels nor a starting model, and would need each sentence's characters and vectors spelled out.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, diags, hstack
from scipy.special import expit

from ..arrays import Array, KeyIndex
from ..text.contexts import CONTEXTS, contexts_of
from ..text.lexicon import common_vectors, word_list
from ..text.ngrams import character_keys, in_context
from ..training_data.training_set import TrainingSet
from ..training_data.vocabulary import Vocabulary, common_keys
from .linear import Linear, length_scale, rule_features

MOST_CHARACTER_NGRAMS = 16_000
# So many of the commonest words get a row for each context, from their vectors.
WORDS_IN_CONTEXT = 6000
ITERATIONS = 150

# The standard deviation of the Gaussian prior on each kind of weight.
PRIOR = {"ngram": 2.5, "character": 0.6, "vector": 4.0, "context": 3.0, "rule": 0.7, "any_rule": 2.0, "bias": 10.0}
# For corrections to a base model: narrow, or a few surprising labels would shift every sentence.
CORRECTION = {"ngram": 0.5, "character": 0.05, "vector": 0.2, "context": 0.2, "rule": 0.2, "any_rule": 0.1, "bias": 0.1}
_SENTENCES_TO_WIDEN, _WIDEST_CORRECTION = 1000, 4


def _binary(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_matrix:
    return csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()


def _spellings(forms: list[str], keys: Array) -> csr_matrix:
    """Words by character n-grams, counting repeats."""
    found, word = character_keys(forms)
    column = KeyIndex(keys).find(found)
    known = column < len(keys)
    return csr_matrix((np.ones(known.sum(), np.float32), (word[known], column[known])), (len(forms), len(keys)))


class LinearProblem:
    """The features of a training set. `offset` holds the logits of a base model, which a fit corrects.

    The base knows the first `inherited` labels.
    """

    def __init__(
        self,
        data: TrainingSet,
        vocabulary: Vocabulary,
        hits: Array,
        rule_labels: Array,
        min_documents: int,
        offset: Array | None = None,
        inherited: int = 0,
    ) -> None:
        self._data, self._vocabulary, self._rule_labels = data, vocabulary, rule_labels
        self._offset = offset
        words, size = data.words, len(data.words)
        scale = diags(length_scale(words))

        is_word = words.first[:-1] >= 0
        positions = is_word.nonzero()[0]
        self._word_keys, first, word = np.unique(words.key[positions], return_index=True, return_inverse=True)
        self._forms = words.forms(positions[first])
        has_word = _binary(words.sentence[positions], word, (size, len(first)))

        public = ~vocabulary.private[positions]
        documents = data.group[words.sentence[positions[public]]]
        in_document = _binary(documents, word[public], (data.group.max() + 1, len(first)))
        candidates = np.unique(character_keys(self._forms)[0])
        counts = (in_document @ _spellings(self._forms, candidates)).getnnz(axis=0)
        frequent = (-counts).argsort(kind="stable")[:MOST_CHARACTER_NGRAMS]
        self._character_keys = np.sort(candidates[frequent[counts[frequent] >= max(min_documents, 2)]])
        self._spelled = _spellings(self._forms, self._character_keys)

        self._all_vectors = common_vectors()
        rank = np.array([word_list("common").get(form, -1) for form in self._forms], np.int64)
        self._vectors = self._all_vectors[rank] * (rank >= 0)[:, None]

        contexts = contexts_of(words.key)[positions]
        counted = (contexts > 0) & (rank[word] >= 0) & (rank[word] < WORDS_IN_CONTEXT)
        columns = (contexts[counted] - 1) * WORDS_IN_CONTEXT + rank[word[counted]]
        shape = size, len(CONTEXTS) * WORDS_IN_CONTEXT
        has_word = hstack([has_word, _binary(words.sentence[positions[counted]], columns, shape)])
        self._has_word = (scale @ has_word).tocsr()
        self._context_vectors = self._all_vectors[:WORDS_IN_CONTEXT]

        labels, dimensions = len(data.labels), self._vectors.shape[1]
        rules = _binary(*rule_features(hits, rule_labels), (size, len(rule_labels) + labels))
        self._sparse = hstack([scale @ vocabulary.present, rules, np.ones((size, 1), np.float32)], "csr")
        sizes = {"ngram": len(vocabulary.keys), "rule": len(rule_labels), "any_rule": labels, "bias": 1}
        sizes |= {"character": len(self._character_keys), "vector": dimensions, "context": len(CONTEXTS) * dimensions}
        width = np.sqrt(data.weights.sum() / _SENTENCES_TO_WIDEN).clip(1, _WIDEST_CORRECTION)
        priors = [[width * CORRECTION[kind]] * inherited + [PRIOR[kind]] * (labels - inherited) for kind in sizes]
        self._prior = np.array(priors, np.float32).repeat(list(sizes.values()), axis=0)
        self._splits = np.cumsum(list(sizes.values()))[-4:-1].tolist()

    def _context_rows(self, weights: Array) -> Array:
        return np.concatenate([self._context_vectors @ part for part in np.split(weights, len(CONTEXTS))])

    def _logits(self, weights: Array, sparse: csr_matrix, has_word: csr_matrix) -> Array:
        plain, characters, vectors, contexts = np.split(weights, self._splits)
        per_word = self._spelled @ characters + self._vectors @ vectors
        return sparse @ plain + has_word @ np.concatenate([per_word, self._context_rows(contexts)])

    def _summed(self, values: Array, sparse: csr_matrix, has_word: csr_matrix, power: int = 1) -> Array:
        """For each weight, the sum over sentences of their values times its feature, to a power."""
        parts = [sparse, has_word, self._spelled, self._vectors, self._context_vectors]
        if power > 1:
            parts = [part**power if isinstance(part, Array) else part.power(power) for part in parts]
        sparse, has_word, spelled, vectors, context_vectors = parts
        per_word, in_contexts = np.split(has_word.T @ values, [len(vectors)])
        contexts = [context_vectors.T @ part for part in np.split(in_contexts, len(CONTEXTS))]
        return np.concatenate([sparse.T @ values, spelled.T @ per_word, vectors.T @ per_word, *contexts])

    def logits(self, weights: Array, rows: Array) -> Array:
        logits = self._logits(weights, self._sparse[rows], self._has_word[rows])
        return logits if self._offset is None else logits + self._offset[rows]

    def fit(self, rows: Array) -> Array:
        """The weights: rows for the sparse features, the character n-grams, the vectors, and the vectors in context."""
        sparse, has_word = self._sparse[rows], self._has_word[rows]
        targets = self._data.targets[rows]
        importance = ~np.isnan(targets) * self._data.weights[rows, None]
        targets = np.nan_to_num(targets)
        rate = ((importance * targets).sum(0) + 1) / (importance.sum(0) + 2)
        start = np.log(rate / (1 - rate)) if self._offset is None else np.zeros_like(rate)
        offset = start if self._offset is None else self._offset[rows]

        # Scaling each weight by its curvature lets L-BFGS converge in a few dozen steps.
        squares, precision = self._summed(self._data.weights[rows, None], sparse, has_word, 2), self._prior**-2
        step = (precision + squares * rate * (1 - rate)).astype(np.float32) ** -0.5

        def loss_and_gradient(scaled: Array) -> tuple[float, Array]:
            weights = scaled.reshape(step.shape).astype(np.float32) * step
            logits = self._logits(weights, sparse, has_word) + offset
            gradient = self._summed(importance * (expit(logits) - targets), sparse, has_word)
            penalty = weights * precision
            softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
            loss = (importance * (softplus - targets * logits)).sum(dtype=np.float64)
            loss += (weights * penalty).sum(dtype=np.float64) / 2
            return loss, ((gradient + penalty) * step).ravel().astype(np.float64)

        options = {"maxiter": ITERATIONS, "maxcor": 5, "ftol": 1e-5}
        found = minimize(loss_and_gradient, np.zeros(step.size), jac=True, method="L-BFGS-B", options=options)
        weights = found.x.reshape(step.shape).astype(np.float32) * step
        weights[self._splits[0] - 1] += start
        return weights

    def voter(self, weights: Array) -> tuple[Array, Linear]:
        """The n-gram hashes and the voter, with characters and vectors folded into each word's row."""
        plain, characters, vectors, contexts = np.split(weights, self._splits)
        ngrams = self._vocabulary.keys
        context_keys = in_context(common_keys()[:WORDS_IN_CONTEXT], np.array(CONTEXTS)[:, None]).ravel()
        keys = np.unique(np.concatenate([ngrams, common_keys(), context_keys]))
        table = np.zeros((len(keys), weights.shape[1]), np.float32)
        table[keys.searchsorted(ngrams)] = plain[: len(ngrams)]
        spelled = _spellings(list(word_list("common")), self._character_keys)
        table[keys.searchsorted(common_keys())] += spelled @ characters + self._all_vectors @ vectors
        table[keys.searchsorted(context_keys)] += self._context_rows(contexts)
        own_keys, own_forms = self.own_words()
        table[keys.searchsorted(own_keys)] += _spellings(own_forms, self._character_keys) @ characters
        rules = plain[len(ngrams) : -1]
        return keys, Linear(table, self._character_keys, characters, self._rule_labels, rules, plain[-1])

    def own_words(self) -> tuple[Array, list[str]]:
        """The hashes and forms of the kept words that are not in the dictionary."""
        own = np.isin(self._word_keys, self._vocabulary.keys) & ~np.isin(self._word_keys, common_keys())
        return self._word_keys[own], [self._forms[i] for i in own.nonzero()[0]]
