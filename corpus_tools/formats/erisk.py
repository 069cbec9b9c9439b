"""The eRisk files: XML histories, and the truth, decisions and answer files with a line per author."""

from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from spacy_suicide_sent.authors.screening.histories import writing_text
from spacy_suicide_sent.errors import InputError

from .base import ReadOptions, Source

_FIELDS = ("ID", "TITLE", "DATE", "TEXT")


def read_subject(path: Path) -> tuple[str, list[tuple[str, str, str]]]:
    """The subject's id, and each writing's place, date and text."""
    parser, writings = expat.ParserCreate(), []
    parts: dict[str, list[str]] = {name: [] for name in _FIELDS}
    open_fields: list[str] = []

    def refuse_doctype(*_: object) -> None:
        raise InputError(f"{path}:{parser.CurrentLineNumber}: a DOCTYPE, which can expand entities, is not allowed")

    def start(name: str, _: object) -> None:
        open_fields.append(name if name in _FIELDS else open_fields[-1] if open_fields else "")

    def end(name: str) -> None:
        open_fields.pop()
        if name == "WRITING":
            title, date, text = ("".join(parts[field]).strip() for field in _FIELDS[1:])
            writings.append((f"{path}:{parser.CurrentLineNumber}", date, writing_text(title, text)))
            parts.update({field: [] for field in _FIELDS[1:]})

    parser.StartDoctypeDeclHandler, parser.StartElementHandler, parser.EndElementHandler = (refuse_doctype, start, end)
    parser.CharacterDataHandler = lambda text: parts.get(open_fields[-1], []).append(text)
    try:
        with path.open("rb") as file:
            parser.ParseFile(file)
    except expat.ExpatError as error:
        raise InputError(f"{path}:{error.lineno}: malformed XML: {expat.ErrorString(error.code)}") from None
    if not (subject := "".join(parts["ID"]).strip()):
        raise InputError(f"{path}:1: expected an INDIVIDUAL with an ID")
    return subject, writings


def _by_author(path: Path, values: int, expected: str) -> Iterator[tuple[str, str, list[str]]]:
    seen: dict[str, list[str]] = {}
    for number, line in enumerate(Source(path, path.stem, ReadOptions()).lines(), 1):
        if line.strip():
            author, *found = line.strip().lower().rsplit(None, values)
            author = line.strip()[: len(author)]
            if len(found) != values:
                raise InputError(f"{path}:{number}: expected {expected}")
            if seen.setdefault(author, found) != found:
                raise InputError(f"{path}:{number}: an earlier line gives this author another label or answer")
            yield f"{path}:{number}", author, found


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
