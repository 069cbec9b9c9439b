"""Annotates records in flat memory, in one process or several."""

import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language

from spacy_suicide_sent.components.emotions import SuicideSent
from spacy_suicide_sent.emotions.storage import model_stamp

from .formats.base import Fields
from .language import is_plainly_not_english
from .records import Record, to_doc, with_predictions

T = TypeVar("T")

_CHARACTERS_PER_CHUNK = 80_000
_MOST_WORDS_REMEMBERED = 50_000


@dataclass(frozen=True)
class Pipeline:
    """The settings of the `suicide_sent` component, in a form that travels to other processes."""

    model: str = "default"
    sentences: str = "auto"
    threshold: float | None = None
    rules: tuple[str, ...] = ("model",)
    encoder_base: str | None = None

    def build(self) -> tuple[Language, SuicideSent]:
        nlp = spacy.blank("en")
        component = nlp.add_pipe("suicide_sent", config={**vars(self), "rules": list(self.rules)})
        assert isinstance(component, SuicideSent)
        return nlp, component

    @property
    def stamp(self) -> str:
        """Changes when the model or a rule file does."""
        return model_stamp(self.model, self.rules)


class Annotator:
    def __init__(self, nlp: Language, component: SuicideSent, name: str) -> None:
        self.component, self._name = component, name
        self._use(nlp)

    def _use(self, nlp: Language) -> None:
        self._nlp = nlp
        nlp.tokenizer.max_cache_size = _MOST_WORDS_REMEMBERED  # type: ignore[attr-defined]

    def __call__(self, records: list[Record]) -> list[Fields]:
        if len(self._nlp.vocab) > _MOST_WORDS_REMEMBERED:  # A vocab never forgets a word, so start a new one.
            self._use(spacy.blank("en"))
            gc.collect()
        docs = self.component.pipe(to_doc(record, self._nlp) for record in records)
        results = [with_predictions(record, doc, self._name) for record, doc in zip(records, docs, strict=True)]
        for fields in results:
            if is_plainly_not_english(fields["text"]):
                fields["not_english"] = True
        return results


@lru_cache(maxsize=2)
def _annotator(pipeline: Pipeline, _stamp: str) -> Annotator:
    return Annotator(*pipeline.build(), Path(pipeline.model).resolve().name)


def annotator_for(pipeline: Pipeline) -> Annotator:
    """Loaded once in each process."""
    return _annotator(pipeline, pipeline.stamp)


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk, size = [], 0
    for record in records:
        chunk.append(record)
        size += len(record.text) + 100
        if size >= _CHARACTERS_PER_CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def annotate_records(records: Iterable[Record], pipeline: Pipeline) -> Iterator[Fields]:
    annotate = annotator_for(pipeline)
    return (fields for chunk in chunks(records) for fields in annotate(chunk))


@dataclass
class Encoded:
    """A chunk's records, ready to write, and the places of those that are not English."""

    records: list[Any]
    not_english: list[str]


def annotate_chunk(chunk: list[Record], pipeline: Pipeline, encode: Callable[[Fields], Any]) -> Encoded:
    results = annotator_for(pipeline)(chunk)
    foreign = [record.place for record, fields in zip(chunk, results, strict=True) if fields.get("not_english")]
    return Encoded(list(map(encode, results)), foreign)


def in_order(work: Callable[[list[Record]], T], batches: Iterable[list[Record]], jobs: int) -> Iterator[T]:
    """Like `map`, on `jobs` cores. `Executor.map` would read the whole input before it gave anything back."""
    if jobs == 1:
        yield from map(work, batches)
        return
    with ProcessPoolExecutor(jobs) as pool:
        waiting: deque[Future[T]] = deque()
        for batch in batches:
            waiting.append(pool.submit(work, batch))
            if len(waiting) > 2 * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
