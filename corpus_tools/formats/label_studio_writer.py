"""Records as Label Studio's tasks."""

from collections.abc import Iterable
from pathlib import Path

from ..corpus.records import is_prediction
from .base import Fields, Writer, to_json


def _result(sentence: Fields, text: str) -> Fields:
    start, end = sentence["start"], sentence["end"]
    region = {"start": start, "end": end, "text": text[start:end], "labels": sentence["labels"]}
    return {"from_name": "label", "to_name": "text", "type": "labels", "value": region}


def _encode(fields: Fields) -> bytes:
    sentences = fields.get("sentences") or []
    data = dict(fields)
    task: Fields = {"data": data}
    unlabelled = [number for number, sentence in enumerate(sentences) if sentence.get("labels") is None]
    if len(unlabelled) < len(sentences):
        data["sentences"] = [{key: one[key] for key in one if key != "labels"} for one in sentences]
        results = [_result(sentence, fields["text"]) for sentence in sentences if sentence.get("labels")]
        if is_prediction(fields):
            task["predictions"] = [{"model_version": data.pop("model"), "result": results}]
        else:
            task["annotations"] = [{"result": results}]
            if unlabelled:
                data["unlabelled"] = unlabelled
    return to_json(task)


def _write(tasks: Iterable[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, task in enumerate(tasks):
            file.write(b",\n" + task if number else task)
        file.write(b"]\n")


WRITER = Writer(_encode, _write)
