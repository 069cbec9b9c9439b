"""Tokenises any text in linear time."""

import re
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc

_SHORT_TEXT = 1000
_LONG_RUN = re.compile(r"(?:[^\w\s]|_){50}")


def make_doc(nlp: Language, text: str) -> Doc:
    """spaCy's time grows with the square of a run of marks or emoji, so a long one is tokenised in parts."""
    cuts = [run.end() for run in _LONG_RUN.finditer(text)] if len(text) > _SHORT_TEXT else []
    if not cuts:
        return nlp.tokenizer(text)
    parts = [nlp.tokenizer(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    tokens = [token for part in parts for token in part]
    return Doc(nlp.vocab, [token.text for token in tokens], [bool(token.whitespace_) for token in tokens])
