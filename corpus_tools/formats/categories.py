"""Labels of whole texts as spaCy's `cats` and Prodigy's exports give them."""

from dataclasses import dataclass
from typing import Any

from .base import Fields, ReadOptions
from .labels import label_whole_text, parse_labels
from .layout import NO, YES, mark

_ANSWERS = ("accept", "reject", "ignore")


@dataclass(frozen=True)
class Categories:
    """`chosen` is None for a text that was not done. `offered` are the labels that were considered."""

    chosen: list[str] | None
    offered: list[str]

    @classmethod
    def of_cats(cls, cats: Any) -> "Categories | None":
        """A fraction is a model's score, and no label."""
        marks = {name: mark(value) for name, value in cats.items()} if isinstance(cats, dict) else {}
        if not (marks and all(one and one in YES + NO for one in marks.values())):
            return None
        return cls([name for name, one in marks.items() if one in YES], list(marks))

    @classmethod
    def of_prodigy(cls, task: Fields) -> "Categories | None":
        """From a choice among `options`, or from a yes or no to one `label`."""
        answer = task["answer"]
        if isinstance(accepted := task.get("accept"), list):
            options = task["options"] if isinstance(task.get("options"), list) else []
            names = {str(one.get("id")): _option_name(one) for one in options if isinstance(one, dict)}
            chosen = [names.get(str(one), str(one)) for one in accepted]
            return cls(chosen if answer == "accept" else None, list(names.values()))
        if isinstance(label := task.get("label"), str):
            return cls({"accept": [label], "reject": []}.get(answer), [label])
        return None

    def given_to(self, fields: Fields, place: str, options: ReadOptions) -> Fields:
        if self.chosen is None:
            return fields
        labelled = label_whole_text(fields, parse_labels(self.chosen, place, options.scheme), place, options)
        covers = parse_labels(self.offered, place, options.scheme)
        return labelled | {"covers": covers} if covers and "sentences" in labelled else labelled


def _option_name(option: Fields) -> str:
    return option["id"] if isinstance(option.get("id"), str) else str(option.get("text"))


def is_prodigy_task(fields: Fields) -> bool:
    """A survey may have an `answer` too."""
    return fields.get("answer") in _ANSWERS and not {"accept", "label", "spans", "_task_hash"}.isdisjoint(fields)
