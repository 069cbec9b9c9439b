"""Word scores see the words that were meant."""

import numpy as np
import pytest
from conftest import pipeline
from hypothesis import given
from hypothesis import strategies as st

SCORER = pipeline("suicide_sent_word_scores")


def score_of(word, text):
    start = text.rindex(word)
    return SCORER(text).char_span(start, start + len(word), alignment_mode="expand")._.cognitive_score


@pytest.mark.parametrize(
    "text",
    [
        *("I DON'T FEEL happy", "I DONT FEEL happy", "I CAN'T be happy.", "I CANNOT be happy", "I Won’T be happy"),
        *(
            "I canʼt be happy.",
            "I don´t feel happy",
            "I don`t feel happy",
            "I donâ€™t feel happy",
            "I don&#39;t feel happy",
        ),
        *("I am *not* happy", "I am __not__ happy", "I am not **very happy**", "I am nooooot happy", "I am 𝐧𝐨𝐭 happy"),
        *("I am not\nhappy", "not\xa0at\xa0all\xa0happy", "I have never been happy", "I haven't been happy"),
        *("No more happy days", "I will never feel better", "It can't get better", "I will never be happier"),
    ],
)
def test_negations(text):
    word = next(word for word in ("happier", "happy", "better") if word in text)
    assert score_of(word, text) < 0


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I never stopped loving you", "loving"),
        ("I can't help loving you", "loving"),
        ("I could not be happier", "happier"),
        ("I COULDN'T HAVE BEEN HAPPIER", "HAPPIER"),
        ("I couldn’t be more grateful", "grateful"),
        ("I have never been happier", "happier"),
        ("I've never felt so lonely", "lonely"),
        ("Things couldn't be worse", "worse"),
        ("Nothing makes me happier", "happier"),
        ("I am not without hope", "hope"),
        ("I am not just sad", "sad"),
        ("No wonder I'm sad", "sad"),
        ("I can't thank you enough", "thank"),
        ("No\nHappy now", "Happy"),
    ],
)
def test_negations_that_affirm(text, word):
    assert score_of(word, text) == score_of(word, word) != 0


@pytest.mark.parametrize(
    "damaged",
    [
        "Mum &amp; I don't feel hopeless",
        "Mum & I don't feel hope-\nless",
        "Mum & I don't feel ｈｏｐｅｌｅｓｓ",
        "Mum & I don't feel hope\u00adless",
        "Mum & I don't feel hopeleeeess",
        "Mum & I don't feel hop*less",
        "Mum & I don't feel [hopeless](https://example.org)",
        "MUM & I DON'T FEEL HOPELESS",
    ],
)
def test_damage_changes_no_score(damaged):
    doc, clean = SCORER.pipe([damaged, "Mum & I don't feel hopeless"])
    assert doc.text == damaged and doc._.cognitive_score == clean._.cognitive_score > 0
    assert doc._.cognitive_vector == pytest.approx(clean._.cognitive_vector)
    assert [token._.cognitive_seed for token in doc if token._.cognitive_score] == ["hopeless"]


def test_slang():
    assert score_of("luv", "I luv you") == score_of("love", "I love you") > 0
    assert SCORER("Btw its kinda late tbh")._.cognitive_score == 0
    assert SCORER("its sad")._.cognitive_score == -0.5


PARTS = ["not", "DON'T", "happy", "saaad", "*", "&amp;", "-\n", "\n", " ", " ", "\u200b", "idk", "’", "could ", "."]


@given(st.lists(st.lists(st.sampled_from(PARTS)).map("".join), min_size=1, max_size=4))
def test_the_batch_changes_nothing_and_every_score_has_a_token(texts):
    for text, doc in zip(texts, SCORER.pipe(texts), strict=True):
        results = doc.spans["word_scores"].attrs
        assert results == SCORER(text).spans["word_scores"].attrs
        assert np.all(np.diff(results["offsets"]) >= 0) and all(offset < len(text) for offset in results["offsets"])
