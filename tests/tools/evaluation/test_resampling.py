import tracemalloc

import numpy as np
import pytest

from corpus_tools.evaluation.resampling import RESAMPLES, bootstrap_totals, paired_p_value


@pytest.mark.parametrize(("better", "p_value"), [(0, 1), (1, 1), (2, 2 / 4), (5, 2 / 32)])
def test_few_differences_give_the_sign_tests_exact_p_value(better, p_value):
    first, second = np.zeros((30, 1)), np.zeros((30, 1))
    second[:better] = 1
    assert paired_p_value(first, second, lambda one, other: (other - one).sum(), seed=0) == p_value


def test_the_bootstrap_never_holds_every_sample():
    table = np.ones((20_000, 2, 3))
    tracemalloc.start()
    totals = bootstrap_totals(table, seed=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert totals.shape == (RESAMPLES, 2, 3) and (totals == len(table)).all()
    assert peak < 100e6
