"""Results that are kept in a span group's attrs, and worked out again where spaCy has dropped those.

A default DocBin keeps the attrs. `Doc.to_json` and `Doc.from_docs` keep only the spans, so the group holds one, on
the first token, whose label names what made the results.
"""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..span_groups import AnchoredSpans, spans_in

Results = dict[str, Any]
# Takes a Doc, and the character offset of each text that was joined to make it.
Maker = Callable[[Doc, list[int]], Results]


class SignedResults:
    def __init__(self, group: str, component: str) -> None:
        self._group, self._component = group, component
        self._makers: dict[str, Maker] = {}

    def add_maker(self, signature: str, maker: Maker) -> None:
        self._makers[signature] = maker

    def write(self, doc: Doc, signature: str, results: Results) -> None:
        spans = [Span(doc, 0, 1, signature)] if len(doc) else []
        group = doc.spans.data[self._group] = AnchoredSpans(doc, name=self._group, spans=spans)
        group.attrs = results

    def read(self, doc: Doc) -> Results | None:
        """None for a Doc that the component never saw."""
        group = doc.spans.get(self._group)
        if group is None:
            return None
        if not group.attrs:
            spans = spans_in(group)
            maker = self._maker_of(doc, {span.label_ for span in spans})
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
