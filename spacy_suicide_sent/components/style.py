"""`suicide_sent_style`: a Doc's style markers."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc, SpanGroup

from ..authors.markers import StyleCounter
from ..file_format import Format
from ..span_groups import STYLE
from .base import SavedPipe

_MOST_SPELLINGS = 200_000


class StyleMarker(SavedPipe):
    saved_format = Format("style", 1)

    def __init__(self, name: str, language: str, dictionaries: Sequence[str], empath: bool) -> None:
        super().__init__(name)
        self._settings = language, dictionaries, empath
        self._spellings: dict[int, str] = {}

    @cached_property
    def counter(self) -> StyleCounter:
        return StyleCounter.of(*self._settings)

    def _text(self, doc: Doc) -> str:
        """As `doc.text`, which makes an object for each token and costs more than the counting."""
        tokens, known = doc.to_array([ORTH, SPACY]), self._spellings
        keys = (tokens[:, 0] + tokens[:, 1]).tolist()
        if len(known) > _MOST_SPELLINGS:
            known.clear()
        return "".join([known.get(key) or known.setdefault(key, doc[i].text_with_ws) for i, key in enumerate(keys)])

    def annotate(self, docs: list[Doc]) -> None:
        markers = self.counter.markers(self.counter.counts(list(map(self._text, docs))))
        for doc, values in zip(docs, markers.tolist(), strict=True):
            group = doc.spans.data[STYLE] = SpanGroup(doc, name=STYLE)
            group.attrs.update(names=self.counter.names, values=values)

    def to_files(self) -> dict[str, bytes]:
        return self.saved_format.pack({"dictionaries": self.counter.to_json()}, {})

    def from_files(self, files: Mapping[str, bytes], name: str) -> None:
        self.counter = StyleCounter.from_json(self.saved_format.unpack(files, name)[0]["dictionaries"])
