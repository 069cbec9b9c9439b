import json
from pathlib import Path

import pytest
from conftest import note, read_jsonl, run, write_jsonl

from corpus_tools.evaluation.agreement import alpha


def corpus(name, *label_lists, **fields):
    return write_jsonl(Path(name), [note((f"Line {i}.", labels), **fields) for i, labels in enumerate(label_lists)])


def scores(gold, *predictions):
    return json.loads(run("evaluate", gold, "--json", *(f"--predictions={path}" for path in predictions)).stdout)


def test_the_papers_counts_give_the_papers_figures():
    gold = corpus("gold.jsonl", *[["love"]] * (709 + 563), *[[]] * 533)
    found = scores(gold, corpus("found.jsonl", *[["love"]] * 709, *[[]] * 563, *[["love"]] * 533))
    assert [round(found["overall"][key], 4) for key in ("precision", "recall", "f1")] == [0.5709, 0.5574, 0.5640]
    low, high = found["micro_f1_interval"]
    assert 0.53 < low < 0.55 and 0.58 < high < 0.60


def test_macro_f1_is_over_the_labels_in_the_gold():
    gold = corpus("gold.jsonl", ["love"], ["guilt"], [], None)
    found = scores(gold, corpus("found.jsonl", ["love"], [], ["fear"], ["fear"]))
    assert (found["micro_f1"], found["macro_f1"], found["sentences"]) == (0.5, 0.5, 3)


def test_predictions_are_matched_whatever_their_order_layout_or_boundaries():
    gold = write_jsonl(Path("gold.jsonl"), [note(("I love you .", ["love"]), ("Bye .", [])), note(("So .", []))])
    found = write_jsonl(Path("found.jsonl"), [note(("So.", [])), note(("I love you. Bye.", ["love"]))])
    assert [scores(gold, found)["overall"][key] for key in ("tp", "fp", "fn")] == [1, 1, 0]


def test_a_missing_prediction_is_an_error():
    gold, found = corpus("gold.jsonl", ["love"], []), corpus("found.jsonl", ["love"])
    assert "gold.jsonl:2" in run("evaluate", gold, "--predictions", found, status=1).stderr


def test_paired_comparison():
    gold = corpus("gold.jsonl", *[["love"]] * 40)
    weak, same = (corpus(name, *[["love"], []] * 20) for name in ("weak.jsonl", "same.jsonl"))
    differences = scores(gold, weak, same, gold)["differences"]
    assert differences["same.jsonl"] == {"micro_f1_difference": 0, "interval": [0, 0], "p_value": 1}
    better = differences["gold.jsonl"]
    assert better["micro_f1_difference"] == pytest.approx(1 / 3)
    assert better["interval"][0] > 0.1 and better["p_value"] < 0.01


def test_the_papers_tables():
    gold, found = (corpus("gold.jsonl", ["love", "guilt"], ["love"], []), corpus("found.jsonl", ["love"], [], []))
    printed = run("evaluate", gold, "--predictions", found, "--paper-tables").stdout
    rows = [" ".join(line.split()) for line in printed.splitlines()]
    assert {"love (2) 1 1 0", "love (2) 1.000 0.500 0.667", "gold 3 2 1.500 1.000"} <= set(rows)


def test_alpha_on_krippendorffs_example():
    coders = [
        "1 2 3 3 2 1 4 1 2 . . .",
        "1 2 3 3 2 2 4 1 2 5 . 3",
        ". 3 3 3 2 3 4 2 2 5 1 .",
        "1 2 3 3 2 4 4 1 2 5 1 .",
    ]
    units = [[value for value in unit if value != "."] for unit in zip(*map(str.split, coders), strict=True)]
    assert alpha(units) == pytest.approx(0.743, abs=5e-4)
    assert alpha([["a", "a"]]) is None


def test_agreement_and_the_majority():
    sets = [
        corpus("a.jsonl", ["love"], ["guilt", "love"], None),
        corpus("b.jsonl", ["love"], ["guilt"], None),
        corpus("c.jsonl", ["love"], [], None, ["fear"]),
    ]
    rows = {row["label"]: row["alpha"] for row in json.loads(run("agree", *sets, "-o", "all.jsonl", "--json").stdout)}
    assert rows["love"] == rows["guilt"] == pytest.approx(1 - 5 * 2 / 16)
    merged = [record["sentences"][0].get("labels") for record in read_jsonl(Path("all.jsonl"))]
    assert merged == [["love"], ["guilt"], None, ["fear"]]
