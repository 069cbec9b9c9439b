"""The units that get labels: taken from `doc.spans["sentences"]`, or found and written there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc, Span

from ..arrays import Array, owners
from ..errors import InputError
from ..span_groups import SENTENCES, AnchoredSpans, anchor, spans_in
from .boundaries import after_line_breaks, after_stops
from .pieces import NEW_LINE, Pieces, split_tokens

MODES = ("auto", "lines")


@dataclass
class Sentences:
    """Sentence i is made of the pieces from `first[i]` to before `end[i]`."""

    pieces: Pieces
    first: Array
    end: Array
    doc_bounds: Array

    def __len__(self) -> int:
        return len(self.first)

    def by_doc(self) -> Iterator[tuple[Doc, int, int]]:
        bounds = self.doc_bounds.tolist()
        return zip(self.pieces.docs, bounds, bounds[1:], strict=False)

    @cached_property
    def token_ranges(self) -> list[tuple[int, int]]:
        """Each sentence's tokens in its own Doc, white space trimmed. Meaningless for a blank sentence."""
        opening, closing = np.append(self.pieces.opening_token, 0), np.append(self.pieces.closing_token, 0)
        offset = self.pieces.token_bounds.take(owners(self.doc_bounds))
        starts, ends = opening.take(self.first) - offset, closing.take(self.end - 1) + 1 - offset
        return list(zip(starts.tolist(), ends.tolist(), strict=True))


def find_sentences(docs: list[Doc], mode: str) -> Sentences:
    """The sentences of each Doc. Sets the span group, and token boundaries, where the Doc has none."""
    pieces = Pieces(docs)
    given = [SENTENCES in doc.spans for doc in docs]
    starts = np.zeros(len(pieces), bool) if all(given) else _starts(pieces, mode)
    if any(given):
        starts &= ~np.array(given).repeat(np.diff(pieces.doc_bounds))
    _split_glued_tokens(pieces, starts)

    first = starts.nonzero()[0]
    doc_ends = pieces.doc_bounds.take(pieces.doc_bounds.searchsorted(first, "right"))
    end = np.minimum(np.append(first[1:], len(pieces)), doc_ends)
    sentences = Sentences(pieces, first, end, first.searchsorted(pieces.doc_bounds))
    if any(given):
        sentences = _with_given(sentences)
    for is_given, (doc, start, stop) in zip(given, sentences.by_doc(), strict=True):
        if not is_given:
            spans = [Span(doc, *tokens) for tokens in sentences.token_ranges[start:stop]]
            doc.spans[SENTENCES] = AnchoredSpans(doc, name=SENTENCES, spans=spans)
    _set_token_boundaries(sentences)
    return sentences


def _starts(pieces: Pieces, mode: str) -> Array:
    if mode == "lines":
        return pieces.gap >= NEW_LINE
    stopped = after_stops(pieces)
    starts = (stopped & (pieces.sent_start.take(pieces.opening_token) != -1)) | after_line_breaks(pieces, stopped)
    # A boundary that the Doc has on white space moves to the next visible piece.
    marked = pieces.token.searchsorted((pieces.sent_start == 1).nonzero()[0])
    starts[marked[marked < len(pieces)]] = True
    return starts


def _split_glued_tokens(pieces: Pieces, starts: Array) -> None:
    """Split tokens such as "end!Next". One that is parsed or in an entity stays whole, and its boundary is dropped."""
    inside = (starts[1:] & (pieces.opening_token[1:] == pieces.closing_token[:-1])).nonzero()[0] + 1
    for number, group in groupby(inside.tolist(), pieces.doc_of):
        doc, cuts = pieces.docs[number], list(group)
        is_parsed, first_token = doc.has_annotation("DEP"), pieces.token_bounds[number]
        starts[cuts] = [not (is_parsed or doc[int(token - first_token)].ent_type) for token in pieces.token[cuts]]
        split_tokens(doc, pieces.start[cuts][starts[cuts]].tolist())
        for spans in doc.spans.values():
            anchor(spans)
    if len(inside):
        pieces.follow_splits(inside[starts[inside]])


def _with_given(found: Sentences) -> Sentences:
    pieces = found.pieces
    edges, doc_bounds = [], [0]
    for (doc, start, stop), (low, high) in zip(found.by_doc(), pairwise(pieces.doc_bounds.tolist()), strict=True):
        if SENTENCES in doc.spans:
            offsets = [edge for span in spans_in(doc.spans[SENTENCES]) for edge in (span.start_char, span.end_char)]
            if any(earlier > later for earlier, later in pairwise(offsets)):
                raise InputError(f'doc.spans["{SENTENCES}"] must be in text order and must not overlap')
            edges.append(low + pieces.start[low:high].searchsorted(offsets).reshape(-1, 2))
        else:
            edges.append(np.column_stack([found.first[start:stop], found.end[start:stop]]))
        doc_bounds.append(doc_bounds[-1] + len(edges[-1]))
    first, end = np.concatenate(edges).T
    return Sentences(pieces, first, end, np.array(doc_bounds))


def _set_token_boundaries(sentences: Sentences) -> None:
    pieces = sentences.pieces
    unknown = pieces.sent_start == 0
    # Leading white space joins the first sentence, so that `doc.sents` has no blank one.
    opens_doc = np.zeros(len(pieces) + 1, bool)
    opens_doc[pieces.doc_bounds] = True
    first = sentences.first[(sentences.end > sentences.first) & ~opens_doc.take(sentences.first)]
    values: Array = np.full(len(unknown), -1, np.int64)
    values[pieces.opening_token.take(first)] = 1
    values = np.where(unknown, values, pieces.sent_start).view(np.uint64).reshape(-1, 1)
    unknown_before = np.append(0, unknown.cumsum()).take(pieces.token_bounds).tolist()
    bounds = pieces.token_bounds.tolist()
    for i, doc in enumerate(pieces.docs):
        if unknown_before[i + 1] > unknown_before[i]:
            doc.from_array([SENT_START], values[bounds[i] : bounds[i + 1]])
