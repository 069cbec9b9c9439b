"""Annotates streams of records in flat memory."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record
from ..formats.base import Fields
from .batches import batches
from .cache import annotator_for
from .settings import AnnotatorSettings


def annotate_records(records: Iterable[Record], pipeline: AnnotatorSettings) -> Iterator[Fields]:
    return (fields for batch in batches(records) for fields in annotator_for(pipeline)(batch))


def predicted(records: Iterable[Record], pipeline: AnnotatorSettings) -> Iterator[Record]:
    """Predictions as they are, and the other records annotated."""
    for batch in batches(records):
        for record in batch:
            if record.is_prediction and record.text.strip() and not record.sentences:
                raise InputError(f"{record.place}: these predictions have no sentences; give a row for each sentence")
        results = annotate_records([record for record in batch if not record.is_prediction], pipeline)
        yield from (r if r.is_prediction else Record(next(results), r.place, r.part_of) for r in batch)


@dataclass
class BatchToWrite:
    """A batch's records, ready to write, and the places of those that are not English."""

    records: list[Any]
    not_english: list[str]


def _annotate_batch(batch: list[Record], pipeline: AnnotatorSettings, encode: Callable[[Fields], Any]) -> BatchToWrite:
    results = annotator_for(pipeline)(batch)
    foreign = [record.place for record, fields in zip(batch, results, strict=True) if fields.get("not_english")]
    return BatchToWrite(list(map(encode, results)), foreign)


def annotate_for_writing(
    records: Iterable[Record], pipeline: AnnotatorSettings, encode: Callable[[Fields], Any], jobs: int
) -> Generator[BatchToWrite, None, None]:
    """In order, on `jobs` cores. Close it to end the workers early."""
    work = partial(_annotate_batch, pipeline=pipeline, encode=encode)
    remaining = batches(records)
    opening = list(islice(remaining, 2)) if jobs > 1 else []
    if len(opening) < 2:  # A single batch is done before a worker could start.
        yield from map(work, chain(opening, remaining))
        return
    from .processes import WorkerPool

    with closing(WorkerPool(jobs)) as pool:
        yield from pool.map(work, chain(opening, remaining))
