"""A record from a JSON object: ours, one of Reddit's, or one that doccano labelled."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record, source_name
from . import reddit
from .base import Fields, Item, ReadOptions
from .columns import SENTENCE_COLUMNS, cell_text, column_key, find_columns, is_blank, text_columns
from .labels import label_whole_text, parse_labels, split_sentences
from .regions import Region, labels_by_sentence

_LABEL_KEYS = ("labels", "label", "cats")


class _DoccanoEntity(BaseModel):
    start_offset: int
    end_offset: int
    label: str


_DOCCANO_SPANS = TypeAdapter(list[tuple[int, int, str] | _DoccanoEntity])


def text_key(fields: Fields, named: str | None, place: str) -> str:
    if named and (found := text_columns(fields, named)):
        return found[0]
    if "text" in fields:
        return "text"
    found = [] if named else find_columns(fields, ["text"]) or text_columns(fields, None)
    if not found and not named and isinstance(fields.get("data"), str):  # As doccano once called it.
        return "data"
    if len(found) != 1 and not reddit.bodies_among(found):
        cause = "several keys could hold the text" if found else f'found no key "{named or "text"}"'
        raise InputError(f"{place}: {cause}; name the text's key with --text-column")
    return found[0]


def renamed(fields: Fields, theirs: str, ours: str) -> Fields:
    """A field that already had our name is kept under another."""
    if theirs == ours:
        return fields
    names = {theirs: ours, ours: source_name(ours, fields)}
    return {names.get(key, key): value for key, value in fields.items()}


def _are_doccano_spans(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, list) or (isinstance(first, dict) and "start_offset" in first)


@dataclass
class JsonRecords:
    """Reads one file's objects, in order."""

    options: ReadOptions
    # An empty list does not show what doccano's project labels, so it follows the objects before it.
    _labels_whole_texts: bool = False

    def item(self, value: Any, place: str) -> Item:
        try:
            return self._record(value, place) if isinstance(value, dict) else Record(value, place)
        except InputError as error:
            return error

    def _record(self, fields: Fields, place: str) -> Record:
        options = self.options
        key = text_key(fields, options.text_column, place)
        is_sentence = column_key(key) in SENTENCE_COLUMNS
        post = reddit.PostColumns()
        if not (options.text_column or is_sentence) and (key != "text" or "title" in fields):
            post = reddit.PostColumns.of(fields, key)
        fields = renamed(fields, key, "text")
        if options.id_column:
            if found := find_columns(fields, [options.id_column]):
                fields = renamed(fields, found[0], "id")
            elif "id" not in fields:
                raise InputError(f'{place}: found no key "{options.id_column}"')
        if fields.get("sentences") is not None or (fields["text"] is None and not post.title):
            return Record(fields, place)
        if labels_key := self._labels_key(fields):
            return self._labelled(Record(fields, place).fields, labels_key, place)
        if isinstance(fields["text"], str | None) and "entities" not in fields:
            fields["text"] = post.whole_text(cell_text(fields["text"]), fields)
        return Record(fields, place)

    def _labels_key(self, fields: Fields) -> str | None:
        if named := self.options.labels_column:
            return next(iter(find_columns(fields, [named])), None)
        if _are_doccano_spans(fields.get("entities")):
            return "entities"
        for key in _LABEL_KEYS:
            value = fields.get(key)
            # "label" is as often a risk class, so it counts only as doccano writes it: a list.
            if isinstance(value, list) and not any(isinstance(one, int | float) for one in value):
                return key
            if key == "labels" and isinstance(value, str):
                return key
        return "entities" if fields.get("entities") == [] and "relations" in fields else None

    def _regions(self, value: Any, place: str) -> list[Region]:
        try:
            spans = _DOCCANO_SPANS.validate_python(value)
        except ValidationError:
            raise InputError(f"{place}: cannot read these labels; a span is [start, end, label]") from None
        triples = [one if isinstance(one, tuple) else (one.start_offset, one.end_offset, one.label) for one in spans]
        return [
            Region(start, end, parse_labels([label], place, self.options.scheme) or []) for start, end, label in triples
        ]

    def _labelled(self, fields: Fields, key: str, place: str) -> Record:
        if (value := fields.pop(key)) is None:
            return Record(fields, place)
        is_empty = value == [] or is_blank(value)
        if not is_empty:
            self._labels_whole_texts = not _are_doccano_spans(value)
        if self._labels_whole_texts or not isinstance(value, list):
            fields = label_whole_text(fields, parse_labels(value, place, self.options.scheme), place, self.options)
        else:
            sentences = fields["sentences"] = split_sentences(fields, place)
            found = labels_by_sentence(self._regions(value, place), sentences, fields["text"], place)
            for sentence, labels in zip(sentences, found, strict=True):
                sentence["labels"] = sorted(labels)
        # doccano exports a text that nobody has done in the same way as one with no label.
        return Record(fields, place, blank_label_cells=len(fields.get("sentences", ())) if is_empty else 0)
