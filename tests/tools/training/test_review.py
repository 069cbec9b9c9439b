import json
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES, note, read_jsonl, run, write_jsonl

POSTS = EXAMPLES / "posts.csv"
RULES = ("--system", "rules")


def edit(path, change):
    sheet = pd.read_csv(path, dtype=str, keep_default_na=False)
    change(sheet)
    sheet[::-1].to_csv(path, index=False, sep=";")


@pytest.fixture
def corpus():
    records = [note(("I love you.", ["love"]), ("=1+1 <script>", []), id=i) for i in range(3)]
    records.append(note(("i love you", []), ("=1+1 <script>", ["fear"]), id=3, ward="B"))
    return write_jsonl(Path("corpus.jsonl"), records)


def test_errors_and_conflicts_come_most_doubtful_first(corpus):
    run("review", corpus, "-o", "sheet.csv", *RULES)
    sheet = pd.read_csv("sheet.csv")
    assert sheet["problem"][:2].tolist() == [
        "false negative: fear; conflict: 3 of 4 identical sentences have other labels",
        "false positive: love; conflict: 3 of 4 identical sentences have other labels",
    ]
    assert len(sheet) == 8 and sheet["doubt"].is_monotonic_decreasing


@pytest.mark.parametrize("sheet", ["sheet.csv", "sheet.xlsx"])
def test_an_untouched_sheet_changes_nothing(corpus, sheet):
    run("review", corpus, "-o", sheet, *RULES)
    run("review", corpus, "--apply", sheet, "-o", "new.jsonl")
    assert read_jsonl(Path("new.jsonl")) == read_jsonl(corpus)
    assert "already exists" in run("review", corpus, "-o", sheet, *RULES, status=1).stderr


def test_corrections_reach_a_new_copy(corpus):
    def correct(sheet):
        sheet.loc[:1, "labels"] = ["none", " Love"]
        sheet["sentence"] = "#NAME?"

    run("review", corpus, "-o", "sheet.csv", *RULES)
    edit("sheet.csv", correct)
    run("review", corpus, "--apply", "sheet.csv", "-o", "new.jsonl")
    expected = note(("i love you", ["love"]), ("=1+1 <script>", []), id=3, ward="B")
    assert read_jsonl(Path("new.jsonl")) == [*read_jsonl(corpus)[:3], expected]


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [("labels", "lvoe", "spelling"), ("key", "", "key cell"), ("key", "d1-0-5-00000000", "no such sentence")],
)
def test_a_bad_correction_is_named(corpus, column, value, message):
    def spoil(sheet):
        sheet.loc[0, column] = value

    run("review", corpus, "-o", "sheet.csv", *RULES)
    edit("sheet.csv", spoil)
    printed = run("review", corpus, "--apply", "sheet.csv", "-o", "new.jsonl", status=1).stderr
    assert "sheet.csv:9" in printed and message in printed


def test_sentences_worth_labelling_can_be_labelled():
    def label(sheet):
        assert len(sheet) == 5 and set(sheet["labels"]) == {"?"}
        sheet.loc[0, "labels"] = "pride"

    run("review", POSTS, "-o", "sheet.csv", "--top", 5)
    edit("sheet.csv", label)
    run("review", POSTS, "--apply", "sheet.csv", "-o", "new.jsonl")
    sentences = [s for record in read_jsonl(Path("new.jsonl")) for s in record.get("sentences", ())]
    assert [sentence["labels"] for sentence in sentences if "labels" in sentence] == [["pride"]]


def test_a_blind_sample_measures_the_model():
    run("annotate", POSTS, "-o", "predicted.jsonl")
    run("sample", "predicted.jsonl", "-n", 4, "-o", "sample.csv")
    sheet = pd.read_csv("sample.csv", dtype=str, keep_default_na=False)
    assert sheet["id"].nunique() == 4 and set(sheet["labels"]) == {"?"}
    assert not [name for name in sheet if name in ("forum", "evidence", "model") or name.startswith("score")]
    sheet.assign(labels="sorrow").to_csv("sample.csv", index=False)
    by_model = json.loads(run("evaluate", "sample.csv", "--json").stdout)
    assert by_model == json.loads(run("evaluate", "sample.csv", "--predictions", "predicted.jsonl", "--json").stdout)
    assert by_model["sentences"] == len(sheet)


def test_labels_are_read_with_the_models_own_codes():
    Path("lab.toml").write_text('name = "lab"\n[labels.garden]\ncode = "gd"\ndefinition = "About a garden."\n')
    roses, rain = ("The roses need pruning.", ["garden"]), ("It rains.", [])
    corpus = write_jsonl(Path("corpus.jsonl"), [note(roses, rain, id=number) for number in range(10)])
    run("train", corpus, "--codebook", "lab.toml", "--ripper", "none", "-o", "lab")
    Path("gold.csv").write_text("id,sentence,labels\n1,The roses need pruning.,gd\n2,It rains.,?\n")
    result = run("evaluate", "gold.csv", "--model", "lab", "--json")
    assert list(json.loads(result.stdout)["labels"]) == ["garden"] and "warning" not in result.stderr

    def label(sheet):
        sheet["labels"] = "gd"

    run("review", "gold.csv", "--model", "lab", "--unlabelled", "-o", "sheet.csv")
    edit("sheet.csv", label)
    run("review", "gold.csv", "--model", "lab", "--apply", "sheet.csv", "-o", "new.jsonl")
    assert [record["sentences"][0]["labels"] for record in read_jsonl(Path("new.jsonl"))] == [["garden"]] * 2


def test_a_sheet_from_part_of_a_corpus_applies_to_the_whole():
    records = [{"text": text} for text in ("It rains.", "I love you.", "It rains.")]
    whole = write_jsonl(Path("whole.jsonl"), records)
    run("review", write_jsonl(Path("part.jsonl"), records[1:]), "--model", "fast", "-o", "sheet.csv")
    sheet = pd.read_csv("sheet.csv").assign(labels="pride")
    sheet.to_csv("sheet.csv", index=False)
    assert "several documents" in run("review", whole, "--apply", "sheet.csv", "-o", "new.jsonl", status=1).stderr
    sheet[sheet["sentence"] == "I love you."].to_csv("sheet.csv", index=False)
    run("review", whole, "--apply", "sheet.csv", "-o", "new.jsonl")
    assert read_jsonl(Path("new.jsonl")) == [records[0], note(("I love you.", ["pride"])), records[2]]


def test_a_pages_row_changes_only_the_labels_that_it_offered(corpus):
    run("review", corpus, "-o", "sheet.csv", *RULES)
    sheet = pd.read_csv("sheet.csv")[:1].assign(labels="hopeless", choices="hopeless, poor_sleep")
    sheet["key"] = sheet["key"].str[:-9]  # As version 0.1 wrote them.
    sheet.to_csv("sheet.csv", index=False)
    run("review", corpus, "--apply", "sheet.csv", "-o", "new.jsonl")
    assert read_jsonl(Path("new.jsonl"))[3]["sentences"][1]["labels"] == ["fear", "hopeless"]
