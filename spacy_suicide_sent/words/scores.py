"""A table of cognitive-emotional scores, and its use on text. Equation numbers are the paper's."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from spacy.tokens import Doc

from ..arrays import Array, unit_rows
from ..file_format import SHIPPED, Format
from ..text.lexicon import common_vectors, word_list
from .negation import NegationFinder, NegationWords
from .reading import FormReader, Tokens
from .seeds import Seeds
from .vectors import WordVectors

FORMAT = Format("word_scores", 2)
DEFAULT = "default"
SHIPPED_TABLE = SHIPPED / "word_scores.tsv"
NEGATED = -0.5  # "Not happy" is less than the opposite of "happy".
_ROWS_BETWEEN_SAMPLES = 97


@dataclass
class ScoredTokens:
    """The words of a batch: each one's row in the table or -1, character offsets and score; and each Doc's bounds."""

    row: Array
    offset: Array
    end: Array
    score: Array
    bounds: Array


@dataclass(eq=False)
class WordScores:
    """`scores` holds s(w) for each word of `vectors`, which are of unit length. `seeds` holds η(w), or ""."""

    vectors: WordVectors
    scores: Array
    seeds: list[str]
    negation: NegationWords
    missing_seeds: list[str] = field(default_factory=list)
    _readers: dict[str, FormReader] = field(default_factory=dict, init=False, repr=False)

    @property
    def words(self) -> list[str]:
        return self.vectors.words

    @property
    def representations(self) -> Array:
        """R(w), equation 9."""
        return self.vectors.matrix * self.scores[:, None]

    def score_of(self, word: str) -> float:
        row = self.vectors.rows.get(word.lower())
        return 0.0 if row is None else float(self.scores[row])

    def scored_words_only(self) -> "WordScores":
        rows = self.scores.nonzero()[0].tolist()
        vectors = WordVectors([self.words[row] for row in rows], self.vectors.matrix[rows])
        return replace(self, vectors=vectors, scores=self.scores[rows], seeds=[self.seeds[row] for row in rows])

    @cached_property
    def key(self) -> str:
        """Names the scores and vectors. Saved Docs hold it, so it must stay as it is."""
        return hashlib.sha256(
            self.scores.tobytes() + self.vectors.matrix[::_ROWS_BETWEEN_SAMPLES].tobytes()
        ).hexdigest()[:16]

    @cached_property
    def fingerprint(self) -> str:
        """Names all that a text's scores depend on."""
        return hashlib.sha256(
            json.dumps([self.key, self.words, self.seeds, asdict(self.negation)]).encode()
        ).hexdigest()[:16]

    @cached_property
    def _forms(self) -> list[str]:
        """The table's words, so that a word's number is its row, and then the others that bear on negation."""
        return list(dict.fromkeys([*self.words, *self.negation.forms]))

    @cached_property
    def _negation_finder(self) -> NegationFinder:
        return NegationFinder(self.negation, self._forms)

    def _read(self, docs: list[Doc]) -> Tokens:
        language = docs[0].lang_ if docs else ""
        if language not in self._readers:
            self._readers[language] = FormReader(self._forms, language)
        return self._readers[language].read(docs)

    def _scored(self, tokens: Tokens, text_bounds: Array, negation: bool) -> ScoredTokens:
        is_known = tokens.form < len(self.words)
        score = self.scores.take(tokens.form, mode="clip") * is_known
        if negation:
            score[self._negation_finder.negated(tokens.form, score.nonzero()[0], text_bounds)] *= NEGATED
        words = (tokens.is_word | is_known).nonzero()[0]
        row = np.where(is_known, tokens.form, -1)
        return ScoredTokens(
            row[words], tokens.start[words], tokens.end[words], score[words], words.searchsorted(tokens.bounds)
        )

    def score_tokens(self, docs: list[Doc], negation: bool = True) -> ScoredTokens:
        tokens = self._read(docs)
        return self._scored(tokens, tokens.bounds, negation)

    def score_joined_texts(self, doc: Doc, text_starts: list[int], negation: bool = True) -> ScoredTokens:
        """For a Doc made of several texts, which start at these characters."""
        tokens = self._read([doc])
        return self._scored(tokens, np.union1d(tokens.bounds, tokens.start.searchsorted(text_starts)), negation)

    def message_vectors(self, docs: list[Doc], negation: bool = True, scored: bool = True) -> Array:
        """R(m), equation 10, or without `scored` the plain mean vector. A message with no known word is zero."""
        from scipy.sparse import csr_matrix

        tokens = self.score_tokens(docs, negation)
        known = (tokens.row >= 0).nonzero()[0]
        bounds = known.searchsorted(tokens.bounds)
        weights = tokens.score[known] if scored else np.ones(len(known), np.float32)
        sums = csr_matrix((weights, tokens.row[known], bounds), (len(docs), len(self.words))) @ self.vectors.matrix
        return sums / np.maximum(np.diff(bounds), 1)[:, None]

    def to_files(self) -> dict[str, bytes]:
        lists = {"words": self.words, "seeds": self.seeds, **asdict(self.negation), "missing_seeds": self.missing_seeds}
        return FORMAT.pack(lists, {"scores": self.scores, "vectors": self.vectors.matrix})

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], name: str) -> "WordScores":
        lists, arrays = FORMAT.unpack(files, name)
        negation = NegationWords(lists["negators"], lists["scope_ends"], lists.get("affirming", []))
        vectors = WordVectors(lists["words"], arrays["vectors"])
        return cls(vectors, arrays["scores"], lists["seeds"], negation, lists["missing_seeds"])


@cache
def _shipped() -> WordScores:
    rows, english = word_list("common"), Seeds.read()
    scores, seeds = np.zeros(len(rows), np.float32), [""] * len(rows)
    for line in SHIPPED_TABLE.read_text(encoding="utf-8").splitlines():
        word, score, seeds[rows[word]] = line.split("\t")
        scores[rows[word]] = float(score)
    vectors = WordVectors(list(rows), unit_rows(common_vectors()))
    return WordScores(vectors, scores, seeds, english.negation)


def load_scores(name: str | Path = DEFAULT) -> WordScores:
    """The bundled English table, or the one in a folder."""
    if name == DEFAULT:
        return _shipped()
    folder = FORMAT.folder(str(name), '"default" or a folder made by words fit')
    return WordScores.from_files(FORMAT.read(folder), str(name))
