"""Where the sentences of informal text start."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.strings import hash_string

from ..arrays import Array
from .pieces import GLUED, NEW_LINE, NEW_PARAGRAPH, Pieces
from .word_types import Kind

# Text is searched as two characters a piece: its gap, then its Kind. So "Go, Ann." is "#O+,_A+.".
_GLUED, _SPACED, _NEW_LINE, _NEW_PARAGRAPH = _GAP_CODES = "+", "_", "/", "#"
_GAPS = np.array([ord(code) for code in _GAP_CODES], np.uint8)
_PIECES_BEFORE, _PIECES_AFTER = 4, 2
_PADDING = _NEW_PARAGRAPH + Kind.LOWER
# Periods and marks, with the brackets and quotes that close after them.
_STOPS = re.compile(r'[.!](?:[+_][.!])*(?:[+_]\)|\+")*')
_POSTSCRIPT = re.compile(r"(?:[.!]_|[/#])J\+\.[+_]J\+$")  # "P.S" at the start of a sentence.
_PLAIN_OPENERS = Kind.OPENER + Kind.PRONOUN_I
_CAPITALS = _PLAIN_OPENERS + Kind.CAPITAL_COMMON + Kind.CAPITAL_OTHER + Kind.INITIAL + Kind.TITLE
_LOWER = Kind.LOWER + Kind.DANGLING

_SELDOM_LAST = frozenset(map(hash_string, "to not am is are be feel so very with for from".split()))
_NARROWEST_WRAP = 24
_USUAL_WRAPS = range(56, 101)
_RAGGED_MARGIN = 0.85


@lru_cache(maxsize=20_000)
def _stop_ends_sentence(before: str, stops: str, after: str) -> bool:
    """`before` holds the four pieces before the stops, and their gap; `after` holds the next two pieces."""
    earlier, last_gap, last = tuple(before[-4:-1])
    gap, following, _, second = tuple(after)
    if last == Kind.PRONOUN_I and (earlier, last_gap) == (Kind.PERIOD, _GLUED):
        last = Kind.INITIAL
    if following == Kind.PAUSE or _POSTSCRIPT.search(before):
        return False
    if following in Kind.QUOTE + Kind.SYMBOL + Kind.BULLET:
        following = second
    elif following == Kind.INITIAL and second != Kind.PERIOD:
        following = Kind.OPENER
    elif following == Kind.PRONOUN_I and second == Kind.PERIOD:
        following = Kind.INITIAL
    if stops[-1] in Kind.QUOTE + Kind.CLOSER and following in _LOWER:
        return False
    if Kind.MARK in stops:
        return True
    if stops.count(Kind.PERIOD) > 1:
        return gap != _GLUED and following in _CAPITALS
    if last == Kind.NUMBER and last_gap in (_NEW_LINE, _NEW_PARAGRAPH):  # The number of an item in a list.
        return False
    if last == Kind.TITLE or (last == Kind.INITIAL and (last_gap != _GLUED or earlier == Kind.PERIOD)):
        return following in _PLAIN_OPENERS
    if last == Kind.ABBREVIATION or (earlier == Kind.PERIOD and last_gap == _GLUED and last in _LOWER):
        return following in _PLAIN_OPENERS + Kind.CAPITAL_COMMON
    if gap == _GLUED:
        return following in _CAPITALS and (last, following) != (Kind.PRONOUN_I, Kind.INITIAL)
    return True


def after_stops(pieces: Pieces) -> Array:
    """Whether each piece follows punctuation that ends a sentence."""
    codes = np.column_stack([_GAPS.take(pieces.gap), pieces.kind]).tobytes().decode()
    text = _PADDING * _PIECES_BEFORE + codes + _PADDING * _PIECES_AFTER
    before, after = 2 * _PIECES_BEFORE + 1, 2 * _PIECES_AFTER
    following = [
        end // 2 - _PIECES_BEFORE
        for start, end in map(re.Match.span, _STOPS.finditer(text))
        if _stop_ends_sentence(text[start - before : start], text[start:end], text[end : end + after])
    ]
    starts = np.zeros(len(pieces) + 1, bool)
    starts[following] = True
    return starts[:-1]


def after_line_breaks(pieces: Pieces, stopped: Array) -> Array:
    """Whether each piece follows a line break that ends a sentence, rather than one that wraps it."""
    starts = pieces.gap >= NEW_LINE
    doubtful = ((pieces.gap == NEW_LINE) & ~stopped).nonzero()[0]
    for doc in set((pieces.doc_bounds.searchsorted(doubtful, "right") - 1).tolist()):
        first, end = pieces.doc_bounds[doc : doc + 2].tolist()
        starts[[first + wrap for wrap in _wraps(pieces, slice(first, end), stopped[first:end])]] = False
    return starts


class _LineBreak(NamedTuple):
    """A line break that may be a wrap. It comes before the piece `first`, between the Kinds `last` and `following`."""

    first: int
    last: str
    following: str
    line_is_full: bool
    at_usual_width: bool


def _wraps(pieces: Pieces, doc: slice, stopped: Array) -> list[int]:
    """The pieces of one Doc that continue a sentence from the line before."""
    kinds = pieces.kind[doc].tobytes().decode()
    breaks = _doubtful_breaks(pieces, doc, kinds, stopped)
    has_stops = Kind.PERIOD in kinds or (kinds[-1] == Kind.MARK and kinds[0] in _CAPITALS)
    looks_wrapped = bool(pieces.is_rejoined[doc].any()) or any(
        at.line_is_full and (at.last == Kind.DANGLING or (at.following in _LOWER and has_stops)) for at in breaks
    )
    all_full = all(at.line_is_full for at in breaks)

    def is_wrap(at: _LineBreak) -> bool:
        if at.last == Kind.DANGLING or (at.last == Kind.PERIOD and kinds[at.first - 2] == Kind.TITLE):
            return True
        if at.following in _LOWER:
            is_unfinished = has_stops or pieces.key.item(doc.start + at.first - 1) in _SELDOM_LAST
            by_hand = is_unfinished and at.last != Kind.PAUSE and kinds[0] in _CAPITALS
            return by_hand or (at.line_is_full and (looks_wrapped or (all_full and at.at_usual_width)))
        if at.following in Kind.OPENER + Kind.CAPITAL_COMMON and at.last != Kind.PAUSE:
            return at.line_is_full and looks_wrapped and at.following != Kind.OPENER
        return at.line_is_full and (looks_wrapped or (has_stops and at.at_usual_width))

    return [at.first for at in breaks if is_wrap(at)]


def _doubtful_breaks(pieces: Pieces, doc: slice, kinds: str, stopped: Array) -> list[_LineBreak]:
    gaps, starts, ends = pieces.gap[doc].tolist(), pieces.read_start[doc].tolist(), pieces.read_end[doc].tolist()
    opens_line = (pieces.gap[doc] >= NEW_LINE) | pieces.is_rejoined[doc]
    lines = list(pairwise([*opens_line.nonzero()[0].tolist(), len(gaps)]))
    lengths = [ends[end - 1] - starts[first] for first, end in lines]
    widths = _paragraph_widths(lengths, [gaps[first] == NEW_PARAGRAPH for first, _ in lines])

    breaks = []
    for length, width, (first, end) in zip(lengths, widths, lines[1:], strict=False):
        if gaps[first] != NEW_LINE or stopped[first] or _starts_list_item(kinds[first : first + 3]):
            continue
        word_end = next((i for i in range(first + 1, end) if gaps[i] != GLUED), end)
        with_next_word = length + 1 + ends[word_end - 1] - starts[first]
        is_full = length >= _NARROWEST_WRAP and with_next_word > _RAGGED_MARGIN * width
        breaks.append(_LineBreak(first, kinds[first - 1], kinds[first], is_full, width in _USUAL_WRAPS))
    return breaks


def _paragraph_widths(lengths: list[int], starts_paragraph: list[bool]) -> list[int]:
    """For each line, the longest line of its paragraph."""
    firsts = [i for i, starts in enumerate(starts_paragraph) if starts]
    widths: list[int] = []
    for first, end in pairwise([*firsts, len(lengths)]):
        widths += [max(lengths[first:end])] * (end - first)
    return widths


def _starts_list_item(kinds: str) -> bool:
    numbered = kinds[0] == Kind.NUMBER and kinds[1:2] in (Kind.PERIOD, Kind.CLOSER)
    return kinds[0] == Kind.BULLET or (numbered and kinds[2:] != Kind.NUMBER)
