import numpy as np
import pytest
from scipy.special import expit

from spacy_suicide_sent.labelling.classifiers import Calibration
from spacy_suicide_sent.training.unions import calibrate, choose_union

SIZE = 2000
NUMBER = np.arange(SIZE)
POSITIVE = NUMBER % 5 == 0
NO_RULES = np.zeros(SIZE)


def finding(found, seed=0):
    """The logits of a voter that finds these sentences."""
    return np.where(found, 4, -4) + np.random.default_rng(seed).normal(0, 0.5, SIZE)


def chosen(rule_scores=NO_RULES, **logits):
    return choose_union(logits, rule_scores, POSITIVE.astype(float), np.ones(SIZE))


def test_the_leader_stays_alone_beside_its_equal():
    choice = chosen(first=finding(POSITIVE), second=finding(POSITIVE, 1))
    assert list(choice.union.voters) == ["first"] and not choice.with_rules
    assert choice.union.held_out == (1, 1, POSITIVE.sum(), True)


def test_a_better_voter_takes_the_leaders_place():
    assert list(chosen(first=finding(NUMBER % 3 == 0), second=finding(POSITIVE)).union.voters) == ["second"]


def test_voters_that_find_different_sentences_are_joined():
    union = chosen(first=finding(NUMBER % 10 == 0), second=finding(NUMBER % 10 == 5, 1)).union
    assert list(union.voters) == ["first", "second"] and union.held_out.recall == 1


@pytest.mark.parametrize(("hit", "joins"), [(NUMBER % 10 == 5, True), (NUMBER % 10 == 1, False)])
def test_rules_join_only_where_they_help(hit, joins):
    assert chosen(0.9 * hit, first=finding(NUMBER % 10 == 0)).with_rules == joins


def test_a_voter_is_compared_only_where_it_was_held_out():
    partly = np.where(NUMBER < SIZE / 2, finding(POSITIVE), np.nan)
    union = chosen(first=finding(NUMBER % 3 == 0), second=partly).union
    assert list(union.voters) == ["second"] and union.held_out.examples == POSITIVE.sum() / 2


def test_calibration_finds_the_true_line():
    random = np.random.default_rng(0)
    logits = random.normal(0, 3, 20_000)
    positive = random.random(len(logits)) < expit(0.5 * logits - 1)
    assert calibrate(logits, positive, np.ones(len(logits)), Calibration()) == pytest.approx((0.5, -1), abs=0.05)
