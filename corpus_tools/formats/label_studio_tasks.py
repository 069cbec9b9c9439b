"""The parts of Label Studio's tasks that we read, from its full export and from its flat ones, CSV and JSON-MIN."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic import AliasChoices, BaseModel, Field
from pydantic_core import from_json

from spacy_suicide_sent.errors import InputError

from .base import Fields, Source
from .columns import column_key, find_columns, is_blank
from .labels import holds_a_label_of
from .sheets import Row

# What a flat export adds to each row.
_BOOKKEEPING = ("annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement")
_OUR_JSON = ("sentences", "entities", "gold_entities", "unlabelled", "covers", "training_weight", "not_english")
_USUAL_CONTROLS = ("label", "labels", "emotion", "emotions", "sentiment", "choice", "choices", "taxonomy")
_LABEL_KINDS = ("labels", "choices", "taxonomy")
_REMARKS = ("textarea", "rating", "number", "datetime", "relation")


class Value(BaseModel):
    """Without `start` and `end` it is about the whole text. A nested choice is a path from the top."""

    start: int | None = None
    end: int | None = None
    text: Any = None
    labels: list[str] | None = None
    choices: list[str | list[str]] | None = None
    taxonomy: list[str | list[str]] | None = None

    @property
    def chosen(self) -> Sequence[str | list[str]] | None:
        """None if it is of a kind that holds no labels."""
        return next((found for found in (self.labels, self.choices, self.taxonomy) if found is not None), None)


class Result(BaseModel):
    """`from_name` is the control, in the labelling interface, that gave it."""

    from_name: str = ""
    type: str = ""
    value: Value = Value()

    @property
    def is_remark(self) -> bool:
        return self.type in _REMARKS


class Version(BaseModel):
    """One person's annotation, or one model's prediction."""

    result: list[Result]
    was_cancelled: bool | None = False
    model_version: Any = None


class Task(BaseModel):
    id: Any = None
    data: Fields
    annotations: list[Version] | None = Field(None, validation_alias=AliasChoices("annotations", "completions"))
    predictions: list[Version | int] | None = None  # An export may give only their ids.

    @property
    def done(self) -> list[Version]:
        return [version for version in self.annotations or () if not version.was_cancelled]

    @property
    def prediction(self) -> Version | None:
        return next((version for version in self.predictions or () if isinstance(version, Version)), None)


def is_flat_export(names: Collection[str]) -> bool:
    keys = set(map(column_key, names))
    return {"annotation_id", "annotator"} <= keys and "sentence_number" not in keys


def _with_usual_names(row: Row) -> Row:
    """As they were before a spreadsheet's user changed their case."""
    usual = ("id", *_BOOKKEEPING, *_OUR_JSON)
    return Row(row.place, {column_key(key) if column_key(key) in usual else key: row.cells[key] for key in row.cells})


def _parsed(cell: Any) -> Any:
    """CSV holds lists and objects as JSON."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        with suppress(ValueError):
            return from_json(cell)
    return cell


def _values(cell: Any) -> list[Any]:
    """A control's results. A single choice is exported bare."""
    if is_blank(cell):
        return []
    found = parsed if isinstance(parsed := _parsed(cell), list) else [parsed]
    return [
        one if isinstance(one, dict) else {"choices": [one if isinstance(one, list) else str(one)]} for one in found
    ]


def _has_label_structure(cell: Any) -> bool:
    found = parsed if isinstance(parsed := _parsed(cell), list) else [parsed]
    return any(key.endswith(_LABEL_KINDS) for one in found if isinstance(one, dict) for key in one)


def _flat_controls(rows: Sequence[Row], text_key: str, source: Source) -> list[str]:
    """A flat export does not say which columns were the task's data, and which were filled in."""
    names = dict.fromkeys(name for row in rows for name in row.cells)
    if named := source.options.labels_column:
        return find_columns(names, [named])
    undone = [row.cells for row in rows if is_blank(row.cells.get("annotation_id"))]
    usual, controls, likely = find_columns(names, _USUAL_CONTROLS), [], []
    for name in names:
        if name in (text_key, "id", *_BOOKKEEPING, *_OUR_JSON) or any(not is_blank(row.get(name)) for row in undone):
            continue
        cells = [cell for row in rows if not is_blank(cell := row.cells.get(name))]
        if any(map(_has_label_structure, cells)) or (
            name in usual and any(holds_a_label_of(source.options.scheme, cell) for cell in cells)
        ):
            controls.append(name)
        elif name in usual or any(holds_a_label_of(source.options.scheme, cell) for cell in cells):
            likely.append(name)
    return controls or likely


def _data(cells: Fields, controls: Collection[str]) -> Fields:
    data = {name: cell for name, cell in cells.items() if name not in (*controls, *_BOOKKEEPING, *_OUR_JSON)}
    for name in _OUR_JSON:
        if not is_blank(cell := cells.get(name)):
            with suppress(ValueError):
                cell = from_json(cell.lower() if name == "not_english" else cell) if isinstance(cell, str) else cell
            data[name] = cell
    return data


def tasks_of_flat(rows: Sequence[Row], text_key: str, source: Source) -> Iterator[Row]:
    """Tasks as the full export has them. A flat one has a row for each annotation, and one for a task with none."""
    rows = list(map(_with_usual_names, rows))
    controls = _flat_controls(rows, text_key, source)
    if not controls and any(not is_blank(row.cells.get("annotation_id")) for row in rows):
        raise InputError(f"{source}: found no labels in this Label Studio export; name them with --labels-column")
    tasks: dict[tuple[str, str], Row] = {}
    for place, cells in rows:
        task = tasks.setdefault(
            (str(cells.get("id", place)), str(cells.get(text_key))),
            Row(place, {"data": _data(cells, controls), "annotations": []}),
        )
        if not is_blank(cells.get("annotation_id")):
            results = [{"from_name": name, "value": value} for name in controls for value in _values(cells.get(name))]
            task.cells["annotations"].append({"result": results})
    return iter(tasks.values())
