import gzip
import json
from pathlib import Path

import pytest
import spacy
from conftest import note, run, write_jsonl
from spacy.tokens import DocBin

from corpus_tools import read_corpus
from spacy_suicide_sent.errors import InputError

EXPORTS = Path(__file__).parent / "exports"  # Made by Label Studio 1.23.
TEXT = "I love you. I am sorry."


def result(kind, chosen, name="label", **value):
    return {"from_name": name, "to_name": "text", "type": kind, "value": {kind: chosen, **value}}


def task(*annotations, text=TEXT, **others):
    return {"id": 1, "data": {"text": text}, "annotations": [{"result": one} for one in annotations], **others}


def read(*tasks, **options):
    Path("a.json").write_text(json.dumps(tasks))
    return read_corpus("a.json", **options)


def gold(records):
    return [record.gold for record in records]


@pytest.mark.parametrize("name", ["label-studio.csv", "label-studio-min.json"])
def test_label_studios_flat_exports(name):
    records = read_corpus(EXPORTS / name)
    assert gold(records) == [[[], ["love"], ["thankfulness"]], [[]], [None, None]]
    assert not any(record.is_prediction or "annotator" in record.fields for record in records)


def test_choices_label_the_whole_text():
    assert gold(read_corpus(EXPORTS / "label-studio-choices.json")) == [[["love"]]]
    sure = result("choices", ["quite sure"], "confidence")
    nested = result("taxonomy", [["negative", "Guilt"], ["love", "of family"]])
    assert gold(read(task([nested, sure]), task([]), task())) == [[["guilt", "love", "of family"]], [[]], []]
    assert not read(task([nested]), for_labelling=True)[0].sentences


def test_a_flat_export_has_a_row_for_each_annotator():
    cells = ["love", {"choices": ["love", "guilt"]}, [{"taxonomy": [["good", "love"]]}]]
    rows = [{"id": 1, "text": TEXT, "feeling": one, "annotator": 1, "annotation_id": 1} for one in cells]
    assert gold(read(*rows)) == [[["love"]]]


def test_cancelled_work_and_predictions_are_not_gold():
    region = result("labels", ["love"], start=0, end=11)
    skipped = task() | {"annotations": [{"result": [], "was_cancelled": True}], "predictions": [7]}
    predicted = task(predictions=[{"model_version": "theirs", "result": [region]}])
    imported = {"data": note(("Hi.", ["love"]), model="default")}
    records = read(skipped, predicted, imported)
    assert gold(records) == [[], [None, None], [None]] and records[1].labels == [["love"], []]
    for extension in ("csv", "jsonl", "spacy"):
        run("convert", "a.json", "-o", f"out.{extension}")
        assert not any(record.has_gold for record in read_corpus(f"out.{extension}"))


@pytest.mark.parametrize("start", [11, 17], ids=["characters", "UTF-16"])
def test_offsets_in_either_unit(start):
    text = "😢😢😢😢😢😢 Oh.\nSorry.\nI must go."
    regions = [result("labels", ["guilt"], start=start, end=start + 6, text="Sorry.")]
    write_jsonl(Path("a.jsonl"), [{"text": text, "label": [[start, start + 6, "guilt"]]}])
    for record in (*read(task(regions, text=text)), *read_corpus("a.jsonl")):
        assert [text[one.start : one.end] for one in record.sentences if one.gold] == ["Sorry."]


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([result("paragraphlabels", ["love"])], "cannot be read"),
        ([result("textarea", ["love"])], "cannot be read"),
        ([result("labels", ["love"], start="/p[1]", end="/p[1]")], "not a Label Studio task that we can read"),
        ([result("labels", ["love"], start=0, end=5, text="Other")], "does not match"),
        ([result("choices", ["a"], "one"), result("choices", ["b"], "two")], "--labels-column"),
    ],
)
def test_what_cannot_be_read_is_never_no_emotion(results, message):
    with pytest.raises(InputError, match=message):
        read(task(results))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"label": ["guilt", "love"]}, [["guilt", "love"]]),
        ({"label": [[0, 11, "love"], [12, 23, "guilt"]]}, [["love"], ["guilt"]]),
        ({"entities": [{"id": 1, "label": "love", "start_offset": 0, "end_offset": 6}]}, [["love"], []]),
        ({"label": []}, [[], []]),
        ({"label": "control"}, []),
    ],
)
def test_doccano(fields, expected):
    assert gold(read_corpus(write_jsonl(Path("a.jsonl"), [{"id": 1, "text": TEXT, **fields}]))) == [expected]


def test_reddits_json():
    posts = [{"title": "Alone", "selftext": "I miss her."}, {"body": "Me too."}, {"body": "[deleted]"}]
    run("convert", write_jsonl(Path("a.jsonl"), posts), "-o", "out.csv")
    assert [record.text for record in read_corpus("out.csv")] == ["Alone\n\nI miss her.", "Me too.", ""]
    with pytest.raises(InputError, match="--text-column"):
        read_corpus(write_jsonl(Path("a.jsonl"), [{"words": "Hi."}]))


OPTIONS = [{"id": "LOVE", "text": "Love"}, {"id": 2, "text": "Guilt"}]


@pytest.mark.parametrize(
    ("fields", "labels", "covers"),
    [
        ({"options": OPTIONS, "accept": ["LOVE", 2], "answer": "accept"}, [["guilt", "love"]], ["guilt", "love"]),
        ({"options": OPTIONS, "accept": [], "answer": "accept"}, [[]], ["guilt", "love"]),
        ({"options": OPTIONS, "accept": ["LOVE"], "answer": "ignore"}, [], None),
        ({"label": "LOVE", "answer": "accept"}, [["love"]], ["love"]),
        ({"label": "LOVE", "answer": "reject"}, [[]], ["love"]),
        ({"label": "LOVE", "answer": "ignore"}, [], None),
        ({"spans": [{"start": 12, "end": 22, "label": "GUILT"}], "answer": "accept"}, [[], ["guilt"]], None),
        ({"spans": [{"start": 0, "end": 1, "label": "PERSON"}], "answer": "accept"}, [], None),
        ({"cats": {"love": 1.0, "fear": False, "guilt": "0"}}, [["love"]], ["fear", "guilt", "love"]),
    ],
)
def test_prodigys_answers_and_spacys_cats(fields, labels, covers):
    run("convert", write_jsonl(Path("a.jsonl"), [{"text": TEXT, **fields}]), "-o", "b.jsonl")
    for [record] in map(read_corpus, ["a.jsonl", "b.jsonl"]):
        assert (record.gold, record.covers) == (labels, covers)


def test_a_models_cats_are_no_gold():
    warnings = []
    path = write_jsonl(Path("a.jsonl"), [{"text": TEXT, "cats": {"love": 0.9}}] * 2)
    assert gold(read_corpus(path, warn=warnings.append)) == [[], []] and len(warnings) == 1


def test_a_compressed_docbin_with_cats():
    doc = spacy.blank("en")(TEXT)
    doc.cats = {"love": 1, "fear": 0}
    Path("a.spacy.gz").write_bytes(gzip.compress(DocBin(docs=[doc]).to_bytes()))
    assert gold(read_corpus("a.spacy.gz")) == [[["love"]]]
