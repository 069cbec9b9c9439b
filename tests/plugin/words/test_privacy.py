from pathlib import Path

import pytest
from conftest import run

from spacy_suicide_sent.words.privacy import PublicWords
from spacy_suicide_sent.words.scores import load_scores

NAMES = "I told Baker, HUNTER, Mason's son and Hope. Will, jane and paris know. Try cook@example.org or u/fisher, 42."
WITHHELD = {"baker", "hunter", "mason", "mason's", "hope", "will", "jane", "paris", "cook", "fisher", "42", "9"}


def test_only_words_are_public():
    public = set(PublicWords([NAMES, NAMES, "The baker has hope. Maybe.", "Maybe I'm sad, maybe gloomsome."], 2))
    assert {"i", "i'm", "told", "son", "maybe", "sad"} <= public
    assert public.isdisjoint({*WITHHELD, "gloomsome"})


def test_a_name_that_is_mostly_a_word_is_public():
    assert {"hope", "baker"} <= set(PublicWords(["I hope so, baker.", "No hope for the baker.", "Hope Baker"], 2))


def corpus():
    lines = [f"{NAMES} We hoped the bakers were {word}.\t{label}" for label, word in enumerate(["bad", "good"])]
    Path("texts.txt").write_text("\n".join(lines * 4))
    return "texts.txt"


def test_a_fitted_table_holds_no_name():
    run("words", "fit", corpus(), "--vectors", "bundled", "-o", "table")
    words = set(load_scores("table").words)
    assert "told" in words and words & WITHHELD == {"hope"}  # A seed is there whatever the corpus.


@pytest.mark.extras
def test_a_name_does_not_pass_as_a_seed():
    run("words", "fit", corpus(), "-o", "table")
    assert WITHHELD.isdisjoint(load_scores("table").words)


@pytest.mark.parametrize("options", [[], pytest.param(["--lemmas"], marks=pytest.mark.extras)])
def test_exported_vectors_hold_no_name(options):
    run("words", "embed", corpus(), "--folds", 2, "-o", "tuned.vec", *options)
    words = {line.split()[0] for line in Path("tuned.vec").read_text().splitlines()[1:]}
    assert {"good", "bad", "son"} <= words and words.isdisjoint(WITHHELD)


def test_a_surname_in_lower_case_is_not_public():
    text = (
        "i told kowalski's son and o'brien that we are all so gloomsome now. dr. zzyzxo and jane quuxle said that it "
        "is all over for us, and mr baker said so too. jane didn't. then zzyzxo left us."
    )
    public = set(PublicWords([text] * 3, 2))
    assert public.isdisjoint({"kowalski", "kowalski's", "o'brien", "zzyzxo", "quuxle", "baker"})
    assert {"gloomsome", "said", "didn't"} <= public


def test_another_language_keeps_the_words_that_are_rare_surnames():
    public = set(PublicWords(["tengo mucho dolor y estoy triste, pero gonzalez siempre quiere ayudarme"] * 2, 2))
    assert {"dolor", "triste"} <= public and "gonzalez" not in public
