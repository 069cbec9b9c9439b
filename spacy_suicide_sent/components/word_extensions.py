"""The word-score and style extensions: views of what `doc.spans` holds."""

from bisect import bisect_left
from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..errors import InputError
from ..span_groups import STYLE, WORD_SCORES
from .extension_registry import register_getter
from .signed_results import SignedResults

if TYPE_CHECKING:
    from ..words.scores import WordScores

WORD_RESULTS = SignedResults(WORD_SCORES, "suicide_sent_word_scores")
STYLE_RESULTS = SignedResults(STYLE, "suicide_sent_style")
WORD_EXTENSIONS = ("cognitive_score", "cognitive_seed", "cognitive_vector")
STYLE_EXTENSIONS = ("style_markers",)

# The tables in use, by the key that their Docs hold. A vector for each Doc would cost more than the scoring.
TABLES: dict[str, "WordScores"] = {}
# Each word of a Doc: its character offset, its row in the table or -1, and its score.
WORD_RECORD = np.dtype([("offset", "<i4"), ("row", "<i4"), ("score", "<f4")])


class _ScoredText:
    """The words that start within a Token, Span or Doc. They are found by character, so retokenising moves none."""

    def __init__(self, text: Doc | Span | Token) -> None:
        self._tokens = text.doc[text.i : text.i + 1] if isinstance(text, Token) else text[:]
        self._results = WORD_RESULTS.read(text.doc) or {"offsets": [], "scores": [], "seeds": []}
        self._start, self._end = self._tokens.start_char, self._tokens.end_char
        offsets = self._results["offsets"]
        scored = slice(bisect_left(offsets, self._start), bisect_left(offsets, self._end))
        self._offsets = offsets[scored]
        self.scores, self.seeds = self._results["scores"][scored], self._results["seeds"][scored]

    @property
    def table(self) -> "WordScores":
        if self._results.get("table") not in TABLES:
            raise InputError(
                "cognitive_vector needs a loaded pipeline with the suicide_sent_word_scores that scored this Doc"
            )
        return TABLES[self._results["table"]]

    def words(self, rows: dict[str, int]) -> np.ndarray:
        """A Doc from version 0.1 lists no words, which are then its tokens, with these rows."""
        if "words" not in self._results:
            tokens = (token for token in self._tokens if not (token.is_punct or token.is_space))
            scores = dict(zip(self._offsets, self.scores, strict=True))
            records = [(token.idx, rows.get(token.lower_, -1), scores.get(token.idx, 0)) for token in tokens]
            return np.array(records, WORD_RECORD)
        words = np.frombuffer(self._results["words"], WORD_RECORD)
        return words[bisect_left(words["offset"], self._start) : bisect_left(words["offset"], self._end)]


def get_score(text: Doc | Span | Token) -> float:
    scored = _ScoredText(text)
    return sum(scored.scores) / max(len(scored.words({})), 1) if scored.scores else 0.0


def get_seed(token: Token) -> str | None:
    """A merged token has that of its strongest word."""
    scored = _ScoredText(token)
    return scored.seeds[np.abs(scored.scores).argmax()] if scored.scores else None


def get_vector(text: Doc | Span) -> np.ndarray:
    scored = _ScoredText(text)
    vectors = scored.table.vectors
    words = scored.words(vectors.rows)
    known = words[words["row"] >= 0]
    return known["score"] @ vectors.matrix[known["row"]] / max(len(known), 1)


def get_style_markers(doc: Doc) -> dict[str, float]:
    results = STYLE_RESULTS.read(doc)
    return {} if results is None else dict(zip(results["names"], results["values"], strict=True))


def register_word_extensions() -> None:
    register_getter(Doc, "style_markers", get_style_markers)
    register_getter(Token, "cognitive_seed", get_seed)
    for kind in (Token, Span, Doc):
        register_getter(kind, "cognitive_score", get_score)
    for kind in (Span, Doc):
        register_getter(kind, "cognitive_vector", get_vector)
