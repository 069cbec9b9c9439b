"""Fits cognitive-emotional scores: equations 3 to 8."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array, unit_rows
from ..errors import InputError
from ..text.repairs import repaired
from ..text.tokenising import make_doc
from .privacy import PublicWords
from .scores import WordScores
from .seeds import Seeds
from .spelling import contraction_parts
from .vectors import TRAINED, WordVectors, blank, load_vectors, nearest_rows, train_word2vec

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


def _messages(docs: list[Doc], language: str) -> list[list[str]]:
    """The lower-case words of each, with any damage repaired."""
    nlp, messages = cache(lambda: blank(language)), []  # It is slow to make, and most corpora need none.
    for doc in docs:
        written = doc.text
        tokens = doc if (meant := repaired(written)) == written else make_doc(nlp(), meant)
        messages.append([token.lower_ for token in tokens if not (token.is_punct or token.is_space)])
    return messages


def _mean_weights(words: list[str], messages: list[list[str]], levels: Sequence[int]) -> Array:
    """The mean θ over each word's occurrences. A seed with a pretrained vector need have none, and then weighs 1."""
    occurrences, weights = Counter[str](), defaultdict[str, float](float)
    for message, level in zip(messages, levels, strict=True):
        occurrences.update(message)
        for word in message:
            weights[word] += _WEIGHTS[level]
    return np.array([weights[word] / occurrences[word] if word in occurrences else 1 for word in words], np.float32)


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
        seeds, docs = Seeds.read(self.seeds, self.language), list(docs)
        messages = _messages(docs, self.language)
        if not any(messages):
            raise InputError("the corpus has no words")
        vectors = self._vectors(messages, PublicWords((doc.text for doc in docs), self.min_documents), seeds)
        polarity, nearest = polarities(vectors, seeds.signs, self.neighbours, self.antonyms)
        weights = _mean_weights(vectors.words, messages, [0] * len(messages) if levels is None else levels)
        missing = [word for word in seeds.signs if word not in vectors.rows]
        return WordScores(vectors, polarity * weights, nearest, seeds.negation, missing)

    def _vectors(self, messages: list[list[str]], public: PublicWords, seeds: Seeds) -> WordVectors:
        """Of unit length, for the words that may be saved."""
        stumps = contraction_parts(self.language)  # Such as the "ca" and "n't" of "can't".
        is_trained = self.vectors == TRAINED
        vocabulary = {
            word for word in set().union(*messages) if word in public or (word in stumps and not public.withholds(word))
        }
        # A trained vector would show that the corpus holds the word, so "Hope" must not pass as a seed.
        vocabulary.update(seed for seed in seeds.signs if not (is_trained and public.withholds(seed)))
        vectors = load_vectors(train_word2vec(messages, self.seed) if is_trained else self.vectors, vocabulary)
        return WordVectors(vectors.words, unit_rows(vectors.matrix))


def missing_seeds_in_words(table: WordScores, most: int = 40) -> str:
    missing = table.missing_seeds
    rest = ", and the others under missing_seeds in word_scores.json" if len(missing) > most else ""
    return f"{len(missing)} seed(s) are not in the vocabulary: {', '.join(missing[:most])}{rest}"
