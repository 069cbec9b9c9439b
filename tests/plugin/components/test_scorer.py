import pytest
import spacy
from conftest import TEST, run
from spacy.cli.evaluate import evaluate
from spacy.tokens import Span
from spacy.training import Example

from spacy_suicide_sent.components.scorer import score_examples


def example(key, **others):
    nlp = spacy.blank("en")
    predicted, reference = nlp("I miss the farm. It rains."), nlp("I miss the farm. It rains.")
    reference.spans[key] = [Span(reference, 0, 5, "homesickness")]
    predicted.spans[key] = [Span(predicted, 0, 8, "homesickness")]
    predicted.spans.update(others)
    return Example(predicted, reference)


def test_any_span_group_is_scored_under_its_own_name():
    scores = score_examples([example("lab")], spans_key="lab")
    assert (scores["lab_micro_p"], scores["lab_micro_r"], scores["spans_lab_p"]) == (0.5, 1, 0.5)
    assert score_examples([example("lab")])["emotions_micro_f"] is None


def test_a_span_categorizers_scores_are_left_alone():
    assert "spans_sc_f" not in score_examples([example("emotions", sc=[])])


@pytest.mark.parametrize("spans_key", ["sc", "emotions"])
def test_spacy_evaluate_prints_our_scores(spans_key, capsys):
    run("train", "--system", "rules", "-o", "model")
    run("convert", TEST, "-o", "test.spacy")
    scores = evaluate("model", "test.spacy", silent=False, spans_key=spans_key)
    printed = capsys.readouterr().out
    assert scores["emotions_micro_f"] > 0.3 and f"{scores['emotions_micro_f'] * 100:.2f}" in printed
    assert "SPAN F" in printed and "hopelessness" in printed
