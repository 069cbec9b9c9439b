"""Runs the component over a batch of records."""

from spacy_suicide_sent.components.labeller import SuicideSent
from spacy_suicide_sent.text.fresh_pipeline import FreshPipeline
from spacy_suicide_sent.text.language import is_not_english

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
        self.component.emotion_model.rules.compile()

    def __call__(self, records: list[Record]) -> list[Fields]:
        nlp = self._pipeline.for_batch()
        docs = self.component.pipe(to_doc(record, nlp) for record in records)
        results = [with_predictions(record, doc, self._name) for record, doc in zip(records, docs, strict=True)]
        for fields in results:
            if is_not_english(fields["text"]):
                fields["not_english"] = True
        return results
