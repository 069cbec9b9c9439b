import html
import textwrap
from pathlib import Path

import pytest
from conftest import DATA, needs_data

from corpus_tools import read_corpus
from corpus_tools.corpus.records import Record
from corpus_tools.evaluation.fingerprints import Fingerprints
from corpus_tools.evaluation.seen import seen_in_training

SENTENCES = [
    "I don't know how to tell you what the allotment has meant to me these last years.",
    "I love you all.",
    "You'll find the seed packets in the tin behind the bicycle, sorted by the month for sowing.",
    "Thank you.",
    "It wasn't anybody's fault that the greenhouse came down in the storm.",
]
TEXT = " ".join(SENTENCES)


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fingerprints")
    Fingerprints.of([SENTENCES, ["I don't know what to do anymore."]]).write(folder)
    return Fingerprints.read(folder)


@pytest.mark.parametrize(
    "copy",
    [
        textwrap.fill(TEXT.upper(), 30),
        TEXT.replace("'", "’").encode().decode("cp1252"),
        html.escape(TEXT).replace(". ", ".<br>"),
        TEXT.replace("n't", " n't").replace("'", ""),
        f"A letter that was found in the shed\n\n{TEXT}",
        TEXT.replace("bicycle", "bike").replace("years", "yaers"),
        SENTENCES[2],
    ],
)
def test_a_copy_matches(known, copy):
    assert known.holds(copy)


@pytest.mark.parametrize(
    "other",
    ["", "I love you all.", "I don't know what to do anymore.", SENTENCES[0] + " The rest is all my own work." * 20],
)
def test_common_sentences_and_a_passing_quotation_do_not(known, other):
    assert not known.holds(other)


@pytest.mark.extras
@needs_data
@pytest.mark.parametrize(
    ("name", "fewest", "most"),
    [("notes/train", 0.98, 1), ("forum/posts", 0.96, 1), ("notes/dev", 0, 0), ("forum/dev", 0, 0)],
)
def test_the_shipped_fingerprints_are_of_the_training_text(name, fewest, most):
    records = read_corpus(Path(DATA, f"{name}.jsonl"))
    seen = [seen_in_training(Record({"text": one.text, "sentences": [], "model": "fast"}, "")) for one in records]
    assert fewest <= sum(seen) / len(seen) <= most
