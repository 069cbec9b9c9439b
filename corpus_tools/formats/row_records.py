"""Makes a record of a document's rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import isnan
from typing import Any

import orjson

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label

from ..corpus.records import Record, source_name
from .base import Fields, ReadOptions
from .columns import SCORE, cell_number, cell_text, is_blank
from .entity_cells import ENTITY_KEYS, parse_entities
from .labels import UNLABELLED, must_stay_splittable, parse_labels
from .layout import NO, YES, Layout, mark
from .sheets import Row

_RECORD_KEYS = ("id", "text", "sentences", "entities", "model")
_SENTENCE_KEYS = ("start", "end", "labels", "gold", "scores", "evidence")
_MOST_CELLS_REMEMBERED = 10_000


def _number(cell: Any, column: str, place: str) -> float:
    if (number := cell_number(cell)) is None:
        raise InputError(f"{place}: {column} must be a number")
    return number


def _spacing(cell: Any, is_last: bool, place: str) -> tuple[str, str]:
    """What lies before the sentence, and after it."""
    if is_blank(cell):
        return "", "" if is_last else "\n"
    try:
        before, after = orjson.loads(cell)
        if isinstance(before, str) and isinstance(after, str):
            return before, after
    except (ValueError, TypeError):
        pass
    raise InputError(f"{place}: the spacing cell was edited; restore it or leave it blank")


@dataclass
class RecordMaker:
    """Each method takes the cells that it uses out of the rows. Those that are left pass through."""

    layout: Layout
    names: Sequence[str]
    options: ReadOptions
    has_crlf: bool
    _parsed: dict[str, list[str] | None] = field(default_factory=dict)

    @cached_property
    def _is_ours(self) -> bool:
        """Whether this is a table of sentences that we wrote."""
        return "sentence_number" in self.names and ("spacing" in self.names or self.layout.predicted)

    @cached_property
    def _score_columns(self) -> list[str]:
        return [name for name in self.names if name.startswith(SCORE)]

    @cached_property
    def _scored_labels(self) -> list[str]:
        return [name.removeprefix(SCORE) for name in self._score_columns]

    def record(self, rows: list[Row], default_id: str) -> Record:
        layout, first = self.layout, rows[0]
        texts = list(map(self._text, rows))
        ids = [row.cells.pop(layout.id) for row in rows] if layout.id else [default_id]
        fields: Fields = {"id": ids[0]}
        models = [row.cells.pop("model") for row in rows] if layout.predicted else []
        model = next((cell_text(cell) for cell in models if not is_blank(cell)), None)
        blanks = 0
        if len(rows) == 1 and (layout.may_hold_posts or not layout.by_sentence):
            texts = [layout.post_columns.whole_text(texts[0], first.cells)]
        if layout.by_sentence and not self._is_unsplit(rows, texts[0]):
            if not model:
                blanks = sum(self._has_blank_labels(row) for row, text in zip(rows, texts, strict=True) if text)
            fields |= self._joined(rows, texts, is_predicted=bool(model))
        else:
            fields["text"] = texts[0]
            fields |= self._entities([first], [0])
        self._add_details(fields, first)
        if model:
            fields["model"] = model
        return Record(fields, first.place, blank_label_cells=blanks)

    def _text(self, row: Row) -> str:
        cell = row.cells.pop(self.layout.text)
        if isinstance(cell, bytes | list | dict):
            raise InputError(f"{row.place}: the text's column holds {type(cell).__name__} values, not text")
        # Line breaks that follow the file's own endings are not the writer's.
        return cell_text(cell).replace("\r\n", "\n") if self.has_crlf and not self._is_ours else cell_text(cell)

    def _is_unsplit(self, rows: list[Row], text: str) -> bool:
        """Whether this is a whole document, in a table that otherwise has a sentence on each row."""
        cells = rows[0].cells
        if len(rows) > 1:
            return False
        if self._is_ours and is_blank(cells["sentence_number"]) and cells.get("labels") == UNLABELLED:
            for name in ("sentence_number", "document_number", "spacing", *_SENTENCE_KEYS, *self._score_columns):
                cells.pop(name, None)
            return True
        return self.layout.may_hold_posts and must_stay_splittable(text, rows[0].place, self.options)

    def _has_blank_labels(self, row: Row) -> bool:
        columns = [self.layout.labels] if self.layout.labels else self.layout.flags
        return bool(columns) and all(is_blank(row.cells[name]) for name in columns)

    def _joined(self, rows: list[Row], texts: list[str], is_predicted: bool) -> Fields:
        parts, sentences, shifts, reached = [], [], [], 0
        for row, text in zip(rows, texts, strict=True):
            before, after = _spacing(row.cells.pop("spacing", None), row is rows[-1], row.place)
            start = reached + len(before)
            sentences.append({"start": start, "end": start + len(text), **self._results(row, is_predicted)})
            parts += [before, text, after]
            reached = start + len(text) + len(after)
            shifts.append(self._shift(row, start))
        fields: Fields = {"text": "".join(parts), "sentences": sentences if any(texts) else []}
        fields |= self._entities(rows, shifts)
        if all(sentence.get("not_english") for sentence in sentences):
            fields["not_english"] = True
        if self.layout.flags:
            fields["covers"] = list(map(clean_label, self.layout.flags))
        self._move_own_details(rows, sentences)
        return fields

    def _shift(self, row: Row, start: int) -> int:
        """How far a sentence has moved since we wrote its row. Takes out the columns that only give its position."""
        row.cells.pop("sentence_number", None)
        if not self._is_ours:
            return 0
        row.cells.pop("end", None)
        row.cells.pop("document_number", None)
        return 0 if (old := cell_number(row.cells.pop("start", None))) is None else start - int(old)

    def _entities(self, rows: list[Row], shifts: list[int]) -> Fields:
        found: Fields = {}
        for key in (key for key in ENTITY_KEYS if key in self.names):
            cells = [(row.cells[key], shift) for row, shift in zip(rows, shifts, strict=True)]
            lists = [parse_entities(cell, shift) for cell, shift in cells if not is_blank(cell)]
            if None not in lists:
                for row in rows:
                    del row.cells[key]
                if lists:
                    found[key] = [entity for entities in lists for entity in entities or ()]
        return found

    def _flagged(self, row: Row) -> list[str] | None:
        marks = {clean_label(name): mark(row.cells[name]) for name in self.layout.flags}
        if UNLABELLED in marks.values() and not any(one in YES for one in marks.values()):
            return None
        if unclear := [label for label, one in marks.items() if one not in YES + NO]:
            raise InputError(f"{row.place}: the column {unclear[0]} must hold 1 or 0")
        return sorted(label for label, one in marks.items() if one in YES)

    def _labels(self, cell: Any, place: str) -> list[str] | None:
        """Most rows have one of a few cells, so each is parsed once."""
        if type(cell) is not str or len(self._parsed) > _MOST_CELLS_REMEMBERED:
            return parse_labels(cell, place, self.options.scheme)
        if cell not in self._parsed:
            self._parsed[cell] = parse_labels(cell, place, self.options.scheme)
        labels = self._parsed[cell]
        return None if labels is None else labels.copy()

    def _scores(self, cells: list[Any], place: str) -> dict[str, float]:
        with suppress(ValueError, TypeError):  # Unless a spreadsheet has been at them, they are all plain numbers.
            scores = dict(zip(self._scored_labels, map(float, cells), strict=True))
            if not isnan(sum(scores.values())):
                return scores
        filled = [(label, cell) for label, cell in zip(self._scored_labels, cells, strict=True) if cell_text(cell)]
        return {label: _number(cell, SCORE + label, place) for label, cell in filled}

    def _results(self, row: Row, is_predicted: bool) -> Fields:
        cells, place, scheme = row.cells, row.place, self.options.scheme
        results: Fields = {}
        if self.layout.labels:
            cell = cells.pop(self.layout.labels)
            is_zero = self.layout.has_named_labels and mark(cell) == "0" and "0" not in (*scheme.names, *scheme.codes)
            labels = [] if is_zero else self._labels(cell, place)
        else:
            labels = self._flagged(row) if self.layout.flags else None
        if labels is not None:
            results["labels"] = labels
        if self.layout.predicted:
            gold, evidence = cells.pop("gold", UNLABELLED), cells.pop("evidence", None)
            scores = list(map(cells.pop, self._score_columns))
            if is_predicted:
                if (gold := self._labels(gold, place)) is not None:
                    results["gold"] = gold
                results["evidence"] = evidence or ""
                results["scores"] = self._scores(scores, place)
        if (foreign := cells.pop("not_english", None)) and mark(foreign) in YES:
            results["not_english"] = True
        return results

    def _move_own_details(self, rows: list[Row], sentences: list[Fields]) -> None:
        """A column whose cells differ within the document belongs to its sentences."""
        first = rows[0].cells
        for key in dict.fromkeys(key for row in rows for key in row.cells):
            if any(cell_text(row.cells.get(key)) != cell_text(first.get(key)) for row in rows[1:]):
                for sentence, row in zip(sentences, rows, strict=True):
                    name = source_name(key, row.cells) if key in _SENTENCE_KEYS else key
                    sentence[name] = row.cells.pop(key, None)

    def _add_details(self, fields: Fields, row: Row) -> None:
        for key, cell in row.cells.items():
            if key == "covers":
                if covers := parse_labels(cell, row.place, self.options.scheme):
                    fields[key] = covers
            elif key == "training_weight":
                fields[key] = 1 if is_blank(cell) else _number(cell, key, row.place)
            elif key == "not_english":
                if mark(cell) in YES:
                    fields[key] = True
            else:
                fields[source_name(key, row.cells) if key in _RECORD_KEYS else key] = cell
