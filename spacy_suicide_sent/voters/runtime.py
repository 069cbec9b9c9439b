"""Runs a transformer that has 8-bit weights, with CTranslate2."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..arrays import Array
from ..text.words import Words
from .word_pieces import Window, WordPieces, batches_of

_PIECES_PER_BATCH = 256
_MOST_WORDS_REMEMBERED = 40_000  # A word's states take 1.5 kB, or twice that in the encoder.

Pieces = tuple[int, ...]


@dataclass
class Converted:
    """A transformer as CTranslate2's files, by name. Beyond `most_threads`, they would only wait for Python."""

    files: dict[str, bytes]
    word_pieces: WordPieces
    most_threads: int
    positions_as_token_types: bool = False


def _threads(most: int) -> int:
    """As many as OMP_NUM_THREADS allows, which is how pools of processes share out the cores."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(asked), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, most)


class Runtime:
    """A transformer that is ready to run. Each thread takes whole batches, so their number changes no result."""

    def __init__(self, checksum: str, converted: Converted) -> None:
        import ctranslate2

        self._checksum, self._threads = checksum, _threads(converted.most_threads)
        self._word_pieces, self._takes_positions = converted.word_pieces, converted.positions_as_token_types
        self._encoder = ctranslate2.Encoder(
            checksum, compute_type="int8_float32", inter_threads=self._threads, intra_threads=1, files=converted.files
        )

    def _run(self, batch: list[Window]) -> Array:
        pieces = [window.pieces for window in batch]
        token_types = [list(range(len(own))) for own in pieces] if self._takes_positions else None
        return np.array(self._encoder.forward_batch(pieces, token_type_ids=token_types).last_hidden_state)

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
_runtimes: dict[str, Runtime] = {}
forget_runtimes = _runtimes.clear
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=forget_runtimes)


def runtime_for(checksum: str, convert: Callable[[], Converted]) -> Runtime:
    """This process's runtime for the layers that have this checksum."""
    if (runtime := _runtimes.get(checksum)) is None:
        runtime = _runtimes[checksum] = Runtime(checksum, convert())
    return runtime
