"""Word vectors: trained on a corpus, or read from a spaCy pipeline or a word2vec or GloVe file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import spacy

from ..arrays import Array, unit_rows
from ..errors import InputError
from ..extras import require
from ..text.lexicon import common_vectors, word_list
from .vector_files import read_vector_file

TRAINED, BUNDLED = "word2vec", "bundled"
_SIMILARITIES_AT_ONCE = 8_000_000


def nearest_rows(queries: Array, rows: Array, count: int, own: Array | None = None) -> tuple[Array, Array]:
    """For each unit query, its nearest unit rows and their cosines, nearest first. `own` is a row to pass over."""
    count = min(count, len(rows) - (own is not None))
    found, cosines = np.zeros((len(queries), count), np.int64), np.zeros((len(queries), count), rows.dtype)
    step = max(_SIMILARITIES_AT_ONCE // max(len(rows), 1), 1)
    for start in range(0, len(queries) if count else 0, step):
        block = slice(start, start + step)
        similar = queries[block] @ rows.T
        if own is not None:
            similar[np.arange(len(similar)), own[block]] = -np.inf
        best = similar.argpartition(-count)[:, -count:]
        found[block] = np.take_along_axis(best, (-np.take_along_axis(similar, best, 1)).argsort(kind="stable"), 1)
        cosines[block] = np.take_along_axis(similar, found[block], 1)
    return found, cosines


@dataclass
class WordVectors:
    words: list[str]
    matrix: Array

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def among(self, words: Collection[str]) -> "WordVectors":
        kept = [row for row, word in enumerate(self.words) if word in words]
        return WordVectors([self.words[row] for row in kept], self.matrix[kept])

    def _row(self, word: str) -> int:
        if word.lower() not in self.rows:
            raise InputError("a word that was asked for has no vector")
        return self.rows[word.lower()]

    def similarity(self, one: str, other: str) -> float:
        first, second = unit_rows(self.matrix[[self._row(one), self._row(other)]])
        return float(first @ second)

    def nearest(self, word: str, count: int = 10) -> list[tuple[str, float]]:
        units, own = unit_rows(self.matrix), np.array([self._row(word)])
        [found], [cosines] = nearest_rows(units[own], units, count, own)
        return [(self.words[row], float(cosine)) for row, cosine in zip(found, cosines, strict=True)]

    def to_word2vec(self, path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            print(*self.matrix.shape, file=file)
            for word, vector in zip(self.words, self.matrix.tolist(), strict=True):
                print(word, *(f"{value:.6g}" for value in vector), file=file)

    def to_spacy(self, path: Path, language: str = "en") -> None:
        nlp = blank(language)
        keys = [nlp.vocab.strings.add(word) for word in self.words]
        nlp.vocab.vectors = spacy.vectors.Vectors(
            strings=nlp.vocab.strings, data=self.matrix.astype(np.float32), keys=keys
        )
        nlp.to_disk(path)


def blank(language: str) -> spacy.Language:
    try:
        return spacy.blank(language)
    except ImportError:
        raise InputError(f'spaCy has no tokenizer for "{language}"; give a code such as en, es or ru') from None


def train_word2vec(messages: Sequence[list[str]], seed: int = 0, size: int = 100, epochs: int = 30) -> WordVectors:
    """With the paper's settings, but one worker, so that a seed gives the same vectors."""
    require("words", "gensim")
    from gensim.models.word2vec import MAX_WORDS_IN_BATCH, Word2Vec

    # gensim drops the rest of a longer message.
    parts = [m[i : i + MAX_WORDS_IN_BATCH] for m in messages for i in range(0, len(m), MAX_WORDS_IN_BATCH)]
    model = Word2Vec(parts, vector_size=size, window=5, min_count=1, epochs=epochs, workers=1, seed=seed)
    return WordVectors(list(model.wv.index_to_key), model.wv.vectors)


def _from_pipeline(name: str, wanted: Collection[str]) -> dict[str, Array]:
    try:
        vocab = spacy.load(name, exclude=["tagger", "parser", "ner", "lemmatizer", "senter", "tok2vec"]).vocab
    except OSError:
        raise InputError(f"{name}: not a vector file, an installed spaCy pipeline or the folder of one") from None
    return {word: vocab.get_vector(word) for word in wanted if vocab.has_vector(word)}


def load_vectors(source: str | WordVectors, wanted: Collection[str]) -> WordVectors:
    """The vectors of those lower-case `wanted` words that have one. A capitalised entry stands in for a missing one."""
    if isinstance(source, WordVectors):
        found = dict(zip(source.words, source.matrix, strict=True))
    elif source == BUNDLED:
        found = dict(zip(word_list("common"), common_vectors(), strict=True))
    elif (path := Path(source)).is_file():
        found = read_vector_file(path, wanted)
    else:
        found = _from_pipeline(source, wanted)
    found = {word.lower(): vector for word, vector in reversed(found.items())} | found
    words = sorted(word for word in wanted if word in found and found[word].any())
    if not words:
        raise InputError(f"{source if isinstance(source, str) else 'the vectors'}: no word of the corpus has a vector")
    return WordVectors(words, np.array([found[word] for word in words], np.float32))
