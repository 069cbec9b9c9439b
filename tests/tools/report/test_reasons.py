import pytest

from corpus_tools.corpus.records import Sentence
from corpus_tools.formats.evidence_cells import parse_evidence
from corpus_tools.formats.table_writer import evidence_in_words
from corpus_tools.report.reasons import explain, marked_parts

EVIDENCE = {
    "love": [
        {"voter": "network", "words": ["love", "you; all"], "decided": True},
        {"voter": "ripper", "rule": '"love" and not "not"', "words": ["love"], "decided": True},
        {"voter": "rule", "rule": "love.i_love", "words": ['I "love" (you)']},
        {"voter": "rule", "rule": "love.dear", "words": ["dear"]},
        {"voter": "lookup", "count": 9, "of": 10},
    ],
    "poor sleep": [{"voter": "linear", "words": []}],
}


def test_a_tables_cell_gives_the_evidence_back():
    assert parse_evidence(evidence_in_words(EVIDENCE), list(EVIDENCE)) == EVIDENCE
    assert parse_evidence("checked by me", ["love"]) == {}


def test_reasons_say_what_decided_and_what_agreed():
    assert explain(Sentence({"labels": ["love"], "evidence": EVIDENCE}), "love", 0.4).reasons == [
        "The neural network gave this label, mostly for “love” and “you; all”.",
        'A rule learned in training gave this label, for “love” ("love" and not "not").',
        'Written rules agree, for “I "love" (you)” and “dear” (love.i_love, love.dear).',
        "The training text agrees: 9 of 10 identical sentences there have it.",
    ]


@pytest.mark.parametrize(
    ("score", "labels", "standing"),
    [
        (0.8453, ["love"], "Score 0.85, above the threshold of 0.38"),
        (0.3791, [], "Score 0.3791, below the threshold of 0.38"),
        (0.38, ["love"], "Score 0.38, at the threshold of 0.38"),
        (0.5, [], "Score 0.50, above the threshold of 0.38, but the label was withheld"),
    ],
)
def test_the_score_stands_beside_its_threshold(score, labels, standing):
    assert explain(Sentence({"labels": labels, "scores": {"love": score}}), "love", 0.38).standing == standing


def test_whole_words_are_marked_before_parts_of_words():
    parts = marked_parts("Nothing, no. I can't go on", ["no", "No", "n't", "go", "go on", "absent"])
    assert [text for text, is_marked in parts if is_marked] == ["No", "no", "n't", "go on"]
    assert marked_parts("know no", ["no"]) == [("know ", False), ("no", True), ("", False)]
