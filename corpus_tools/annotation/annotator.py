"""Runs the component over a batch of records."""

from spacy_suicide_sent.components.labeller import SuicideSent
from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.text.fresh_pipeline import FreshPipeline

from ..corpus.docs import to_doc, with_predictions
from ..corpus.records import Record
from ..formats.base import Fields


class Annotator:
    """`name` is what its predictions are marked with."""

    def __init__(self, component: SuicideSent, name: str) -> None:
        self.component = component
        self._name = name
        self._pipeline = FreshPipeline()

    def warm_up(self) -> None:
        """Loads the model, so that a bad one fails before any output."""
        self([Record({"text": ""}, "")])
        self.component.label_model.rules.compile()

    def __call__(self, records: list[Record]) -> list[Fields]:
        nlp = self._pipeline.for_batch()
        docs = self.component.pipe(to_doc(record, nlp) for record in records)
        key = self.component.spans_key
        labelled = zip(records, docs, strict=True)
        return [with_predictions(record, SentenceLabels(doc, key), self._name) for record, doc in labelled]
