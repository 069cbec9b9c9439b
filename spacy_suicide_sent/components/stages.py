"""The three voting stages of `suicide_sent`, as components of their own."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

from ..labelling.votes import Votes
from ..results.labellers import sign
from ..results.sentence_labels import SentenceLabels
from ..text.reading import read_words
from ..text.words import Words
from ..training_settings import TrainingSettings
from . import recorded_votes
from .labeller import Labeller

_VOTES = "votes"


class Stage(Labeller):
    """Adds its votes to those that earlier stages recorded on the Doc, and decides again."""

    def vote(self, words: Words) -> Votes:
        raise NotImplementedError

    def annotate(self, docs: list[Doc]) -> None:
        self.label_as(docs, self.spans_key)

    def label_as(self, docs: list[Doc], key: str) -> None:
        for doc in docs:
            words = read_words([doc], self.mode)
            earlier = doc.spans[key].attrs.get(_VOTES, {}) if key in doc.spans else {}
            recorded = {**earlier, **recorded_votes.to_plain(self.vote(words))}
            self._write(words, recorded_votes.from_plain(recorded), key)
            doc.spans[key].attrs[_VOTES] = recorded
            sign([doc], key, self.fingerprint, keep_earlier=bool(earlier))


class RuleStage(Stage):
    def vote(self, words: Words) -> Votes:
        return Votes(rules=self.label_model.rule_votes(words, self.label_model.rules.find(words)))

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:  # type: ignore[override]
        """Rules are not trained."""


class ClassifierStage(Stage):
    def vote(self, words: Words) -> Votes:
        return Votes(classifiers=self.label_model.classifier_votes(words, self.settings.threshold))


class LookupStage(Stage):
    def vote(self, words: Words) -> Votes:
        return Votes(lookup=self.label_model.lookup.vote(words) if self.label_model.lookup else None)

    def fit(self, corpus: list[SentenceLabels], settings: TrainingSettings) -> None:
        from ..training.systems import train_lookup

        self.label_model = train_lookup(corpus, self._starting_model(settings), settings, self.mode)
