"""Runs the components over a batch of records."""

import threading
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from spacy.attrs import IS_SPACE, LANG
from spacy.language import Language
from spacy.tokens import Doc

from spacy_suicide_sent import __version__
from spacy_suicide_sent.components.labeller import SuicideSent
from spacy_suicide_sent.labelling.loading import MODELS_OWN_RULES, SHIPPED_NAMES, shipped_name_of
from spacy_suicide_sent.labelling.model_files import checksum_of_model
from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.rules.rule_set import checksum_of
from spacy_suicide_sent.schemes import Scheme
from spacy_suicide_sent.text.fresh_pipeline import FreshPipeline

from ..corpus.docs import to_doc, with_predictions
from ..corpus.provenance import GIVEN, ModelUsed, Provenance
from ..corpus.records import Record
from ..formats.base import Fields

_CHECKSUM_DIGITS = 12


def _model_used(component: SuicideSent) -> ModelUsed:
    model, settings = component.label_model, component.settings
    has_other_rules = list(settings.rules) != [MODELS_OWN_RULES]
    # A model that was trained just now has no files, whatever the settings name.
    is_shipped = settings.model == "rules" or (settings.model in SHIPPED_NAMES and model.checksum)
    return ModelUsed(
        checksum=checksum_of_model(model)[:_CHECKSUM_DIGITS],
        system=None if is_shipped else model.system,
        base=None if is_shipped else model.shipped_base or shipped_name_of(model),
        threshold=str(float(settings.threshold)) if settings.threshold else None,
        rules=checksum_of(model.rules.fingerprints) if has_other_rules else None,
    )


class _BarePipeline(FreshPipeline):
    """Its Docs are only for labelling, which asks spaCy for none of a word's many attributes but one."""

    def _blank(self) -> Language:
        nlp = super()._blank()
        vocab: Any = nlp.vocab  # spaCy's stubs lack this documented attribute.
        vocab.lex_attr_getters = {name: vocab.lex_attr_getters[name] for name in (LANG, IS_SPACE)}
        return nlp


@lru_cache(maxsize=8)
def _bare_pipeline(_thread: int) -> _BarePipeline:
    """Annotators share one, because it is slow to make. Threads cannot."""
    return _BarePipeline()


forget_words = _bare_pipeline.cache_clear


class Annotator:
    """`name` is what its predictions are marked with."""

    def __init__(self, components: list[SuicideSent], name: str) -> None:
        self._components, self._name = components, name
        first, *others = (component.label_model.scheme for component in components)
        self.scheme: Scheme = first.joined(others) if others else first

    @property
    def labels(self) -> list[str]:
        """In the order of a sentence's scores."""
        return [label for component in self._components for label in component.label_model.labels]

    @cached_property
    def _provenance_by_mode(self) -> dict[str, str]:
        models = tuple(map(_model_used, self._components))
        return {mode: str(Provenance(__version__, mode, models)) for mode in ("auto", "lines", GIVEN)}

    def _provenance(self, record: Record) -> str:
        """Sentences that an earlier run found stay as they are, and so does the record of how it found them."""
        if not record.sentences:
            return self._provenance_by_mode[self._components[0].mode]
        earlier = record.provenance
        return self._provenance_by_mode.get(earlier.sentences if earlier else "", self._provenance_by_mode[GIVEN])

    def warm_up(self) -> None:
        """Loads all that the models need, so that a bad one fails before any output."""
        for component in self._components:
            component.label_model.warm_up()

    def __call__(self, records: list[Record]) -> list[Fields]:
        nlp = _bare_pipeline(threading.get_ident()).for_batch()
        docs: Iterable[Doc] = (to_doc(record, nlp) for record in records)
        for component in self._components:
            docs = component.pipe(docs)
        keys = [component.spans_key for component in self._components]
        return [
            with_predictions(record, [SentenceLabels(doc, key) for key in keys], self._name, self._provenance(record))
            for record, doc in zip(records, docs, strict=True)
        ]
