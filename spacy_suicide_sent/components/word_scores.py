"""`suicide_sent_word_scores`: a cognitive-emotional score for each token."""

import hashlib
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example

from ..errors import InputError
from ..span_groups import WORD_SCORES
from ..words.fitting import ScoreSettings, confidence, missing_seeds_in_words
from ..words.scores import FORMAT, WordScores, load_scores
from .base import SavedPipe
from .word_extensions import TABLES

TAG = "likert"


class WordScorer(SavedPipe):
    saved_format = FORMAT

    def __init__(self, name: str, table: str, negation: bool) -> None:
        super().__init__(name)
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
        self._table, self._seeds = table, np.array(table.seeds, object)
        self._key = hashlib.sha256(table.scores.tobytes() + table.vectors.matrix[::97].tobytes()).hexdigest()[:16]
        TABLES[self._key] = table

    def annotate(self, docs: list[Doc]) -> None:
        tokens = self.table.score_tokens(docs, self.negation)
        scored = tokens.score.nonzero()[0]
        offsets, scores = tokens.offset.take(scored).tolist(), tokens.score.take(scored).tolist()
        seeds, bounds = (
            self._seeds.take(tokens.row.take(scored)).tolist(),
            scored.searchsorted(tokens.bounds).tolist(),
        )
        for doc, low, high in zip(docs, bounds, bounds[1:], strict=False):
            group = doc.spans.data[WORD_SCORES] = SpanGroup(doc, name=WORD_SCORES)
            group.attrs.update(
                offsets=offsets[low:high], scores=scores[low:high], seeds=seeds[low:high], table=self._key
            )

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
        settings = ScoreSettings(vectors, seeds, docs[0].lang_, neighbours, antonyms, min_documents, seed)
        self.table = settings.fit(docs, levels)
        if self.table.missing_seeds:
            warnings.warn(missing_seeds_in_words(self.table), stacklevel=2)

    def to_files(self) -> dict[str, bytes]:
        return self.table.to_files()

    def from_files(self, files: Mapping[str, bytes], name: str) -> None:
        self.table = WordScores.from_files(files, name)
