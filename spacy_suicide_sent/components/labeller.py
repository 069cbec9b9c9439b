"""The components that hold a model: `suicide_sent`, and its three voting stages one by one."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..labelling import model_files as storage
from ..labelling.model import Model
from ..labelling.votes import Votes, decide
from ..span_groups import EMOTIONS
from ..text.reading import read_words
from ..text.words import Words
from ..training_settings import TrainingSettings
from .base import SavedPipe
from .results import add_votes, write_verdict


class ModelPipe(SavedPipe):
    saved_format = storage.FORMAT

    def __init__(
        self,
        name: str,
        model: str,
        sentences: str,
        scorer: Callable,
        threshold: float | None = None,
        rules: Sequence[str] = (storage.MODELS_OWN_RULES,),
        encoder_base: str | None = None,
    ) -> None:
        super().__init__(name, sentences)
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"threshold must be above 0 and at most 1, not {threshold}")
        self.scorer = scorer
        self.threshold = threshold
        self._source, self._rule_sources, self._encoder_base = model, rules, encoder_base
        self._model: Model | None = None

    @property
    def emotion_model(self) -> Model:
        # Read on first use: a saved pipeline brings its own model, and the paths in its config may be gone.
        if self._model is None:
            self._model = self._configured(self._source)
        return self._model

    @emotion_model.setter
    def emotion_model(self, model: Model) -> None:
        self._model = model.with_encoder_base(self._encoder_base)

    def _configured(self, source: str) -> Model:
        return storage.with_rules(storage.load_model(source), self._rule_sources).with_encoder_base(self._encoder_base)

    @property
    def labels(self) -> tuple[str, ...]:
        try:
            return self.emotion_model.labels
        except InputError:  # `spacy.load` asks before it has read the saved model.
            return ()

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        system: str | None = None,
        base: str | None = None,
        min_documents: int = TrainingSettings.min_documents,
        ripper: Sequence[str] = TrainingSettings.ripper,
        folds: int = TrainingSettings.folds,
        seed: int = TrainingSettings.seed,
        epochs: float = TrainingSettings.epochs,
        encoder_layers: int | None = None,
    ) -> None:
        """Train on the examples' reference Docs. With no labelled example, keep the configured model."""
        examples = list(get_examples())
        docs = [example.reference.copy() for example in examples if EMOTIONS in example.reference.spans]
        if not docs:
            missing = f'no example has doc.spans["{EMOTIONS}"] (gold_preproc and max_length drop it)'
            if system or base:
                raise InputError(f"cannot train {self.name}: {missing}")
            if len(examples) > 1:  # spaCy passes one dummy when there is no corpus.
                warnings.warn(f"{self.name} was not trained: {missing}", stacklevel=2)
            return
        self.refuse_streamed_corpus(nlp)
        settings = TrainingSettings(
            system, min_documents, tuple(ripper), folds, seed, epochs, self._encoder_base, encoder_layers
        )
        self.fit(docs, settings, base)

    def fit(self, docs: list[Doc], settings: TrainingSettings, base: str | None = None) -> None:
        from ..training.systems import train

        start = self._configured(base) if base else None
        rules = (start or self._configured("rules" if self._source == "default" else self._source)).rules
        self.emotion_model = train(docs, rules, settings, start, self.mode)

    def to_files(self) -> dict[str, bytes]:
        return storage.to_files(self.emotion_model)

    def from_files(self, files: Mapping[str, bytes], name: str) -> None:
        self.emotion_model = storage.from_files(files, name)


class SuicideSent(ModelPipe):
    def annotate(self, docs: list[Doc]) -> None:
        words = read_words(docs, self.mode)
        write_verdict(words, decide(self.emotion_model.vote(words, self.threshold), words.blank))


class Stage(ModelPipe):
    def vote(self, words: Words) -> Votes:
        raise NotImplementedError

    def annotate(self, docs: list[Doc]) -> None:
        for doc in docs:
            words = read_words([doc], self.mode)
            add_votes(words, self.vote(words))


class RuleStage(Stage):
    def vote(self, words: Words) -> Votes:
        model = self.emotion_model
        return Votes(model.rules.labels, model.rule_hits(words, model.rules.find(words)))

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:  # type: ignore[override]
        """Rules are not trained."""


class ClassifierStage(Stage):
    def vote(self, words: Words) -> Votes:
        return Votes(classifier=self.emotion_model.classifier_votes(words, self.threshold))


class LookupStage(Stage):
    def vote(self, words: Words) -> Votes:
        lookup = self.emotion_model.lookup
        return Votes(lookup=lookup.vote(words) if lookup else None)

    def fit(self, docs: list[Doc], settings: TrainingSettings, base: str | None = None) -> None:
        from ..training.lookup import fit_lookup
        from ..training_data.training_set import TrainingSet

        start = self._configured(base or "rules")
        data = TrainingSet.from_docs(docs, start.classifiers.labels or start.rules.labels, self.mode)
        lookup = fit_lookup(data, settings.min_documents, start.lookup)
        self.emotion_model = replace(Model.of_rules(start.rules), lookup=lookup)
