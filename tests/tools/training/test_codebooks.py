import random
from pathlib import Path

import pandas as pd
import pytest
import spacy
from conftest import EXAMPLES, TEST, TRAIN, note, pipeline, read_jsonl, run, write_jsonl

from corpus_tools import SentenceEmotionClassifier, label_sentences, read_corpus
from corpus_tools.training.codebooks import read_codebook
from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.training.adequacy import TrainingWarning

CODEBOOK, POSTS = EXAMPLES / "codebook.toml", EXAMPLES / "posts.csv"
SLEEPLESS = [f"I could not sleep at all on night {word}." for word in "one two three four five six seven".split()]
SLEEPLESS += [f"I was awake all night {word}." for word in "again today worrying thinking crying alone too".split()]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("codebook") / "lab-model"
    assert "too few labelled sentences" in run("train", POSTS, "--codebook", CODEBOOK, "-o", folder).stderr
    return folder


def labels(model, text, key="lab"):
    return SentenceLabels(pipeline(model=str(model), sentences="lines")(text), key).by_sentence()


def test_a_codebook_alone_gives_a_model_of_its_labels(lab):
    text = "I have no money for bills.\nI cannot sleep at night.\nI long for my home town.\nI love you.\nIt rained."
    assert labels(lab, text) == [["money_worries"], ["poor_sleep"], ["homesickness"], [], []]
    assert spacy.load(lab).get_pipe("suicide_sent").labels == ("homesickness", "money_worries", "poor_sleep")
    assert b"ache for the farm" not in (lab / "suicide_sent" / "model.json").read_bytes()


def test_long_sentences_get_no_more_labels(lab):
    sentences = [record.text[s.start : s.end].rstrip(".") for record in read_corpus(TEST) for s in record.sentences]
    long = [", and ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)]
    assert sum(map(bool, labels(lab, "\n".join(long)))) <= 1


@pytest.mark.parametrize(
    "table",
    [
        'Label,Definition,Examples,Near misses\nSleep,Cannot sleep.,"I lay awake.\nNo rest.",I slept.\n',
        "Code;Description;Example 1;Example 2;Counterexample\nsleep;Cannot sleep.;I lay awake.;No rest.;I slept.\n",
        "My codes\n\nlabel,definition,example,near_miss\nsleep,Cannot sleep.,I lay awake.,I slept.\n,,No rest.,\n",
        "label,examples,near_misses\nsleep,I lay awake.,I slept.\n,No rest.,\n",
        "Theme,Code,Example,Near miss\nHealth,sleep,I lay awake.|No rest.,I slept.\n",
        "id,sentence,labels\n1,I lay awake.,sleep\n2,No rest.,sleep\n3,I slept.,none\n",
    ],
)
def test_a_codebook_as_a_spreadsheet(table):
    Path("mine.csv").write_text(table)
    scheme = read_codebook(Path("mine.csv"))
    [label] = scheme.labels
    assert (scheme.name, label.name, label.near_misses) == ("mine", "sleep", ("I slept.",))
    assert label.examples == ("I lay awake.", "No rest.") and label.definition in ("Cannot sleep.", "")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", '[labels.x]\nexample = ["So."]', 'unknown key "example"'),
        ("a.toml", "[labels.x]", "no definition and no example"),
        ("a.toml", '[labels."a, b"]\ndefinition = "So."', "hold any of"),
        ("a.toml", '[labels."<b>"]\ndefinition = "So."', "hold any of"),
        ("a.toml", 'name = "sentences"\n[labels.x]\ndefinition = "So."', "another name"),
        ("a.csv", "theme,definition\nx,So.\nx,And so.\n", "a.csv:3: an earlier row"),
        ("a.csv", "what,why\nx,y\n", "found no header"),
        ("a.csv", "label,definition\nx,So.\n,And so.\n", "a.csv:3: this row has no label"),
    ],
)
def test_a_bad_codebook_gets_its_cause(name, content, message):
    Path(name).write_text(content)
    assert message in run("train", POSTS, "--codebook", name, "-o", "model", status=1).stderr


@pytest.mark.parametrize("answered", ["answered.jsonl", "answered.csv"])
def test_answers_teach_their_label_and_tell_how_good_it_is(lab, answered):
    others = [record.text[s.start : s.end] for record in read_corpus(TEST) for s in record.sentences]
    corpus = write_jsonl(Path("corpus.jsonl"), [{"text": text} for text in SLEEPLESS + others])
    run("review", corpus, "--model", lab, "--label", "poor_sleep", "--top", 60, "-o", "sheet.csv")
    sheet = pd.read_csv("sheet.csv")
    assert set(sheet["labels"]) == {"?"} and "suggested" not in sheet
    sheet["labels"] = sheet["sentence"].isin(SLEEPLESS).map({True: "Yes", False: "no"})
    sheet.to_csv("sheet.csv", index=False)
    run("review", corpus, "--apply", "sheet.csv", "-o", answered)

    records = read_corpus(answered)
    assert not any(record.has_gold for record in records)
    assert records[0].sentences[0].answers == {"poor_sleep": True}
    printed = run("train", answered, "--codebook", CODEBOOK, "-o", "second").stderr
    assert "poor_sleep: precision" in printed and "homesickness (0), money_worries (0)." in printed
    assert (
        "nothing to review"
        in run("review", answered, "--model", "second", "--label", "poor_sleep", "-o", "b.csv").stderr
    )


def test_the_loop_passes_over_labels_of_another_scheme(lab):
    run("review", TEST, "--model", lab, "--label", "poor_sleep", "--top", 3, "-o", "sheet.csv")
    pd.read_csv("sheet.csv").assign(labels=["yes", "no", ""]).to_csv("sheet.csv", index=False)
    run("review", TEST, "--apply", "sheet.csv", "-o", "answered.jsonl")
    printed = run("train", "answered.jsonl", "--codebook", CODEBOOK, "-o", "second").stderr
    assert "and 2 labelled sentences" in printed and "poor_sleep (1)" in printed


def test_examples_that_have_nothing_in_common_are_called_chance():
    examples = ["The bus is late.", "I love you.", "Give the car to Bill.", "What a film!", "I owe rent.", "She swims."]
    Path("a.toml").write_text(f"[labels.mixed]\nexamples = {examples}")
    assert "no better than chance" in run("train", TRAIN, "--codebook", "a.toml", "-o", "model").stderr


@pytest.mark.parametrize("options", [(), ("--base", "fast")])
def test_labels_that_were_dealt_at_random_are_called_chance(options):
    draw, records = random.Random(0), [record.fields for record in read_corpus(TRAIN)]
    for sentence in (sentence for record in records for sentence in record["sentences"]):
        sentence["labels"] = ["coin"] * (draw.random() < 0.2)
    printed = run("train", write_jsonl(Path("random.jsonl"), records), *options, "-o", "model").stderr
    assert "no better than chance" in printed and "coin" in printed


def test_the_estimator_says_when_there_is_too_little():
    with pytest.warns(TrainingWarning, match=r"garden \(2\)"):
        SentenceEmotionClassifier().fit(["The garden.", "So."] * 2, [["garden"], []] * 2)


def test_a_few_examples_on_the_default_do_not_label_everything():
    corpus = write_jsonl(Path("few.jsonl"), [note((text, ["sleep"])) for text in SLEEPLESS[::2]] + [note(("So.", []))])
    assert "sleep (7)" in run("train", corpus, "--base", "default", "-o", "model").stderr
    found = label_sentences([record.text for record in read_corpus(TEST)] + ["I cannot sleep at night."], model="model")
    has_label = found["labels"].map(lambda given: "sleep" in given)
    assert has_label.iloc[-1] and has_label.mean() < 0.1


def test_one_run_gives_both_schemes():
    corpus = write_jsonl(Path("in.jsonl"), [{"id": "a", "text": "I am a burden to them. Thank you."}])
    both = ("--model", "default", "--model", "constructs")
    run("annotate", corpus, *both, "-o", "out.jsonl")
    [record] = read_jsonl(Path("out.jsonl"))
    assert [sentence["labels"] for sentence in record["sentences"]] == [["burdensomeness", "guilt"], ["thankfulness"]]
    run("annotate", corpus, *both, "-o", "out.csv")
    run("shares", "out.csv", "-o", "shares.csv")
    assert len(pd.read_csv("shares.csv")) == 23
    run("report", "out.jsonl", "-o", "report.html")
    assert "burdensomeness" in Path("report.html").read_text()
    [row] = label_sentences("I am a burden to them.", model=["default", "constructs"]).to_dict("records")
    assert row["score_burdensomeness"] == record["sentences"][0]["scores"]["burdensomeness"]
    assert "same label" in run("annotate", corpus, "--model", "default", "--model", "fast", status=1).stderr
