"""Style markers as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..errors import InputError
from .markers import StyleCounter

_TEXTS_AT_ONCE = 1000


class StyleMarkers(TransformerMixin, BaseEstimator):
    """Texts to a row of markers each. A text with no words gives NaN, so follow it with an imputer."""

    def __init__(self, language: str = "en", dictionaries: Sequence[str] = (), empath: bool = False) -> None:
        self.language = language
        self.dictionaries = dictionaries
        self.empath = empath

    def fit(self, X: Iterable[str], y: object = None) -> "StyleMarkers":
        self.counter_ = StyleCounter.of(self.language, self.dictionaries, self.empath)
        return self

    def transform(self, X: Iterable[str]) -> Array:
        check_is_fitted(self)
        if isinstance(X, str) or getattr(X, "ndim", 1) != 1:
            raise InputError("X must be a list or a single column of texts")
        texts = [text if isinstance(text, str) else "" for text in X]
        batches = (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts) or 1, _TEXTS_AT_ONCE))
        return self.counter_.markers(np.concatenate(list(map(self.counter_.counts, batches))))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array(self.counter_.names, object)
