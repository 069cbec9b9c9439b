from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from spacy_suicide_sent.arrays import unit_rows
from spacy_suicide_sent.words.clustering import HyperoctantClustering, coherence, gray_order


def blobs(seed, dimensions, spread, size=120):
    random = np.random.default_rng(seed)
    truth = random.integers(4, size=size)
    return random.normal(size=(4, dimensions))[truth] + spread * random.normal(size=(size, dimensions)), truth


def diameter(points):
    units = unit_rows(points)
    return np.arccos((units @ units.T).min().clip(-1, 1))


def test_the_walk_flips_one_sign_at_a_time_from_the_all_negative_vertex():
    vertices = np.array(list(product([False, True], repeat=4)))
    walk = vertices[gray_order(vertices)]
    assert not walk[0].any() and ((walk[1:] != walk[:-1]).sum(axis=1) == 1).all()


@given(
    st.integers(0, 999),
    st.sampled_from([2, 5, 100]),
    st.sampled_from([0, 0.3, 3]),
    st.builds(HyperoctantClustering, st.none() | st.floats(0.5, 30), st.floats(0.1, 3), rotate=st.booleans()),
)
def test_definition_1_and_proposition_1(seed, dimensions, spread, clusterer):
    points, _ = blobs(seed, dimensions, spread)
    points[0] = 0
    labels = clusterer.fit_predict(points)
    scores = np.random.default_rng(seed).choice([-1, -0.4, 0, 0.7], len(points))
    assert labels[0] == -1
    for label in range(labels.max() + 1):
        members = labels == label
        assert members.sum() > 1
        assert diameter(points[members]) <= min(clusterer.max_diameter, members.sum() / clusterer.density_)
        assert diameter(points[members]) < np.pi / 2
        if (scored := members & (scores != 0)).any():
            assert diameter(points[scored]) <= diameter(points[scored] * scores[scored, None]) + 1e-6


def test_it_finds_clear_clusters_with_no_settings():
    points, truth = blobs(0, 100, 0.4, 400)
    labels = HyperoctantClustering().fit_predict(points)
    assert adjusted_rand_score(truth, labels) > 0.9 and coherence(points, labels) > 0.8


@pytest.mark.filterwarnings("ignore")
def test_it_is_a_scikit_learn_clusterer():
    assert check_estimator(HyperoctantClustering())
