"""Reads texts that each have one class: a table with a label column, or lines of text, a tab and a label."""

from pathlib import Path

from spacy_suicide_sent.errors import InputError

from ..formats.base import ReadOptions, Source
from .files import format_of, read_strictly
from .records import Record


def class_name(cell: object) -> str:
    return "" if cell is None else str(cell).strip().lower().removesuffix(".0")


def class_of(record: Record, column: str) -> str:
    if not (name := class_name(record.value(column))):
        raise InputError(f"{record.place}: the {column} cell is empty")
    return name


def read_labelled_texts(path: Path, options: ReadOptions, column: str) -> tuple[list[str], list[str]]:
    if (options.format or format_of(path) or "text") != "text":
        records = list(read_strictly([path], options))
        return [record.text for record in records], [class_of(record, column) for record in records]
    texts, classes, seen = [], [], set()
    for number, line in enumerate(Source(path, path.stem, options).lines(), 1):
        if line.strip():
            text, tab, label = line.rstrip().rpartition("\t")
            if not tab:
                raise InputError(f"{path}:{number}: expected a text, a tab and a label")
            texts.append(text.strip())
            classes.append(class_name(label))
            seen.add(classes[-1])
            if len(seen) > 2:
                raise InputError(f"{path}:{number}: this is a third label, and there must be two")
    return texts, classes
