"""Finds names, dates and the like, and hides each behind one word such as `__NAME__`."""

from functools import cache

import numpy as np
import tomli
from spacy.tokens import Span, SpanGroup

from ..arrays import Array
from ..span_groups import PLACEHOLDERS
from .lexicon import PATTERNS
from .matcher import Matcher, Pattern
from .pattern_syntax import Parser
from .word_types import CASES, CLASSES, SHAPES
from .words import PLACEHOLDER_FORMS, PLACEHOLDER_TYPES, Words, keys_of

_KEYS = keys_of(PLACEHOLDER_FORMS)
_SHAPE_TAGS = {
    name: frozenset(number + 1 for number, shape in enumerate(SHAPES) if name in shape) for name in (*CASES, *CLASSES)
}
_SHAPE_TAGS["Capital"] = _SHAPE_TAGS["Title"] | _SHAPE_TAGS["Upper"]


@cache
def _matcher() -> tuple[Matcher, Array, Array]:
    """The shipped patterns, the type of each, and whether it holds only on a note's first line."""
    source = tomli.loads((PATTERNS / "placeholders.toml").read_text(encoding="utf-8"))
    parse = Parser(source["classes"], _SHAPE_TAGS).parse
    patterns, kinds = [], []
    for entity in source["entity"]:
        not_after = parse(entity["not_after"]) if "not_after" in entity else None
        patterns += [Pattern(parse(pattern), not_after) for pattern in entity["patterns"]]
        kinds += [(PLACEHOLDER_TYPES.index(entity["type"]), "first_line" in entity)] * len(entity["patterns"])
    types, first_line = np.array(kinds).T
    return Matcher(patterns, _SHAPE_TAGS), types, first_line == 1


def find_placeholders(words: Words) -> Array:
    """Rows of first word, end word and type. Of overlapping matches the earliest wins, then the longest."""
    matcher, types, first_line = _matcher()
    matches = matcher.find(words, words.per_word(words.sentences.pieces.shape + 1), every_match=True)
    firsts = words.sentences.doc_bounds
    opens_note = np.zeros(len(words), bool)
    opens_note[firsts[:-1][firsts[1:] - firsts[:-1] > 1]] = True
    _, pattern, start, end = matches[opens_note.take(matches[:, 0]) | ~first_line.take(matches[:, 1])].T
    rows = np.column_stack([start, end, types.take(pattern)])[np.lexsort((pattern, -end, start))]
    kept, reached = [], 0
    for row in rows.tolist():
        if row[0] >= reached:
            kept.append(row)
            reached = row[1]
    return np.array(kept, np.int64).reshape(-1, 3)


def hide_placeholders(words: Words) -> Words:
    """`words` with placeholders in place of what they stand for, which is written to `doc.spans`."""
    start, end, types = find_placeholders(words).T
    pieces = words.sentences.pieces
    first, last = pieces.token.take(words.first.take(start)), pieces.token.take(words.last.take(end - 1))
    bounds = first.searchsorted(pieces.token_bounds).tolist()
    rows = list(zip(first.tolist(), last.tolist(), types.tolist(), strict=True))
    for doc, offset, low, high in zip(pieces.docs, pieces.token_bounds.tolist(), bounds, bounds[1:], strict=False):
        spans = [Span(doc, a - offset, b + 1 - offset, PLACEHOLDER_TYPES[kind]) for a, b, kind in rows[low:high]]
        doc.spans[PLACEHOLDERS] = SpanGroup(doc, name=PLACEHOLDERS, spans=spans)
    return words.collapsed(start, end, _KEYS.take(types)) if rows else words
