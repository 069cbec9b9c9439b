"""What the components share: they work on batches, and save themselves in one way."""

import gc
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import InputError
from ..file_format import Format, write_files
from ..text.sentences import MODES

# Larger batches are no faster, and their arrays outgrow the processor's cache.
_TOKENS_PER_BATCH = 20_000

Component = TypeVar("Component", bound="BatchPipe")


def _batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    batch, tokens = [], 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= size or tokens >= _TOKENS_PER_BATCH:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """A batch's results are thousands of small lists, which would set off searches of the whole heap for nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@cache
def _words_when_new(language: type[Language]) -> int:
    return len(language().vocab)


class BatchPipe(Pipe):
    def __init__(self, name: str, sentences: str = "auto") -> None:
        if sentences not in MODES:
            raise InputError(f'sentences must be "auto" or "lines", not "{sentences}"')
        self.name = name
        self.mode = sentences
        self.nlp: Language | None = None
        self._words_at_start: int | None = None

    def in_pipeline(self: Component, nlp: Language) -> Component:
        # Other components may bring words of their own. A pipeline that has none can be set beside a new one.
        self.nlp, self._words_at_start = nlp, len(nlp.vocab) if nlp.component_names else None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        language: Any = type(self.nlp)
        if self.nlp and len(self.nlp.vocab) > (self._words_at_start or _words_when_new(language)):
            warnings.warn(
                "this pipeline has read text, and spaCy saves its words, names included, in vocab/strings.json; "
                "save spacy_suicide_sent.components.fresh_vocab.with_fresh_vocab(nlp) instead",
                stacklevel=2,
            )

    def annotate(self, docs: list[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                with _garbage_collection_paused():
                    self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs


class SavedPipe(BatchPipe):
    saved_format: ClassVar[Format]

    def to_files(self) -> dict[str, bytes]:
        raise NotImplementedError

    def from_files(self, files: Mapping[str, bytes], name: str) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SavedPipe":
        self.from_files(srsly.msgpack_loads(data), self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path)
        write_files(self.to_files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SavedPipe":
        self.from_files(self.saved_format.read(Path(path)), str(path))
        return self

    @staticmethod
    def refuse_streamed_corpus(nlp: Language | None) -> None:
        if nlp and nlp.config["training"]["max_epochs"] == -1:
            raise InputError("with max_epochs = -1 spaCy passes on only 100 examples; set it to 1")
