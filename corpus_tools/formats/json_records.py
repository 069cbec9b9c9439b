"""A record from a JSON object: ours, one of Reddit's, or one that doccano or Prodigy labelled."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, tee
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record, source_name
from . import reddit
from .base import Fields, Item, ReadOptions, Source
from .categories import Categories, is_prodigy_task
from .columns import SENTENCE_COLUMNS, cell_text, column_key, find_columns, is_blank, text_columns
from .entity_cells import are_spans
from .labels import holds_a_label_of, label_whole_text, parse_labels, split_sentences
from .layout import SAMPLE_ROWS
from .regions import Region, labels_by_sentence
from .sheets import Row

_LABEL_KEYS = ("labels", "label", "cats")
_EMOTION_KEYS = ("emotions", "emotion")
_MOST_AWAITING_A_LABEL = 20_000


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


def _with_whole_tweet(fields: Fields) -> Fields:
    """Twitter cuts a long tweet's `text` short, and gives all of it under another key."""
    if fields.get("truncated") is not True or fields.get("sentences") is not None:
        return fields
    extended = fields.get("extended_tweet")
    if isinstance(extended, dict) and extended.get("full_text"):
        return fields | {"text": extended["full_text"]}
    return renamed(fields, "full_text", "text") if fields.get("full_text") else fields


@dataclass
class JsonRecords:
    """Reads one file's objects, in order."""

    source: Source
    rows: Iterator[Row | InputError]
    # An empty list does not show what doccano's project labels, so it follows the objects around it.
    _labels_whole_texts: bool | None = None
    _holds_labels: dict[str, bool] = field(default_factory=dict)
    _has_left_out_a_title: bool = False
    _has_left_out_scores: bool = False

    @property
    def options(self) -> ReadOptions:
        return self.source.options

    def items(self) -> Iterator[Item]:
        while (row := next(self.rows, None)) is not None:  # Looking ahead replaces `rows`.
            yield self._item(row.cells, row.place) if isinstance(row, Row) else row

    def _item(self, value: Any, place: str) -> Item:
        try:
            return self._record(value, place) if isinstance(value, dict) else Record(value, place)
        except InputError as error:
            return error

    def _values_ahead(self, key: str, most: int) -> Iterator[Any]:
        """What the coming objects have under a key. They wait in memory for their turn."""
        self.rows, ahead = tee(self.rows)
        objects = (row.cells for row in islice(ahead, most) if isinstance(row, Row) and isinstance(row.cells, dict))
        return (fields[key] for fields in objects if fields.get(key))

    def _names_labels(self, key: str, value: str) -> bool:
        """As in a table, "label" is as often a risk class, so it counts only if it holds one of the scheme's labels."""
        is_label = partial(holds_a_label_of, self.options.scheme)
        if key not in self._holds_labels:
            self._holds_labels[key] = is_label(value) or any(map(is_label, self._values_ahead(key, SAMPLE_ROWS)))
        return self._holds_labels[key] or is_label(value)

    def _record(self, fields: Fields, place: str) -> Record:
        options = self.options
        fields = fields if options.text_column else _with_whole_tweet(fields)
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
        if (
            "title" in fields
            and not (post.title or is_sentence or self._has_left_out_a_title)
            and reddit.has_title(fields)
        ):
            self._has_left_out_a_title = True
            reddit.mention_title(self.source)
        if labelled := self._from_spacys_tools(fields, place):
            return labelled
        if labels_key := self._labels_key(fields):
            return self._labelled(Record(fields, place).fields, labels_key, place)
        if isinstance(fields["text"], str | None) and "entities" not in fields:
            fields["text"] = post.whole_text(cell_text(fields["text"]), fields)
        return Record(fields, place)

    def _from_spacys_tools(self, fields: Fields, place: str) -> Record | None:
        """None unless the object is one of Prodigy's tasks, or has spaCy's `cats`."""
        if self.options.labels_column not in (None, "accept", "label", "spans", "cats"):
            return None
        if is_prodigy_task(fields):
            key, categories = "accept" if "accept" in fields else "label", Categories.of_prodigy(fields)
            if not categories or self.options.labels_column == "spans":
                return self._from_prodigys_spans(Record(fields, place).fields, place)
        else:
            key, categories = "cats", Categories.of_cats(fields.get("cats"))
        if not categories:
            if isinstance(fields.get("cats"), dict) and fields["cats"]:
                self._mention_scores(place)
            return None
        others = {name: value for name, value in Record(fields, place).fields.items() if name != key}
        if key == "label":  # Under its own name, a rejected one would be read from our output as given.
            others[source_name(key, others)] = fields[key]
        return Record(categories.given_to(others, place, self.options), place)

    def _mention_scores(self, place: str) -> None:
        if not (self._has_left_out_scores or self.options.for_labelling):
            self.source.warn(
                f'{place}: took no labels from "cats", which holds more than 0 and 1, as a model\'s scores do'
            )
        self._has_left_out_scores = True

    def _from_prodigys_spans(self, fields: Fields, place: str) -> Record:
        """They may as well mark names, so they count only if some have the scheme's labels, or the user says so."""
        if "spans" not in self._holds_labels:
            seen = [fields.get("spans"), *self._values_ahead("spans", SAMPLE_ROWS)]
            names = [span.get("label") for own in seen if are_spans(own) for span in own or ()]
            self._holds_labels["spans"] = holds_a_label_of(self.options.scheme, names)
        spans = fields.get("spans") or []
        are_labels = self._holds_labels["spans"] or self.options.labels_column == "spans"
        if not (are_labels and fields["answer"] == "accept" and are_spans(spans)):
            return Record(fields, place)
        regions = self._regions([(span["start"], span["end"], span.get("label")) for span in spans], place)
        return Record(self._by_sentence(fields, regions, place), place)

    @staticmethod
    def _by_sentence(fields: Fields, regions: list[Region], place: str) -> Fields:
        sentences = split_sentences(fields, place)
        for sentence, labels in zip(
            sentences, labels_by_sentence(regions, sentences, fields["text"], place), strict=True
        ):
            sentence["labels"] = sorted(labels)
        return fields | {"sentences": sentences}

    def _labels_key(self, fields: Fields) -> str | None:
        if named := self.options.labels_column:
            return next(iter(find_columns(fields, [named])), None)
        if _are_doccano_spans(fields.get("entities")):
            return "entities"
        for key in (*_LABEL_KEYS, *_EMOTION_KEYS):
            value = fields.get(key)
            not_labels = (int, float, list, dict) if key in _EMOTION_KEYS else (int, float)
            if isinstance(value, list) and not any(isinstance(one, not_labels) for one in value):
                return key
            if isinstance(value, str) and (key in ("labels", "emotions") or self._names_labels(key, value)):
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
        elif self._labels_whole_texts is None:
            given = next(self._values_ahead(key, _MOST_AWAITING_A_LABEL), None)
            self._labels_whole_texts = key in _EMOTION_KEYS or (given is not None and not _are_doccano_spans(given))
        if self._labels_whole_texts or not isinstance(value, list):
            fields = label_whole_text(fields, parse_labels(value, place, self.options.scheme), place, self.options)
        else:
            fields = self._by_sentence(fields, self._regions(value, place), place)
        # doccano exports a text that nobody has done in the same way as one with no label.
        return Record(fields, place, blank_label_cells=len(fields.get("sentences", ())) if is_empty else 0)
