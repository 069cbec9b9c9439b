"""A table of cognitive-emotional scores, and its use on text. Equation numbers are the paper's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from string import punctuation

import numpy as np
from spacy.attrs import IDX, LOWER
from spacy.tokens import Doc

from ..arrays import Array, KeyIndex, bounds_of
from ..file_format import SHIPPED, Format
from ..text.lexicon import common_vectors, word_list
from ..text.words import keys_of
from .seeds import Seeds
from .vectors import WordVectors, unit_rows

FORMAT = Format("word_scores", 1)
DEFAULT = "default"
SHIPPED_TABLE = SHIPPED / "word_scores.tsv"
NEGATED = -0.5  # "Not happy" is less than the opposite of "happy".
_NEGATION_REACH = 3
_MARKS = [*punctuation.replace("'", ""), "..", "...", "…", "--", "—", "\n", "\n\n"]
_NEGATOR, _SCOPE_END = 1, 2


@dataclass
class ScoredTokens:
    """The known words of a batch: each one's row in the table, character offset and score."""

    row: Array
    offset: Array
    score: Array
    bounds: Array


@dataclass(eq=False)
class WordScores:
    """`scores` holds s(w) for each word of `vectors`, which are of unit length. `seeds` holds η(w), or ""."""

    vectors: WordVectors
    scores: Array
    seeds: list[str]
    negators: list[str]
    scope_ends: list[str]
    missing_seeds: list[str] = field(default_factory=list)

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

    @cached_property
    def _lookup(self) -> tuple[KeyIndex, Array, Array]:
        """An index of every word that matters, with each one's row, or -1, and its part in negation."""
        roles = dict.fromkeys([*_MARKS, *self.scope_ends], _SCOPE_END) | dict.fromkeys(self.negators, _NEGATOR)
        forms = [*self.words, *(form for form in roles if form not in self.vectors.rows)]
        keys = keys_of(forms)
        order = keys.argsort()
        role = np.array([roles.get(form, 0) for form in forms], np.int8)[order]
        return (KeyIndex(keys[order]), np.append(np.where(order < len(self.words), order, -1), -1), np.append(role, 0))

    def score_tokens(self, docs: list[Doc], negation: bool = True) -> ScoredTokens:
        index, rows, roles = self._lookup
        arrays = [doc.to_array([LOWER, IDX]) for doc in docs]
        tokens = np.concatenate(arrays) if arrays else np.zeros((0, 2), np.uint64)
        found = index.find(np.ascontiguousarray(tokens[:, 0]))
        row, bounds = rows.take(found), bounds_of([len(array) for array in arrays])
        known = (row >= 0).nonzero()[0]
        score = self.scores.take(row.take(known))
        if negation:
            scored = score.nonzero()[0]
            score[scored[_negated(roles.take(found), known.take(scored), bounds)]] *= NEGATED
        return ScoredTokens(row.take(known), tokens[:, 1].take(known), score, known.searchsorted(bounds))

    def message_vectors(self, docs: list[Doc], negation: bool = True, scored: bool = True) -> Array:
        """R(m), equation 10, or without `scored` the plain mean vector. A message with no known word is zero."""
        from scipy.sparse import csr_matrix

        tokens = self.score_tokens(docs, negation)
        weights = tokens.score if scored else np.ones_like(tokens.score)
        sums = csr_matrix((weights, tokens.row, tokens.bounds), (len(docs), len(self.words))) @ self.vectors.matrix
        return sums / np.maximum(np.diff(tokens.bounds), 1)[:, None]

    def to_files(self) -> dict[str, bytes]:
        lists = {name: getattr(self, name) for name in ("words", "seeds", "negators", "scope_ends", "missing_seeds")}
        return FORMAT.pack(lists, {"scores": self.scores, "vectors": self.vectors.matrix})

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], name: str) -> "WordScores":
        lists, arrays = FORMAT.unpack(files, name)
        del lists["format_version"]
        return cls(WordVectors(lists.pop("words"), arrays["vectors"]), arrays["scores"], **lists)


def _negated(roles: Array, positions: Array, bounds: Array) -> Array:
    markers = np.append(-_NEGATION_REACH - 1, roles.nonzero()[0])
    marker = markers.take(markers.searchsorted(positions) - 1)
    doc_start = bounds.take(bounds.searchsorted(positions, "right") - 1)
    is_near = (positions - marker <= _NEGATION_REACH) & (marker >= doc_start)
    return is_near & (roles.take(marker, mode="clip") == _NEGATOR)


@cache
def _shipped() -> WordScores:
    rows, english = word_list("common"), Seeds.read()
    scores, seeds = np.zeros(len(rows), np.float32), [""] * len(rows)
    for line in SHIPPED_TABLE.read_text(encoding="utf-8").splitlines():
        word, score, seeds[rows[word]] = line.split("\t")
        scores[rows[word]] = float(score)
    vectors = WordVectors(list(rows), unit_rows(common_vectors()))
    return WordScores(vectors, scores, seeds, english.negators, english.scope_ends)


def load_scores(name: str | Path = DEFAULT) -> WordScores:
    """The bundled English table, or the one in a folder."""
    if name == DEFAULT:
        return _shipped()
    folder = FORMAT.folder(str(name), '"default" or a folder made by words fit')
    return WordScores.from_files(FORMAT.read(folder), str(name))
