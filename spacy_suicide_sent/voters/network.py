"""The network voter: a small fine-tuned transformer that a model holds whole. CTranslate2 runs it, without torch."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array
from ..text.words import Words, keys_of
from .base import Voter
from .transformer import Reading, TransformerVoter
from .word_pieces import Window, WordPieces, batches_of

if TYPE_CHECKING:
    from .trainer import Trainer

_PIECES_PER_BATCH = 256
_MOST_THREADS = 4
_MOST_WORDS_REMEMBERED = 40_000  # A word's states take 1.5 kB.
_FUNCTION_WORDS = keys_of(
    """a an the this that these those there and or but so as if than to of in on at by for from with about
    i me my you your he him his she her it its we us our they them their any all just very much really what which who
    am is are was were be been being have has had do does did will would 's . , ; : ! ? - ( ) ...""".split()
)
_FUNCTION_WORD_STRENGTH = 0.005
_SHARED_ARRAYS = ("layers", "vocabulary", "tokenizer", "usual_vectors")

Pieces = tuple[int, ...]


def _threads() -> int:
    """As many as OMP_NUM_THREADS allows, which is how pools of processes share out the cores."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(asked), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


class _Runtime:
    """A network that is ready to run. Each thread takes whole batches, so their number changes no result."""

    def __init__(self, network: "Network") -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._word_pieces = WordPieces(Tokenizer.from_buffer(network.tokenizer.tobytes()))
        self._threads, self._checksum = _threads(), network.layers_checksum
        files = {
            "model.bin": network.layers.tobytes(),
            "vocabulary.json": network.vocabulary.tobytes(),
            "config.json": network.config.encode(),
        }
        self._encoder = ctranslate2.Encoder(
            "network", compute_type="int8_float32", inter_threads=self._threads, intra_threads=1, files=files
        )

    def _run(self, batch: list[Window]) -> Array:
        return np.array(self._encoder.forward_batch([window.pieces for window in batch]).last_hidden_state)

    def _states_of(self, windows: list[Window]) -> Iterator[tuple[Pieces, Array]]:
        # With no padding, a window's states are the same in any batch.
        batches = list(batches_of(windows, _PIECES_PER_BATCH, padded=False))
        with ThreadPoolExecutor(self._threads) as pool:
            for batch, states in zip(batches, pool.map(self._run, batches), strict=True):
                yield from zip((tuple(window.pieces) for window in batch), states, strict=True)

    def states(self, words: Words, sentences: Array) -> Iterator[tuple[Window, Array]]:
        """A wording is read once in a batch, even if a second model with these layers asks for it."""
        alike: dict[Pieces, list[Window]] = {}
        for window in self._word_pieces.windows(words, sentences):
            alike.setdefault(tuple(window.pieces), []).append(window)
        known = words.remembered.setdefault(self._checksum, {}) if len(words.key) <= _MOST_WORDS_REMEMBERED else {}
        already = [(pieces, known[pieces]) for pieces in alike if pieces in known]
        new = self._states_of([same[0] for pieces, same in alike.items() if pieces not in known])
        for pieces, states in chain(already, new):
            if self._checksum in words.remembered:
                known[pieces] = states
            yield from ((window, states) for window in alike[pieces])


# By the checksum of the layers. A runtime's threads do not survive a fork, so none is alive during one.
_runtimes: dict[str, _Runtime] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_runtimes.clear)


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

    def word_strengths(self, words: Words, reading: Reading) -> Array:
        """Function words and marks soak up their sentence's meaning, so they are shown only where there is no other."""
        strengths = super().word_strengths(words, reading)
        strengths[np.isin(words.key, _FUNCTION_WORDS)] *= _FUNCTION_WORD_STRENGTH
        return strengths

    def without_layers(self) -> "Network":
        """Only the head, for a shipped model that takes the rest from another."""
        return replace(self, **dict.fromkeys(_SHARED_ARRAYS, np.zeros(0)))  # type: ignore[arg-type]

    def with_layers_of(self, other: Voter) -> "Network":
        assert isinstance(other, Network) and other.layers_checksum == self.layers_checksum
        return replace(self, **{name: getattr(other, name) for name in _SHARED_ARRAYS})

    def states(self, words: Words, sentences: Array) -> Iterator[tuple[Window, Array]]:
        if (runtime := _runtimes.get(self.layers_checksum)) is None:
            runtime = _runtimes[self.layers_checksum] = _Runtime(self)
        return runtime.states(words, sentences)
