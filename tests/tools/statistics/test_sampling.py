from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES, note, run, write_jsonl

import corpus_tools
from corpus_tools import read_corpus
from corpus_tools.statistics.design import sample_weights
from spacy_suicide_sent.errors import InputError


def label_of(number):
    return "pride" if number < 5 else "love" if number < 100 else "none"


@pytest.fixture
def corpus():
    records = [
        note(
            (f"This is text {number}.", [label_of(number)] if number < 100 else []),
            id=number,
            model="fast",
            site="small" if number % 50 == 49 else "large",
        )
        for number in range(500)
    ]
    return write_jsonl(Path("predicted.jsonl"), records)


def filled(path):
    sheet = pd.read_csv(path)
    sheet.assign(labels=sheet["id"].map(label_of)).to_csv(path, index=False)
    return path


def test_a_sample_by_label_reaches_the_rare_one_and_is_blind(corpus):
    run("sample", corpus, "--by-label", "-n", 30, "-o", "sample.csv")
    sheet = pd.read_csv("sample.csv")
    assert Counter(sheet["id"].map(label_of)) == {"none": 17, "love": 8, "pride": 5}
    assert sheet["draw"].is_unique
    assert set(sheet["labels"]) == {"?"}
    assert not any(word in Path("sample.csv").read_text(encoding="utf-8") for word in ("pride", "love", "fast", "site"))


@pytest.mark.parametrize("rows", [30, 20])
def test_its_weights_give_back_the_corpus_even_if_it_is_unfinished(corpus, rows):
    run("sample", corpus, "--by-label", "-n", 30, "-o", "sample.csv")
    sheet = pd.read_csv(filled("sample.csv"))
    sheet.loc[rows:, "labels"] = "?"
    shares = corpus_tools.shares(sheet, gold=True, model="fast").set_index("label")["document_share"]
    assert shares.to_dict() == {"love": 0.19, "pride": 0.01}


def test_a_sample_by_group_and_a_second_round(corpus):
    run("sample", corpus, "--by", "site", "-n", 12, "-o", "first.csv")
    run("sample", corpus, "--by", "site", "-n", 12, "--skip", "first.csv", "-o", "second.csv")
    both = read_corpus("first.csv", "second.csv")
    numbers = [int(record.fields["id"]) for record in both]
    assert len(set(numbers)) == 24
    is_small = [number % 50 == 49 for number in numbers]
    assert sum(is_small) == 6
    assert sample_weights(both)[is_small].sum() / 24 == pytest.approx(10 / 500)


def test_an_edited_draw_cell_and_a_missing_stratum_are_refused(corpus):
    run("sample", corpus, "--by-label", "-n", 30, "-o", "sample.csv")
    sheet = pd.read_csv(filled("sample.csv"))
    with pytest.raises(InputError, match="only 20% of the corpus"):
        corpus_tools.shares(sheet[sheet["labels"] != "none"], gold=True, model="fast")
    sheet.loc[3, "draw"] = sheet.loc[3, "draw"][:-2] + "22"
    with pytest.raises(InputError, match="row 4: the draw cell was edited"):
        corpus_tools.shares(sheet, gold=True, model="fast")


def test_what_cannot_be_drawn_is_said(corpus):
    assert "predictions" in run("sample", EXAMPLES / "posts.csv", "--by-label", "-o", "a.csv", status=1).stderr
    assert "3 strata" in run("sample", corpus, "--by-label", "-n", 2, "-o", "a.csv", status=1).stderr
    assert "guilt" in run("sample", corpus, "--label", "guilt", "-o", "a.csv", status=1).stderr
