"""Carries a base model's voters into a model that is adapted from it."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, KeyIndex
from ..text.ngrams import Features
from ..training_data.training_set import TrainingSet
from ..voters.encoder import Encoder
from ..voters.linear import Linear

_RARE_LABEL_LOGIT = -3.0


def base_logits(ngrams: Array, linear: Linear, data: TrainingSet, hits: Array) -> Array:
    return linear.logits(data.words, Features.find(data.words, KeyIndex(ngrams)), hits)[0]


def widened_linear(linear: Linear, labels: int) -> Linear:
    """With blank columns for labels that the base lacks."""
    more = labels - len(linear.bias)
    return replace(
        linear,
        weights=np.pad(linear.weights, ((0, 0), (0, more))),
        character_weights=np.pad(linear.character_weights, ((0, 0), (0, more))),
        rule_weights=np.pad(linear.rule_weights, ((0, more), (0, more))),
        bias=np.pad(linear.bias, (0, more), constant_values=_RARE_LABEL_LOGIT),
    )


def widened_encoder(encoder: Encoder, labels: int) -> Encoder:
    weights = dict(encoder.weights)
    more = labels - len(weights["head.bias"])
    weights["head.weight"] = np.pad(weights["head.weight"], ((0, more), (0, 0)))
    weights["head.bias"] = np.pad(weights["head.bias"], (0, more), constant_values=_RARE_LABEL_LOGIT)
    return replace(encoder, weights=weights)


def _added(*tables: tuple[Array, Array]) -> tuple[Array, Array]:
    keys = np.unique(np.concatenate([keys for keys, _ in tables]))
    total = np.zeros((len(keys), tables[0][1].shape[1]), np.float32)
    for own_keys, weights in tables:
        total[keys.searchsorted(own_keys)] += weights
    return keys, total


def corrected(
    base: tuple[Array, Linear], correction: tuple[Array, Linear], own_words: tuple[Array, list[str]]
) -> tuple[Array, Linear]:
    """The n-grams and voter whose logits are the sum of two others'. `own_words` are the correction's."""
    (base_keys, old), (new_keys, new) = base, correction
    word_keys, forms = own_words
    # The base scored these by their characters, as unknown words, which they now cease to be.
    spelled = old.spelling_weights(forms) * ~np.isin(word_keys, base_keys)[:, None]
    keys, weights = _added((base_keys, old.weights), (new_keys, new.weights), (word_keys, spelled))
    characters = _added((old.character_keys, old.character_weights), (new.character_keys, new.character_weights))
    rule_weights = old.rule_weights + new.rule_weights
    return keys, Linear(weights, *characters, old.rule_labels, rule_weights, old.bias + new.bias)
