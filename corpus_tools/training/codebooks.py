"""Reads a codebook, from TOML or from a spreadsheet. docs/codebooks.md describes both."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Label, Scheme, clean_label

from ..corpus.files import sheet_format
from ..formats.base import ReadOptions, Source
from ..formats.columns import cell_text, column_key
from ..formats.labels import parse_labels
from ..formats.sheets import NoHeaderError, Row, read_rows

_SENTENCE_COLUMNS = ("sentence", "text")
# The first of these that a sheet has names its labels. Those after "code" often group several codes.
_LABEL_COLUMNS = ("label", "labels", "name", "code", "construct", "category", "theme")
# What each other column holds, by its name. Numbers are left off, so "Example 2" is one more column of examples.
_COLUMNS = {
    **dict.fromkeys(["definition", "description"], "definition"),
    **dict.fromkeys(["example", "examples", *_SENTENCE_COLUMNS], "examples"),
    **dict.fromkeys(["near_miss", "near_misses", "counterexample", "counterexamples"], "near_misses"),
    **dict.fromkeys(["counter_example", "counter_examples", "non_example", "non_examples"], "near_misses"),
}
_BETWEEN_EXAMPLES = re.compile(r"""[\r\n|]+|(?<=[.!?"”]);\s+""")


def _role(column: str) -> str | None:
    return _COLUMNS.get(column_key(column).rstrip("_.0123456789"))


def _is_header(names: Iterable[str]) -> bool:
    keys = set(map(column_key, names))
    return not keys.isdisjoint(_LABEL_COLUMNS) and not set(map(_role, keys)).isdisjoint(["definition", "examples"])


@dataclass
class _Entry:
    """What some rows say of a label."""

    code: str = ""
    definition: str = ""
    examples: list[str] = field(default_factory=list)
    near_misses: list[str] = field(default_factory=list)

    def add(self, cells: dict[str, str], code: str, place: str) -> None:
        definition = " ".join(_texts(cells, "definition"))
        if any(new and old and new != old for new, old in ((code, self.code), (definition, self.definition))):
            raise InputError(f"{place}: an earlier row gives this label another code or definition")
        self.code, self.definition = self.code or code, self.definition or definition
        self.examples += _examples(cells, "examples")
        self.near_misses += _examples(cells, "near_misses")


def _texts(cells: dict[str, str], role: str) -> list[str]:
    return [text for column, text in cells.items() if text and _role(column) == role]


def _examples(cells: dict[str, str], role: str) -> list[str]:
    parts = (part.strip(" \t•") for text in _texts(cells, role) for part in _BETWEEN_EXAMPLES.split(text))
    return list(filter(None, parts))


def _from_rows(rows: Iterable[Row | InputError], name: str) -> Scheme:
    entries: dict[str, _Entry] = {}
    with_no_label: list[str] = []
    labels: list[str] | None = None
    for row in rows:
        if isinstance(row, InputError):
            raise row
        cells = {column_key(column): cell_text(cell).strip() for column, cell in row.cells.items()}
        label_column = next(column for column in _LABEL_COLUMNS if column in cells)
        written, code = cells[label_column], "" if label_column == "code" else cells.get("code", "").lower()
        if cells.keys() & _SENTENCE_COLUMNS and "definition" not in map(_role, cells):
            labels = parse_labels(written, row.place, Scheme(name, ()))
            with_no_label += _examples(cells, "examples") if labels == [] else []
        elif written:
            labels = [clean_label(written)]
        elif not labels or _texts(cells, "definition"):  # Any other row with no label goes on from the one above.
            raise InputError(f"{row.place}: this row has no label")
        for label in labels or ():
            entries.setdefault(label, _Entry()).add(cells, code, row.place)
    return Scheme(
        name,
        tuple(
            Label(label, entry.definition, entry.code, "", tuple(entry.examples), (*entry.near_misses, *with_no_label))
            for label, entry in entries.items()
        ),
    )


def read_codebook(path: Path, encoding: str | None = None) -> Scheme:
    """A spreadsheet's scheme is named for its file."""
    if path.suffix.lower() == ".toml":
        return Scheme.read(path)
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        rows = read_rows(Source(path, path.stem, ReadOptions(encoding=encoding)), sheet_format(path), _is_header)
        return _from_rows(rows, path.stem).checked(str(path))
    except NoHeaderError:
        raise InputError(f"{path}: found no header with the columns label, and definition or examples") from None
