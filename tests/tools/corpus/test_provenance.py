import re
from pathlib import Path

import pandas as pd
import pytest
from conftest import NOTE, note, read_jsonl, run, write_jsonl

from corpus_tools import label_sentences, read_corpus
from spacy_suicide_sent import __version__
from spacy_suicide_sent.labelling.loading import load_model


def annotate(*options, source="note.jsonl", output="out.jsonl"):
    run("annotate", source, "--model", "fast", "-o", output, *options)
    return read_corpus(output)[0]


def expected(sentences="auto"):
    return f"version={__version__} sentences={sentences} checksum={load_model('fast').checksum[:12]}"


@pytest.fixture(autouse=True)
def corpus(in_scratch_folder):
    write_jsonl(Path("note.jsonl"), [{"id": "a", "text": NOTE}])


@pytest.mark.parametrize(
    "output",
    [
        *("out.jsonl", "out.csv", "out.xlsx", "out.parquet", "out.spacy", "out.json", "out.txt"),
        *("out --to i2b2", "out --to i2b2-inline", "out.csv --rows document"),
    ],
)
def test_every_format_keeps_it(output):
    name, *options = output.split()
    assert str(annotate(*options, output=name).provenance) == expected()


def test_settings_are_recorded_without_paths():
    Path("mine.toml").write_text('[[rule]]\nid = "pet"\nlabel = "pets"\npatterns = ["cat"]\n')
    record = annotate("--threshold", 0.4, "--sentences", "lines", "--rules", "mine.toml", "--model", "constructs")
    settings = r" threshold=0.4 rules=\w{8} \+ checksum=\w{12} threshold=0.4"
    assert re.fullmatch(expected("lines") + settings, str(record.provenance))


def test_frames_have_it():
    assert set(label_sentences([NOTE], model="fast")["model_provenance"]) == {expected()}
    assert set(label_sentences({"sentence": ["I love you."]}, model="fast")["model_provenance"]) == {expected("given")}


def test_annotating_again_replaces_ours_and_keeps_the_users():
    write_jsonl(Path("note.jsonl"), [note(("I love you.", None), model_provenance="archive")])
    annotate("--threshold", 0.4, output="first.csv")
    fields = annotate(source="first.csv").fields
    assert {key: fields[key] for key in fields if "provenance" in key} == {
        "source_model_provenance": "archive",
        "model_provenance": expected("given"),
    }


def test_without_the_model_column_predictions_are_gold():
    annotate(output="out.csv")
    pd.read_csv("out.csv").drop(columns="model").to_csv("gold.csv", index=False)
    [record] = read_corpus("gold.csv")
    assert record.has_gold
    assert record.provenance is None
    run("agree", "gold.csv", "gold.csv", "-o", "merged.jsonl")
    assert "model_provenance" not in read_jsonl(Path("merged.jsonl"))[0]
