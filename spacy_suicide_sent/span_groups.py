"""The span groups that hold our results."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from spacy.tokens import Span, SpanGroup

SENTENCES = "sentences"
PLACEHOLDERS = "placeholders"
EMOTIONS = "emotions"
# These hold no spans. Their attrs hold the results, which a default DocBin then keeps.
WORD_SCORES = "word_scores"
STYLE = "style_markers"


def overlapping(group: SpanGroup, span: Span) -> range:
    """The positions, in a group that is in text order, of the spans that overlap `span`."""
    first = bisect_right(group, span.start, key=attrgetter("end"))
    return range(first, bisect_left(group, span.end, lo=first, key=attrgetter("start")))
