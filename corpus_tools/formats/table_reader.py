"""Records from a table with a row per document or per sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, islice
from typing import Any

import orjson

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label, shipped_scheme

from .base import Fields, Item, ReadOptions, Source, checked
from .sheets import NoHeaderError, Row, column_key, read_rows

UNLABELLED, NO_LABEL = "?", "none"
SCORE = "score_"

_SENTENCE_COLUMNS = ("sentence", "sentence_text")
_TEXT_COLUMNS = "note note_text body selftext content message post comment letter statement full_text tweet".split()
_ID_COLUMNS = ["id", "doc_id", "document_id", "note_id", "post_id", "message_id", "record_id"]
_RESERVED = ("id", "text", "sentences", "entities", "model")
_SAMPLE_ROWS = 200
_TYPING_ERROR = 0.88
_LARGEST_TO_UNSORT = 10_000_000  # Bytes. A larger file streams.
_YES, _NO = ("1", "x", "yes", "y", "true"), ("", "0", "no", "n", "false", "none")


def parse_labels(cell: Any, place: str) -> list[str] | None:
    """A blank cell is no label, and "?" is not yet labelled. Two-letter codes stand for their labels."""
    parts = re.split(r"[,;|\n]", "" if cell is None else str(cell)) if not isinstance(cell, list) else map(str, cell)
    labels = [clean_label(part.strip(" []\"'")) for part in parts]
    if labels == [UNLABELLED]:
        return None
    if UNLABELLED in labels:
        raise InputError(f'{place}: "{UNLABELLED}" marks an unlabelled sentence and cannot stand beside a label')
    spaced = [
        label.split() if set(label.split()) <= {*shipped_scheme().names, *shipped_scheme().codes} else [label]
        for label in labels
    ]
    found = sorted(
        {shipped_scheme().codes.get(label, label) for label in chain.from_iterable(spaced)} - {NO_LABEL, "-"}
    )
    for label in found:
        if label not in shipped_scheme().names and (
            meant := get_close_matches(label, shipped_scheme().names, 1, _TYPING_ERROR)
        ):
            raise InputError(f'{place}: a label is nearly "{meant[0]}"; mend its spelling')
    return found


def cell_text(cell: Any) -> str:
    return "" if cell is None else str(cell).replace("\r\n", "\n")


def _find(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    return [name for key in wanted for name in names if column_key(name) == column_key(key)]


def text_columns(names: Sequence[str], options: ReadOptions) -> list[str]:
    if options.text_column:
        return _find(names, [options.text_column])
    return (
        _find(names, [*_SENTENCE_COLUMNS, "text"])[:1]
        or _find(names, _TEXT_COLUMNS)
        or [name for name in names if column_key(name).endswith("_text")]
    )


@dataclass
class Layout:
    """Which columns hold what."""

    text: str
    id: str | None
    labels: str | None
    flags: list[str]
    predicted: bool

    @classmethod
    def of(cls, sample: list[Row], options: ReadOptions, where: str, setting: str = "--text-column") -> "Layout":
        names = list(sample[0])

        def named(option: str | None, usual: Iterable[str]) -> str | None:
            found = _find(names, [option] if option else usual)
            if option and not found:
                raise InputError(f'{where}: no column named "{option}"')
            return found[0] if found else None

        texts = text_columns(names, options)
        if len(texts) != 1:
            choices = ", ".join(texts or names)
            raise InputError(f"{where}: say which of the columns {choices} holds the text, with {setting}")
        # "label" is as often a risk class, so it counts only when it holds one of our labels.
        likely = [
            name
            for name in _find(names, ["label", "emotion"])
            if any(label in str(row[name]).lower() for row in sample for label in shipped_scheme().names)
        ]
        labels = named(options.labels_column, ["labels", "emotions", *likely])
        flags = [] if labels else [name for name in names if clean_label(name) in shipped_scheme().names]
        if not all(str(row[name]).strip().lower() in _YES + _NO for row in sample for name in flags):
            flags = []
        predicted = "model" in names and any(name.startswith(SCORE) or name == "sentence_count" for name in names)
        return cls(texts[0], named(options.id_column, _ID_COLUMNS), labels, flags, predicted)

    @property
    def by_sentence(self) -> bool:
        return bool(self.labels or self.flags) or column_key(self.text) in _SENTENCE_COLUMNS

    def continues(self, earlier: Row, row: Row) -> bool:
        if not (self.by_sentence and self.id and row[self.id] not in (None, "")):
            return False
        return row[self.id] == earlier[self.id] and str(row.get("sentence_number")) != "1"

    def fields(self, rows: list[tuple[str, Row]], default_id: Any) -> Fields:
        rest = [dict(row) for _, row in rows]
        texts = [cell_text(row.pop(self.text)) for row in rest]
        name, *_ = [row.pop(self.id) for row in rest] if self.id else [default_id]
        fields: Fields = {"id": name, "text": texts[0]}
        if self.by_sentence:
            fields["text"], sentences = "", []
            for number, ((place, _), row, text) in enumerate(zip(rows, rest, texts, strict=True), 1):
                before, after = _spacing(row.pop("spacing", None), number == len(rows), place)
                start = len(fields["text"]) + len(before)
                sentences.append({"start": start, "end": start + len(text), **self._results(row, place)})
                fields["text"] += before + text + after
            for key in {key: None for row in rest for key in row}:
                if any(row.get(key) != rest[0].get(key) for row in rest):
                    for sentence, row in zip(sentences, rest, strict=True):
                        sentence[f"source_{key}" if key in ("start", "end") else key] = row.pop(key, None)
            fields["sentences"] = sentences if any(texts) else []
            if self.flags:
                fields["covers"] = list(map(clean_label, self.flags))
        for key, value in rest[0].items():
            if key == "covers":
                value = parse_labels(value, rows[0][0]) or None
            elif key == "training_weight":
                value = _number(value or 1, key, rows[0][0])
            elif key == "not_english":
                value = str(value).lower() in _YES
            fields[f"source_{key}" if key in _RESERVED and not (key == "model" and self.predicted) else key] = value
        return fields

    def _results(self, row: Row, place: str) -> Fields:
        """Takes a sentence's own columns out of `row`."""
        results: Fields = {}
        if "sentence_number" in row:
            for derived in ("sentence_number", "start", "end"):
                row.pop(derived, None)
        if self.labels:
            results["labels"] = parse_labels(row.pop(self.labels), place)
        elif self.flags:
            marks = {clean_label(name): str(row[name]).strip().lower() for name in self.flags}
            if unclear := [label for label, mark in marks.items() if mark not in _YES + _NO]:
                raise InputError(f"{place}: the column {unclear[0]} must hold 1 or 0")
            results["labels"] = sorted(label for label, mark in marks.items() if mark in _YES)
        if self.predicted:
            results["gold"] = parse_labels(row.pop("gold", UNLABELLED), place)
            results["evidence"] = row.pop("evidence", None) or ""
            cells = {key: row.pop(key) for key in list(row) if key.startswith(SCORE)}
            results["scores"] = {
                key.removeprefix(SCORE): _number(cell, key, place)
                for key, cell in cells.items()
                if cell not in (None, "")
            }
        return {key: value for key, value in results.items() if value is not None}


def _number(cell: Any, column: str, place: str) -> float:
    try:
        return float(str(cell).replace(",", "."))
    except ValueError:
        raise InputError(f"{place}: {column} must be a number") from None


def _spacing(cell: Any, last: bool, place: str) -> list[str]:
    if not cell:
        return ["", "" if last else "\n"]
    try:
        before, after = orjson.loads(cell)
        return [before + "", after + ""]
    except (ValueError, TypeError):
        raise InputError(f"{place}: the spacing cell was edited; restore it or leave it blank") from None


def _unsorted(rows: list[Any], id_column: str) -> list[Any]:
    """Each document's rows together and in order again, after someone has sorted a table that we wrote."""
    good = [item for item in rows if not isinstance(item, InputError)]
    keys = [(str(row[id_column]), str(row["sentence_number"])) for _, row in good]
    if len(set(keys)) < len(keys) or not all(number.isdecimal() for _, number in keys):
        return rows
    documents = {name: place for place, name in enumerate(dict.fromkeys(name for name, _ in keys))}
    order = sorted(range(len(keys)), key=lambda i: (documents[keys[i][0]], int(keys[i][1])))
    return [item for item in rows if isinstance(item, InputError)] + [good[i] for i in order]


def records_of(
    rows: Iterator[tuple[str, Row] | InputError], options: ReadOptions, where: str, name: str, is_small: bool
) -> Iterator[Item]:
    """Documents without an id are numbered, after `name`."""
    top = list(islice(rows, _SAMPLE_ROWS))
    sample = [item[1] for item in top if not isinstance(item, InputError)]
    if not sample:
        yield from (item for item in chain(top, rows) if isinstance(item, InputError))
        return
    layout = Layout.of(sample, options, where)
    if is_small and layout.id and "sentence_number" in sample[0]:
        top = _unsorted([*top, *rows], layout.id)

    def record(document: list[tuple[str, Row]], number: int) -> Item:
        try:
            fields = layout.fields(document, f"{name}-{number}")
        except InputError as error:
            return error
        shared = layout.by_sentence and fields["id"] not in (None, "")
        item = checked(fields, document[0][0], f"{where} {fields['id']}" if shared else None)
        if layout.labels and not isinstance(item, InputError) and not item.is_prediction:
            item.blank_label_cells = sum(not cell_text(row[layout.labels]).strip() for _, row in document)
        return item

    document: list[tuple[str, Row]] = []
    number = 0
    for item in chain(top, rows):
        if isinstance(item, InputError):
            yield item
            continue
        if document and not layout.continues(document[-1][1], item[1]):
            yield record(document, number := number + 1)
            document = []
        document.append(item)
    yield record(document, number + 1)


def read(kind: str, source: Source) -> Iterator[Item]:
    options = source.options
    rows = read_rows(source, kind, lambda names: bool(text_columns(names, options)))
    is_small = kind == "xlsx" or (
        kind != "parquet" and source.path.is_file() and source.path.stat().st_size < _LARGEST_TO_UNSORT
    )
    try:
        yield from records_of(rows, options, str(source), source.name, is_small)
    except NoHeaderError:
        wanted = options.text_column or "text"
        raise InputError(f'{source}: found no header with a column "{wanted}"; name one with --text-column') from None
