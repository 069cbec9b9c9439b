"""Records from whatever a Python function is given."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from spacy_suicide_sent.errors import InputError

from ..annotation.frames import plain_rows
from ..corpus.files import read_strictly
from ..corpus.records import Record
from ..formats import table_reader
from ..formats.base import Fields, ReadOptions, Source

Corpus: TypeAlias = pd.DataFrame | str | Path | Iterable[Record | Fields]


def _cell(value: object) -> object:
    """A frame that has been through Parquet holds its lists as arrays."""
    return value.tolist() if isinstance(value, np.ndarray) else value


def _frame_records(frame: pd.DataFrame, name: str, options: ReadOptions) -> Iterator[Record]:
    frame = frame.reset_index(drop=not any(frame.index.names) or not set(frame.index.names).isdisjoint(frame.columns))
    frame = frame.rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError(f"two columns of {name} have the same name")
    rows = [{column: _cell(value) for column, value in row.items()} for row in plain_rows(frame)]
    for item in table_reader.read_cells(rows, Source(Path(name), "document", options, warnings.warn)):
        if isinstance(item, InputError):
            raise item
        yield item


def records_of(corpus: Corpus, name: str = "the data frame", options: ReadOptions | None = None) -> Iterator[Record]:
    """From a data frame, a file or folder, or records. `name` is what messages call it."""
    options = options or ReadOptions()
    if isinstance(corpus, pd.DataFrame):
        return _frame_records(corpus, name, options)
    if isinstance(corpus, str | Path):
        return read_strictly([Path(corpus)], options, warnings.warn)
    return (
        one if isinstance(one, Record) else Record(one, f"{name}, record {number}")
        for number, one in enumerate(corpus, 1)
    )
