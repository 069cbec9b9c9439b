"""Where the sentences of informal text start."""

import re
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..arrays import Array
from .pieces import GLUED, NEW_LINE, NEW_PARAGRAPH, Pieces
from .word_types import Kind

# Text is searched as two characters a piece: its gap, then its Kind.
_GAPS = np.frombuffer(b"+_/#", np.uint8)
_STOPS = re.compile(r'[.!](?:[+_][.!])*(?:[+_]\)|\+")*')
_POSTSCRIPT = re.compile(r"(?:[.!]_|[/#])J\+\.[+_]J\+$")  # "P.S" at the start of a sentence.
_PLAIN_OPENERS = Kind.OPENER + Kind.PRONOUN_I
_CAPITALS = _PLAIN_OPENERS + Kind.CAPITAL_COMMON + Kind.CAPITAL_OTHER + Kind.INITIAL + Kind.TITLE
_LOWER = Kind.LOWER + Kind.DANGLING

_NARROWEST_WRAP = 24
_USUAL_WRAPS = range(56, 101)


@lru_cache(maxsize=20_000)
def _stop_ends_sentence(before: str, stops: str, after: str) -> bool:
    """`before` holds the four pieces before the stops, and their gap; `after` holds the next two pieces."""
    earlier, last_gap, last = tuple(before[-4:-1])
    gap, following, _, second = tuple(after)
    if last == Kind.PRONOUN_I and (earlier, last_gap) == (Kind.PERIOD, "+"):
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
        return gap != "+" and following in _CAPITALS
    if last == Kind.NUMBER and last_gap in "/#":  # The number of an item in a list.
        return False
    if last == Kind.TITLE or (last == Kind.INITIAL and (last_gap != "+" or earlier == Kind.PERIOD)):
        return following in _PLAIN_OPENERS
    if last == Kind.ABBREVIATION or (earlier == Kind.PERIOD and last_gap == "+" and last in _LOWER):
        return following in _PLAIN_OPENERS + Kind.CAPITAL_COMMON
    if gap == "+":
        return following in _CAPITALS and (last, following) != (Kind.PRONOUN_I, Kind.INITIAL)
    return True


def after_stops(pieces: Pieces) -> Array:
    """Whether each piece follows punctuation that ends a sentence."""
    codes = np.empty((len(pieces), 2), np.uint8)
    codes[:, 0], codes[:, 1] = _GAPS.take(pieces.gap), pieces.kind
    text = f"#a#a#a#a{codes.tobytes().decode()}#a#a"
    starts = np.zeros(len(pieces) + 1, bool)
    ends = [
        end // 2 - 4
        for start, end in map(re.Match.span, _STOPS.finditer(text))
        if _stop_ends_sentence(text[start - 9 : start], text[start:end], text[end : end + 4])
    ]
    starts[ends] = True
    return starts[:-1]


def after_line_breaks(pieces: Pieces, stopped: Array) -> Array:
    """Whether each piece follows a line break that ends a sentence, rather than one that wraps it."""
    starts = pieces.gap >= NEW_LINE
    doubtful = ((pieces.gap == NEW_LINE) & ~stopped).nonzero()[0]
    for doc in set((pieces.doc_bounds.searchsorted(doubtful, "right") - 1).tolist()):
        first, end = pieces.doc_bounds[doc : doc + 2].tolist()
        starts[[first + wrap for wrap in _wraps(pieces, slice(first, end), stopped[first:end])]] = False
    return starts


def _wraps(pieces: Pieces, doc: slice, stopped: Array) -> list[int]:
    """The pieces of one Doc that continue a sentence from the line before."""
    gaps, starts, ends = pieces.gap[doc].tolist(), pieces.start[doc].tolist(), pieces.end[doc].tolist()
    kinds = pieces.kind[doc].tobytes().decode()
    lines = list(pairwise([*(i for i, gap in enumerate(gaps) if gap >= NEW_LINE), len(gaps)]))
    lengths = [ends[end - 1] - starts[first] for first, end in lines]
    widths = _paragraph_widths(lengths, [gaps[first] == NEW_PARAGRAPH for first, _ in lines])
    has_stops = Kind.PERIOD in kinds or (kinds[-1] == Kind.MARK and kinds[0] in _CAPITALS)

    breaks = []
    for length, width, (first, end) in zip(lengths, widths, lines[1:], strict=False):
        if gaps[first] == NEW_PARAGRAPH or stopped[first] or _starts_list_item(kinds[first : first + 3]):
            continue
        word_end = next((i for i in range(first + 1, end) if gaps[i] != GLUED), end)
        # A line is full when the next word would not have fitted, give or take a ragged margin.
        full = length >= _NARROWEST_WRAP and length + 1 + ends[word_end - 1] - starts[first] > 0.85 * width
        breaks.append((first, kinds[first - 1], kinds[first], full, width))

    signs_of_wrapping = sum(
        full and (last == Kind.DANGLING or (following in _LOWER and has_stops))
        for _, last, following, full, _ in breaks
    )
    all_full = all(full for _, _, _, full, _ in breaks)
    wraps = []
    for first, last, following, full, width in breaks:
        if last == Kind.DANGLING or (last == Kind.PERIOD and kinds[first - 2] == Kind.TITLE):
            wrapped = True
        elif following in _LOWER:
            by_hand = has_stops and last != Kind.PAUSE and kinds[0] in _CAPITALS
            wrapped = by_hand or (full and (signs_of_wrapping > 0 or (all_full and width in _USUAL_WRAPS)))
        elif following in Kind.OPENER + Kind.CAPITAL_COMMON and last != Kind.PAUSE:
            wrapped = full and signs_of_wrapping > 0 and following != Kind.OPENER
        else:
            wrapped = full and (signs_of_wrapping > 0 or (has_stops and width in _USUAL_WRAPS))
        if wrapped:
            wraps.append(first)
    return wraps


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
