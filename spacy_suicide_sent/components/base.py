"""What the components share: they work on batches, and all can find sentences."""

from collections.abc import Iterable, Iterator

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import InputError
from ..text.sentences import MODES

# Larger batches are no faster, and their arrays outgrow the processor's cache.
_TOKENS_PER_BATCH = 20_000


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


class BatchPipe(Pipe):
    def __init__(self, name: str, sentences: str) -> None:
        if sentences not in MODES:
            raise InputError(f'sentences must be "auto" or "lines", not "{sentences}"')
        self.name = name
        self.mode = sentences

    def annotate(self, docs: list[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs
