"""A batch of Docs as flat arrays. A piece is a word, number or mark, whatever the tokenizer made of it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, ORTH, SENT_START, TAG
from spacy.tokens import Doc

from ..arrays import Array, bounds_of
from .word_types import SHAPES, Kind, describe_tokens

GLUED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

_LETTERS = np.array([case not in ("Number", "Symbol") for case, _ in SHAPES])
_GAP_MADE_BY = np.zeros(128, np.uint8)
_GAP_MADE_BY[[ord(Kind.SPACE), ord(Kind.LINE_BREAK), ord(Kind.BLANK_LINE)]] = SPACED, NEW_LINE, NEW_PARAGRAPH


class Pieces:
    """The pieces of several Docs, without white space: `gap` says what came before each.

    `token` counts through the whole batch. `start` and `end` are character offsets in the piece's own Doc.
    """

    def __init__(self, docs: list[Doc]) -> None:
        self.docs = docs
        tokens = np.concatenate([doc.to_array([ORTH, IDX, SENT_START, TAG]) for doc in docs])
        self.token_bounds = bounds_of([len(doc) for doc in docs])
        self.sent_start = tokens[:, 2].view(np.int64)
        self.tag = tokens[:, 3]

        records = describe_tokens(docs, tokens[:, 0].tolist(), self.token_bounds.tolist())
        space = _GAP_MADE_BY.take(records["kind"])
        visible = (space == 0).nonzero()[0]
        self.token = (records["place"] == 0).cumsum().take(visible) - 1
        records = records.take(visible)
        self.key, self.kind, self.shape = records["key"], records["kind"], records["shape"]
        self.place = records["place"]
        offset = tokens[:, 1].view(np.int64).take(self.token)
        self.start, self.end = offset + records["start"], offset + records["end"]
        self.doc_bounds = self.token.searchsorted(self.token_bounds)

        self.gap = space.take(visible - 1)
        np.maximum(self.gap[1:], self.start[1:] > self.end[:-1], out=self.gap[1:])
        self.gap[self.doc_bounds[self.doc_bounds < len(visible)]] = NEW_PARAGRAPH

    def __len__(self) -> int:
        return len(self.token)

    @cached_property
    def written_words(self) -> tuple[Array, Array]:
        """The offsets of the written word that holds each piece: all of "can't" for its "not"."""
        letters, glued = _LETTERS.take(self.shape), self.gap == GLUED
        joins = np.zeros(len(self) + 1, bool)
        joins[1:-1] = glued[1:] & letters[1:] & letters[:-1]
        inner = (self.kind[1:-1] == ord(Kind.QUOTE)) & glued[1:-1] & glued[2:] & letters[:-2] & letters[2:]
        joins[1:-2] |= inner
        joins[2:-1] |= inner
        firsts = (~joins).nonzero()[0]
        sizes = firsts[1:] - firsts[:-1]
        return self.start.take(firsts[:-1]).repeat(sizes), self.end.take(firsts[1:] - 1).repeat(sizes)

    def follow_splits(self, cuts: Array) -> None:
        """Catch up with Docs whose tokens were split before each of these pieces."""
        tokens = self.token.take(cuts)
        for cut, end in zip(cuts.tolist(), self.token.searchsorted(tokens, "right").tolist(), strict=True):
            self.place[cut:end] -= self.place[cut]
        self.token = self.token + np.bincount(cuts, minlength=len(self)).cumsum()
        self.token_bounds = self.token_bounds + tokens.searchsorted(self.token_bounds)
        self.sent_start, self.tag = np.insert(self.sent_start, tokens + 1, 0), np.insert(self.tag, tokens + 1, 0)

    def doc_of(self, piece: int) -> int:
        return int(self.doc_bounds.searchsorted(piece, "right")) - 1


def split_tokens(doc: Doc, offsets: Iterable[int]) -> None:
    """Split the tokens that hold any of these character offsets, so that a sentence can end there."""
    starts = doc.to_array(IDX).astype(np.int64)
    cuts: dict[int, list[int]] = {}
    for offset in sorted(set(offsets)):
        i = int(starts.searchsorted(offset, "right")) - 1
        if i >= 0 and 0 < offset - starts[i] < len(doc[i]):
            cuts.setdefault(i, []).append(offset - int(starts[i]))
    if not cuts:
        return
    with doc.retokenize() as retokenizer:
        for i, inside in cuts.items():
            token = doc[i]
            parts = [token.text[start:end] for start, end in pairwise([0, *inside, len(token)])]
            retokenizer.split(token, parts, heads=[(token, part) for part in range(len(parts))])
