"""A prediction never becomes gold, documents stay apart, and other languages are counted apart."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import note, read_jsonl, run, write_jsonl

from corpus_tools import SentenceEmotionClassifier, label_sentences
from spacy_suicide_sent.errors import InputError

SPANISH = "No puedo más con esta vida y nadie me quiere ayudar."
MIXED = f"I love you. {SPANISH}"


def table(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return name


def merged(*corpora):
    run("agree", *corpora, "-o", "merged.jsonl")
    return [sentence.get("labels") for record in read_jsonl(Path("merged.jsonl")) for sentence in record["sentences"]]


def love_share(*arguments):
    run("shares", *arguments, "-o", "shares.csv")
    return pd.read_csv("shares.csv", index_col="label").loc["love"]


@pytest.fixture
def half():
    return table("half.csv", "id,sentence,labels", "1,I love you.,pride", "2,I am so sorry.,?")


@pytest.fixture(params=["csv", "jsonl", "xlsx", "spacy"])
def predictions(request, half):
    run("annotate", half, "-o", f"predicted.{request.param}")
    return f"predicted.{request.param}"


def test_a_model_has_no_vote_in_the_merged_corpus(half, predictions):
    assert merged(half, predictions) == merged(predictions, half, predictions) == [["pride"], None]
    other = table("other.csv", "id,sentence,labels", "1,I love you.,love")
    assert merged(half, other, predictions) == [[], None]


def test_predictions_alone_are_measured_but_not_merged(predictions):
    assert json.loads(run("agree", predictions, predictions, "--json").stdout)[-1]["alpha"] == 1
    assert "only people's" in run("agree", predictions, predictions, "-o", "merged.jsonl", status=1).stderr


def test_only_the_gold_in_predictions_is_counted(predictions):
    assert list(json.loads(run("evaluate", predictions, "--json").stdout)["labels"]) == ["love", "pride"]
    run("shares", predictions, "--gold", "-o", "shares.csv")
    assert pd.read_csv("shares.csv")[["label", "sentences"]].values.tolist() == [["pride", 1]]


def test_sheets_made_from_predictions_hold_none_as_labels(predictions):
    run("sample", predictions, "-o", "sample.csv")
    run("review", predictions, "--unlabelled", "-o", "sheet.csv")
    assert set(pd.read_csv("sample.csv")["labels"]) == set(pd.read_csv("sheet.csv")["labels"]) == {"?"}
    run("review", predictions, "--apply", "sheet.csv", "-o", "new.jsonl")
    assert [record["sentences"][0].get("labels") for record in read_jsonl(Path("new.jsonl"))] == [["pride"], None]


def test_a_review_sheet_that_a_model_filled_in_is_refused(half):
    run("review", half, "--unlabelled", "-o", "sheet.csv")
    run("annotate", "sheet.csv", "-o", "filled.csv")
    assert "predictions" in run("review", half, "--apply", "filled.csv", "-o", "new.jsonl", status=1).stderr


def test_the_estimator_takes_no_scores_or_gaps_for_labels():
    texts, estimator = ["I love you.", "I love you so."], SentenceEmotionClassifier("rules", labels=["love", "fear"])
    predicted = label_sentences(texts)
    for y in (predicted, np.array([[0.9, 0.1], [0.8, 0]]), np.array([[1, np.nan], [1, 0]])):
        with pytest.raises(InputError, match="only 0 and 1"):
            estimator.fit(texts, y)
    for y in (np.array([[1, 0], [np.nan, np.nan]]), [["love"], None]):
        assert estimator.fit(texts, y).score(texts, y) == 1


@pytest.mark.parametrize("command", [["evaluate"], ["shares", "--gold"]])
def test_blank_cells_are_counted_aloud(command):
    rows = ["1,I love you.,love", "2,I am sorry.,", "3,Thank you.,", "4,It rains.,none", "5,So.,?"]
    printed = run(*command, table("blank.csv", "id,sentence,labels", *rows)).stderr
    assert '2 blank cell(s) as "no emotion"' in printed and "1 sentence(s) that are not labelled" in printed


@pytest.fixture
def waves():
    first = table("wave1.csv", "id,text", "1,I love you. Sky is grey.", "2,It rains.")
    return first, table("wave2.csv", "id,text", "1,I am sorry. Bye now.", "2,I love you.")


@pytest.mark.parametrize("output", ["both.xlsx", "both.csv", "both.jsonl"])
def test_shares_keep_documents_with_the_same_id_apart(waves, output):
    run("annotate", *waves, "-o", output)
    for inputs in (waves, [output]):
        assert love_share(*inputs)[["documents", "document_share"]].tolist() == [4, 0.5]


def test_a_sample_keeps_documents_with_the_same_id_apart(waves):
    run("sample", *waves, "-o", "sample.csv")
    pd.read_csv("sample.csv").assign(labels="love").to_csv("done.csv", index=False)
    assert json.loads(run("evaluate", "done.csv", "--json").stdout)["documents"] == 4
    assert len(merged("done.csv", "done.csv")) == 6 and len(read_jsonl(Path("merged.jsonl"))) == 4


def test_a_repeated_text_is_paired_by_its_id():
    ours = write_jsonl(Path("a.jsonl"), [note(("Bye.", ["love"]), id=1), note(("Bye.", ["fear"]), id=2)])
    theirs = write_jsonl(Path("b.jsonl"), [note(("Bye.", ["fear"]), id=2)])
    assert merged(ours, theirs) == [["love"], ["fear"]]


@pytest.fixture
def mixed():
    """Predictions for a text that is partly Spanish, and for one that was marked as a whole."""
    partly = note(("I love you.", ["love"]), (SPANISH, []), model="default")
    partly["sentences"][1]["not_english"] = True
    return write_jsonl(Path("mixed.jsonl"), [partly, note((SPANISH, ["love"]), model="default", not_english=True)])


def test_shares_count_other_languages_apart(mixed):
    columns = ["sentences", "sentence_share", "documents", "not_english", "not_english_sentences"]
    assert love_share(mixed)[columns].tolist() == [1, 1, 1, 1, 2]


def test_a_sample_has_only_english_sentences(mixed):
    plain = write_jsonl(Path("plain.jsonl"), [{"text": MIXED}, {"text": SPANISH}])
    for number, corpus in enumerate([mixed, plain]):
        run("sample", corpus, "-o", f"sample{number}.csv")
        assert pd.read_csv(f"sample{number}.csv")["sentence"].tolist() == ["I love you."]


def test_a_labelled_sentence_in_another_language_is_scored(mixed):
    gold = write_jsonl(Path("gold.jsonl"), [note(("I love you.", ["love"]), (SPANISH, ["hopelessness"]))])
    result = run("evaluate", gold, "--predictions", mixed, "--json")
    assert json.loads(result.stdout)["overall"]["recall"] == 0.5 and "1 labelled sentence(s)" in result.stderr


def test_other_languages_are_counted_by_sentence_and_not_worth_labelling():
    corpus = write_jsonl(Path("in.jsonl"), [{"text": MIXED}, {"text": f"{SPANISH} {SPANISH}"}])
    assert "3 sentence(s)" in run("annotate", corpus).stderr
    run("review", corpus, "-o", "sheet.csv")
    assert pd.read_csv("sheet.csv")["sentence"].tolist() == ["I love you."]
