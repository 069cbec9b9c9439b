"""Annotates records in flat memory, in one process or several."""

import gc
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language

from spacy_suicide_sent.components.labeller import SuicideSent
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.model_files import MODELS_OWN_RULES, SHIPPED_NAMES, model_stamp, saved_settings
from spacy_suicide_sent.text.language import is_not_english

from ..corpus.docs import to_doc, with_predictions
from ..corpus.records import Record
from ..formats.base import Fields

T = TypeVar("T")

_CHARACTERS_PER_CHUNK = 80_000
_MOST_WORDS_REMEMBERED = 40_000


@dataclass(frozen=True)
class AnnotatorSettings:
    """The settings of the `suicide_sent` component, in a form that travels to other processes."""

    model: str = "default"
    sentences: str | None = None
    threshold: float | None = None
    rules: tuple[str, ...] = (MODELS_OWN_RULES,)
    encoder_base: str | None = None

    @classmethod
    def of(
        cls, model: str | Path = "default", rules: str | Iterable[str | Path] = (), **others: Any
    ) -> "AnnotatorSettings":
        sources = (str(rules),) if isinstance(rules, str | Path) else tuple(map(str, rules))
        return cls(str(model), rules=sources or cls.rules, **others)

    def portable(self) -> "AnnotatorSettings":
        """With absolute paths, for workers that start elsewhere."""

        def absolute(name: str) -> str:
            is_path = name not in (*SHIPPED_NAMES, MODELS_OWN_RULES) and Path(name).exists()
            return str(Path(name).resolve()) if is_path else name

        base = self.encoder_base and absolute(self.encoder_base)
        return replace(self, model=absolute(self.model), rules=tuple(map(absolute, self.rules)), encoder_base=base)

    def build(self) -> tuple[Language, SuicideSent]:
        nlp = spacy.blank("en")
        given = {name: value for name, value in vars(self).items() if value is not None}
        config = {**saved_settings(self.model), **given, "rules": list(self.rules)}
        component = nlp.add_pipe("suicide_sent", config=config)
        assert isinstance(component, SuicideSent)
        return nlp, component

    @property
    def name(self) -> str:
        """What predictions are marked with. It holds no path."""
        return self.model if self.model in SHIPPED_NAMES else Path(self.model).resolve().name

    @property
    def stamp(self) -> str:
        """Changes when the model or a rule file does."""
        return model_stamp(self.model, self.rules)

    def refuse_other_stamp(self, stamp: str) -> None:
        if self.stamp != stamp:
            raise InputError("a worker lacks the model or rules, or has other ones; give it the same files")


class Annotator:
    def __init__(self, nlp: Language, component: SuicideSent, name: str) -> None:
        self.component, self._name = component, name
        self._use(nlp)

    def _use(self, nlp: Language) -> None:
        self._nlp = nlp
        nlp.tokenizer.max_cache_size = _MOST_WORDS_REMEMBERED  # type: ignore[union-attr]

    def warm_up(self) -> None:
        """Loads the model, so that a bad one fails before any output and forked workers share it."""
        self([Record({"text": ""}, "")])
        self.component.emotion_model.rules.compile()

    def __call__(self, records: list[Record]) -> list[Fields]:
        if len(self._nlp.vocab) > _MOST_WORDS_REMEMBERED:  # A vocab never forgets a word, so start a new one.
            self._use(spacy.blank("en"))
            gc.collect()
        docs = self.component.pipe(to_doc(record, self._nlp) for record in records)
        results = [with_predictions(record, doc, self._name) for record, doc in zip(records, docs, strict=True)]
        for fields in results:
            if is_not_english(fields["text"]):
                fields["not_english"] = True
        return results


@lru_cache(maxsize=8)
def _annotator(pipeline: AnnotatorSettings, _stamp: str, _thread: int) -> Annotator:
    return Annotator(*pipeline.build(), pipeline.name)


forget_annotators = _annotator.cache_clear


def annotator_for(pipeline: AnnotatorSettings) -> Annotator:
    """Loaded once for each thread, because a tokenizer cannot be shared."""
    return _annotator(pipeline, pipeline.stamp, threading.get_ident())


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


def annotate_records(records: Iterable[Record], pipeline: AnnotatorSettings) -> Iterator[Fields]:
    return (fields for chunk in chunks(records) for fields in annotator_for(pipeline)(chunk))


def predicted(records: Iterable[Record], pipeline: AnnotatorSettings) -> Iterator[Record]:
    """Predictions as they are, and the other records annotated."""
    for chunk in chunks(records):
        for record in chunk:
            if record.is_prediction and record.text.strip() and not record.sentences:
                raise InputError(f"{record.place}: these predictions have no sentences; give a row for each sentence")
        results = annotate_records([record for record in chunk if not record.is_prediction], pipeline)
        yield from (r if r.is_prediction else Record(next(results), r.place, r.part_of) for r in chunk)


@dataclass
class Encoded:
    """A chunk's records, ready to write, and the places of those that are not English."""

    records: list[Any]
    not_english: list[str]


def annotate_chunk(chunk: list[Record], pipeline: AnnotatorSettings, encode: Callable[[Fields], Any]) -> Encoded:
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
