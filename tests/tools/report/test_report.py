import json
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from conftest import DATA, EXAMPLES, NOTE, needs_data, note, read_jsonl, run, write_jsonl

from corpus_tools import show_notes
from corpus_tools.evaluation import seen
from corpus_tools.evaluation.fingerprints import Fingerprints
from corpus_tools.report.measurements import measurement_of, step_of
from spacy_suicide_sent.labelling.loading import SHIPPED_NAMES, load_model

FAST = ("--model", "fast")
POSTS = EXAMPLES / "posts.csv"


def soup(path="report.html"):
    return BeautifulSoup(Path(path).read_text(encoding="utf-8"), "html.parser")


def report(source, *options):
    run("report", source, "-o", "report.html", *options)
    return soup()


def corpus(*records):
    return write_jsonl(Path("in.jsonl"), records)


def data_of(page):
    return json.loads(page.select_one("#data").text)


def findings(page):
    return [one for note in data_of(page)["notes"] for s in note["sentences"] for one in s.get("findings", ())]


def cells(page, label):
    row = next(th for th in page.select("#reliability tbody th") if th.text.split()[0] == label)
    return [cell.text.strip() for cell in row.find_next_siblings()]


@pytest.fixture
def predicted():
    run("annotate", corpus({"text": NOTE}), *FAST, "-o", "predicted.jsonl")
    return "predicted.jsonl"


def test_errors_against_gold():
    page = report(corpus(note(("Tell my mother I love her.", ["love"]), ("It rained.", ["fear"]))), *FAST)
    assert [one["outcome"] for one in findings(page) if one["outcome"] != "near"] == ["wrong", "right", "missed"]
    assert cells(page, "fear")[:5] == ["1", "0", "1", "", "0.00"]
    assert "1 note and 2 sentences" in page.header.text


def test_gold_says_nothing_of_another_scheme():
    gold = corpus(note(("I am a burden to them.", ["guilt"])))
    both = report(gold, *FAST, "--model", "constructs")
    labels = data_of(both)["labels"]
    outcomes = {labels[one["label"]]["name"]: one["outcome"] for one in findings(both)}
    assert (outcomes["guilt"], outcomes["burdensomeness"]) == ("right", "given")
    assert len(labels) == 23 and all(label["definition"] for label in labels)
    assert "gold" not in data_of(report(gold, "--model", "constructs"))["notes"][0]["sentences"][0]


def test_a_table_of_predictions_gives_the_same_reasons():
    for name in ("predicted.jsonl", "predicted.xlsx"):
        run("annotate", POSTS, *FAST, "-o", name)
    page = report("predicted.xlsx")
    assert findings(page) == findings(report("predicted.jsonl"))
    assert data_of(page)["columns"] == ["author", "forum"]


def test_without_gold_reliability_is_at_the_threshold_used(predicted):
    own = report(predicted)
    run("annotate", "in.jsonl", *FAST, "--threshold", 0.9, "-o", "strict.csv")
    strict = report("strict.csv")
    assert (cells(own, "sorrow")[0], cells(strict, "sorrow")[0]) == ("0.34", "0.90")
    assert cells(strict, "sorrow")[3] < cells(own, "sorrow")[3]
    assert cells(own, "information")[2:] == ["too few", "too few"]


@pytest.mark.parametrize("name", SHIPPED_NAMES)
def test_each_shipped_model_was_measured_as_it_is(name):
    assert measurement_of(name).checksum == load_model(name).checksum, "run projects/shipped_models/scripts/measure.py"


@needs_data
@pytest.mark.extras
@pytest.mark.parametrize("threshold", [0.1, 0.7])
def test_the_measured_counts_are_those_of_evaluate(threshold):
    sets = DATA / "forum" / "dev.jsonl", DATA / "notes" / "dev.jsonl"
    scores = json.loads(run("evaluate", *sets, *FAST, "--threshold", threshold, "--json").stdout)["labels"]
    measured, step = measurement_of("fast").labels, step_of(threshold)
    for label, score in scores.items():
        counts = measured[label].right[step], measured[label].wrong[step]
        assert counts == pytest.approx((score["tp"], score["fp"]), abs=1)  # Saved scores are rounded.


def test_a_users_model_is_found_by_its_checksum(trained):
    run("annotate", corpus({"text": NOTE}), "--model", trained, "-o", "predicted.jsonl")
    assert "could not find tuned" in run("report", "predicted.jsonl", "-o", "report.html").stderr
    assert "no figures for tuned" in soup().text and "threshold" not in findings(soup())[0]
    assert "--model" in run("report", "predicted.jsonl", "--threshold", 0.9, "-o", "report.html", status=1).stderr
    page = report("predicted.jsonl", "--model", trained)
    assert "held out of its own training corpus" in page.text and "threshold" in findings(page)[0]


def test_options_are_used_on_predictions_or_refused(predicted):
    page = report(predicted, "--threshold", 0.99)
    assert {one["threshold"] for one in findings(page)} == {0.99} and "the model fast" in page.header.text
    assert "the model rules" in report(predicted, "--model", "rules").header.text
    run("annotate", "in.jsonl", *FAST, "--threshold", 0.9, "-o", "strict.jsonl")
    assert {one["threshold"] for one in findings(report("strict.jsonl", *FAST))} == {0.9}
    assert "--sentences" in run("report", predicted, "--sentences", "lines", "-o", "report.html", status=1).stderr


def test_predictions_that_do_not_say_what_made_them_get_no_figures(predicted):
    [record] = read_jsonl(Path(predicted))
    del record["model_provenance"]
    page = report(corpus(record))
    assert not page.select("#reliability table") and re.fullmatch(r"Score \d\.\d\d", findings(page)[0]["standing"])


def test_without_text_nothing_of_a_note_is_left():
    record = note(("I love you, zqname.", ["love", "zqremark"]), ("Thank you.", []), id="zqid", zqcolumn="zqvalue")
    page = report(write_jsonl(Path("zqfile.jsonl"), [record]), *FAST, "--no-text")
    written = Path("report.html").read_text(encoding="utf-8")
    assert not re.findall("zq(?:name|remark|id|column|value|file)|love you|Thank", written)
    assert len(page.select(".chart svg")) == 3 and cells(page, "love")[0] == "1"


def test_without_text_a_remark_among_the_predicted_labels_is_left_out(predicted):
    [record] = read_jsonl(Path(predicted))
    record["sentences"][0]["labels"] += ["ask zqname"]
    assert "left out 1 label" in run("report", corpus(record), "--no-text", "-o", "report.html").stderr
    assert "zqname" not in Path("report.html").read_text(encoding="utf-8") and soup().select(".chart svg")


def test_it_says_how_many_notes_the_model_learned_from(monkeypatch):
    known = "You'll find the seed packets in the tin behind the bicycle, sorted by the month for sowing."
    gold = corpus(note((known, ["information"])), note(("It rained.", [])))
    assert "None of these notes was found" in report(gold, *FAST).text
    monkeypatch.setattr(seen, "_training_text", lambda: Fingerprints.of([[known]]))
    assert "learned from 1 of these notes" in report(gold, *FAST).text


def test_predictions_of_another_version_are_shown_as_they_are(predicted):
    [record] = read_jsonl(Path(predicted))
    del record["model_provenance"]
    assert "another version of fast" in run("report", corpus(record), "-o", "report.html").stderr
    assert "threshold" not in findings(soup())[0]


@pytest.mark.parametrize("records", [[], [{"text": ""}], [{"text": "It rained."}]])
def test_a_corpus_with_nothing_to_chart(records):
    assert len(data_of(report(corpus(*records), *FAST))["notes"]) == len(records)


def test_too_many_notes_are_refused():
    assert "at most 10,000" in run("report", corpus(*[{"text": "So."}] * 10_001), "-o", "report.html", status=1).stderr


def test_a_sample_page_is_blind_and_offers_the_predictions_labels():
    run("annotate", POSTS, "--model", "constructs", "-o", "predicted.jsonl")
    run("sample", "predicted.jsonl", "-n", 5, "-o", "sample.html")
    data = data_of(soup("sample.html"))
    assert len(data["labels"]) == 8 and not data["columns"]
    assert {key for note in data["notes"] for s in note["sentences"] for key in s} <= {"before", "text", "row"}
    assert data["sheetColumns"] == ["id", "sentence_number", "sentence", "labels", "start", "end", "spacing"]


def test_the_note_view_in_a_notebook(nlp):
    view = BeautifulSoup(show_notes([nlp(NOTE), "I love you <img src=x>"], model="fast")._repr_html_(), "html.parser")
    assert [tag.text for tag in view.select("article:first-of-type .ss-tag")] == ["love", "instructions"]
    assert "I love you" in [mark.text for mark in view.select("mark")]
    assert "above the threshold of" in view.select("details")[-1].text
    assert not view.select("script, img")
