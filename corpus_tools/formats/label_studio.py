"""Label Studio's JSON: a list of tasks with labelled regions. A JSON list of native records is read too."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label

from ..corpus.docs import sentences_of
from ..corpus.records import Record
from .base import Fields, Item, Source, Writer, checked

MOST_CHARACTERS_IN_FILE = 500_000_000


def _majority(versions: list[Fields], sentences: list[Fields], text: str, place: str) -> list[list[str]]:
    """A region labels each sentence that it overlaps. Of several annotations, more than half must agree."""
    votes: Counter[tuple[int, str]] = Counter()
    for version in versions:
        found = set()
        for region in (result["value"] for result in version["result"] if "labels" in result.get("value", {})):
            start, end = region["start"], region["end"]
            if region.get("text", text[start:end]).replace("\\n", "\n").split() != text[start:end].split():
                raise InputError(f"{place}: the region at {start} does not match the task's text")
            start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
            touched = [i for i, sentence in enumerate(sentences) if sentence["start"] < end and start < sentence["end"]]
            found |= {(i, clean_label(label)) for i in touched for label in region["labels"]}
        votes.update(found)
    labels: list[list[str]] = [[] for _ in sentences]
    for (number, label), count in sorted(votes.items()):
        if 2 * count > len(versions):
            labels[number].append(label)
    return labels


def _task_fields(task: Fields, text_key: str, place: str) -> Fields:
    fields = {"id": task.get("id"), **task["data"]}
    fields["text"] = fields.pop(text_key)
    annotations = [version for version in task.get("annotations") or () if not version.get("was_cancelled")]
    predictions = [version for version in task.get("predictions") or () if isinstance(version, dict)][:1]
    fields.pop("model", None)
    if not (annotations or predictions):
        return fields
    sentences = fields["sentences"] = sentences_of(Record(fields, place))
    if annotations:
        # People's labels take the place of the predictions that they corrected.
        unlabelled = fields.pop("unlabelled", ())
        for number, labels in enumerate(_majority(annotations, sentences, fields["text"], place)):
            for key in ("scores", "evidence", "gold"):
                sentences[number].pop(key, None)
            if labels or number not in unlabelled:
                sentences[number]["labels"] = labels
    else:
        fields["model"] = predictions[0].get("model_version") or "unknown"
        for sentence, labels in zip(sentences, _majority(predictions, sentences, fields["text"], place), strict=True):
            sentence["labels"] = labels
    return fields


def read(source: Source) -> Iterator[Item]:
    try:
        tasks = orjson.loads(source.text(MOST_CHARACTERS_IN_FILE))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{source}:{error.lineno}: not JSON: {error.msg}; for JSON Lines add --from jsonl") from None
    for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks], 1):
        place = f"{source}: item {number}"
        try:
            is_task = isinstance(task, dict) and "data" in task and "text" not in task
            yield checked(_task_fields(task, source.options.text_column or "text", place) if is_task else task, place)
        except InputError as error:
            yield error
        except (KeyError, TypeError, AttributeError):
            yield InputError(f"{place}: not a Label Studio task with data.text and labelled regions")


def _encode(fields: Fields) -> bytes:
    text, sentences = fields["text"], fields.get("sentences") or []
    data = {key: value for key, value in fields.items() if key != "model"}
    task: Fields = {"data": data}
    unlabelled = [number for number, sentence in enumerate(sentences) if sentence.get("labels") is None]
    if len(unlabelled) < len(sentences):
        data["sentences"] = [
            {key: value for key, value in sentence.items() if key != "labels"} for sentence in sentences
        ]
        regions = [
            {"start": s["start"], "end": s["end"], "text": text[s["start"] : s["end"]], "labels": s["labels"]}
            for s in sentences
            if s.get("labels")
        ]
        result = [{"from_name": "label", "to_name": "text", "type": "labels", "value": region} for region in regions]
        if "model" in fields:
            task["predictions"] = [{"model_version": fields["model"], "result": result}]
        else:
            task["annotations"] = [{"result": result}]
            if unlabelled:
                data["unlabelled"] = unlabelled
    return orjson.dumps(task, default=str)


def _write(tasks: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, task in enumerate(tasks):
            file.write(b",\n" * bool(number) + task)
        file.write(b"]\n")


WRITER = Writer(_encode, _write)
