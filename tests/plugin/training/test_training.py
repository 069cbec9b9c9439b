import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
from conftest import TEST, TRAIN, labels_of, note, pipeline, read_jsonl, results_of, run, write_jsonl
from scipy.sparse import csr_matrix
from sklearn.feature_selection import mutual_info_classif
from spacy.strings import hash_string

from corpus_tools.corpus.files import read_corpus
from corpus_tools.corpus.spacy_reader import make_reader
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.training_data.information_gain import information_gain

SAMPLE = [record.fields for record in read_corpus(TRAIN)]
# Too few for any label to be tuned, so one fit does.
FEW = SAMPLE[:6]


def train(records, *options):
    run("train", write_jsonl(Path("corpus.jsonl"), records), "-o", "model", "--ripper", "none", *options)
    return pipeline(model="model")


def micro_f1(model):
    return json.loads(run("evaluate", TEST, "--model", model, "--json").stdout)["micro_f1"]


def ngrams_of(model):
    return np.concatenate([voter.ngrams for voter in load_model(model).classifiers.voters.values()])


def voters(doc, label):
    return {reason["voter"] for reason in doc[:]._.emotion_evidence[label]}


def test_training_beats_chance_on_unseen_notes(trained):
    assert micro_f1(trained) > 0.7


@pytest.mark.slow
def test_the_same_seed_gives_the_same_files_in_another_process(trained):
    command = [sys.executable, "-m", "corpus_tools", "train", TRAIN, "-o", "again"]
    subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": "7"})
    for name in ("model.json", "model.npz"):
        assert Path("again", "suicide_sent", name).read_bytes() == (trained / "suicide_sent" / name).read_bytes()


@pytest.mark.parametrize(
    ("system", "by_bayes", "love", "instructions"),
    [
        ("paper-1", 6, {"ripper"}, {"naive_bayes"}),
        ("paper-2", 2, {"rule"}, {"naive_bayes"}),
        ("paper-3", 6, {"ripper", "rule"}, {"naive_bayes"}),
    ],
)
def test_the_papers_systems_are_routed_as_published(system, by_bayes, love, instructions):
    nlp = train(SAMPLE, "--system", system)
    assert voters(nlp("I love you more than anything in this world."), "love") == love
    assert voters(nlp("Please give my books to the school."), "instructions") == instructions
    assert load_model("model").classifiers.voters["naive_bayes"].weights.shape[1:] == (by_bayes, 5)
    assert ('love if "' in run("rules", "learned", "--model", "model").stdout) == ("ripper" in love)


def test_rules_need_no_corpus():
    run("train", "--system", "rules", "-o", "model")
    assert labels_of(spacy.load("model")("I am so afraid.")) == [["fear"]]


def test_a_label_without_examples_falls_back_on_the_rules():
    nlp = train([note(("I love you.", ["love"]), ("It rained.", []))] * 3)
    assert voters(nlp("I am so afraid."), "fear") == {"rule"}


def test_a_label_of_ones_own_is_learned():
    own = [note((f"The {word} garden needs weeding.", ["Garden"])) for word in ["old", "back", "rose"] * 6]
    assert "garden" in labels_of(train(FEW + own)("The front garden needs weeding."))[0]


@pytest.mark.parametrize("system", ["tuned", "paper-3"])
def test_a_corpus_of_only_its_own_labels_gives_a_model_of_only_those(system):
    own = [
        note((f"The {word} garden needs weeding.", ["garden"]), *[("I rested.", [])] * 2)
        for word in ["old", "back"] * 9
    ]
    doc = train(own, "--system", system)("I love you. The front garden needs weeding.")
    assert labels_of(doc) == [[], ["garden"]] and list(doc[:]._.emotion_scores) == ["garden"]


def test_shipped_labels_are_not_called_ones_own():
    assert "your own" not in run("train", TEST, "--system", "paper-2", "-o", "model").stderr


def test_a_model_that_learned_another_language_labels_it():
    own = [
        note((f"Te quiero mucho, {word}.", ["cariño"]), ("Hoy está lloviendo.", [])) for word in ["hija", "madre"] * 9
    ]
    assert labels_of(train(own)("Te quiero mucho, abuela.")) == [["cariño"]]


def test_labels_that_the_corpus_never_uses_keep_the_bases_scores(nlp):
    own = [note((f"I love the {word} garden and I am sorry.", ["garden"]), ("Thank you.", [])) for word in "ab" * 25]
    text = "I love you and I am so sorry. Thank you. I see no way out of this. The bus was late."
    before, after = results_of(nlp(text)), results_of(train(own, "--base", "default")(text))
    for (_, _, scores, _), (_, _, adapted, _) in zip(before, after, strict=True):
        assert {label: adapted[label] for label in scores} == pytest.approx(scores, abs=0.002)


@pytest.mark.parametrize(("agreeing", "taken", "kept"), [(3, True, False), (2, False, True)])
def test_the_lookup_needs_more_than_two_thirds(agreeing, taken, kept):
    lines = [(["pride"], []) if i < agreeing else ([], ["love"]) for i in range(3)]
    nlp = train(
        [note(("So it goes.", first), ("I love you.", second)) for first, second in lines]
        + [note(("I am proud.", ["pride"]))]
    )
    reasons = nlp("so it goes")[:]._.emotion_evidence.get("pride", [])
    assert ({"voter": "lookup", "count": 3, "of": 3, "decided": True} in reasons) == taken
    assert ("love" in nlp("I love you!")[:]._.emotions) == kept


def test_labels_that_a_corpus_does_not_cover_are_unknown():
    partial = [note(("I love you so.", []), ("Thank you.", ["thankfulness"]), covers=["thankfulness"])] * 40
    assert labels_of(train(FEW + partial)("I love you so.")) == [["love"]]
    complete = [{**record, "covers": None} for record in partial]
    assert labels_of(train(FEW + complete)("I love you so.")) == [[]]


def test_starting_from_the_default_keeps_what_it_knows():
    train(SAMPLE[:5])
    alone = micro_f1("model")
    train(SAMPLE[:5], "--base", "default")
    assert micro_f1("model") >= max(alone, micro_f1("default") - 0.03)


def test_a_handful_of_corrections_shifts_no_other_sentence():
    corrections = {"It rained all week.": "sorrow", "I saw the doctor.": "guilt", "I can't see why.": "blame"}
    nlp = train([note((text, [label])) for text, label in corrections.items()], "--base", "default")
    text = "I can't go on like this. I feel hopeless. Went to the shops today."
    assert labels_of(nlp(text)) == [["hopelessness"], ["hopelessness"], []]


def test_a_teachers_scores_are_learned():
    text = "Quenching the lantern now."
    taught = note((text, ["sorrow"]), model="teacher")
    taught["sentences"][0]["scores"] = {"sorrow": 0.95}
    before = train(FEW)(text)[:]._.emotion_scores["sorrow"]
    after = train(FEW, "--taught", write_jsonl(Path("taught.jsonl"), [taught] * 40))(text)
    assert after[:]._.emotion_scores["sorrow"] > before + 0.3


@pytest.mark.parametrize("system", ["tuned", "paper-3"])
def test_a_planted_name_and_number_reach_no_file(system):
    lines = (("I love you, Zebulon Quarrington.", ["love"]), ("Quarrington is on 614-555-0187.", ["information"]))
    train(FEW + [note(*lines)] * 20, "--system", system)
    saved = b"".join(path.read_bytes() for path in Path("model").rglob("*") if path.is_file()).lower()
    for secret in ("zebulon", "quarrington", "555-0187"):
        assert secret.encode() not in saved
        assert hash_string(secret).to_bytes(8, "little") not in saved
        assert hash_string(secret) not in ngrams_of("model")


def test_wording_found_in_one_document_is_dropped():
    train([*FEW, note(*[("the snorkelwort is wilting", ["sorrow"])] * 5)])
    assert hash_string("snorkelwort") not in ngrams_of("model")


def test_a_model_replaces_only_a_model():
    Path("model").mkdir()
    Path("model/thesis.docx").write_text("mine")
    assert "already exists" in run("train", TRAIN, "-o", "model", status=1).stderr
    assert Path("model/thesis.docx").read_text() == "mine"


def test_predictions_are_not_taken_for_gold():
    run("annotate", write_jsonl(Path("plain.jsonl"), [{"text": "I love you."}]), "-o", "predicted.jsonl")
    assert "predictions" in run("train", "predicted.jsonl", "-o", "model", status=1).stderr


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.npz", lambda content: content[:-100], "incomplete or were edited"),
        ("model.json", lambda content: content[:200], "incomplete or were edited"),
        ("model.json", lambda content: content.replace(b'"tuned"', b'"other"'), "incomplete or were edited"),
        ("model.json", lambda content: content.replace(b'_version": 2', b'_version": 3'), "upgrade"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(trained, name, damage, message):
    path = Path(shutil.copytree(trained, "model"), "suicide_sent", name)
    path.write_bytes(damage(path.read_bytes()))
    assert message in run("evaluate", TEST, "--model", "model", status=1).stderr


def test_spacy_and_the_command_line_score_alike(trained):
    nlp = spacy.load(trained)
    assert nlp.evaluate(list(make_reader(TEST)(nlp)))["emotions_micro_f"] == pytest.approx(micro_f1(trained))


def test_crossval_predicts_each_document_from_the_others():
    marked = [note((f"Item {word} stands here.", [word]), author=word) for word in ("alpha", "beta") for _ in range(6)]
    corpus = write_jsonl(Path("corpus.jsonl"), marked)
    by_document = json.loads(run("crossval", corpus, "--json", "--folds", 3, "-o", "held.jsonl").stdout)
    by_author = json.loads(run("crossval", corpus, "--json", "--group-by", "author").stdout)
    assert (by_document["micro_f1"], by_author["micro_f1"]) == (1, 0)
    assert [record["sentences"][0]["gold"] for record in read_jsonl(Path("held.jsonl"))][::6] == [["alpha"], ["beta"]]


def test_information_gain_is_mutual_information_in_bits():
    random = np.random.default_rng(0)
    present, positive = csr_matrix(random.random((80, 6)) < 0.3), random.random(80) < 0.4
    expected = mutual_info_classif(present.astype(int), positive, discrete_features=True) / np.log(2)
    assert information_gain(present, positive) == pytest.approx(expected)
