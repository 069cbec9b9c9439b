"""Annotates streams of records in flat memory."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record, sentences_in
from ..formats.base import Fields
from .batches import batches
from .cache import annotator_for
from .settings import AnnotatorSettings


def annotate_records(records: Iterable[Record], pipeline: AnnotatorSettings) -> Iterator[Fields]:
    return (fields for batch in batches(records) for fields in annotator_for(pipeline)(batch))


def predicted_afresh(records: Iterable[Record], pipeline: AnnotatorSettings) -> Iterator[Record]:
    """Every record annotated, in its place."""
    for batch in batches(records):
        for record, fields in zip(batch, annotator_for(pipeline)(batch), strict=True):
            yield Record(fields, record.place, record.part_of)


def predicted(records: Iterable[Record], pipeline: AnnotatorSettings) -> Iterator[Record]:
    """Predictions as they are, and the other records annotated."""
    for batch in batches(records):
        annotated = predicted_afresh([record for record in batch if not record.is_prediction], pipeline)
        for record in batch:
            if record.is_prediction and record.text.strip() and not record.sentences:
                raise InputError(f"{record.place}: these predictions have no sentences; give a row for each sentence")
            yield record if record.is_prediction else next(annotated)


@dataclass
class BatchToWrite:
    """A batch's records as a writer has encoded them, and its record's place for each sentence not in English."""

    records: list[Any]
    not_english: list[str]


def _annotate_batch(batch: list[Record], pipeline: AnnotatorSettings, encode: Callable[[Fields], Any]) -> BatchToWrite:
    results = annotator_for(pipeline)(batch)
    not_english = [
        record.place
        for record, fields in zip(batch, results, strict=True)
        for sentence in sentences_in(fields)
        if sentence.not_english
    ]
    return BatchToWrite([encode(fields) for fields in results], not_english)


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
