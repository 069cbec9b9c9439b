"""Fits the paper's five Naive Bayes models per label."""

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from ..arrays import Array
from ..training_data.information_gain import information_gain
from .naive_bayes import NaiveBayes
from .trainer import Trainer

GAIN_THRESHOLDS = (0.01, 0.005, 0.001, 0.0005, 0.0002)
_NEVER = -20.0


class NaiveBayesTrainer(Trainer):
    def fit(self, rows: Array, labels: tuple[str, ...]) -> NaiveBayes:
        vocabulary = self.task.vocabulary
        present = vocabulary.present[:, vocabulary.plain]
        weights = np.zeros((present.shape[1], len(labels), len(GAIN_THRESHOLDS)), np.float32)
        bias = np.full(weights.shape[1:], _NEVER, np.float32)
        for label, targets in enumerate(self.task.data.countable[:, self.task.columns(labels)].T):
            known = rows & ~np.isnan(targets)
            sentences, positive = present[known], targets[known] == 1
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
        return NaiveBayes(labels, vocabulary.keys[vocabulary.plain[used]], weights[used], bias)
