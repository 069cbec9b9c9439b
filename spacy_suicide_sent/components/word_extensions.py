"""The word-score and style extensions: views of what `doc.spans` holds."""

from bisect import bisect_left
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..errors import InputError
from ..span_groups import STYLE, WORD_SCORES

# The tables in use, by the key that their Docs hold. A vector for each Doc would cost more than the scoring.
TABLES: dict[str, Any] = {}


def _recorded(token: Token, name: str) -> Any:
    group = token.doc.spans.get(WORD_SCORES)
    offsets = () if group is None else group.attrs["offsets"]
    place = bisect_left(offsets, token.idx)
    return token.doc.spans[WORD_SCORES].attrs[name][place] if token.idx in offsets[place : place + 1] else None


def get_score(token: Token) -> float:
    return _recorded(token, "scores") or 0.0


def get_seed(token: Token) -> str | None:
    return _recorded(token, "seeds")


def get_mean_score(tokens: Doc | Span) -> float:
    scores = [get_score(token) for token in tokens if not (token.is_punct or token.is_space)]
    return sum(scores) / max(len(scores), 1)


def get_vector(tokens: Doc | Span) -> np.ndarray:
    group = tokens.doc.spans.get(WORD_SCORES)
    if group is None or group.attrs["table"] not in TABLES:
        raise InputError(
            "cognitive_vector needs a loaded pipeline with the suicide_sent_word_scores that scored this Doc"
        )
    vectors = TABLES[group.attrs["table"]].vectors
    known = [token for token in tokens if token.lower_ in vectors.rows]
    scores = np.array([get_score(token) for token in known], np.float32)
    return scores @ vectors.matrix[[vectors.rows[token.lower_] for token in known]] / max(len(known), 1)


def get_style_markers(doc: Doc) -> dict[str, float]:
    group = doc.spans.get(STYLE)
    return {} if group is None else dict(zip(group.attrs["names"], group.attrs["values"], strict=True))


def register_word_extensions() -> None:
    Doc.set_extension("style_markers", getter=get_style_markers, force=True)
    Token.set_extension("cognitive_score", getter=get_score, force=True)
    Token.set_extension("cognitive_seed", getter=get_seed, force=True)
    for kind in (Span, Doc):
        kind.set_extension("cognitive_score", getter=get_mean_score, force=True)
        kind.set_extension("cognitive_vector", getter=get_vector, force=True)
