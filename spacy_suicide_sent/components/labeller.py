"""`suicide_sent`, and what it shares with the other components that hold a model."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import InputError
from ..labelling import model_files
from ..labelling.loading import (
    MODELS_OWN_RULES,
    SHIPPED_NAMES,
    SHIPPED_SCHEMES,
    load_model,
    rules_model,
    shipped_name_of,
    with_rules,
)
from ..labelling.model import Model
from ..labelling.votes import Votes, decide
from ..results.labellers import remember, sign
from ..results.sentence_labels import Predictions, SentenceLabels
from ..rules.rule_set import checksum_of
from ..schemes import Scheme, clean_label, shipped_scheme
from ..span_groups import EMOTIONS, RESERVED
from ..text.reading import read_words
from ..text.words import Words
from ..training.codebook_files import registered_codebook
from ..training_settings import TrainingSettings
from .base import SavedPipe
from .shared_reading import SharedReading


@dataclass(frozen=True)
class LabellerSettings:
    """docs/components.md describes each."""

    model: str = "default"
    sentences: str = "auto"
    threshold: float | None = None
    rules: Sequence[str] = (MODELS_OWN_RULES,)
    encoder_base: str | None = None
    spans_key: str | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise InputError(f"threshold must be above 0 and at most 1, not {self.threshold}")

    @property
    def for_voters(self) -> dict[str, Any]:
        return {"encoder_base": self.encoder_base}


class Labeller(SavedPipe):
    saved_format = model_files.FORMAT

    def __init__(self, name: str, settings: LabellerSettings, scorer: Callable) -> None:
        super().__init__(name, settings.sentences)
        self.settings, self.scorer = settings, scorer
        self._model: Model | None = None
        remember(self)

    @property
    def label_model(self) -> Model:
        """Not named `model`, which spaCy takes for a Thinc network."""
        # Read on first use: a saved pipeline brings its own model, and the paths in its config may be gone.
        if self._model is None:
            self._model = self._configured(load_model(self.settings.model))
        return self._model

    @label_model.setter
    def label_model(self, model: Model) -> None:
        self._model = model.configured(self.settings.for_voters)
        vars(self).pop("fingerprint", None)

    def _configured(self, model: Model) -> Model:
        return with_rules(model, self.settings.rules).configured(self.settings.for_voters)

    @property
    def labels(self) -> tuple[str, ...]:
        try:
            return self.label_model.labels
        except InputError:  # `spacy.load` asks before it has read the saved model.
            return ()

    @property
    def spans_key(self) -> str:
        return self.settings.spans_key or self.label_model.scheme.name

    @cached_property
    def fingerprint(self) -> str:
        """The same in any process, for components that give the same results."""
        model = self.label_model
        checksum = model_files.checksum_of_model(model)
        return checksum[:16] + checksum_of([type(self).__name__, model.rules.fingerprints, self.settings.threshold])

    def label_as(self, docs: list[Doc], key: str) -> None:
        raise NotImplementedError

    def _write(self, words: Words, votes: Votes, key: str) -> None:
        if key in RESERVED:
            raise InputError(f'doc.spans["{key}"] holds other results; give {self.name} another spans_key')
        other_language = self.label_model.other_language(words)
        verdict = decide(votes, words.blank | other_language)
        sentences, labels = words.sentences, verdict.labels
        tokens, scores = sentences.token_ranges, verdict.scores.round(4).tolist()
        labelled, column = verdict.given.nonzero()
        given = list(zip(labelled.tolist(), column.tolist(), strict=True))
        bounds = labelled.searchsorted(sentences.doc_bounds).tolist()
        any_other_language = other_language.any()
        for (doc, first, end), low, high in zip(sentences.by_doc(), bounds, bounds[1:], strict=False):
            spans = [Span(doc, *tokens[sentence], labels[label]) for sentence, label in given[low:high]]
            not_english = other_language[first:end].nonzero()[0].tolist() if any_other_language else ()
            predictions = Predictions(labels, scores[first:end], verdict.evidence[first:end], not_english)
            SentenceLabels(doc, key).write(spans, predictions)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return self.scorer(examples, **{"spans_key": self.spans_key, **settings})

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        system: str | None = None,
        base: str | None = None,
        codebook: str | None = None,
        voters: Sequence[str] = TrainingSettings.voters,
        min_documents: int = TrainingSettings.min_documents,
        ripper: Sequence[str] = TrainingSettings.ripper,
        folds: int = TrainingSettings.folds,
        seed: int = TrainingSettings.seed,
        epochs: float = TrainingSettings.epochs,
        encoder_layers: int | None = None,
    ) -> None:
        """Train on the examples' reference Docs. With no labelled example, keep the configured model."""
        references = [example.reference for example in get_examples()]
        settings = TrainingSettings(
            system=system,
            base=base,
            codebook=registered_codebook(Path(codebook)) if codebook else None,
            voters=tuple(voters),
            min_documents=min_documents,
            ripper=tuple(ripper),
            folds=folds,
            seed=seed,
            epochs=epochs,
            encoder_layers=encoder_layers,
        )
        key = self._gold_key(references, settings.codebook or self._starting_scheme(base))
        if not (settings.learns_from_codebook or any(key in doc.spans for doc in references)):
            missing = f'no example has doc.spans["{key}"] (gold_preproc and max_length drop it)'
            if system or base or codebook:
                raise InputError(f"cannot train {self.name}: {missing}")
            if len(references) > 1:  # spaCy passes one dummy when there is no corpus.
                warnings.warn(f"{self.name} was not trained: {missing}", stacklevel=2)
            return
        self.refuse_streamed_corpus(nlp)
        self.fit([SentenceLabels(doc.copy(), key) for doc in references], settings)

    def _gold_key(self, docs: list[Doc], scheme: Scheme) -> str:
        """Its own key, or else the usual one if that is what holds its scheme's labels."""
        key = self.settings.spans_key or scheme.name
        if any(key in doc.spans for doc in docs):
            return key
        given = {clean_label(span.label_) for doc in docs for span in doc.spans.get(EMOTIONS, ())}
        return EMOTIONS if scheme.name == EMOTIONS or not given.isdisjoint(scheme.names) else key

    def _starting_scheme(self, base: str | None) -> Scheme:
        source = base or self.settings.model
        if source in SHIPPED_NAMES:
            return shipped_scheme(SHIPPED_SCHEMES[source])
        return load_model(source).scheme if base else self.label_model.scheme

    def _starting_model(self, settings: TrainingSettings) -> Model:
        """The base, or else the scheme and the rules to train with."""
        if settings.codebook:
            return self._configured(rules_model(settings.codebook))
        if settings.base or self.settings.model not in SHIPPED_NAMES:
            return self._configured(load_model(settings.base or self.settings.model))
        return self._configured(rules_model(self._starting_scheme(None)))

    def fit(self, corpus: list[SentenceLabels], settings: TrainingSettings) -> None:
        from ..training.systems import train

        settings = replace(settings, encoder_base=self.settings.encoder_base)
        self.label_model = train(corpus, self._starting_model(settings), settings, self.mode)

    def to_files(self) -> dict[str, bytes]:
        # A copy's bytes depend on the version of Python, so it says which shipped model it is.
        model = self.label_model
        return model_files.to_files(replace(model, shipped_base=model.shipped_base or shipped_name_of(model)))

    def from_files(self, files: Mapping[str, bytes], name: str) -> None:
        self.label_model = model_files.from_files(files, name)


class SuicideSent(Labeller):
    @cached_property
    def _reading(self) -> SharedReading:
        first = self._in_pipeline()[0]
        return SharedReading() if first is self else first._reading

    def _in_pipeline(self) -> list["SuicideSent"]:
        """The components of this kind that run in its pipeline, in order."""
        found = [pipe for _, pipe in (self.nlp.pipeline if self.nlp else ()) if isinstance(pipe, SuicideSent)]
        return found if self in found else [self]

    @property
    def spans_key(self) -> str:
        """Its own name, where its scheme's would overwrite the labels of an earlier component."""
        key, together = super().spans_key, self._in_pipeline()
        is_taken = any(earlier.spans_key == key for earlier in together[: together.index(self)])
        if is_taken and (self.settings.spans_key or self.name == key):
            raise InputError(f'an earlier component writes doc.spans["{key}"]; give {self.name} another spans_key')
        return self.name if is_taken else key

    def annotate(self, docs: list[Doc]) -> None:
        words = self._reading.words(docs, self.mode, keep=self._in_pipeline()[-1] is not self)
        self._label(words, self.spans_key)

    def label_as(self, docs: list[Doc], key: str) -> None:
        self._label(read_words(docs, self.mode), key)

    def _label(self, words: Words, key: str) -> None:
        self._write(words, self.label_model.vote(words, self.settings.threshold), key)
        sign(words.sentences.pieces.docs, key, self.fingerprint)
