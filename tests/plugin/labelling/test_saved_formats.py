"""What an earlier release saved must open and predict the same. Never remake the files in tests/data."""

import json

import pytest
import spacy
from conftest import ROOT, pipeline, results_of
from spacy.tokens import DocBin

from corpus_tools import read_corpus
from spacy_suicide_sent.authors.screening.model import ScreeningModel
from spacy_suicide_sent.authors.screening.screener import Screener

TEXT = "Dear Jane,\nI love you. Please give my $5 to Bill. I am not afraid, and she is sorry. Thank you. So gloomsome."


def predictions(folder):
    found = {}
    for system in ("tuned", "paper-3"):
        for number, (_, labels, scores, _) in enumerate(results_of(pipeline(model=str(folder / system))(TEXT))):
            found[f"{system} {number}: {' '.join(labels)}"] = sum(scores.values())
    found["words"] = pipeline("suicide_sent_word_scores", table=str(folder / "words"))(TEXT)._.cognitive_score
    style = pipeline("suicide_sent_style")
    style.get_pipe("suicide_sent_style").from_disk(folder / "style")
    found |= {name: style(TEXT)._.style_markers[name] for name in ("feel", "self")}
    screener = Screener.resume(ScreeningModel.load(folder / "screening"), folder / "state.zip")
    return found | {"screening": screener.round([{"nick": "a", "content": "I feel so tired."}])[0]["score"]}


@pytest.mark.parametrize("folder", sorted((ROOT / "tests" / "data").glob("format-*")), ids=lambda folder: folder.name)
def test_each_format_version_still_predicts_the_same(folder):
    assert predictions(folder) == pytest.approx(json.loads((folder / "expected.json").read_text()), abs=1e-3)


FORMAT_1 = ROOT / "tests" / "data" / "format-1"


def as_released(name):
    return json.loads((FORMAT_1 / f"{name}.expected.json").read_text())


def assert_same_results(nlp, name):
    for (_, labels, scores, _), expected in zip(results_of(nlp(TEXT)), as_released(name), strict=True):
        assert labels == expected["labels"] and scores == pytest.approx(expected["scores"], abs=5e-3)


def test_a_pipeline_that_was_adapted_from_the_default():
    assert_same_results(spacy.load(FORMAT_1 / "adapted"), "adapted")


@pytest.mark.extras
def test_an_encoder_model():
    assert_same_results(pipeline(model=str(FORMAT_1 / "encoder")), "encoder")


def doc2vec_score():
    return Screener(ScreeningModel.load(FORMAT_1 / "doc2vec")).round([{"nick": "a", "content": TEXT}])[0]["score"]


@pytest.mark.extras
def test_a_doc2vec_screening_model():
    assert doc2vec_score() == pytest.approx(as_released("doc2vec"), abs=1e-3)


def essentials(record):
    kept = ("start", "end", "labels", "gold", "scores", "evidence")
    sentences = [{key: sentence[key] for key in kept} for sentence in record.fields["sentences"]]
    return [record.fields["id"], record.fields["model"], record.text, sentences]


@pytest.mark.parametrize("name", ["predictions.spacy", "predictions.xlsx"])
def test_predictions(name):
    records = read_corpus(FORMAT_1 / name)
    assert all(record.is_prediction for record in records)
    assert list(map(essentials, records)) == as_released(name)


def test_the_docs_of_a_docbin_of_predictions():
    docs = DocBin().from_disk(FORMAT_1 / "predictions.spacy").get_docs(spacy.blank("en").vocab)
    for doc, (*_, sentences) in zip(docs, as_released("predictions.spacy"), strict=True):
        assert [result[1:] for result in results_of(doc)] == [
            (s["labels"], s["scores"], s["evidence"]) for s in sentences
        ]
