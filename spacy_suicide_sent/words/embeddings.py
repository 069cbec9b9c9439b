"""Emotional word embeddings: a sentiment classifier whose gradients tune the word vectors."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted
from thinc.api import Adam, Linear, Model, chain

from ..arrays import Array, unit_rows
from ..errors import InputError
from .preprocessing import Message, preprocess, weight_matrix, words_in
from .privacy import PublicWords
from .vectors import BUNDLED, TRAINED, WordVectors, load_vectors, nearest_rows, train_word2vec

WEIGHTINGS = ("1", "delta-idf")
_BATCH = 32
_SHARED_PACE = 3.0
_WORD_DROPOUT = 0.2
_SETTLED = 1e-5
_FEWEST_TEXTS_FOR_A_RARE_WORD = 2


def delta_idf(counts: csr_matrix, positive: Array) -> Array:
    """Equation 1, with one added to every count. A word that leans positive gets a positive weight."""

    def idf(documents: csr_matrix) -> Array:
        return np.log((documents.shape[0] + 1) / (documents.getnnz(axis=0) + 1))

    return (idf(counts[~positive]) - idf(counts[positive])).astype(np.float32)


def _weighted_sum(vectors: Array, pace: float) -> Model:
    """Equation 2. Only the rows in a batch change, by plain gradient descent, so rare words move little."""

    def forward(_model: Model, weights: csr_matrix, is_train: bool) -> tuple[Array, Callable]:
        def backprop(gradient: Array) -> None:
            used = np.unique(weights.indices)
            vectors[used] -= pace * (weights[:, used].T @ gradient)

        return weights @ vectors, backprop

    return Model("weighted_sum", forward)


def _shared_map(matrix: Array, pace: float) -> Model:
    def forward(_model: Model, sums: Array, is_train: bool) -> tuple[Array, Callable]:
        def backprop(gradient: Array) -> Array:
            earlier = gradient @ matrix.T
            matrix[:] -= pace * sums.T @ gradient
            return earlier

        return sums @ matrix, backprop

    return Model("shared_map", forward)


def _tanh() -> Model:
    def forward(_model: Model, inputs: Array, is_train: bool) -> tuple[Array, Callable]:
        outputs = np.tanh(inputs)
        return outputs, lambda gradient: gradient * (1 - outputs**2)

    return Model("tanh", forward)


def _linear(outputs: int, inputs: int, random: np.random.Generator) -> Model:
    layer: Model = Linear(outputs, inputs)
    layer.set_param("W", random.normal(0, inputs**-0.5, (outputs, inputs)).astype(np.float32))
    layer.set_param("b", np.zeros(outputs, np.float32))
    return layer


def unit_vectors(source: str | WordVectors, messages: list[Message], seed: int = 0) -> WordVectors:
    """The vectors of these messages' words, of unit length."""
    words = list(map(words_in, messages))
    found = load_vectors(train_word2vec(words, seed) if source == TRAINED else source, set().union(*words))
    return WordVectors(found.words, unit_rows(found.matrix))


class EmotionalEmbeddings(ClassifierMixin, BaseEstimator):
    """EWE(1) or EWE(delta-idf), on texts of two classes. docs/words.md describes the settings.

    `vectors_` holds the tuned vectors. With `shared`, all words also pass through one learned linear map, so
    that what is learned of one word carries over to those like it, and to words that training never saw.
    """

    def __init__(
        self,
        vectors: str | WordVectors = BUNDLED,
        weighting: str = "1",
        stop_words: str = "keep",
        lemmas: bool = False,
        context: bool = True,
        shared: bool = True,
        hidden: int = 32,
        epochs: int = 12,
        learning_rate: float = 0.001,
        vector_learning_rate: float = 0.3,
        random_state: int = 0,
    ) -> None:
        self.vectors = vectors
        self.weighting = weighting
        self.stop_words = stop_words
        self.lemmas = lemmas
        self.context = context
        self.shared = shared
        self.hidden = hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.vector_learning_rate = vector_learning_rate
        self.random_state = random_state

    def messages(self, texts: Iterable[str]) -> list[Message]:
        return preprocess(texts, self.stop_words, self.lemmas, self.context)

    def fit(self, X: Iterable[str], y: Any) -> "EmotionalEmbeddings":
        messages = self.messages(X)
        check_consistent_length(messages, y)
        self.classes_, positive = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise InputError(f"the texts must be of two classes, but they are of {len(self.classes_)}")
        if self.weighting not in WEIGHTINGS:
            raise InputError(f"weighting must be one of {', '.join(WEIGHTINGS)}")
        self.vectors_ = unit_vectors(self.vectors, messages, self.random_state)
        self.centre_ = self.vectors_.matrix.mean(axis=0) if self.shared else np.float32(0)
        self.vectors_.matrix = unit_rows(self.vectors_.matrix - self.centre_)
        weights = weight_matrix(messages, self.vectors_)
        plain = np.ones(weights.shape[1], np.float32)
        self.word_weights_ = plain if self.weighting == "1" else delta_idf(weights, positive == 1)
        self._train(weights.multiply(self.word_weights_).tocsr(), positive.astype(np.float32)[:, None])
        return self

    def _train(self, weights: csr_matrix, targets: Array) -> None:
        random, matrix = np.random.default_rng(self.random_state), self.vectors_.matrix
        self.map_ = np.eye(matrix.shape[1], dtype=np.float32)
        hidden, output = _linear(self.hidden, matrix.shape[1], random), _linear(1, self.hidden, random)
        shared = _shared_map(self.map_, _SHARED_PACE if self.shared else 0)
        network: Model = chain(_weighted_sum(matrix, self.vector_learning_rate), shared, hidden, _tanh(), output)
        optimizer, earlier = Adam(self.learning_rate, use_averages=False), np.inf
        for epoch in range(self.epochs):
            loss, order = 0.0, random.permutation(len(targets))
            shuffled, pace = weights[order], 1 - epoch / self.epochs
            optimizer.learn_rate = self.learning_rate * pace
            shuffled.data *= (random.random(shuffled.nnz) >= _WORD_DROPOUT) / (1 - _WORD_DROPOUT)
            for start in range(0, len(order), _BATCH):
                logits, backprop = network.begin_update(shuffled[start : start + _BATCH])
                wanted = targets[order[start : start + _BATCH]]
                loss += (np.logaddexp(0, logits) - wanted * logits).sum() / len(order)
                backprop((expit(logits) - wanted) * pace / _BATCH)
                network.finish_update(optimizer)
            if abs(earlier - loss) <= _SETTLED:
                break
            earlier = loss
        self.vectors_.matrix = matrix @ self.map_
        self.layers_ = [(layer.get_param("W"), layer.get_param("b")) for layer in (hidden, output)]

    def transform(self, X: Iterable[str]) -> Array:
        """Each text's weighted sum of word vectors. One with no known word is zero."""
        check_is_fitted(self)
        messages = self.messages(X)
        sums = weight_matrix(messages, self.vectors_).multiply(self.word_weights_) @ self.vectors_.matrix
        unseen = set().union(*map(words_in, messages)).difference(self.vectors_.rows)
        if unseen and self.weighting == "1" and self.vectors != TRAINED:
            # With a word that is known to have a vector, so that loading finds at least one.
            found = load_vectors(self.vectors, {*unseen, self.vectors_.words[0]}).among(unseen)
            sums += weight_matrix(messages, found) @ unit_rows(unit_rows(found.matrix) - self.centre_) @ self.map_
        return sums

    def decision_function(self, X: Iterable[str]) -> Array:
        sums = self.transform(X)
        (hidden, hidden_bias), (output, output_bias) = self.layers_
        return (np.tanh(sums @ hidden.T + hidden_bias) @ output.T + output_bias)[:, 0]

    def predict_proba(self, X: Iterable[str]) -> Array:
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: Iterable[str]) -> Array:
        is_positive = self.decision_function(X) > 0
        return self.classes_[is_positive.astype(int)]

    def public_vectors(self, texts: Sequence[str]) -> WordVectors:
        """The tuned vectors without the names in these texts, which are those that it was fitted on."""
        public = PublicWords(texts, _FEWEST_TEXTS_FOR_A_RARE_WORD)
        derived = set().union(*map(words_in, self.messages(public)))
        return self.vectors_.among({word for word in derived if not public.withholds(word)})

    def nearest_sentences(self, text: str, among: list[str], count: int = 3) -> list[tuple[str, float]]:
        units = unit_rows(self.transform([text, *among]))
        [found], [cosines] = nearest_rows(units[:1], units[1:], count)
        return [(among[row], float(cosine)) for row, cosine in zip(found, cosines, strict=True)]
