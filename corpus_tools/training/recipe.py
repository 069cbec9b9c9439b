"""Trains on records: a pipeline to save, or one per fold to predict the documents that it did not see."""

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.labelling.model import Model
from spacy_suicide_sent.labelling.model_files import FORMAT
from spacy_suicide_sent.output import refuse_other_folder, staged
from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.schemes import Scheme, shipped_scheme
from spacy_suicide_sent.training_settings import TrainingSettings

from ..annotation.annotator import Annotator
from ..annotation.batches import batches
from ..annotation.settings import AnnotatorSettings
from ..corpus.docs import blank_pipeline, to_gold_doc, to_predicted_doc
from ..corpus.records import Record, gold_is_of_another_scheme
from ..evaluation.scores import labelled
from ..formats.base import Fields
from .random_part import random_part

_BACKGROUND_CHARACTERS = 1_000_000
_PIPELINE_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab", "suicide_sent"}


@dataclass(frozen=True)
class Recipe:
    """`pipeline` gives the rules, the sentence mode and the threshold."""

    settings: TrainingSettings = field(default_factory=TrainingSettings)
    pipeline: AnnotatorSettings = field(default_factory=AnnotatorSettings)
    group_by: str | None = None

    @property
    def scheme(self) -> Scheme:
        """The one that training starts from, whose codes a corpus may use."""
        if self.settings.codebook:
            return self.settings.codebook
        return load_model(self.settings.base).scheme if self.settings.base else shipped_scheme()

    def fit(self, records: list[Record], taught: list[Record] | None = None) -> Model:
        """`taught` holds another model's predictions, whose scores are learned as well."""
        nlp, [component] = blank_pipeline(), self.pipeline.components()
        docs = [to_gold_doc(record, nlp, self.group_by) for record in records]
        docs += [to_predicted_doc(record, nlp, self.group_by) for record in taught or () if record.sentences]
        component.fit(list(map(SentenceLabels, docs)), self.settings)
        return component.label_model

    def worth_reading(self, records: list[Record]) -> list[Record]:
        """The records that someone has labelled, and for a codebook enough of the others to serve as background."""
        is_labelled = [record.has_gold or record.has_answers for record in records]
        with_labels = [record for record, has_labels in zip(records, is_labelled, strict=True) if has_labels]
        if not self.settings.learns_from_codebook:
            return with_labels or labelled(records)
        drawn = random_part(records, _BACKGROUND_CHARACTERS, self.settings.seed)
        return [record for number, record in enumerate(records) if is_labelled[number] or number in drawn]

    def annotator(self, model: Model) -> Annotator:
        [component] = self.pipeline.components()
        component.label_model = model
        return Annotator([component], model.system)

    def save(self, model: Model, folder: Path) -> None:
        # A new pipeline has seen no text, so it saves none. It names no paths: the model holds its rules.
        nlp, [component] = AnnotatorSettings(
            sentences=self.pipeline.sentences, threshold=self.pipeline.threshold
        ).build()
        component.label_model = model
        nlp.meta["name"] = "suicide_sent"
        with staged(folder) as draft:
            nlp.to_disk(draft)

    def cross_predict(self, records: list[Record], folds: int) -> list[Fields]:
        """Each record with the predictions of a model that saw nothing from its group."""
        from spacy_suicide_sent.training.adequacy import TrainingWarning
        from spacy_suicide_sent.training_data.folds import grouped_folds

        if self.settings.codebook and gold_is_of_another_scheme(records, self.settings.codebook.names):
            raise InputError("cross-validation needs sentences that have the codebook's labels")
        groups = np.array([record.group(self.group_by) for record in records])
        if not (held_out := grouped_folds(groups, folds, self.settings.seed)):
            raise InputError("cross-validation needs at least two labelled documents, or groups of them")
        quiet = replace(self, settings=replace(self.settings, progress=False))
        predicted: dict[int, Fields] = {}
        for held in tqdm(held_out, "Folds", disable=not self.settings.progress):
            with warnings.catch_warnings():
                if predicted:  # Each fold would say much the same as the first.
                    warnings.simplefilter("ignore", TrainingWarning)
                annotate = self.annotator(quiet.fit([records[i] for i in np.setdiff1d(range(len(records)), held)]))
            results = (fields for batch in batches(records[i] for i in held) for fields in annotate(batch))
            predicted.update(zip(held.tolist(), results, strict=True))
        return [predicted[number] for number in range(len(records))]


def refuse_other_than_model(folder: Path) -> None:
    refuse_other_folder(folder, _PIPELINE_FILES if FORMAT.folders(folder) else ())
