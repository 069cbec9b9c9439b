import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import spacy
from conftest import TRAIN, pipeline, run, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from corpus_tools.corpus.spacy_reader import make_reader
from spacy_suicide_sent.arrays import unit_rows
from spacy_suicide_sent.words.fitting import ScoreSettings, confidence, polarities
from spacy_suicide_sent.words.scores import load_scores
from spacy_suicide_sent.words.vectors import WordVectors

SCORER = pipeline("suicide_sent_word_scores")
# In the plane: "glad" has cosines 0.8 and -0.8 with the seeds, and "lost" has -0.6 and 0.6.
VECTORS = "good 2 0\nbad -1 0\nglad 4 3\nlost -3 4\ntable 0 -1\n"
MESSAGES = [("good glad glad", 5), ("glad lost table", 3), ("Bad, lost day", 0)]


def fit(*options, vectors=VECTORS, seeds='positive = "good joyful"\nnegative = ["bad"]', messages=MESSAGES, **more):
    Path("vectors.txt").write_text(vectors)
    Path("seeds.toml").write_text(seeds)
    corpus = write_jsonl(Path("in.jsonl"), [{"text": text, "tag": tag} for text, tag in messages])
    settings = ["--vectors", "vectors.txt", "--seeds", "seeds.toml", "--tag-column", "tag", "-k", 2, "--no-antonyms"]
    return run("words", "fit", corpus, "-o", "table", *settings, *options, **more)


def test_the_equations_on_a_worked_example():
    assert "not in the vocabulary: joyful" in fit().stderr
    nlp = pipeline("suicide_sent_word_scores", table="table")
    doc = nlp("good glad lost table bad unknown")
    # glad: (1 + 1 + 0.5) / 3 * 0.8. lost: -(0.5 + 1) / 2 * 0.6. table is at right angles to both seeds.
    assert [token._.cognitive_score for token in doc] == pytest.approx([1, 2 / 3, -0.45, 0, -1, 0])
    assert [token._.cognitive_seed for token in doc] == ["good", "good", "bad", None, "bad", None]
    # R(m) = (2/3 * (0.8, 0.6) - 0.45 * (-0.6, 0.8) + 0) / 3.
    expected = [(0.8 * 2 / 3 + 0.27) / 3, (0.4 - 0.36) / 3]
    assert doc[1:4]._.cognitive_vector == pytest.approx(expected, abs=1e-6)
    assert load_scores("table").message_vectors([nlp("glad lost table unknown")])[0] == pytest.approx(
        expected, abs=1e-6
    )
    assert doc[:2]._.cognitive_score == pytest.approx(5 / 6)


def test_the_likert_scale():
    assert [confidence(tag, "") for tag in (0, 1, "2", 3.0, 4, 5)] == [2, 2, 2, 1, 1, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"messages": [("good", 5), ("bad", 6)]}, "in.jsonl:2: a tag must be"),
        ({"vectors": "good 1 0\nbad 1\n"}, "vectors.txt:2: expected a word and 2 numbers"),
        ({"vectors": "good 1 0\nbad 1 nan\n"}, "vectors.txt:2: a value"),
        ({"vectors": "3 2\ngood 1 0\n"}, "vectors.txt:1: the header promises"),
        ({"seeds": 'positive = ["good", "at peace"]'}, "seeds.toml: positive: lists a phrase"),
        ({"seeds": 'positive = "joyful"'}, "none of the seeds"),
        ({"seeds": 'positive = "good"\nnegative = "Good"'}, "in both lists: good"),
    ],
)
def test_bad_input_is_named(change, message):
    assert message in fit(status=1, **change).stderr


def test_a_negator_may_be_a_whole_contraction():
    fit(seeds='positive = "good"\nnegators = "isn’t"')
    assert pipeline("suicide_sent_word_scores", table="table")("It isn't good")[-1]._.cognitive_score == -0.5


def test_two_seed_lists_can_be_compared():
    fit()
    Path("table").rename("first")
    fit(seeds='positive = "good lost"\nnegative = "bad"')
    assert run("words", "top", "first", "--against", "table").stdout.split()[4:] == ["lost", "-0.450", "0.750"]


def test_no_name_or_number_is_saved():
    vectors = VECTORS + "quarrington 1 1\n5550187 1 2\n"
    fit(vectors=vectors, messages=[("good Quarrington 5550187", 5)] * 3)
    assert load_scores("table").words == ["bad", "good"]


def test_the_bundled_table():
    table = load_scores()
    assert (table.scores != 0).sum() >= 3000
    assert all(table.score_of(word) < 0 for word in ("hopeless", "Worthless", "tense", "suicidal"))
    assert all(table.score_of(word) > 0 for word in ("grateful", "calm", "relaxed"))
    assert not any(table.score_of(word) for word in ("mother", "table", "the", "zzzq"))


@pytest.mark.parametrize(
    ("text", "sign"), [("not happy", -1), ("I don't feel happy", -1), ("No, I am happy", 1), ("not tired but happy", 1)]
)
def test_negation(text, sign):
    assert np.sign(SCORER(text)[-1]._.cognitive_score) == sign
    assert pipeline("suicide_sent_word_scores", negation=False)(text)[-1]._.cognitive_score == 1


def test_negation_stops_at_the_end_of_a_text():
    assert [doc._.cognitive_score for doc in SCORER.pipe(["never", "happy"])] == [0, 1]


def test_an_antonym_beside_a_seed_does_not_take_its_sign():
    rows = {"relaxed": [3, 0, 1], "tense": [3, 0, -1], "happy": [0, 3, 1], "sad": [0, 3, -1], "bad": [0, 0, -1]}
    vectors = WordVectors(list(rows), unit_rows(np.array(list(rows.values()), float)))
    signs = {"relaxed": 1, "happy": 1, "sad": -1, "bad": -1}
    assert polarities(vectors, signs, 1, antonyms=False)[0][1] == pytest.approx(0.8)
    assert polarities(vectors, signs, 1, antonyms=True)[0][1] <= 0


@pytest.mark.parametrize("text", ["", "...", "zzzq"])
def test_a_message_with_no_known_word_is_zero(text):
    doc = SCORER(text)
    assert doc._.cognitive_score == 0 and doc._.cognitive_vector.shape[0] > 1 and not doc._.cognitive_vector.any()


def test_scores_survive_a_docbin_and_a_saved_pipeline():
    fit()
    pipeline("suicide_sent_word_scores", table="table").to_disk("saved")
    Path("table").rename("gone")
    [doc] = DocBin().from_bytes(DocBin(docs=[spacy.load("saved")("so lost")]).to_bytes()).get_docs(SCORER.vocab)
    assert doc[1]._.cognitive_score == pytest.approx(-0.45)


def test_it_trains_as_spacy_train_does():
    fit()
    nlp = pipeline("suicide_sent_word_scores")
    settings = {"vectors": "vectors.txt", "seeds": "seeds.toml", "neighbours": 2, "antonyms": False}
    nlp.config["initialize"]["components"]["suicide_sent_word_scores"] = settings
    with pytest.warns(UserWarning, match="joyful"):
        nlp.initialize(lambda: make_reader(Path("in.jsonl"), tag_column="tag")(nlp))
    assert nlp("glad")._.cognitive_score == pytest.approx(2 / 3)


@settings(max_examples=20)
@given(st.integers(0, 999), st.booleans())
def test_no_score_is_beyond_one(seed, antonyms):
    random, words = np.random.default_rng(seed), "good bad calm sad table chair river stone".split()
    docs = [SCORER.make_doc(" ".join(random.choice(words, 4))) for _ in range(5)]
    vectors = WordVectors(words, random.integers(-2, 3, (8, 2)) + 0.5)
    table = ScoreSettings(vectors, antonyms=antonyms).fit(docs, random.integers(0, 3, 5).tolist())
    assert np.abs(table.scores).max() <= 1 and table.score_of("good") >= 0.5


def test_s1_against_s2():
    moods = ["hopeless and worthless", "calm and grateful"]
    corpus = [{"text": f"Today I feel {moods[i % 2]}.", "label": i % 2} for i in range(100)]
    printed = run(
        "words", "compare", write_jsonl(Path("in.jsonl"), corpus), "--vectors", "bundled", "--repeats", 1, "--json"
    )
    found = json.loads(printed.stdout)
    assert found["S1"]["accuracy"] == found["S2"]["accuracy"] == 1 and found["majority"]["accuracy"] <= 0.5


@pytest.mark.extras
def test_word2vec_clusters_and_pictures():
    for folder in ("table", "again"):
        run("words", "fit", TRAIN, "-o", folder)
    assert np.array_equal(load_scores("table").scores, load_scores("again").scores)
    assert load_scores("table").vectors.matrix.shape[1] == 100
    run("words", "cluster", "table", "-o", "clusters.csv")
    assert pd.read_csv("clusters.csv", keep_default_na=False)["word"].is_unique
    run("words", "plot", "table", "-o", "all.svg")
    assert "After R" in Path("all.svg").read_text()
