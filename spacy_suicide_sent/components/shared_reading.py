"""Lets the labellers of one pipeline read a batch once between them."""

from dataclasses import dataclass
from operator import is_

import numpy as np
from spacy.attrs import ORTH, TAG
from spacy.tokens import Doc

from ..arrays import Array
from ..span_groups import SENTENCES
from ..text.reading import read_words
from ..text.words import Words


@dataclass
class _Snapshot:
    """All that a reading depends on, once the Docs have their sentences."""

    objects: list[object]
    numbers: Array

    @classmethod
    def of(cls, docs: list[Doc]) -> "_Snapshot":
        groups = [doc.spans.get(SENTENCES) for doc in docs]
        tokens = [doc.to_array([ORTH, TAG]).ravel() for doc in docs]
        return cls([*docs, *groups], np.concatenate([*tokens, np.array([len(g or ()) for g in groups], np.uint64)]))

    def matches(self, other: "_Snapshot") -> bool:
        return np.array_equal(self.numbers, other.numbers) and all(map(is_, self.objects, other.objects))


class SharedReading:
    def __init__(self) -> None:
        self._kept: tuple[_Snapshot, Words] | None = None

    def __getstate__(self) -> dict[str, None]:
        return {"_kept": None}

    def words(self, docs: list[Doc], mode: str, keep: bool) -> Words:
        """`keep` holds them for a later labeller, which reads again only if the Docs have changed."""
        kept = self._kept
        words = kept[1] if kept and kept[0].matches(_Snapshot.of(docs)) else read_words(docs, mode)
        self._kept = (_Snapshot.of(docs), words) if keep else None
        return words
