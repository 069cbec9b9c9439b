"""The span groups that hold our results."""

import struct
from bisect import bisect_left, bisect_right
from contextlib import suppress

import srsly
from spacy.tokens import Span, SpanGroup

SENTENCES = "sentences"
PLACEHOLDERS = "placeholders"
EMOTIONS = "emotions"
# A span over the Doc for each of our components that labelled it; results/labellers.py says why.
LABELLERS = "labellers"
# The attrs of these hold the results; components/signed_results.py says why each has one span.
WORD_SCORES = "word_scores"
STYLE = "style_markers"
RESERVED = (SENTENCES, PLACEHOLDERS, LABELLERS, WORD_SCORES, STYLE)


# How spaCy stores a span in a DocBin: id, kb_id, label, start and end in tokens, then in characters.
_STORED_SPAN = struct.Struct(">QQQllll")


def _is_on_its_text(span: Span) -> bool:
    if span.start == span.end:
        return True
    last = span.doc[span.end - 1]
    return span.doc[span.start].idx == span.start_char and last.idx + len(last) == span.end_char


def anchor(group: SpanGroup) -> None:
    """Puts each span back on its characters. Retokenising leaves a stored span's token numbers as they were."""
    doc = group.doc
    # Such a span may end past the Doc, and then can be read only as bytes.
    for number, stored in enumerate(srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]):
        span_id, kb_id, label, _, _, start, end = _STORED_SPAN.unpack(stored)
        span = doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=span_id)
        group[number] = Span(doc, len(doc), len(doc), label) if span is None else span  # type: ignore[index]


def span_at(group: SpanGroup, number: int) -> Span:
    """As `group[number]`, but right after retokenising too."""
    with suppress(IndexError):
        if _is_on_its_text(span := SpanGroup.__getitem__(group, number)):
            return span
    anchor(group)
    return SpanGroup.__getitem__(group, number)


def spans_in(group: SpanGroup) -> list[Span]:
    return [span_at(group, number) for number in range(len(group))]


class AnchoredSpans(SpanGroup):
    """A group whose spans stay on their text when a later component merges or splits tokens."""

    __slots__ = ()
    __getitem__ = span_at  # type: ignore[assignment]

    def to_bytes(self) -> bytes:
        spans_in(self)
        return super().to_bytes()


def overlapping(group: SpanGroup, span: Span) -> range:
    """The positions, in a group that is in text order, of the spans that overlap `span`."""
    numbers = range(len(group))
    first = bisect_right(numbers, span.start_char, key=lambda number: span_at(group, number).end_char)
    return range(
        first, bisect_left(numbers, span.end_char, first, key=lambda number: span_at(group, number).start_char)
    )
