"""Results that are kept in a span group's attrs, and worked out again where spaCy has dropped those.

A default DocBin keeps the attrs. `Doc.to_json` and `Doc.from_docs` keep only the spans, so the group holds one, on
the first token, whose label names what made the results.
"""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import InputError

Results = dict[str, Any]
# Takes a Doc, and the character offset of each text that was joined to make it.
Maker = Callable[[Doc, list[int]], Results]


class _StoredSpan(NamedTuple):
    """A span as `SpanGroup.to_bytes` packs it."""

    id: int
    kb_id: int
    label: int
    start: int
    end: int
    start_char: int
    end_char: int


def _stored_spans(group: SpanGroup) -> list[_StoredSpan]:
    """Indexing the group would raise once tokens have been merged, because spaCy leaves its spans as they were."""
    return [_StoredSpan(*struct.unpack(">QQQllll", span)) for span in srsly.msgpack_loads(group.to_bytes())["spans"]]


class _FirstTokenGroup(SpanGroup):
    """Its span follows the first token when that is merged or split, or else spaCy could not copy the Doc."""

    def __getitem__(self, number: int) -> Span:
        return Span(self.doc, 0, 1, super().__getitem__(number).label)

    def to_bytes(self) -> bytes:
        if len(self):
            self[0] = self[0]
        return super().to_bytes()


class SignedResults:
    def __init__(self, group: str, component: str) -> None:
        self._group, self._component = group, component
        self._makers: dict[str, Maker] = {}

    def add_maker(self, signature: str, maker: Maker) -> None:
        self._makers[signature] = maker

    def write(self, doc: Doc, signature: str, results: Results) -> None:
        spans = [Span(doc, 0, 1, signature)] if len(doc) else []
        group = doc.spans.data[self._group] = _FirstTokenGroup(doc, name=self._group, spans=spans)
        group.attrs = results

    def read(self, doc: Doc) -> Results | None:
        """None for a Doc that the component never saw."""
        group = doc.spans.get(self._group)
        if group is None:
            return None
        if not group.attrs:
            spans = _stored_spans(group)
            maker = self._maker_of(doc, {doc.vocab.strings[span.label] for span in spans})
            group.attrs = maker(doc, [span.start_char for span in spans])
        return group.attrs

    def _maker_of(self, doc: Doc, signatures: set[str]) -> Maker:
        if not len(doc):  # It has no token to sign, and any maker gives it the same values.
            signatures = set(list(self._makers)[-1:])
        if len(signatures) > 1:
            raise InputError(f"this Doc joins texts that {self._component} read with different settings; run it again")
        if not signatures.intersection(self._makers):
            raise InputError(
                f"spaCy dropped this Doc's results from {self._component}, as to_json and from_docs do; "
                "load the pipeline that made them, or run the Doc through it again"
            )
        return self._makers[signatures.pop()]
