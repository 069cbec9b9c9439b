import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import spacy
from conftest import DATA, needs_data, run
from scipy.sparse import csr_matrix
from sklearn.model_selection import cross_val_score

from corpus_tools.corpus.labelled_texts import read_labelled_texts
from corpus_tools.formats.base import ReadOptions
from spacy_suicide_sent.words.embeddings import EmotionalEmbeddings, delta_idf
from spacy_suicide_sent.words.preprocessing import preprocess
from spacy_suicide_sent.words.vectors import load_vectors

WORDS = {1: "good great lovely", 0: "bad awful poor"}
THINGS = "soup film phone room coat book road song".split()
TEXTS, CLASSES = zip(
    *((f"The {thing} was {word}.", label) for label in WORDS for thing, word in product(THINGS, WORDS[label].split())),
    strict=True,
)


def uci_file(lines=None):
    lines = lines or [f"{text}  \t{label}" for text, label in zip(TEXTS, CLASSES, strict=True)]
    Path("reviews.txt").write_text("\n".join(lines), encoding="utf-8")
    return Path("reviews.txt")


def test_delta_idf_by_hand():
    counts = csr_matrix([[2, 1, 0], [1, 0, 0], [0, 1, 1]])
    expected = [np.log(2 / 1) - np.log(3 / 3), np.log(2 / 2) - np.log(3 / 2), np.log(2 / 2) - np.log(3 / 1)]
    assert delta_idf(counts, np.array([True, True, False])) == pytest.approx(expected)


@pytest.mark.parametrize("weighting", ["1", "delta-idf"])
def test_it_classifies_in_scikit_learn(weighting):
    assert cross_val_score(EmotionalEmbeddings(weighting=weighting), list(TEXTS), CLASSES, cv=2).mean() > 0.85


def test_tuning_parts_opposites_and_unseen_words_still_count():
    model = EmotionalEmbeddings().fit(TEXTS, CLASSES)
    assert model.vectors_.similarity("good", "bad") < load_vectors("bundled", {"good", "bad"}).similarity("good", "bad")
    assert model.predict(["The meal was wonderful.", "The meal was horrible."]).tolist() == [1, 0]
    assert not model.transform([""]).any() and np.isfinite(model.predict_proba([""])).all()
    assert model.nearest_sentences("So bad.", ["A great day.", "An awful day."], 1)[0][0] == "An awful day."


def test_embed_reports_and_exports():
    found = json.loads(
        run("words", "embed", uci_file(), "--folds", 2, "--json", "-o", "tuned.vec", "--nearest", "bad").stdout
    )
    assert found["f1"] > 0.85 and set(found["systems"]) == {"EWE(1)", "EWE(delta-idf)", "naive_bayes", "two_step"}
    assert found["nearest"]["bad"][0][0] in ("awful", "poor")
    run("words", "embed", uci_file(), "--folds", 2, "-o", "tuned")
    assert spacy.load("tuned")("good")[0].vector == pytest.approx(
        load_vectors("tuned.vec", {"good"}).matrix[0], abs=1e-4
    )
    run("words", "fit", uci_file(), "--vectors", "tuned", "-o", "table")


def test_quotes_and_next_line_characters_stay_in_their_row():
    lines = ['An "open quote\x85 goes on\t1', "", '"A ""second""."\t"0.0"']
    assert read_labelled_texts(uci_file(lines), ReadOptions(), "") == (
        ['An "open quote\x85 goes on', 'A "second".'],
        ["1", "0"],
    )


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["a\t1", "b"], "reviews.txt:2"), (["a\t1", "b\t1"], "two classes"), (["a\t1", "b\t0", "c\t2"], "reviews.txt:3")],
)
def test_bad_files(lines, message):
    assert message in run("words", "embed", uci_file(lines), status=1).stderr


@pytest.mark.extras
def test_the_papers_preprocessing():
    assert preprocess(["I didn't love the 2 cases!"], "drop", True, False) == [[("love", 1), ("case", 1)]]
    assert preprocess(["I didn't love it"], "keep-negation", False, False) == [[("not", 1), ("love", 1)]]


@pytest.mark.extras
@needs_data
def test_good_and_bad_point_apart_after_real_reviews():
    texts, classes = read_labelled_texts(DATA / "uci_sentiment" / "imdb_labelled.txt", ReadOptions(), "")
    before, after = (load_vectors("bundled", {"good", "great"}), EmotionalEmbeddings().fit(texts, classes).vectors_)
    assert len(texts) == 1000
    assert after.similarity("good", "bad") < 0 and after.similarity("good", "great") > before.similarity(
        "good", "great"
    )
