"""What the voters that are transformers share. They give a second opinion, after the linear voter's."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Array, sigmoid
from ..text.ngrams import SLOTS
from ..text.words import Words, keys_of
from .base import Batch, Explanation, Opinion, Voter
from .contributions import Contributions
from .linear import Linear
from .word_pieces import Window

_STRONGEST_SHARE = 4
_FUNCTION_WORDS = keys_of(
    """a an the this that these those there and or but so as if than to of in on at by for from with about
    i me my you your he him his she her it its we us our they them their any all just very much really what which who
    am is are was were be been being have has had do does did will would 's . , ; : ! ? - ( ) ...""".split()
)
_UNREAD = -50.0  # A logit below any real one.


class Reading(NamedTuple):
    """Sentences by labels, and each word's share of that."""

    logits: Array
    shares: Array


@dataclass
class TransformerVoter(Voter):
    """The mean of a transformer's last states, through a linear head, blended with the linear voter's logits.

    The linear voter alone settles a sentence in which it gives no label a probability of `read_from`.

    The last `added` labels were learned on top of fixed layers, often from few examples. The linear voter has no say
    in them, and their head reads the mean state at unit length, which a sentence's length does not change.
    """

    head_weights: Array
    head_bias: Array
    linear_share: float = field(default=0.0, kw_only=True)
    read_from: float = field(default=0.0, kw_only=True)
    added: int = field(default=0, kw_only=True)
    function_word_strength: float = field(default=0.005, kw_only=True)

    @property
    def shared(self) -> int:
        """How many labels, from the first, it shares with the linear voter."""
        return len(self.labels) - self.added

    @abstractmethod
    def states(self, words: Words, sentences: Array) -> Iterator[tuple[Window, Array]]:
        """Each window of these sentences, in any order, with the last layer's state for each of its pieces."""

    def read(self, words: Words, sentences: Array) -> Reading:
        logits = np.full((len(words), len(self.labels)), _UNREAD, np.float32)
        shares = np.zeros((len(words.key), len(self.labels)), np.float32)
        head, bias = self.head_weights.astype(np.float32).T, self.head_bias.astype(np.float32)
        for window, states in self.states(words, sentences) if len(sentences) else ():
            parts = states @ head
            if self.added:
                parts[:, self.shared :] /= np.linalg.norm(states.mean(axis=0))
            parts = (parts + bias) / len(states)
            np.maximum(logits[window.sentence], parts.sum(axis=0), out=logits[window.sentence])
            np.add.at(shares, window.positions, parts)
        return Reading(logits, shares)

    def wanted(self, linear_logits: Array) -> Array:
        """Sentences by labels: where the linear voter's logit is not left to stand."""
        wanted = np.ones((len(linear_logits), len(self.labels)), bool)
        is_doubted = sigmoid(linear_logits[:, : self.shared]) >= self.read_from
        wanted[:, : self.shared] = is_doubted.any(axis=1, keepdims=True)
        return wanted

    def blended(self, own_logits: Array, linear_logits: Array) -> Array:
        """The linear voter knows the rules and the exact wording, and errs in other places."""
        own, linear = own_logits[:, : self.shared], linear_logits[:, : self.shared]
        blend = (1 - self.linear_share) * own + self.linear_share * linear
        blend = np.where(self.wanted(linear)[:, : self.shared], blend, linear)
        return np.hstack([blend, own_logits[:, self.shared :]])

    def word_strengths(self, words: Words, reading: Reading) -> Array:
        """Words by labels. A transformer spreads a sentence's score over all its words, so only their ranking tells."""
        strengths = np.exp(np.minimum(reading.shares, _STRONGEST_SHARE))
        # Function words and marks soak up their sentence's meaning, so they are shown only where there is no other.
        strengths[np.isin(words.key, _FUNCTION_WORDS)] *= self.function_word_strength
        return strengths

    def opinion(self, batch: Batch) -> Opinion:
        words = batch.words
        first = batch.opinion_of(Linear.name) if self.shared else Opinion(np.zeros((len(words), 0)), lambda *_: [])
        wanted = self.wanted(first.logits)
        reading = self.read(words, (wanted.any(axis=1) & ~words.blank).nonzero()[0])

        def explain(sentences: Array, columns: Array) -> list[Explanation]:
            strengths = self.word_strengths(words, reading)
            strengths[words.bounds] = 0
            slots = np.arange(len(strengths)) * SLOTS
            explanations = Contributions(words, strengths, slots, words.bounds).explain(sentences, columns)
            unread = (~wanted[sentences, columns]).nonzero()[0]
            for vote, passed_on in zip(unread, first.explain(sentences[unread], columns[unread]), strict=True):
                explanations[vote] = passed_on._replace(voter=Linear.name)
            return explanations

        return Opinion(self.blended(reading.logits, first.logits), explain)
