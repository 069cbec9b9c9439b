"""A Doc's text, quickly."""

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

_MOST_SPELLINGS = 200_000


class TextReader:
    """As `doc.text`, which makes an object for each token and costs more than counting the style markers does."""

    def __init__(self) -> None:
        self._bare: dict[int, str] = {}
        self._with_space: dict[int, str] = {}

    def text_of(self, doc: Doc) -> str:
        if len(self._bare) + len(self._with_space) > _MOST_SPELLINGS:
            self._bare, self._with_space = {}, {}
        words, spaces = doc.to_array([ORTH, SPACY]).T.tolist()
        by_space = (self._bare, self._with_space)
        return "".join(
            [
                by_space[space].get(word) or by_space[space].setdefault(word, doc.vocab.strings[word] + " " * space)
                for word, space in zip(words, spaces, strict=True)
            ]
        )
