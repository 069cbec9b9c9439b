"""Runs the components over a batch of records."""

from collections.abc import Iterable

from spacy.tokens import Doc

from spacy_suicide_sent.components.labeller import SuicideSent
from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.schemes import Scheme
from spacy_suicide_sent.text.fresh_pipeline import FreshPipeline

from ..corpus.docs import to_doc, with_predictions
from ..corpus.records import Record
from ..formats.base import Fields


class Annotator:
    """`name` is what its predictions are marked with."""

    def __init__(self, components: list[SuicideSent], name: str) -> None:
        self._components, self._name = components, name
        self._pipeline = FreshPipeline()
        first, *others = (component.label_model.scheme for component in components)
        self.scheme: Scheme = first.joined(others) if others else first

    @property
    def labels(self) -> list[str]:
        """In the order of a sentence's scores."""
        return [label for component in self._components for label in component.label_model.labels]

    def warm_up(self) -> None:
        """Loads all that the models need, so that a bad one fails before any output."""
        for component in self._components:
            component.label_model.warm_up()

    def __call__(self, records: list[Record]) -> list[Fields]:
        nlp = self._pipeline.for_batch()
        docs: Iterable[Doc] = (to_doc(record, nlp) for record in records)
        for component in self._components:
            docs = component.pipe(docs)
        keys = [component.spans_key for component in self._components]
        return [
            with_predictions(record, [SentenceLabels(doc, key) for key in keys], self._name)
            for record, doc in zip(records, docs, strict=True)
        ]
