"""The network voter: a small fine-tuned transformer that a model holds whole. CTranslate2 runs it, without torch."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import numpy as np

from ..arrays import Array
from ..text.words import Words
from .transformer import TransformerVoter
from .word_pieces import Window, WordPieces, batches_of

if TYPE_CHECKING:
    from .trainer import Trainer

_PIECES_PER_BATCH = 256
_MOST_THREADS = 4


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

        self.word_pieces = WordPieces(Tokenizer.from_buffer(network.tokenizer.tobytes()))
        self.threads = _threads()
        files = {
            "model.bin": network.layers.tobytes(),
            "vocabulary.json": network.vocabulary.tobytes(),
            "config.json": network.config.encode(),
        }
        self._encoder = ctranslate2.Encoder(
            "network", compute_type="int8_float32", inter_threads=self.threads, intra_threads=1, files=files
        )

    def states(self, batch: list[Window]) -> Array:
        return np.array(self._encoder.forward_batch([window.pieces for window in batch]).last_hidden_state)


_running: WeakSet["Network"] = WeakSet()


def _stop_all() -> None:
    for network in list(_running):
        vars(network).pop("_runtime", None)


# A runtime's threads do not survive a fork, so none is alive during one. Each process starts its own.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_stop_all)


@dataclass
class Network(TransformerVoter):
    """`layers`, `vocabulary` and `config` are CTranslate2's three files, and `tokenizer` is that of `tokenizers`."""

    name = "network"
    layers: Array
    vocabulary: Array
    config: str
    tokenizer: Array

    __eq__, __hash__ = object.__eq__, object.__hash__  # By identity, for `_running`.

    @staticmethod
    def trainer() -> type["Trainer"]:
        from .network_trainer import NetworkTrainer

        return NetworkTrainer

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_runtime"}

    def states(self, words: Words, sentences: Array) -> Iterator[tuple[Window, Array]]:
        if (runtime := vars(self).get("_runtime")) is None:
            runtime = self._runtime = _Runtime(self)
            _running.add(self)
        alike: dict[tuple[int, ...], list[Window]] = {}
        for window in runtime.word_pieces.windows(words, sentences):
            alike.setdefault(tuple(window.pieces), []).append(window)
        # With no padding, a window's states are the same in any batch.
        batches = list(batches_of([same[0] for same in alike.values()], _PIECES_PER_BATCH, padded=False))
        with ThreadPoolExecutor(runtime.threads) as pool:
            for batch, batch_states in zip(batches, pool.map(runtime.states, batches), strict=True):
                for window, states in zip(batch, batch_states, strict=True):
                    yield from ((same, states) for same in alike[tuple(window.pieces)])
