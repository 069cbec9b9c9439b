"""Normalised words as the word pieces that a transformer reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..arrays import Array, ranges
from ..text.words import BOUNDARY, Words

WINDOW = 96  # Word pieces. A longer sentence is read in windows, and takes its highest score.
_WORDS_REMEMBERED = 30_000

# A transformer never sees a name or a number, so its weights cannot hold one.
_STAND_INS = {
    BOUNDARY: "",
    "__NAME__": "john",
    "__SALUTATION__": "dear john ,",
    "__DATE__": "monday",
    "__MONEY__": "$ 99",
    "__ADDRESS__": "99 main street",
    "__CAR__": "the car",
    "__LOCATION__": "springfield",
    "__PHONE__": "999 - 9999",
    "s": "'s",
}


@dataclass
class Window:
    """The word pieces of all or part of a sentence, and the position in `Words` of each."""

    sentence: int
    pieces: list[int]
    positions: list[int]


class WordPieces:
    """Takes a `tokenizers.Tokenizer`."""

    def __init__(self, tokenizer: Any) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._opening, self._closing = tokenizer.encode("").ids
        self._pieces_of = lru_cache(_WORDS_REMEMBERED)(self._encode)

    def _encode(self, form: str) -> list[int]:
        return self._tokenizer.encode(f" {_STAND_INS.get(form, form)}".rstrip(), add_special_tokens=False).ids

    def windows(self, words: Words, sentences: Array) -> list[Window]:
        """At least one for each of these sentences, in their order."""
        starts, ends = words.bounds.take(sentences), words.bounds.take(sentences + 1)
        forms = iter(words.forms(ranges(starts, ends)[0]))
        windows = []
        for sentence, start, end in zip(sentences.tolist(), starts.tolist(), ends.tolist(), strict=True):
            pieces: list[int] = []
            positions: list[int] = []
            for position in range(start, end):
                own = self._pieces_of(next(forms))
                pieces += own
                positions += [position] * len(own)
            for first in range(0, max(len(pieces), 1), WINDOW):
                part = slice(first, first + WINDOW)
                framed = [self._opening, *pieces[part], self._closing]
                windows.append(Window(sentence, framed, [start, *positions[part], start]))
        return windows


def batches_of(windows: list[Window], most_pieces: int, padded: bool = True) -> Iterator[list[Window]]:
    """Windows of about one length together, so that little is padding, or else of exactly one length."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        length = len(window.pieces)
        if batch and ((len(batch) + 1) * length > most_pieces or not (padded or length == len(batch[0].pieces))):
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
