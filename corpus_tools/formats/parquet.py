"""Parquet, whose columns keep their types."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile, ParquetWriter

from spacy_suicide_sent.errors import InputError

from .base import Source
from .headers import IsHeader
from .sheets import Batches, Column, Grid, Line, TableFormat, flat

_ROWS_AT_ONCE = 4096
_NO_SUCH_ARRAY = (pa.ArrowException, OverflowError)


def _rows(source: Source) -> Iterator[Any]:
    """The column names, and then each row."""
    try:
        with source.binary() as binary, ParquetFile(binary) as file:
            yield file.schema_arrow.names
            for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
    except pa.ArrowException:
        raise InputError(f"{source}: not a Parquet file, or damaged") from None


def _read(source: Source, is_header: IsHeader) -> Grid | None:
    rows = _rows(source)
    names = next(rows)
    lines = (Line(number, cells) for number, cells in enumerate(rows, 1))
    return Grid(names, lines, keeps_blank_rows=True) if is_header(names) else None


def _widened(kind: pa.DataType, cells: list[Any]) -> pa.DataType | None:
    """The type that holds these cells too, or None if only text can."""
    try:
        schemas = [pa.schema({"cells": one}) for one in (kind, pa.array(cells).type)]
        kind = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except _NO_SUCH_ARRAY:
        return None
    # A struct would give each object the keys of all the others.
    return None if pa.types.is_nested(kind.value_type if pa.types.is_list(kind) else kind) else kind


def _is_exact(column: Column) -> bool:
    """Whether Arrow can hold it without changing a value. It would cut a moment down to fit a column of days."""
    return column.types <= {int, float} or len(column.types) == 1


def _types(columns: list[Column], batches: Batches) -> list[pa.DataType]:
    plain = {str: pa.string(), float: pa.float64(), bool: pa.bool_()}
    known = [plain.get(*column.types) if len(column.types) == 1 else None for column in columns]
    inferred = {
        position: pa.null()
        for position, column in enumerate(columns)
        if known[position] is None and column.types and _is_exact(column)
    }
    for batch in batches() if inferred else ():
        widened = {position: _widened(kind, batch[position]) for position, kind in inferred.items()}
        inferred = {position: kind for position, kind in widened.items() if kind is not None}
    return [inferred.get(position, pa.string()) if kind is None else kind for position, kind in enumerate(known)]


def _as_text(cell: Any) -> str | None:
    return None if (cell := flat(cell)) is None else str(cell)


def _write(path: Path, columns: list[Column], batches: Batches) -> None:
    schema = pa.schema(zip((column.name for column in columns), _types(columns, batches), strict=True))
    with ParquetWriter(path, schema) as writer:
        for batch in batches():
            arrays = [
                list(map(_as_text, cells)) if field.type == pa.string() and column.types != {str} else cells
                for field, column, cells in zip(schema, columns, batch, strict=True)
            ]
            writer.write_table(pa.table(arrays, schema=schema))


PARQUET = TableFormat(_read, _write)
