"""Fits cognitive-emotional scores: equations 3 to 8."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array
from ..errors import InputError
from ..text.privacy import public_words
from .scores import WordScores
from .seeds import Seeds
from .vectors import TRAINED, WordVectors, load_vectors, nearest_rows, train_word2vec, unit_rows

# P(m) for each Likert answer, from 0, "all the time", to 5, "never"; and θ for each P(m).
CONFIDENCE = (2, 2, 2, 1, 1, 0)
_WEIGHTS = (1.0, 0.5, 1.0)
_LEAST_LEANING = 0.6  # Beside the average seed.


def confidence(tag: object, place: str) -> int:
    answers = {str(answer): level for answer, level in enumerate(CONFIDENCE)}
    if (answer := str(tag).strip().removesuffix(".0")) not in answers:
        raise InputError(f"{place}: a tag must be a whole number from 0 to 5")
    return answers[answer]


def leanings(units: Array, seed_rows: Array, signs: Array) -> Array:
    """Where each word lies on the axis that best parts the seeds, which lie at about -1 and 1."""
    from sklearn.linear_model import RidgeClassifier

    axis = RidgeClassifier(class_weight="balanced").fit(units[seed_rows], signs)
    return axis.decision_function(units)


def polarities(
    vectors: WordVectors, signs: Mapping[str, int], neighbours: int, antonyms: bool
) -> tuple[Array, list[str]]:
    """±σ(w) and η(w), equations 4 to 7 with θ = 1, for unit vectors.

    With `antonyms`, a word takes only seeds of the side that it clearly leans to.
    """
    seeds = [word for word in signs if word in vectors.rows]
    if not seeds:
        raise InputError("none of the seeds is in the vocabulary; check the language, or give other seeds")
    rows, sign = np.array([vectors.rows[word] for word in seeds]), np.array([signs[word] for word in seeds])
    found, cosines = nearest_rows(vectors.matrix[rows], vectors.matrix, neighbours, rows)
    is_edge = cosines > 0
    if antonyms and len(set(sign)) == 2:
        leaning = leanings(vectors.matrix, rows, sign)
        is_edge &= leaning[found] * sign[:, None] > _LEAST_LEANING * np.abs(leaning[rows]).mean()

    polarity, nearest = np.zeros(len(vectors.words), np.float32), [""] * len(vectors.words)
    edges = zip(cosines[is_edge].clip(max=1), found[is_edge], is_edge.nonzero()[0], strict=True)
    # The strongest edge to a word is written last, and the seeds themselves after that.
    for cosine, row, seed in sorted(edges) + [(1, row, seed) for seed, row in enumerate(rows)]:
        polarity[row], nearest[row] = sign[seed] * cosine, seeds[seed]
    return polarity, nearest


def written_words(doc: Doc) -> list[str]:
    return [token.text for token in doc if not (token.is_punct or token.is_space)]


@dataclass(frozen=True)
class ScoreSettings:
    """docs/words.md describes each."""

    vectors: str | WordVectors = TRAINED
    seeds: str | None = None
    language: str = "en"
    neighbours: int = 20
    antonyms: bool = True
    min_documents: int = 2
    seed: int = 0

    def fit(self, docs: Iterable[Doc], levels: Sequence[int] | None = None) -> WordScores:
        """`levels` holds each message's P(m), from `confidence`. Without them every weight is 1."""
        seeds = Seeds.read(self.seeds, self.language)
        written = [written_words(doc) for doc in docs]
        messages = [[word.lower() for word in words] for words in written]
        if not any(messages):
            raise InputError("the corpus has no words")
        vocabulary = public_words(written, self.min_documents).union(seeds.signs)
        source = train_word2vec(messages, self.seed) if self.vectors == TRAINED else self.vectors
        vectors = load_vectors(source, vocabulary)
        vectors.matrix = unit_rows(vectors.matrix)
        polarity, nearest = polarities(vectors, seeds.signs, self.neighbours, self.antonyms)

        occurrences, weights = Counter[str](), dict.fromkeys(vocabulary, 0.0)
        for message, level in zip(messages, [0] * len(messages) if levels is None else levels, strict=True):
            occurrences.update(message)
            for word in filter(vocabulary.__contains__, message):
                weights[word] += _WEIGHTS[level]
        # A seed with a pretrained vector need not be in the corpus.
        mean_weights = [weights[word] / occurrences[word] if word in occurrences else 1 for word in vectors.words]
        missing = [word for word in seeds.signs if word not in vectors.rows]
        scores = polarity * np.array(mean_weights, np.float32)
        return WordScores(vectors, scores, nearest, seeds.negators, seeds.scope_ends, missing)


def missing_seeds_in_words(table: WordScores, most: int = 40) -> str:
    missing = table.missing_seeds
    rest = ", and the others under missing_seeds in word_scores.json" if len(missing) > most else ""
    return f"{len(missing)} seed(s) are not in the vocabulary: {', '.join(missing[:most])}{rest}"
