"""What the sentence emotions and the word scores say of each writing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Array, owners, sum_runs
from ...labelling.model import Model
from ...labelling.votes import decide
from ...text.fresh_pipeline import FreshPipeline
from ...text.reading import read_words
from ...text.tokenising import make_doc
from ...words.scores import WordScores


@dataclass
class Feelings:
    emotions: Model
    word_scores: WordScores
    _pipeline: FreshPipeline = field(default_factory=FreshPipeline, repr=False)

    @property
    def names(self) -> list[str]:
        return [*(f"emotion {label}" for label in self.emotions.labels), "positive words", "negative words"]

    def sums(self, texts: Sequence[str]) -> Array:
        """Each label's scores summed over sentences, then the positive and the negative word scores."""
        nlp = self._pipeline.for_batch()
        docs = [make_doc(nlp, text) for text in texts]
        tokens, words = self.word_scores.score_tokens(docs), read_words(docs)
        scores = decide(self.emotions.vote(words), words.blank).scores.astype(np.float32)
        signed = [np.bincount(owners(tokens.bounds), (s * tokens.score).clip(0), len(docs)) for s in (1, -1)]
        return np.column_stack([sum_runs(scores, words.sentences.doc_bounds), *signed])
