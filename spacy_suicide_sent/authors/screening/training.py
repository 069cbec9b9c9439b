"""Trains a screening model from labelled histories."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from ...arrays import Array, bounds_of
from ...dictionaries.tokens import folded, words_of
from ...labelling.loading import load_model
from ...text.repairs import repaired
from ...words.scores import load_scores
from ...words.vectors import blank
from ..markers import StyleCounter
from .default import checkpoints, fit_default
from .features import AuthorFeatures, choose_terms
from .feelings import Feelings
from .histories import History, labels_of
from .model import ScreeningModel
from .paper import fit_adaboost, fit_distance, fit_svm, segment_markers
from .paragraph_vectors import ParagraphVectors
from .scorers import Scorer
from .settings import ScreeningSettings


def _features(histories: Sequence[History], settings: ScreeningSettings) -> AuthorFeatures:
    counter, system = StyleCounter.of(settings.language, settings.dictionaries), settings.system
    if system == "distance":
        return AuthorFeatures(counter, [], np.zeros(0, np.float32))
    stop_words = map(folded, blank(settings.language).Defaults.stop_words if system != "default" else ())
    features = AuthorFeatures(counter, *choose_terms(histories, set(stop_words)))
    if system == "default":
        features.rate_power = 0.5  # Rates are skewed.
        entries = counter.dictionaries[0].entries
        features.self_words = [term for term, weights in entries.items() if weights.get("first_singular")]
        if settings.language == "en":
            features.feelings = Feelings(load_model("fast"), load_scores().scored_words_only())
    elif system in ("paper-2", "paper-3"):
        writings = [words_of(repaired(text)) for history in histories for text in history.writings]
        counts = np.asarray(features.term_counts(writings).sum(axis=0, dtype=np.int64))[0]
        features.paragraphs = ParagraphVectors.fit(writings, features.terms, counts, settings.seed)
    return features


def _running_sums(counts: csr_matrix, ends: Array) -> Array:
    """The sum of the rows before each of `ends`."""
    return (csr_matrix(np.arange(counts.shape[0]) < ends[:, None], dtype=np.float32) @ counts).toarray()


@threadpool_limits.wrap(1, "blas")
def train_screening(histories: Sequence[History], settings: ScreeningSettings | None = None) -> ScreeningModel:
    settings = settings or ScreeningSettings()
    labels = labels_of(histories, fewest=2)
    features, system = _features(histories, settings), settings.system
    counts = features.counts([text for history in histories for text in history.writings])
    bounds = bounds_of([len(history.writings) for history in histories])
    by_author = csr_matrix((np.ones(bounds[-1], np.float32), np.arange(bounds[-1]), bounds), (len(labels), bounds[-1]))
    sums = (by_author @ counts).toarray()
    features.set_prior(sums)
    profiles = features.profiles(sums)

    def early(author: int) -> tuple[Array, Array]:
        ends = checkpoints(len(histories[author].writings))
        return ends, features.profiles(_running_sums(counts[bounds[author] : bounds[author + 1]], ends))

    if system == "default":
        return fit_default(features, profiles, labels, early, settings.seed)
    scorers: list[Scorer] = []
    if system == "distance":
        markers, authors = segment_markers(histories, features.counter)
        scorers.append(fit_distance(markers, labels[authors], features.counter.names, settings.normality))
    if system in ("paper-1", "paper-3"):
        scorers.append(fit_svm(profiles, labels, features.first_term, settings.seed))
    if system in ("paper-2", "paper-3"):
        scorers.append(fit_adaboost(profiles, labels, settings.seed))
    return ScreeningModel(system, features, scorers)
