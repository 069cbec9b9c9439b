"""Writings as counts that add up, so that an author is one running sum and a round costs only its new writings."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix, hstack, vstack

from ...arrays import Array, bounds_of
from ...dictionaries.tokens import words_of
from ...errors import InputError
from ...text.repairs import repaired
from ...words.privacy import PublicWords
from ..markers import StyleCounter
from ..spelling_counts import DISTINCT_WORDS, WORDS
from . import paragraph_vectors
from .feelings import Feelings
from .histories import History

MOST_TERMS = 5000
_FEWEST_AUTHORS = 3
_SENTENCE_END = re.compile(r"[.!?]|\n\n")
_CHARACTERS_AT_ONCE = 100_000
# An author's rates start from the corpus's, as if from so many words, so that a first short post is not extreme.
_PRIOR_WORDS = 20


def choose_terms(histories: Sequence[History], stop_words: Collection[str]) -> tuple[list[str], Array]:
    """The words that most authors use, never a name or a number, and their inverse document frequencies."""
    texts = ["\n\n".join(history.writings) for history in histories]
    public = set(PublicWords(texts, _FEWEST_AUTHORS)).difference(stop_words)
    authors = Counter(word for text in texts for word in public.intersection(words_of(repaired(text))))
    ranked = sorted(authors, key=lambda word: (-authors[word], word))[:MOST_TERMS]
    terms = [word for word in ranked if authors[word] >= min(_FEWEST_AUTHORS, len(histories) // 2)]
    if not terms:
        raise InputError(f"{histories[0].place}: the authors have no words in common to learn from")
    return terms, np.log((len(histories) + 1) / np.array([authors[word] + 1 for word in terms], np.float32)) + 1


@dataclass
class AuthorFeatures:
    """Columns: the style counts, the feelings, the paragraph vectors, then the terms. `prior` is set by training.

    With `self_words`, terms count only in sentences that hold one, which parts what authors say of themselves from
    what they say to others.
    """

    counter: StyleCounter
    terms: list[str]
    idf: Array
    feelings: Feelings | None = None
    paragraphs: paragraph_vectors.ParagraphVectors | None = None
    self_words: list[str] = field(default_factory=list)
    rate_power: float = 1.0
    prior: Array = field(default_factory=lambda: np.zeros(1, np.float32))

    @cached_property
    def names(self) -> list[str]:
        feelings = self.feelings.names if self.feelings else []
        paragraphs = paragraph_vectors.NAMES if self.paragraphs else []
        return [*self.counter.names, *feelings, *paragraphs, *(f'word "{term}"' for term in self.terms)]

    @property
    def first_term(self) -> int:
        """The columns before it are rates."""
        return len(self.names) - len(self.terms)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def term_counts(self, writings: Sequence[list[str]]) -> csr_matrix:
        found = [[self._columns[word] for word in words if word in self._columns] for words in writings]
        bounds, columns = bounds_of(list(map(len, found))), [column for row in found for column in row]
        return csr_matrix((np.ones(len(columns), np.float32), columns, bounds), (len(found), len(self.terms)))

    def counts(self, texts: Sequence[str]) -> csr_matrix:
        batch = np.cumsum([len(text) + 50 for text in texts]) // _CHARACTERS_AT_ONCE
        cuts = [0, *(np.diff(batch).nonzero()[0] + 1).tolist(), len(texts)]
        batches = [self._counts(texts[start:end]) for start, end in pairwise(cuts) if end > start]
        return vstack(batches, "csr") if batches else csr_matrix((0, len(self.names)), dtype=np.float32)

    def _words(self, text: str) -> list[str]:
        if not self.self_words:
            return words_of(text)
        sentences, own = map(words_of, _SENTENCE_END.split(text)), set(self.self_words)
        return [word for words in sentences if not own.isdisjoint(words) for word in words]

    def _counts(self, texts: Sequence[str]) -> csr_matrix:
        writings, style = [self._words(repaired(text)) for text in texts], self.counter.counts(texts)
        style[:, DISTINCT_WORDS] = 0  # They do not add up.
        rates = [style]
        if self.feelings:
            rates.append(self.feelings.sums(texts))
        if self.paragraphs:
            rates.append(self.paragraphs.infer(writings) * style[:, WORDS, None])
        return hstack([csr_matrix(np.hstack(rates), dtype=np.float32), self.term_counts(writings)], "csr")

    def set_prior(self, sums: Array) -> None:
        pooled = sums[:, : self.first_term].sum(axis=0)
        self.prior = pooled * _PRIOR_WORDS / pooled[WORDS]

    def profiles(self, sums: Array) -> Array:
        """From summed counts to what a scorer reads: rates per hundred words, and TF-IDF of unit length."""
        profiles = np.empty(sums.shape, np.float32)
        profiles[:, : self.first_term] = self.counter.markers(sums[:, : self.first_term] + self.prior)
        if self.rate_power != 1:
            profiles[:, : self.first_term] = profiles[:, : self.first_term].clip(0) ** self.rate_power
        profiles[:, WORDS] = 0  # How much an author has written depends on when they are asked.
        weights = np.log1p(sums[:, self.first_term :], out=profiles[:, self.first_term :])
        weights *= self.idf
        weights /= np.sqrt(np.einsum("ij,ij->i", weights, weights)).clip(1e-9)[:, None]
        return profiles
