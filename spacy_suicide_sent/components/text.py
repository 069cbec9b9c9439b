"""The components that need no model."""

from spacy.tokens import Doc

from ..text.reading import read_words
from ..text.sentences import find_sentences
from .base import BatchPipe


class SentenceSplitter(BatchPipe):
    def annotate(self, docs: list[Doc]) -> None:
        find_sentences(docs, self.mode)


class PlaceholderFinder(BatchPipe):
    def annotate(self, docs: list[Doc]) -> None:
        read_words(docs, self.mode)
