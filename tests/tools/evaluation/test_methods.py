import re
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES, ROOT, TEST, read_jsonl, run, write_jsonl

from corpus_tools import evaluate, read_corpus
from spacy_suicide_sent import __version__


@pytest.fixture
def predicted():
    run("annotate", TEST, "--model", "fast", "--threshold", 0.4, "-o", "predicted.jsonl")
    return Path("predicted.jsonl")


def test_it_tells_what_the_predictions_record_and_not_what_is_installed(predicted):
    recorded = "version=0.0.7 sentences=lines checksum=0123456789ab threshold=0.4"
    write_jsonl(predicted, [record | {"model_provenance": recorded} for record in read_jsonl(predicted)])
    paragraph = run("methods", predicted).stdout
    for part in ("0.0.7", "its fast model (checksum 0123456789ab)", "threshold of 0.4", "one to a line"):
        assert part in paragraph
    assert "model-labelled" in paragraph and "did not validate" in paragraph and __version__ not in paragraph


def test_it_gives_evaluates_figures_and_a_reference_for_each_citation(predicted):
    run("shares", predicted, "-o", "shares.xlsx")
    run("methods", predicted, "--validation", TEST, "--table", "shares.xlsx", "-o", "methods.txt")
    paragraph, references = Path("methods.txt").read_text(encoding="utf-8").split("\n\nReferences\n\n")
    micro = evaluate(TEST, predicted).iloc[-2]
    assert f"F1 was {micro.f1:.2f} (95% CI {micro.f1_low:.2f} to {micro.f1_high:.2f})" in paragraph
    assert "Shares are given" in paragraph and "did not validate" not in paragraph
    cited = set(re.findall(r"\((\w+)[\w .]* (\d{4})\)", paragraph))
    assert sorted(cited) == re.findall(r"^(\w+),.*\((\d{4})\)", references, re.MULTILINE)
    assert re.search('name: "(.*)"', (ROOT / "CITATION.cff").read_text())[1] in references


@pytest.mark.parametrize("rows", ["sentence", "document"])
def test_it_counts_the_corpus_and_what_was_left_out(rows):
    texts = ["I love you. No puedo más con esta vida y nadie me quiere ayudar.", "", "Thank you. It rains."]
    pd.DataFrame({"id": [1, 2, 3], "text": texts}).to_csv("posts.csv", index=False)
    run("annotate", "posts.csv", "--model", "rules", "--rows", rows, "-o", "predicted.csv")
    paragraph = run("methods", "predicted.csv").stdout
    for part in ("3 documents and 4 sentences", "1 document with no text", "1 sentence as not English"):
        assert part in paragraph
    assert "model-labelled" not in paragraph


def test_it_says_when_predictions_record_nothing_or_mix_runs(predicted):
    released = ROOT / "tests" / "data" / "format-1" / "predictions.xlsx"
    paragraph = run("methods", released).stdout
    assert "do not record" in paragraph and __version__ not in paragraph
    mixed = run("methods", released, predicted)
    assert "2 different runs" in mixed.stdout and "mix 2 runs" in mixed.stderr


def test_it_needs_predictions_and_our_tables(predicted):
    assert "annotate" in run("methods", EXAMPLES / "posts.csv", status=1).stderr
    assert "not a table that shares" in run("methods", predicted, "--table", TEST, status=1).stderr


def test_it_does_not_imply_that_a_correction_used_unfinished_documents(predicted):
    records = [record.fields for record in read_corpus(TEST)]
    for sentence in max(records, key=lambda record: len(record["sentences"]))["sentences"][1:]:
        sentence["labels"] = None
    gold = write_jsonl(Path("gold.jsonl"), records)
    assert "Passed over 1 document" in run("shares", predicted, "--validation", gold, "-o", "shares.csv").stderr
    paragraph = run("methods", predicted, "--validation", gold, "--table", "shares.csv").stdout
    assert "only a part of 1 document" in paragraph and "at least half labelled" in paragraph
