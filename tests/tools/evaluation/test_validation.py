import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import TEST, TRAIN, note, pipeline, run, write_jsonl

from corpus_tools import evaluate, label_sentences, read_corpus
from corpus_tools.evaluation import seen
from corpus_tools.evaluation.fingerprints import Fingerprints
from corpus_tools.evaluation.intervals import rate_interval
from corpus_tools.statistics.design import Stratum
from spacy_suicide_sent.errors import InputError


def corpus(name, labels, **columns):
    """A document for each list of labels. Each column has a value for each document."""
    details = [{key: values[number] for key, values in columns.items()} for number in range(len(labels))]
    return write_jsonl(Path(name), [note((f"Line {i}.", own), id=i, **details[i]) for i, own in enumerate(labels)])


def scores(*arguments):
    return json.loads(run("evaluate", *arguments, "--json").stdout)


def test_a_sample_by_predicted_label_is_weighted():
    flagged, rest = Stratum(1, True, False, 0, 10, 110), Stratum(1, True, False, 1, 100, 110)
    draws = [flagged.code(b"abc")] * 10 + [rest.code(b"abc")] * 10
    gold = corpus("gold.jsonl", [["love"]] * 11 + [[]] * 9, draw=draws)
    found = corpus("found.jsonl", [["love"]] * 10 + [[]] * 10)
    both = scores(gold, "--predictions", found, "--predictions", gold)
    love = both["systems"]["found.jsonl"]["labels"]["love"]
    assert [love[key] for key in ("tp", "fn", "precision", "recall")] == pytest.approx([10, 1, 1, 0.5])
    assert love["recall_interval"][0] < 0.2
    assert both["differences"]["gold.jsonl"]["micro_f1_difference"] == pytest.approx(1 / 3)
    assert "weighted" in run("evaluate", gold, "--predictions", found).stdout


def test_a_few_right_answers_leave_a_wide_interval():
    gold = corpus("gold.jsonl", [["love"]] * 6 + [[]] * 50)
    found = scores(gold, "--predictions", gold)
    for low, high in (found["labels"]["love"]["f1_interval"], found["micro_f1_interval"], found["macro_f1_interval"]):
        assert low < 0.8 and high == pytest.approx(1)


def test_a_sheet_is_matched_through_deleted_rows_and_formula_guards():
    found = note(("I love you.", ["love"]), ("It rains.", []), ("=) Thank you.", ["thankfulness"]), id="a")
    write_jsonl(Path("found.jsonl"), [found])
    gold = pd.DataFrame({"id": "a", "sentence": ["I love you.", "'=) Thank you."], "labels": ["love", "thankfulness"]})
    assert evaluate(gold, "found.jsonl")["f1"].eq(1).all()


@pytest.mark.parametrize(
    ("plain", "is_inflated"), [([], True), ([("It rains.", None)], True), ([("It rains.", [])], False)]
)
def test_gold_without_plain_sentences_is_said_to_inflate_precision(plain, is_inflated):
    loving = [(f"I love you {number} times.", ["love"]) for number in range(6)]
    found = write_jsonl(Path("found.jsonl"), [note(*loving, ("It rains.", ["love"]), id="a", model="rules")])
    gold = write_jsonl(Path("gold.jsonl"), [note(*loving, *plain, id="a")])
    assert ("F1 are too high" in run("evaluate", gold, "--predictions", found).stderr) == is_inflated
    assert ("may be overstated" in run("methods", found, "--validation", gold).stdout) == is_inflated


def test_a_scheme_that_nobody_labelled_is_not_scored():
    gold = write_jsonl(Path("gold.jsonl"), [note(("I am trapped.", ["hopelessness"]))])
    both = note(("I am trapped.", ["entrapment", "hopelessness"]), model="fast + constructs")
    both["sentences"][0]["scores"] = {"entrapment": 0.9, "hopelessness": 0.9}
    assert scores(gold, "--predictions", write_jsonl(Path("both.jsonl"), [both]))["micro_f1"] == 1


def test_a_few_wins_are_no_sure_difference():
    gold, weak = corpus("gold.jsonl", [["love"]] * 30), corpus("weak.jsonl", [["love"]] * 25 + [[]] * 5)
    found = scores(gold, "--predictions", weak, "--predictions", gold)["differences"]["gold.jsonl"]
    assert found["p_value"] > 0.05 and found["interval"][0] == 0


def test_crossval_on_a_few_groups_gives_no_interval():
    records = [record.fields | {"site": number % 2} for number, record in enumerate(read_corpus(TEST))]
    options = ["--system", "rules", "--folds", 2, "--group-by", "site", "--json"]
    result = run("crossval", write_jsonl(Path("sites.jsonl"), records), *options)
    assert json.loads(result.stdout)["micro_f1_interval"] is None and "only 2 groups" in result.stderr


def test_recall_intervals_hold_when_the_misses_lie_in_a_thin_stratum():
    random, weights, covered = np.random.default_rng(0), np.repeat([1.0, 20.0], [40, 60]), 0
    for _ in range(300):
        right, missed = (
            random.random((100, 1)) < np.repeat(rates, [40, 60])[:, None] for rates in ([0.7, 0], [0, 0.02])
        )
        found = rate_interval(right * 1.0, missed * 1.0, weights, np.arange(100), counts_misses=True)
        covered += found.low[0] <= 28 / (28 + 24) <= found.high[0]
    assert covered / 300 > 0.93


@pytest.fixture
def blind():
    """A sample without the corpus's columns, and the whole corpus's predictions, which are right only for ward A."""
    corpus("all.jsonl", [["love"], []] * 30, ward=["A", "B"] * 30, author=list("abcdef") * 10)
    return corpus("gold.jsonl", [["love"]] * 36)


def test_groups_are_taken_from_the_predictions(blind):
    options = ["--predictions", "all.jsonl", "--by", "ward"]
    first, second = scores(blind, *options, "-o", "scores.csv")["groups"]
    assert (first["group"], first["micro_f1"], second["micro_f1"]) == ({"ward": "A"}, 1, 0)
    table = pd.read_csv("scores.csv").query("label == 'love'").set_index("ward")
    assert table["recall"].to_dict() == {"(all)": 0.5, "A": 1, "B": 0}
    assert table["f1_low"].notna().all()
    assert "A 18 18 18 1.000" in " ".join(run("evaluate", blind, *options).stdout.split())
    assert "--keep" in run("evaluate", blind, "--model", "rules", "--by", "ward", status=1).stderr


def test_too_few_clusters_are_refused(blind):
    assert "--by" in run("evaluate", blind, "--predictions", "all.jsonl", "--group-by", "ward", status=1).stderr


def test_authors_widen_an_interval_and_clusters_never_narrow_it(blind):
    corpus("plain.jsonl", [["love"], []] * 30, pair=np.arange(30).repeat(2).tolist())
    by_author, by_document = (scores(blind, "--predictions", name) for name in ("all.jsonl", "plain.jsonl"))
    by_pair = scores(blind, "--predictions", "plain.jsonl", "--group-by", "pair")
    assert (by_author["clustered_by"], by_author["clusters"], by_author["documents"]) == ("author", 6, 36)
    for key in ("micro_f1_interval", "macro_f1_interval"):
        assert np.diff(by_author[key]) > 1.5 * np.diff(by_document[key])
        assert np.diff(by_pair[key]) >= np.diff(by_document[key])


@pytest.fixture
def first_two_were_trained_on(monkeypatch):
    """Real training text cannot be in the repository."""
    known = Fingerprints.of([record.text] for record in read_corpus(TEST)[:2])
    monkeypatch.setattr(seen, "_training_text", lambda: known)


@pytest.mark.usefixtures("first_two_were_trained_on")
def test_unseen_documents_are_scored_apart():
    run("annotate", TEST, "--model", "fast", "-o", "predicted.csv")
    result = run("evaluate", TEST, "--predictions", "predicted.csv", "--json", "-o", "scores.csv")
    found, records = json.loads(result.stdout), read_corpus(TEST)
    rest = scores(write_jsonl(Path("rest.jsonl"), [record.fields for record in records[2:]]), "--model", "fast")
    assert (found["documents"], found["seen_documents"], rest["seen_documents"]) == (len(records), 2, 0)
    assert found["unseen"]["overall"] == rest["overall"]
    assert f"has seen 2 of the {len(records)} documents" in result.stderr
    assert pd.read_csv("scores.csv")["unseen_f1"].iloc[-2] == pytest.approx(rest["micro_f1"])


@pytest.mark.usefixtures("first_two_were_trained_on")
def test_a_model_has_seen_what_its_base_has_whatever_its_name():
    small = write_jsonl(Path("small.jsonl"), [record.fields for record in read_corpus(TRAIN)[:4]])
    run("train", small, "--base", "fast", "--ripper", "none", "-o", "adapted")
    run("train", "--system", "rules", "-o", "own/fast")
    pipeline(model="fast").to_disk("copy")
    result = run("evaluate", TEST, "--model", "adapted", "--model", "own/fast", "--model", "copy", "--json")
    found = json.loads(result.stdout)
    assert [system["seen_documents"] for system in found["systems"].values()] == [2, None, 2]
    assert "unseen" in found["differences"]["fast"]


def test_the_function_gives_the_commands_table():
    run("evaluate", TEST, "--model", "fast", "-o", "scores.csv")
    gold, columns = pd.read_csv(TEST), ["label", "tp", "f1", "f1_low", "recall_high"]
    for found in (evaluate(gold, model="fast"), evaluate(gold, label_sentences(gold, model="fast"))):
        pd.testing.assert_frame_equal(found[columns], pd.read_csv("scores.csv")[columns])
    with pytest.raises(InputError, match="no document with this text"):
        evaluate(gold, label_sentences(gold.head(3), model="fast"))
