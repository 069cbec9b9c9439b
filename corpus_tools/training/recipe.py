"""Trains on records: a pipeline to save, or one per fold to predict the documents that it did not see."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.model import Model
from spacy_suicide_sent.labelling.model_files import FORMAT
from spacy_suicide_sent.output import refuse_other_folder, staged
from spacy_suicide_sent.training_settings import TrainingSettings

from ..annotation.annotator import Annotator
from ..annotation.batches import batches
from ..annotation.settings import AnnotatorSettings
from ..corpus.docs import to_gold_doc, to_taught_doc
from ..corpus.records import Record
from ..formats.base import Fields

_PIPELINE_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab", "suicide_sent"}


@dataclass(frozen=True)
class Recipe:
    """`pipeline` gives the rules, the sentence mode and the threshold."""

    settings: TrainingSettings = field(default_factory=TrainingSettings)
    pipeline: AnnotatorSettings = field(default_factory=AnnotatorSettings)
    base: str | None = None
    group_by: str | None = None

    def fit(self, records: list[Record], taught: list[Record] | None = None) -> Model:
        """`taught` holds another model's predictions, whose scores are learned as well."""
        nlp, component = self.pipeline.build()
        docs = [to_gold_doc(record, nlp, self.group_by) for record in records]
        docs += [to_taught_doc(record, nlp, self.group_by) for record in taught or () if record.sentences]
        component.fit(docs, replace(self.settings, encoder_base=self.pipeline.encoder_base), self.base)
        return component.emotion_model

    def annotator(self, model: Model) -> Annotator:
        _, component = self.pipeline.build()
        component.emotion_model = model
        return Annotator(component, model.system)

    def save(self, model: Model, folder: Path) -> None:
        # A new pipeline has seen no text, so it saves none. It names no paths: the model holds its rules.
        nlp, component = AnnotatorSettings(sentences=self.pipeline.sentences, threshold=self.pipeline.threshold).build()
        component.emotion_model = model
        nlp.meta["name"] = "suicide_sent"
        with staged(folder) as draft:
            nlp.to_disk(draft)

    def cross_predict(self, records: list[Record], folds: int) -> list[Fields]:
        """Each record with the predictions of a model that saw nothing from its group."""
        groups, group = np.unique([record.group(self.group_by) for record in records], return_inverse=True)
        if len(groups) < 2:
            raise InputError("cross-validation needs at least two labelled documents, or groups of them")
        fold = (np.random.default_rng(self.settings.seed).permutation(len(groups)) % folds)[group]
        quiet = replace(self, settings=replace(self.settings, progress=False))
        predicted: dict[int, Fields] = {}
        for held in tqdm(np.unique(fold), "Folds", disable=not self.settings.progress):
            annotate = self.annotator(quiet.fit([records[i] for i in (fold != held).nonzero()[0]]))
            numbers = (fold == held).nonzero()[0].tolist()
            results = (fields for batch in batches(records[i] for i in numbers) for fields in annotate(batch))
            predicted.update(zip(numbers, results, strict=True))
        return [predicted[number] for number in range(len(records))]


def refuse_other_than_model(folder: Path) -> None:
    refuse_other_folder(folder, _PIPELINE_FILES if FORMAT.folders(folder) else ())
