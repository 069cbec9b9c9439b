"""Fits the paper's five Naive Bayes models per label."""

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from ..arrays import Array
from ..training_data.information_gain import information_gain
from ..training_data.vocabulary import Vocabulary
from .naive_bayes import NaiveBayes

GAIN_THRESHOLDS = (0.01, 0.005, 0.001, 0.0005, 0.0002)
_NEVER = -20.0


def fit_naive_bayes(vocabulary: Vocabulary, targets: Array, columns: list[int]) -> NaiveBayes:
    """For the labels in `columns`, on the sentences where each is known. `rows` are the vocabulary's."""
    plain = vocabulary.plain
    present = vocabulary.present[:, plain]
    weights = np.zeros((len(plain), len(columns), len(GAIN_THRESHOLDS)), np.float32)
    bias = np.full(weights.shape[1:], _NEVER, np.float32)
    for label, column in enumerate(columns):
        known = ~np.isnan(targets[:, column])
        sentences, positive = present[known], targets[known, column] == 1
        if positive.all() or not positive.any():
            continue
        gain = information_gain(sentences, positive)
        for model, threshold in enumerate(GAIN_THRESHOLDS):
            selected = (gain >= threshold).nonzero()[0]
            if len(selected):
                fitted = MultinomialNB().fit(sentences[:, selected], positive)
                weights[selected, label, model] = np.diff(fitted.feature_log_prob_, axis=0)[0]
                bias[label, model] = np.diff(fitted.class_log_prior_)[0]
    used = weights.any(axis=(1, 2))
    return NaiveBayes(plain[used], np.array(columns, np.int64), weights[used], bias)
