"""Reads texts that each have one class: a table with a label column, or lines of text, a tab and a label."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from spacy_suicide_sent.errors import InputError

from ..formats.base import ReadOptions, Source
from .files import format_of, read_strictly
from .records import Record

# What R, pandas, databases and spreadsheets write in an empty cell.
MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def class_name(cell: object) -> str:
    """One spelling for each class, so that "1", "1.00" and "１" are the same. Empty where there is none."""
    written = "" if cell is None else unicodedata.normalize("NFKC", str(cell)).strip()
    if written in (*MISSING, "?"):
        return ""
    with suppress(ValueError):
        if (number := float(written)).is_integer():
            return str(int(number))
    return written.lower()


def _unquoted(field: str) -> str:
    """A spreadsheet quotes a field that holds a quotation mark, but the UCI files leave theirs bare."""
    quoted = _QUOTED.fullmatch(field.strip())
    return quoted[1].replace('""', '"') if quoted else field.strip()


def class_of(record: Record, column: str) -> str:
    if not (name := class_name(record.value(column))):
        raise InputError(f"{record.place}: the {column} cell is empty")
    return name


def read_labelled_records(path: Path, options: ReadOptions, column: str) -> list[Record]:
    """Each has its class under `column`."""
    if (options.format or format_of(path) or "text") != "text":
        return list(read_strictly([path], options))
    texts, classes = _labelled_lines(path, options)
    return [Record({"text": text, column: name}, str(path)) for text, name in zip(texts, classes, strict=True)]


def texts_and_classes(records: Sequence[Record], column: str) -> tuple[list[str], list[str]]:
    return [record.text for record in records], [class_of(record, column) for record in records]


def read_labelled_texts(path: Path, options: ReadOptions, column: str) -> tuple[list[str], list[str]]:
    return texts_and_classes(read_labelled_records(path, options, column), column)


def _labelled_lines(path: Path, options: ReadOptions) -> tuple[list[str], list[str]]:
    texts, classes, seen = [], [], set()
    for number, line in enumerate(Source(path, path.stem, options).lines(), 1):
        if line.strip():
            text, tab, label = line.rstrip().rpartition("\t")
            name = class_name(_unquoted(label))
            if not (tab and name):
                raise InputError(f"{path}:{number}: expected a text, a tab and a label")
            texts.append(_unquoted(text))
            classes.append(name)
            seen.add(name)
            if len(seen) > 2:
                raise InputError(f"{path}:{number}: this is a third label, and there must be two")
    return texts, classes
