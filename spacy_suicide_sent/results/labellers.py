"""Which of our components labelled a Doc.

`Doc.from_docs` and `Doc.from_json` keep spans but drop a group's attrs, where scores and evidence are. So each
component also leaves a span that names it. That tells its labels from gold, and lets it work the rest out again.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol
from weakref import WeakSet

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..span_groups import LABELLERS, SENTENCES, AnchoredSpans, overlapping, span_at, spans_in


class Labeller(Protocol):
    @property
    def fingerprint(self) -> str: ...

    def label_as(self, docs: list[Doc], key: str) -> None: ...


class LabellerGoneError(InputError):
    pass


_alive: WeakSet[Labeller] = WeakSet()
remember = _alive.add


def _labeller(fingerprint: str) -> Labeller:
    for labeller in list(_alive):
        with suppress(InputError):  # Its model's folder is gone.
            if labeller.fingerprint == fingerprint:
                return labeller
    raise LabellerGoneError(
        "Doc.from_docs and Doc.from_json drop scores and evidence, and the pipeline that gave them is not loaded; "
        "load it, or save Docs with DocBin"
    )


def sign(docs: list[Doc], key: str, fingerprint: str, keep_earlier: bool = False) -> None:
    """Record which labeller wrote `doc.spans[key]`: alone, or with `keep_earlier` after others."""
    for doc in docs:
        spans = [Span(doc, 0, len(doc), key, kb_id=fingerprint)] if len(doc) else []
        if earlier := doc.spans.get(LABELLERS):
            spans[:0] = [s for s in spans_in(earlier) if s.label_ != key or (keep_earlier and s.kb_id_ != fingerprint)]
        written = {**earlier.attrs, key: True} if earlier else {key: True}
        doc.spans[LABELLERS] = AnchoredSpans(doc, name=LABELLERS, spans=spans, attrs=written)


def lost_its_attrs(doc: Doc, key: str) -> bool:
    """Whether a component wrote this group, and the Doc has since gone by a way that drops attrs."""
    signatures = doc.spans.get(LABELLERS)
    if signatures is None or key in signatures.attrs:
        return False
    return any(span.label_ == key for span in spans_in(signatures))


def labelled_again(doc: Doc, key: str) -> Iterator[tuple[Span, Doc]]:
    """Each part of `doc` that was once a labelled Doc, with a copy that the same components have labelled anew."""
    parts: dict[tuple[int, int], list[Span]] = {}
    for signature in spans_in(doc.spans[LABELLERS]):
        if signature.label_ == key:
            parts.setdefault((signature.start, signature.end), []).append(signature)
    sentences = doc.spans[SENTENCES]
    for (start, end), signatures in parts.items():
        part = doc[start:end]
        words, spaces = [token.text for token in part], [bool(token.whitespace_) for token in part]
        copy = Doc(doc.vocab, words, spaces, tags=[token.tag_ for token in part])
        own = (span_at(sentences, number) for number in overlapping(sentences, part))
        copy.spans[SENTENCES] = [copy[sentence.start - start : sentence.end - start] for sentence in own]
        for signature in signatures:
            _labeller(signature.kb_id_).label_as([copy], key)
        yield part, copy
