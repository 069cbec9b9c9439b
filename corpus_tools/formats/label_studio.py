"""Records from Label Studio's exports. A JSON list of other records is read too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record, without_predictions
from .base import Fields, Item, Source
from .columns import find_columns
from .json_records import JsonRecords, renamed, text_key
from .label_studio_tasks import Result, Task, Version, is_flat_export, tasks_of_flat
from .labels import holds_a_label_of, label_whole_text, parse_labels, split_sentences
from .regions import Region, labels_by_sentence
from .sheets import Row

MOST_CHARACTERS_IN_FILE = 500_000_000
_MODELS_RESULTS = ("scores", "evidence", "gold", "not_english")


def _results(tasks: Iterable[Task]) -> Iterator[Result]:
    for task in tasks:
        for version in task.done or ([task.prediction] if task.prediction else []):
            yield from version.result


def _controls(results: Sequence[Result], source: Source) -> set[str]:
    """Those that give the labels. An interface may also ask other things, such as how sure the annotator is."""
    names = {result.from_name for result in results}
    if named := source.options.labels_column:
        if results and not find_columns(names, [named]):
            raise InputError(f'{source}: no control is named "{named}"; there are {", ".join(sorted(names))}')
        return set(find_columns(names, [named]))
    scheme = source.options.scheme
    known = {one.from_name for one in results if holds_a_label_of(scheme, str(one.value.chosen))}
    controls = known or names
    levels = {result.value.start is None for result in results if result.from_name in controls}
    if len(levels) > 1 or (len(controls) > 1 and not known):
        choices = ", ".join(sorted(controls))
        raise InputError(f"{source}: say which of the controls {choices} gives the labels, with --labels-column")
    return controls


@dataclass
class _Project:
    """Reads the tasks of one export. `ties` counts the labels that exactly half of the annotators gave."""

    source: Source
    controls: set[str]
    labels_whole_texts: bool
    ties: int = 0

    def record(self, task: Task, place: str) -> Record:
        fields = {"id": task.id, **task.data}
        fields = renamed(fields, text_key(task.data, self.source.options.text_column, place), "text")
        unlabelled = fields.pop("unlabelled", None) or ()
        given = Record(fields, place)
        if task.done:
            # People's labels take the place of the predictions that they corrected.
            fields = without_predictions(given) if given.is_prediction else given.fields
            return Record(self._labelled(self._unscored(fields), task.done, unlabelled, place), place)
        if task.prediction:
            fields = self._labelled(given.fields, [task.prediction], (), place)
            for sentence in fields.get("sentences") or ():
                sentence.setdefault("scores", {})
            if fields.get("sentences"):
                fields = fields | {"model": str(task.prediction.model_version or "unknown")}
            return Record(fields, place)
        return given if given.is_prediction else Record(self._unscored(given.fields), place)

    @staticmethod
    def _unscored(fields: Fields) -> Fields:
        for sentence in fields.get("sentences") or ():
            if "scores" in sentence:
                fields.pop("not_english", None)
                for key in _MODELS_RESULTS:
                    sentence.pop(key, None)
        return fields

    def _labels(self, result: Result, place: str) -> list[str]:
        """Of a nested choice, the last step counts, with any step above it that is one of the scheme's labels."""
        scheme, names = self.source.options.scheme, []
        for choice in result.value.chosen or ():
            path = [choice] if isinstance(choice, str) else choice
            names += [*(step for step in path[:-1] if holds_a_label_of(scheme, [step])), *path[-1:]]
        if (labels := parse_labels(names, place, scheme)) is None:
            raise InputError(f'{place}: "?" is not a label; skip the task instead')
        return labels

    def _regions(self, version: Version, place: str) -> list[Region]:
        """What is about the whole text comes as a region of no length."""
        results = [result for result in version.result if result.value.chosen is not None]
        unread = [result for result in version.result if result.value.chosen is None]
        # A remark alone may be where the label was typed.
        if any(not result.is_remark for result in unread) or (unread and not results):
            raise InputError(f"{place}: a result is not of Labels, Choices or Taxonomy, so its labels cannot be read")
        return [
            Region(
                result.value.start or 0,
                result.value.end or 0,
                self._labels(result, place),
                result.value.text if isinstance(result.value.text, str) else None,
            )
            for result in results
            if result.from_name in self.controls
        ]

    def _majority(self, opinions: Sequence[Iterable[str]]) -> list[str]:
        votes = Counter(label for labels in opinions for label in labels)
        self.ties += sum(2 * count == len(opinions) for count in votes.values())
        return sorted(label for label, count in votes.items() if 2 * count > len(opinions))

    def _labelled(self, fields: Fields, versions: list[Version], unlabelled: Any, place: str) -> Fields:
        regions = [self._regions(version, place) for version in versions]
        if self.labels_whole_texts:
            labels = self._majority([{label for one in found for label in one.labels} for found in regions])
            return label_whole_text(fields, labels, place, self.source.options)
        sentences = split_sentences(fields, place)
        opinions = [labels_by_sentence(found, sentences, fields["text"], place) for found in regions]
        for number, (sentence, *given) in enumerate(zip(sentences, *opinions, strict=True)):
            if any(given) or not (isinstance(unlabelled, list) and number in unlabelled):
                sentence["labels"] = self._majority(given)
        return fields | {"sentences": sentences}


def _task(row: Row) -> Task | InputError:
    try:
        return Task.model_validate(row.cells)
    except ValidationError as error:
        path = ".".join(map(str, error.errors()[0]["loc"]))
        return InputError(f"{row.place}: not a Label Studio task that we can read, at {path or 'its top'}")


def _records(rows: Iterable[Row], source: Source) -> Iterator[Item]:
    tasks = [(row.place, _task(row)) for row in rows]
    given = list(_results(task for _, task in tasks if isinstance(task, Task)))
    results = [result for result in given if result.value.chosen is not None]
    controls = _controls(results, source)
    if others := sorted({result.from_name for result in given if result.from_name} - controls):
        source.warn(f"{source}: left out what was entered in the control(s) {', '.join(others)}")
    project = _Project(source, controls, any(one.value.start is None for one in results if one.from_name in controls))
    for place, task in tasks:
        try:
            yield project.record(task, place) if isinstance(task, Task) else task
        except InputError as error:
            yield error
    if project.ties:
        source.warn(
            f"{source}: {project.ties:,} label(s) were given by exactly half of the annotators, and are left out"
        )


def read_flat(rows: Iterable[Row | InputError], source: Source) -> Iterator[Item]:
    good = []
    for row in rows:
        if isinstance(row, InputError):
            yield row
        else:
            good.append(row)
    if good:
        key = text_key(good[0].cells, source.options.text_column, good[0].place)
        yield from _records(tasks_of_flat(good, key, source), source)


def read(source: Source) -> Iterator[Item]:
    text = source.text(MOST_CHARACTERS_IN_FILE)
    try:
        content = from_json(text)
    except ValueError as error:
        raise InputError(f"{source}: not JSON: {error}; for JSON Lines add --from jsonl") from None
    values = content if isinstance(content, list) else [content]
    rows = [Row(f"{source}: item {number}", value) for number, value in enumerate(values, 1)]
    objects = [value for value in values if isinstance(value, dict)]
    if any(isinstance(value.get("data"), dict) and "text" not in value for value in objects):
        return _records(rows, source)
    if len(objects) == len(values) and any(map(is_flat_export, objects)):
        return read_flat(rows, source)
    return JsonRecords(source, iter(rows)).items()
