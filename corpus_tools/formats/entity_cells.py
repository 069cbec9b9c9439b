"""A record's entities in a table, as JSON. In a table of sentences, each goes on the row where it starts."""

from bisect import bisect_right
from typing import Any

from pydantic_core import from_json

from .base import Fields, to_json

ENTITY_KEYS = ("entities", "gold_entities")


def are_spans(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(one, dict) and type(one.get("start")) is type(one.get("end")) is int for one in value
    )


def cells_by_sentence(entities: list[Fields], starts: list[int]) -> list[str | None]:
    if not entities:
        return [None] * len(starts)
    found: list[list[Fields]] = [[] for _ in starts]
    for entity in entities:
        found[max(bisect_right(starts, entity["start"]) - 1, 0)].append(entity)
    return [to_json(own).decode() if own else None for own in found]


def parse_entities(cell: Any, shift: int = 0) -> list[Fields] | None:
    """None if the cell is something else. `shift` is how far its sentence has moved, as when rows were deleted."""
    try:
        entities = from_json(cell) if isinstance(cell, str) else cell
    except ValueError:
        return None
    if not are_spans(entities):
        return None
    return [one | {"start": one["start"] + shift, "end": one["end"] + shift} for one in entities]
