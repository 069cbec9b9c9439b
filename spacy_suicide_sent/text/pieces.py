"""A batch of Docs as flat arrays. A piece is a word, number or mark, whatever the tokenizer made of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, ORTH, SENT_START, TAG
from spacy.strings import hash_string
from spacy.tokens import Doc

from ..arrays import Array, bounds_of
from .doc_text import text_of
from .normalise import pieces as pieces_of
from .stand_ins import StandIn, stand_in_for
from .word_types import PIECE, SHAPES, Kind, describe_tokens

GLUED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

_IS_LETTERS = np.array([case not in ("Number", "Symbol") for case, _ in SHAPES])
_GAP_MADE_BY = np.zeros(128, np.uint8)
_GAP_MADE_BY[[ord(Kind.SPACE), ord(Kind.LINE_BREAK), ord(Kind.BLANK_LINE)]] = SPACED, NEW_LINE, NEW_PARAGRAPH
_DOLLAR = np.uint64(hash_string("$"))


@dataclass
class _Tokens:
    """The tokens of several Docs, with a PIECE record for each piece of each."""

    attributes: Array
    bounds: Array
    records: Array

    def __post_init__(self) -> None:
        self.orth, offset, sent_start, self.tag = self.attributes.T
        self.offset, self.sent_start = offset.view(np.int64), sent_start.view(np.int64)
        self.token_of_record = (self.records["place"] == 0).cumsum() - 1

    @classmethod
    def of(cls, docs: list[Doc]) -> "_Tokens":
        attributes = np.concatenate([doc.to_array([ORTH, IDX, SENT_START, TAG]) for doc in docs])
        bounds = bounds_of([len(doc) for doc in docs])
        return cls(attributes, bounds, describe_tokens(docs, attributes[:, 0].tolist(), bounds.tolist()))

    def with_docs(self, replacements: dict[int, Doc]) -> "_Tokens":
        """These tokens with those of some Docs replaced, which is faster than describing them all again."""
        record_bounds, lengths = self.token_of_record.searchsorted(self.bounds), np.diff(self.bounds)
        attributes, records, kept = [], [], 0
        for number, doc in replacements.items():
            new, lengths[number] = _Tokens.of([doc]), len(doc)
            attributes += [self.attributes[self.bounds[kept] : self.bounds[number]], new.attributes]
            records += [self.records[record_bounds[kept] : record_bounds[number]].data, new.records.data]
            kept = number + 1
        attributes.append(self.attributes[self.bounds[kept] :])
        records.append(self.records[record_bounds[kept] :].data)
        return _Tokens(np.concatenate(attributes), bounds_of(lengths), np.frombuffer(b"".join(records), PIECE))

    def suspect_docs(self) -> list[int]:
        """The numbers of the Docs that may be damaged."""
        records = self.records
        is_suspect = records["may_be_damaged"].copy()
        # spaCy cuts the mask off "$uicide".
        is_suspect[:-1] |= (records["key"][:-1] == _DOLLAR) & (records["kind"][1:] != ord(Kind.NUMBER))
        if not is_suspect.any():
            return []
        return np.unique(self.bounds.searchsorted(self.token_of_record[is_suspect], "right") - 1).tolist()


class Pieces:
    """The pieces of several Docs, without white space: `gap` says what came before each.

    The pieces of a damaged Doc are those of its repaired text, in which `read_start` and `read_end` are their
    offsets. `start` and `end` are always offsets in the piece's own Doc.

    Tokens count through the whole batch. A piece starts in `token`. With the markup around it, it reaches from
    `opening_token` to `closing_token`.
    """

    def __init__(self, docs: list[Doc]) -> None:
        self.docs = docs
        written = _Tokens.of(docs)
        self.token_bounds, self.sent_start, self.tag = written.bounds, written.sent_start, written.tag

        stand_ins = {number: found for number in written.suspect_docs() if (found := stand_in_for(docs[number]))}
        repaired = {number: stand_in.doc for number, stand_in in stand_ins.items()}
        self._read_docs = [repaired.get(number, doc) for number, doc in enumerate(docs)] if repaired else docs
        read = written.with_docs(repaired) if repaired else written

        space = _GAP_MADE_BY.take(read.records["kind"])
        visible = (space == GLUED).nonzero()[0]
        records = read.records.take(visible)
        self.key, self.kind, self.shape = records["key"], records["kind"], records["shape"]
        self.origin = records["origin"]
        self.token = self.opening_token = self.closing_token = read.token_of_record.take(visible)
        self._orth, self._place = read.orth.take(self.token), records["place"]
        token_offset = read.offset.take(self.token)
        self.start = self.read_start = token_offset + records["start"]
        self.end = self.read_end = token_offset + records["end"]
        self.doc_bounds = self.token.searchsorted(read.bounds)

        self.gap = space.take(visible - 1)
        follows_a_space = self.start[1:] > self.end[:-1]
        np.maximum(self.gap[1:], follows_a_space, out=self.gap[1:])
        self.gap[self.doc_bounds[self.doc_bounds < len(visible)]] = NEW_PARAGRAPH

        # Whether the piece was joined up across a hyphen at a line's end.
        self.is_rejoined = np.zeros(len(visible), bool)
        if stand_ins:
            self._point_at_written_docs(stand_ins, read.bounds)

    def _point_at_written_docs(self, stand_ins: dict[int, StandIn], read_bounds: Array) -> None:
        self.token = self.token + (self.token_bounds - read_bounds)[:-1].repeat(np.diff(self.doc_bounds))
        self.opening_token, self.closing_token = self.token.copy(), self.token.copy()
        self.start, self.end = self.start.copy(), self.end.copy()
        for number, stand_in in stand_ins.items():
            own, first_token = slice(*self.doc_bounds[number : number + 2]), self.token_bounds[number]
            places = stand_in.places(self.read_start[own], self.read_end[own])
            self.start[own], self.end[own] = places.start, places.end
            self.token[own] = first_token + places.token
            self.opening_token[own] = first_token + places.opening_token
            self.closing_token[own] = first_token + places.closing_token
            self.is_rejoined[own] = places.follows_hyphen_and_break & (self.gap[own] < NEW_LINE)

    def __len__(self) -> int:
        return len(self.token)

    def read_text(self, doc: int) -> str:
        return text_of(self._read_docs[doc])

    def form(self, piece: int) -> str:
        """A piece's normalised spelling."""
        strings = self._read_docs[self.doc_of(piece)].vocab.strings
        return _forms(strings[self._orth.item(piece)])[self._place.item(piece)]

    @cached_property
    def written_words(self) -> tuple[Array, Array]:
        """The offsets of the written word that holds each piece: all of "can't" for its "not"."""
        is_letters, is_glued = _IS_LETTERS.take(self.shape), self.gap == GLUED
        joins_previous = np.zeros(len(self) + 1, bool)
        joins_previous[1:-1] = is_glued[1:] & is_letters[1:] & is_letters[:-1]
        between_letters = is_glued[1:-1] & is_glued[2:] & is_letters[:-2] & is_letters[2:]
        is_apostrophe = (self.kind[1:-1] == ord(Kind.QUOTE)) & between_letters
        joins_previous[1:-2] |= is_apostrophe
        joins_previous[2:-1] |= is_apostrophe
        bounds = (~joins_previous).nonzero()[0]
        sizes = np.diff(bounds)
        return self.start.take(bounds[:-1]).repeat(sizes), self.end.take(bounds[1:] - 1).repeat(sizes)

    def follow_splits(self, cuts: Array) -> None:
        """Catch up with Docs whose tokens were split before each of these pieces."""
        tokens = self.token.take(cuts)
        added = np.bincount(cuts, minlength=len(self)).cumsum()
        self.token = self.token + added
        self.opening_token, self.closing_token = self.opening_token + added, self.closing_token + added
        self.token_bounds = self.token_bounds + tokens.searchsorted(self.token_bounds)
        self.sent_start, self.tag = np.insert(self.sent_start, tokens + 1, 0), np.insert(self.tag, tokens + 1, 0)

    def doc_of(self, piece: int) -> int:
        return int(self.doc_bounds.searchsorted(piece, "right")) - 1


@lru_cache(maxsize=256)
def _forms(token: str) -> list[str]:
    return [form for form, _, _ in pieces_of(token)]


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
