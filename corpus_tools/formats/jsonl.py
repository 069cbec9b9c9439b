"""The native format: a JSON object per line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic_core import from_json

from spacy_suicide_sent.errors import InputError

from .base import BYTE_ORDER_MARK, Fields, Item, Source, Writer, to_json
from .json_records import JsonRecords
from .sheets import Row


def _values(source: Source) -> Iterator[Row | InputError]:
    where = str(source)
    for number, line in enumerate(source.raw_lines(), 1):
        if line.isspace():
            continue
        if damage := source.damage([line], number):
            yield damage
            continue
        place = f"{where}:{number}"
        try:
            # Unlike orjson, it takes long integers and the NaN that Python writes.
            value = from_json(line.rstrip().removeprefix(BYTE_ORDER_MARK))
        except ValueError as error:
            if number == 1 and line.startswith("["):
                raise InputError(f"{place}: a JSON list, not JSON Lines; end its name in .json") from None
            yield InputError(f"{place}: not one JSON object on a line: {str(error).replace('line 1 ', '')}")
        else:
            yield Row(place, value)


def read(source: Source) -> Iterator[Item]:
    return JsonRecords(source, _values(source)).items()


def encode(fields: Fields) -> bytes:
    return to_json(fields) + b"\n"


def _write(lines: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(lines)


WRITER = Writer(encode, _write)
