"""Finds names, dates and the like, and hides each behind one word such as `__NAME__`."""

from functools import cache
from typing import NamedTuple

import numpy as np
import tomli
from spacy.tokens import Span

from ..arrays import Array
from ..span_groups import PLACEHOLDERS, AnchoredSpans
from .lexicon import PATTERNS
from .matcher import Matcher, Matches, Pattern
from .pattern_syntax import Parser
from .word_types import CASES, CLASSES, SHAPES
from .words import PLACEHOLDER_FORMS, PLACEHOLDER_TYPES, Words, keys_of

_KEYS = keys_of(PLACEHOLDER_FORMS)
_SHAPE_TAGS = {
    name: frozenset(number + 1 for number, shape in enumerate(SHAPES) if name in shape) for name in (*CASES, *CLASSES)
}
_SHAPE_TAGS["Capital"] = _SHAPE_TAGS["Title"] | _SHAPE_TAGS["Upper"]


class _Patterns(NamedTuple):
    """The shipped patterns, with the type of each and whether it holds only on a note's first line."""

    matcher: Matcher
    type: Array
    first_line_only: Array


@cache
def _patterns() -> _Patterns:
    source = tomli.loads((PATTERNS / "placeholders.toml").read_text(encoding="utf-8"))
    parse = Parser(source["classes"], _SHAPE_TAGS).parse
    patterns, types, first_line_only = [], [], []
    for entity in source["entity"]:
        not_after = parse(entity["not_after"]) if "not_after" in entity else None
        for pattern in entity["patterns"]:
            patterns.append(Pattern(parse(pattern), not_after))
            types.append(PLACEHOLDER_TYPES.index(entity["type"]))
            first_line_only.append("first_line" in entity)
    return _Patterns(Matcher(patterns, _SHAPE_TAGS), np.array(types), np.array(first_line_only))


def find_placeholders(words: Words) -> Matches:
    """In text order. Of overlapping matches the earliest wins, then the longest."""
    patterns = _patterns()
    matches = patterns.matcher.find(words, words.per_word(words.sentences.pieces.shape + 1), every_match=True)
    doc_bounds = words.sentences.doc_bounds
    opens_longer_note = np.zeros(len(words), bool)
    opens_longer_note[doc_bounds[:-1][np.diff(doc_bounds) > 1]] = True
    is_allowed = opens_longer_note.take(matches.sentence) | ~patterns.first_line_only.take(matches.pattern)

    order = np.lexsort((matches.pattern, -matches.end, matches.start))
    starts, ends = matches.start.tolist(), matches.end.tolist()
    kept, reached = [], 0
    for row in order[is_allowed.take(order)].tolist():
        if starts[row] >= reached:
            kept.append(row)
            reached = ends[row]
    return matches[np.array(kept, np.int64)]


def hide_placeholders(words: Words) -> Words:
    """`words` with placeholders in place of what they stand for, which is written to `doc.spans`."""
    found, pieces = find_placeholders(words), words.sentences.pieces
    types = _patterns().type.take(found.pattern)
    first_tokens = pieces.token.take(words.first.take(found.start))
    end_tokens = pieces.token.take(words.last.take(found.end - 1)) + 1
    rows = list(zip(first_tokens.tolist(), end_tokens.tolist(), types.tolist(), strict=True))
    bounds = first_tokens.searchsorted(pieces.token_bounds).tolist()
    for doc, offset, low, high in zip(pieces.docs, pieces.token_bounds.tolist(), bounds, bounds[1:], strict=False):
        spans = [
            Span(doc, start - offset, end - offset, PLACEHOLDER_TYPES[kind]) for start, end, kind in rows[low:high]
        ]
        doc.spans[PLACEHOLDERS] = AnchoredSpans(doc, name=PLACEHOLDERS, spans=spans)
    return words.collapsed(found.start, found.end, _KEYS.take(types)) if rows else words
