"""What the trainers of the two transformers share."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..arrays import Array
from .linear import Linear
from .trainer import NEW_LABEL_LOGIT, Task
from .transformer import TransformerVoter

Transformer = TypeVar("Transformer", bound=TransformerVoter)

USUAL_SHARE = 0.25
_SHARES = np.arange(0, 0.81, 0.05).round(2).tolist()
_PULL_TO_USUAL = 50


def widened(voter: Transformer, labels: tuple[str, ...]) -> Transformer:
    """With a blank head for the labels, last in `labels`, that it lacks."""
    more = len(labels) - len(voter.labels)
    weights = np.pad(voter.head_weights, ((0, more), (0, 0)))
    bias = np.pad(voter.head_bias, (0, more), constant_values=NEW_LABEL_LOGIT)
    return replace(voter, labels=labels, head_weights=weights, head_bias=bias)


def best_linear_share(task: Task, own_logits: Array, usual: float = USUAL_SHARE) -> float:
    """The share that gives a blend of held-out logits the least log loss. Near `usual` where data are few."""
    linear_logits, targets = task.held_out_logits[Linear.name], task.data.countable
    known = ~np.isnan(targets + own_logits + linear_logits)
    weights = np.broadcast_to(task.data.weights[:, None], known.shape)[known]

    def loss(share: float) -> float:
        blend = (1 - share) * own_logits[known] + share * linear_logits[known]
        return weights @ (np.logaddexp(0, blend) - targets[known] * blend) + _PULL_TO_USUAL * (share - usual) ** 2

    return min(_SHARES, key=loss)
