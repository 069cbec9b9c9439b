"""Reads authors' histories, from eRisk folders or from tables of posts."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timezone
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd

from spacy_suicide_sent.authors.screening.histories import History, writing_text
from spacy_suicide_sent.errors import InputError

from ..formats import erisk
from ..formats.base import ReadOptions
from ..formats.sheets import column_key
from .files import read_strictly
from .labelled_texts import class_name
from .records import Record

_AUTHOR_COLUMNS = ("author", "author_id", "user", "user_id", "username", "subject", "nick", "participant")
_ORDER_COLUMNS = ("order", "date", "timestamp", "created_utc", "created_at", "time")
_FLAGS = {"0": 0, "1": 1, "false": 0, "true": 1, "no": 0, "yes": 1}


@dataclass(frozen=True)
class HistoryOptions:
    """With `positive`, that value of the label column is class 1 and every other is class 0."""

    author_column: str | None = None
    label_column: str | None = None
    order_column: str | None = None
    positive: str | None = None
    truth: Path | None = None


@dataclass(slots=True)
class _Post:
    author: str
    text: str | None
    when: float | None
    label: int | None
    place: str


def _moment(value: Any, place: str) -> float | None:
    if not (written := "" if value is None else str(value).strip()):
        return None
    try:
        return float(written)
    except ValueError:
        pass
    try:
        if not re.match(r"\d{4}|.*[a-zA-Z]{3}.*\d{4}", written):  # 01/02/2020 could be either month.
            raise ValueError
        moment = pd.Timestamp(written)
    except ValueError:
        raise InputError(f"{place}: give the order as a number, or a date with the year first: 2020-01-31") from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()


def _label(value: Any, positive: str | None, place: str) -> int | None:
    if not (written := class_name(value)):
        return None
    if positive is not None:
        return int(written == class_name(positive))
    if written not in _FLAGS:
        raise InputError(f"{place}: a label must be 0 or 1; for other values, name class 1 with --positive")
    return _FLAGS[written]


def _table_post(record: Record, options: HistoryOptions, labelled: bool, alone: bool) -> _Post:
    cells = {column_key(name): value for name, value in record.fields.items()}

    def cell(named: str | None, usual: Sequence[str]) -> Any:
        return record.value(named) if named else next((cells[name] for name in usual if name in cells), None)

    author = cell(options.author_column, _AUTHOR_COLUMNS)
    if not (name := "" if author is None else unicodedata.normalize("NFKC", str(author)).strip()) and not (
        alone and author is None
    ):
        raise InputError(f"{record.place}: found no author; name their column with --author-column")
    label = _label(cell(options.label_column, ["label"]), options.positive, record.place) if labelled else None
    when, title = _moment(cell(options.order_column, _ORDER_COLUMNS), record.place), cells.get("title")
    text = writing_text(None if title is None else str(title), record.text)
    return _Post(name or record.place, text, when, label, record.place)


def _xml_files(path: Path) -> list[Path]:
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [file for file in found if file.suffix.lower() == ".xml"]


def _posts(path: Path, reading: ReadOptions, options: HistoryOptions, labelled: bool, alone: bool) -> Iterator[_Post]:
    if not (files := _xml_files(path)):
        yield from (_table_post(record, options, labelled, alone) for record in read_strictly([path], reading))
    for file in files:
        subject, writings = erisk.read_subject(file)
        yield _Post(subject, None, None, None, str(file))
        yield from (_Post(subject, text, _moment(date, place), None, place) for place, date, text in writings)


def _truth(inputs: Sequence[Path], given: Path | None) -> dict[str, int]:
    found = [given] if given else [file for path in inputs if _xml_files(path) for file in path.rglob("*truth*.txt")]
    if len(found) > 1:
        raise InputError(f"choose among {', '.join(map(str, found))} with --truth")
    return erisk.read_truth(found[0]) if found else {}


def read_histories(
    *inputs: str | Path,
    reading: ReadOptions | None = None,
    options: HistoryOptions | None = None,
    labelled: bool = True,
    alone: bool = False,
) -> list[History]:
    """Authors in order of first appearance. With `alone`, a table that names no authors has one for each text."""
    paths, options = list(map(Path, inputs)), options or HistoryOptions()
    truth = _truth(paths, options.truth) if labelled else {}
    histories: dict[str, History] = {}
    dated: dict[str, list[tuple[float | None, str]]] = {}
    for path in paths:
        for post in _posts(path, reading or ReadOptions(), options, labelled, alone):
            if post.author not in histories:
                histories[post.author] = History(post.author, label=truth.get(post.author), place=post.place)
            history, writings = histories[post.author], dated.setdefault(post.author, [])
            if post.label is not None and history.label not in (None, post.label):
                raise InputError(f"{post.place}: this author has two labels; they first appear at {history.place}")
            history.label = history.label if post.label is None else post.label
            if post.text is not None:
                if writings and (post.when is None) != (writings[0][0] is None):
                    raise InputError(f"{post.place}: only some of this author's writings have a date or an order")
                writings.append((post.when, post.text))
    if not histories:
        raise InputError(f"{paths[0]}: found no author")
    for author, writings in dated.items():
        in_order = sorted(writings, key=itemgetter(0)) if writings and writings[0][0] is not None else writings
        histories[author].writings = [text for _, text in in_order]
    return list(histories.values())
