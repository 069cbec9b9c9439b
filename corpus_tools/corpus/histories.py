"""Reads authors' histories, from eRisk folders or from tables of posts."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from spacy_suicide_sent.authors.screening.histories import History, writing_text
from spacy_suicide_sent.errors import InputError

from ..formats import erisk
from ..formats.base import ReadOptions
from ..formats.columns import column_key
from .files import Warn, read_strictly
from .labelled_texts import class_name
from .post_details import AUTHOR_COLUMNS, NOBODY, ORDER_COLUMNS, UNDATED, Moment, author_key, moment_of
from .records import Record

_FLAGS = {"0": 0, "1": 1, "false": 0, "true": 1, "no": 0, "yes": 1}
_TRUTH_FILE = re.compile(r".*truth.*\.txt", re.IGNORECASE)


@dataclass(frozen=True)
class HistoryOptions:
    """With `positive`, that value of the label column is class 1 and every other is class 0.

    `similar_authors` is "merge" or "separate", for names such as "wren" and "Wren". Without it they are refused.
    """

    author_column: str | None = None
    label_column: str | None = None
    order_column: str | None = None
    positive: str | None = None
    truth: Path | None = None
    similar_authors: str | None = None


@dataclass(slots=True)
class _Post:
    """One with no `text` only tells of its author."""

    author: str
    place: str
    text: str | None = None
    when: Moment = UNDATED
    label: int | None = None
    class_name: str = ""


def _moment(value: Any, place: str) -> Moment:
    if (moment := moment_of(value)) is None:
        raise InputError(f"{place}: give the order as a number, or a date with the year first: 2020-01-31")
    return moment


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

    author = cell(options.author_column, AUTHOR_COLUMNS)
    if author is None and alone:
        author = record.place
    if author is None or not erisk.author_name(author):
        raise InputError(f"{record.place}: found no author; name their column with --author-column")
    written = cell(options.label_column, ["label"]) if labelled else None
    label = _label(written, options.positive, record.place)
    when = _moment(cell(options.order_column, ORDER_COLUMNS), record.place)
    text, name = _with_title(record, cells.get("title")), "" if label is None else str(written).strip()
    return _Post(erisk.author_name(author), record.place, text, when, label, name)


def _with_title(record: Record, title: object) -> str:
    """The readers join the titles of Reddit's exports, and this those of any other table."""
    title = "" if title is None else str(title).strip()
    has_title = record.text.strip() == title or record.text.lstrip().startswith(f"{title}\n")
    return writing_text(None if has_title else title, record.text)


def _xml_files(path: Path) -> list[Path]:
    found = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [file for file in found if file.suffix.lower() == ".xml"]


def _posts(
    path: Path, reading: ReadOptions, options: HistoryOptions, labelled: bool, alone: bool, warn: Warn
) -> Iterator[_Post]:
    if not (files := _xml_files(path)):
        records = read_strictly([path], replace(reading, joins_titles=True), warn)
        yield from (_table_post(record, options, labelled, alone) for record in records)
    for file in files:
        subject = erisk.read_subject(file)
        yield _Post(subject.id, str(file), label=erisk.label_by_folder(file, path) if labelled else None)
        for writing in subject.writings:
            yield _Post(subject.id, writing.place, writing.text, _moment(writing.date, writing.place))


def _truth(inputs: Sequence[Path], given: Path | None) -> dict[str, int]:
    found = (
        [given]
        if given
        else [
            file
            for path in inputs
            if _xml_files(path)
            for file in path.rglob("[!.]*")
            if _TRUTH_FILE.fullmatch(file.name)
        ]
    )
    if len(found) > 1:
        raise InputError(f"choose among {', '.join(map(str, found))} with --truth")
    return erisk.read_truth(found[0]) if found else {}


@dataclass
class _Author:
    name: str
    place: str
    label: int | None = None
    posts: list[_Post] = field(default_factory=list)

    def add(self, post: _Post, true_label: int | None) -> None:
        for label in {post.label, true_label} - {None}:
            if self.label not in (None, label):
                raise InputError(f"{post.place}: this author has two labels; they first appear at {self.place}")
            self.label = label
        if post.text is None:
            return
        if self.posts and post.when.kind != self.posts[0].when.kind:
            if UNDATED in (post.when, self.posts[0].when):
                raise InputError(f"{post.place}: only some of this author's writings have a date or an order")
            raise InputError(f"{post.place}: some of this author's writings are ordered by number, and some by date")
        self.posts.append(post)

    def history(self) -> History:
        writings = [post.text or "" for post in sorted(self.posts, key=attrgetter("when"))]
        written = next((post.class_name for post in self.posts if post.class_name), "")
        return History(self.name, writings, self.label, self.place, written)


def class_in_words(histories: Sequence[History], label: int, options: HistoryOptions) -> str:
    """What the corpus calls class 0 or 1."""
    names = {class_name(one.class_name): one.class_name for one in histories if one.label == label and one.class_name}
    if options.positive is None or not names:
        return f"{options.label_column or 'class'} {label}"
    return f'"{names.popitem()[1]}"' if len(names) == 1 else "the other classes"


def _author_of(post: _Post, authors: dict[str, _Author], similar: str | None) -> _Author:
    """Reddit takes "wren" and "Wren" for one person, but in other ids the case counts."""
    key = post.author if similar == "separate" else author_key(post.author)
    if key not in authors:
        authors[key] = _Author(post.author, post.place)
    if authors[key].name != post.author and similar != "merge":
        raise InputError(
            f"{post.place}: this author's name differs only in case or form from the one at {authors[key].place}; "
            "add --similar-authors merge if they are one person, or --similar-authors separate"
        )
    return authors[key]


def read_histories(
    *inputs: str | Path,
    reading: ReadOptions | None = None,
    options: HistoryOptions | None = None,
    labelled: bool = True,
    alone: bool = False,
    warn: Callable[[str], object] = warnings.warn,
) -> list[History]:
    """Authors in order of first appearance. With `alone`, a table that names no authors has one for each text."""
    paths, options = list(map(Path, inputs)), options or HistoryOptions()
    truth = _truth(paths, options.truth) if labelled else {}
    authors: dict[str, _Author] = {}
    unattributed = []
    for path in paths:
        for post in _posts(path, reading or ReadOptions(), options, labelled, alone, warn):
            if post.author in NOBODY:
                unattributed.append(post.place)
            else:
                _author_of(post, authors, options.similar_authors).add(post, truth.get(post.author))
    if unattributed:
        warn(f"left out {len(unattributed):,} post(s) of deleted or unknown accounts, the first at {unattributed[0]}")
    if not authors:
        raise InputError(f"{paths[0]}: found no author")
    return [author.history() for author in authors.values()]
