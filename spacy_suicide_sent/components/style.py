"""`suicide_sent_style`: a Doc's style markers."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from spacy.tokens import Doc

from ..authors.markers import StyleCounter
from ..errors import InputError
from ..file_format import Format
from ..text.doc_text import text_of
from .base import SavedPipe
from .extension_registry import warn_of_taken
from .signed_results import Results
from .word_extensions import STYLE_EXTENSIONS, STYLE_RESULTS


def _results(counter: StyleCounter, texts: list[str]) -> list[Results]:
    return [{"names": counter.names, "values": values} for values in counter.markers(counter.counts(texts)).tolist()]


def _results_again(counter: StyleCounter, doc: Doc, text_starts: list[int]) -> Results:
    return _results(counter, [doc.text])[0]


class StyleMarker(SavedPipe):
    saved_format = Format("style", 2)

    def __init__(self, name: str, language: str, dictionaries: Sequence[str], empath: bool) -> None:
        super().__init__(name)
        warn_of_taken(STYLE_EXTENSIONS)
        self._counter_from_settings = partial(StyleCounter.of, language, dictionaries, empath)
        self._counter: StyleCounter | None = None
        with suppress(InputError):  # A saved pipeline brings its own dictionaries, and the paths may be gone.
            self.counter = self._counter_from_settings()

    @property
    def counter(self) -> StyleCounter:
        if self._counter is None:
            self.counter = self._counter_from_settings()
        assert self._counter
        return self._counter

    @counter.setter
    def counter(self, counter: StyleCounter) -> None:
        self._counter = counter
        self._signature = hashlib.sha256(json.dumps(counter.to_json()).encode()).hexdigest()[:16]
        self._announce()

    def _announce(self) -> None:
        """Lets the extension find the counter."""
        maker = partial(_results_again, self.counter)
        STYLE_RESULTS.add_maker(self._signature, maker)

    def annotate(self, docs: list[Doc]) -> None:
        self._announce()  # This process may have unpickled the component.
        for doc, results in zip(docs, _results(self.counter, list(map(text_of, docs))), strict=True):
            STYLE_RESULTS.write(doc, self._signature, results)

    def to_files(self) -> dict[str, bytes]:
        return self.saved_format.pack({"dictionaries": self.counter.to_json()}, {})

    def from_files(self, files: Mapping[str, bytes], name: str) -> None:
        description, _ = self.saved_format.unpack(files, name)
        self.counter = StyleCounter.from_json(description["dictionaries"])
