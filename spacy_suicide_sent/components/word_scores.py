"""`suicide_sent_word_scores`: a cognitive-emotional score for each token."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import pairwise, starmap

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..words.fitting import ScoreSettings, confidence, missing_seeds_in_words
from ..words.scores import FORMAT, ScoredTokens, WordScores, load_scores
from .base import SavedPipe
from .extension_registry import warn_of_taken
from .signed_results import Results
from .word_extensions import TABLES, WORD_EXTENSIONS, WORD_RECORD, WORD_RESULTS

TAG = "likert"


def _results(table: WordScores, tokens: ScoredTokens) -> list[Results]:
    """For each Doc: the offset, score and seed of each scored word, and a record of every word."""
    scored = tokens.score.nonzero()[0]
    offsets, scores = tokens.offset[scored].tolist(), tokens.score[scored].tolist()
    seeds = [table.seeds[row] for row in tokens.row[scored].tolist()]
    words = np.empty(len(tokens.row), WORD_RECORD)
    words["offset"], words["row"], words["score"] = tokens.offset, tokens.row, tokens.score
    scored_by_doc = starmap(slice, pairwise(scored.searchsorted(tokens.bounds).tolist()))
    words_by_doc = starmap(slice, pairwise(tokens.bounds.tolist()))
    return [
        {
            "offsets": offsets[own_scored],
            "scores": scores[own_scored],
            "seeds": seeds[own_scored],
            "words": words[own_words].tobytes(),
            "table": table.key,
        }
        for own_scored, own_words in zip(scored_by_doc, words_by_doc, strict=True)
    ]


def _results_again(table: WordScores, negation: bool, doc: Doc, text_starts: list[int]) -> Results:
    return _results(table, table.score_joined_texts(doc, text_starts, negation))[0]


class WordScorer(SavedPipe):
    saved_format = FORMAT

    def __init__(self, name: str, table: str, negation: bool) -> None:
        super().__init__(name)
        warn_of_taken(WORD_EXTENSIONS)
        self.negation = negation
        self._source = table
        self._table: WordScores | None = None
        with suppress(InputError):  # A saved pipeline brings its own table, and the path may be gone.
            self.table = load_scores(table)

    @property
    def table(self) -> WordScores:
        if self._table is None:
            self.table = load_scores(self._source)
        assert self._table
        return self._table

    @table.setter
    def table(self, table: WordScores) -> None:
        self._table = table
        self._announce()

    def _announce(self) -> None:
        """Lets the extensions find the table."""
        TABLES[self.table.key] = self.table
        for negation in (False, True):
            WORD_RESULTS.add_maker(self._signature(negation), partial(_results_again, self.table, negation))

    def _signature(self, negation: bool) -> str:
        return self.table.fingerprint + (" with negation" if negation else "")

    def annotate(self, docs: list[Doc]) -> None:
        self._announce()  # This process may have unpickled the component.
        table, signature = self.table, self._signature(self.negation)
        for doc, results in zip(docs, _results(table, table.score_tokens(docs, self.negation)), strict=True):
            WORD_RESULTS.write(doc, signature, results)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        vectors: str = "word2vec",
        seeds: str | None = None,
        neighbours: int = ScoreSettings.neighbours,
        antonyms: bool = ScoreSettings.antonyms,
        min_documents: int = ScoreSettings.min_documents,
        seed: int = ScoreSettings.seed,
    ) -> None:
        """Fit on the examples' texts, and the tags in `cats["likert"]`. With no corpus, keep the table."""
        docs = [example.reference for example in get_examples()]
        if len(docs) < 2:  # spaCy passes one dummy when there is no corpus.
            return
        self.refuse_streamed_corpus(nlp)
        is_tagged = any(TAG in doc.cats for doc in docs)
        levels = [confidence(doc.cats.get(TAG), f"example {i}") for i, doc in enumerate(docs, 1)] if is_tagged else None
        settings = ScoreSettings(
            vectors=vectors,
            seeds=seeds,
            language=docs[0].lang_,
            neighbours=neighbours,
            antonyms=antonyms,
            min_documents=min_documents,
            seed=seed,
        )
        self.table = settings.fit(docs, levels)
        if self.table.missing_seeds:
            warnings.warn(missing_seeds_in_words(self.table), stacklevel=2)

    def to_files(self) -> dict[str, bytes]:
        return self.table.to_files()

    def from_files(self, files: Mapping[str, bytes], name: str) -> None:
        self.table = WordScores.from_files(files, name)
