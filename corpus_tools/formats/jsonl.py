"""The native format: a JSON object per line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson
from pydantic_core import from_json

from spacy_suicide_sent.errors import InputError

from .base import Fields, Item, Source, Writer, checked


def read(source: Source) -> Iterator[Item]:
    options = source.options
    renamed = {
        ours: theirs for ours, theirs in {"text": options.text_column, "id": options.id_column}.items() if theirs
    }
    for number, line in enumerate(source.lines(newline=""), 1):
        if line.isspace():
            continue
        place = f"{source}:{number}"
        try:
            fields = from_json(line.rstrip())  # Unlike orjson, it takes the NaN that Python writes.
        except ValueError as error:
            yield InputError(f"{place}: not one JSON object on a line: {str(error).replace('line 1 ', '')}")
            continue
        if renamed and isinstance(fields, dict):
            fields |= {ours: fields.pop(theirs) for ours, theirs in renamed.items() if theirs in fields}
        yield checked(fields, place)


def encode(fields: Fields) -> bytes:
    return orjson.dumps(fields, default=str, option=orjson.OPT_APPEND_NEWLINE)


def _write(lines: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(lines)


WRITER = Writer(encode, _write)
