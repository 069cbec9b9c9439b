"""The network voter: a small fine-tuned transformer that a model holds whole. CTranslate2 runs it, without torch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..text.words import Words
from .base import Voter
from .runtime import Converted, runtime_for
from .transformer import TransformerVoter
from .word_pieces import Window, WordPieces

if TYPE_CHECKING:
    from .trainer import Trainer

_MOST_THREADS = 4
_SHARED_ARRAYS = ("layers", "vocabulary", "tokenizer", "usual_vectors")


@dataclass
class Network(TransformerVoter):
    """`layers`, `vocabulary` and `config` are CTranslate2's three files, and `tokenizer` is that of `tokenizers`.

    `usual_vectors` are those of some ordinary invented sentences, which training sets a label's examples against.
    """

    name = "network"
    layers: Array
    layers_checksum: str
    vocabulary: Array
    config: str
    tokenizer: Array
    usual_vectors: Array

    @staticmethod
    def trainer() -> type["Trainer"]:
        from .network_trainer import NetworkTrainer

        return NetworkTrainer

    def without_layers(self) -> "Network":
        """Only the head, for a shipped model that takes the rest from another."""
        return replace(self, **dict.fromkeys(_SHARED_ARRAYS, np.zeros(0)))  # type: ignore[arg-type]

    def with_layers_of(self, other: Voter) -> "Network":
        assert isinstance(other, Network) and other.layers_checksum == self.layers_checksum
        return replace(self, **{name: getattr(other, name) for name in _SHARED_ARRAYS})

    def _converted(self) -> Converted:
        from tokenizers import Tokenizer

        files = {
            "model.bin": self.layers.tobytes(),
            "vocabulary.json": self.vocabulary.tobytes(),
            "config.json": self.config.encode(),
        }
        return Converted(files, WordPieces(Tokenizer.from_buffer(self.tokenizer.tobytes())), _MOST_THREADS)

    def states(self, words: Words, sentences: Array) -> Iterator[tuple[Window, Array]]:
        return runtime_for(self.layers_checksum, self._converted).states(words, sentences)
