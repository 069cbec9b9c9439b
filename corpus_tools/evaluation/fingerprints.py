"""Tells whether a text is in a corpus without holding the corpus, after data portraits (Marone and Van Durme 2023).

A corpus's letters are cut into tiles, and only a short hash of each is kept. A text is looked up at every offset, so a
copy matches wherever it starts. Countless other strings share each hash, so the hashes cannot give the text back.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from spacy.strings import hash_string

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.file_format import Format, write_files
from spacy_suicide_sent.text.repairs import Repair

_FORMAT = Format("fingerprints", 1)
_TILE = 32
# About ten words. Different people do write the same sentence, if it is shorter.
_SHORTEST_PASSAGE = 40
_SHARE_TO_MATCH = 0.3
_HASHES = 2**32
_NOT_A_LETTER = re.compile("[^a-z]+")


def _letters(text: str) -> str:
    """What copies of a text have in common, whatever their encoding, case, spacing and punctuation."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", Repair(text).text).lower())


def _hash(tile: str) -> int:
    return hash_string(tile) % _HASHES


def _tiles_of_passage(letters: str) -> Iterator[str]:
    """The last one overlaps its neighbour, so that they reach the end."""
    if (last := len(letters) - _TILE) >= 0:
        yield from (letters[start : start + _TILE] for start in [*range(0, last, _TILE), last])


def _tiles(sentences: Iterable[str]) -> Iterator[str]:
    """A long sentence has tiles of its own, so that it matches alone. Short ones share theirs."""
    parts = list(map(_letters, sentences))
    if len(whole := "".join(parts)) < _SHORTEST_PASSAGE:
        return
    if len(whole) < 4 * _TILE:  # Too short to spare the letters that would fall between passages.
        yield from _tiles_of_passage(whole)
    for is_long, run in groupby(parts, lambda letters: len(letters) >= _SHORTEST_PASSAGE):
        for passage in run if is_long else ["".join(run)]:
            yield from _tiles_of_passage(passage)


@dataclass(frozen=True)
class Fingerprints:
    """`hashes` are sorted."""

    hashes: Array

    @classmethod
    def of(cls, documents: Iterable[Iterable[str]]) -> "Fingerprints":
        """Each document is given as its sentences."""
        return cls(np.unique([_hash(tile) for sentences in documents for tile in _tiles(sentences)]))

    def holds(self, text: str) -> bool:
        """Whether known tiles cover much of the text. One may match by chance, so two of them must join up."""
        letters = _letters(text)
        hashes = np.array([_hash(letters[start : start + _TILE]) for start in range(len(letters) - _TILE + 1)], int)
        starts = np.flatnonzero(self.hashes.take(self.hashes.searchsorted(hashes), mode="clip") == hashes)
        gaps = np.diff(starts)
        joined = gaps[gaps <= _TILE].sum() + _TILE
        covered = np.minimum(gaps, _TILE).sum() + _TILE
        return bool(joined >= _SHORTEST_PASSAGE and covered >= _SHARE_TO_MATCH * len(letters))

    def write(self, folder: Path) -> None:
        """As the gaps between the hashes, with a row for each of a gap's four bytes, which compresses to half."""
        gaps = np.diff(self.hashes, prepend=0).astype("<u4")
        write_files(_FORMAT.pack({}, {"gaps": gaps.view(np.uint8).reshape(-1, 4).T.copy()}, small=True), folder)

    @classmethod
    def read(cls, folder: Path) -> "Fingerprints":
        _, arrays = _FORMAT.unpack(_FORMAT.read(folder), str(folder))
        return cls(np.cumsum(arrays["gaps"].T.copy().view("<u4"), dtype=np.int64))
