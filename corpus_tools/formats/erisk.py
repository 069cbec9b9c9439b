"""The eRisk files: XML histories, and the truth, decisions and answer files with a line per author."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from spacy_suicide_sent.authors.screening.histories import writing_text
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.text.decoding import read_text

_FIELDS = ("ID", "TITLE", "DATE", "TEXT")
_CLASS_FOLDER = re.compile(r"(?:(?P<positive>pos|positives?)|neg|negatives?)(?:[ _-]+examples.*)?")


class Writing(NamedTuple):
    place: str
    date: str
    text: str


class Subject(NamedTuple):
    id: str
    writings: list[Writing]


class _Line(NamedTuple):
    place: str
    author: str
    values: list[str]


def author_name(written: object) -> str:
    """The same in every file, however its spaces and letters were encoded."""
    return " ".join(unicodedata.normalize("NFKC", str(written)).split())


def label_by_folder(file: Path, given: Path) -> int | None:
    """From a folder such as "pos" or "negative_examples", between the folder that was `given` and the file."""
    folders = (
        [given.resolve().name, *file.parent.relative_to(given).parts]
        if given.is_dir()
        else [file.resolve().parent.name]
    )
    found = (_CLASS_FOLDER.fullmatch(folder.lower()) for folder in reversed(folders))
    return next((int(bool(folder["positive"])) for folder in found if folder), None)


def read_subject(path: Path) -> Subject:
    parser, writings = expat.ParserCreate(), []
    parts: dict[str, list[str]] = {name: [] for name in _FIELDS}
    open_fields: list[str] = []

    def refuse_doctype(*_: object) -> None:
        raise InputError(f"{path}:{parser.CurrentLineNumber}: a DOCTYPE, which can expand entities, is not allowed")

    def start(tag: str, _: object) -> None:
        name = tag.upper()
        if name == "ID" and parts["ID"]:
            raise InputError(f"{path}:{parser.CurrentLineNumber}: a second ID; give each INDIVIDUAL a file of its own")
        open_fields.append(name if name in _FIELDS else open_fields[-1] if open_fields else "")

    def end(tag: str) -> None:
        open_fields.pop()
        if tag.upper() == "WRITING":
            title, date, text = ("".join(parts[field]).strip() for field in _FIELDS[1:])
            writings.append(Writing(f"{path}:{parser.CurrentLineNumber}", date, writing_text(title, text)))
            parts.update({field: [] for field in _FIELDS[1:]})

    parser.StartDoctypeDeclHandler, parser.StartElementHandler, parser.EndElementHandler = (refuse_doctype, start, end)
    parser.CharacterDataHandler = lambda text: parts.get(open_fields[-1], []).append(text)
    try:
        with path.open("rb") as file:
            parser.ParseFile(file)
    except expat.ExpatError as error:
        raise InputError(f"{path}:{error.lineno}: malformed XML: {expat.ErrorString(error.code)}") from None
    if not (subject := author_name("".join(parts["ID"]))):
        raise InputError(f"{path}:1: expected an INDIVIDUAL with an ID")
    return Subject(subject, writings)


def _by_author(path: Path, count: int, expected: str) -> Iterator[_Line]:
    """The lines of a file in which each author, whose name may hold spaces, has `count` values."""
    seen: dict[str, list[str]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (fields := line.split()):
            continue
        place = f"{path}:{number}"
        if len(fields) <= count:
            raise InputError(f"{place}: expected {expected}, with spaces or tabs between")
        author, values = author_name(" ".join(fields[:-count])), [value.lower() for value in fields[-count:]]
        if seen.setdefault(author, values) != values:
            raise InputError(f"{place}: an earlier line gives this author another label or answer")
        yield _Line(place, author, values)


def _flag(value: str, place: str) -> int:
    if value not in ("0", "1"):
        raise InputError(f"{place}: expected 0 or 1 after the author")
    return int(value)


def read_truth(path: Path) -> dict[str, int]:
    return {author: _flag(label, place) for place, author, [label] in _by_author(path, 1, "an author, and 0 or 1")}


def read_decisions(path: Path) -> dict[str, float]:
    """The writings read at each author's alert, or infinity."""
    alerts = {}
    for place, author, (decision, delay) in _by_author(path, 2, "an author, a decision and a delay"):
        if not (delay.isascii() and delay.isdigit()) or (_flag(decision, place) and not int(delay)):
            raise InputError(f"{place}: the delay must count the writings read, from 1")
        alerts[author] = float(delay if decision == "1" else "inf")
    return alerts


def read_answers(path: Path) -> dict[str, list[str]]:
    from spacy_suicide_sent.authors.questionnaire import ITEMS, allowed_answers

    sheets = {}
    for place, author, answers in _by_author(path, len(ITEMS), f"an author and {len(ITEMS)} answers"):
        for item, answer in enumerate(answers, 1):
            if answer not in allowed_answers(item):
                raise InputError(f"{place}: item {item} takes one of {' '.join(allowed_answers(item))}")
        sheets[author] = answers
    return sheets


def write_lines(rows: dict[str, list], path: Path) -> None:
    lines = (" ".join([*author.split(), *map(str, values)]) + "\n" for author, values in rows.items())
    path.write_text("".join(lines), encoding="utf-8")
