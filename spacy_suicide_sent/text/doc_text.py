"""A Doc's text, quickly."""

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

_MOST_SPELLINGS = 50_000
# By hash: each token's text when no space follows it, and when one does.
_spellings: tuple[dict[int, str], dict[int, str]] = {}, {}


def text_of(doc: Doc) -> str:
    """As `doc.text`, which makes an object for each token and takes several times as long."""
    for known in _spellings:
        if len(known) > _MOST_SPELLINGS:
            known.clear()
    words, spaces = doc.to_array([ORTH, SPACY]).T.tolist()
    return "".join(
        [
            _spellings[space].get(word) or _spellings[space].setdefault(word, doc.vocab.strings[word] + " " * space)
            for word, space in zip(words, spaces, strict=True)
        ]
    )
