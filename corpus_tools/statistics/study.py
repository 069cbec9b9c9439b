"""What a table of figures is made from: a counted corpus, and perhaps a labelled sample of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..annotation.predictions import predicted
from ..annotation.settings import AnnotatorSettings
from ..corpus.records import Record, without_predictions
from ..evaluation.repeats import Repeats, without_repeats
from ..evaluation.scores import labelled
from .design import has_draw, sample_weights
from .documents import CountedCorpus
from .labelled_sample import LabelInSample, validated

if TYPE_CHECKING:
    from spacy_suicide_sent.authors.markers import StyleCounter


@dataclass
class Study:
    """`sample` is None where there is no validation. `weights` differ where the corpus is itself a sample."""

    corpus: CountedCorpus
    weights: Array
    sample: dict[str, LabelInSample] | None = None

    @classmethod
    def of(cls, records: Iterable[Record], corpus: CountedCorpus) -> Study:
        """Of the labels that the records have."""
        counted = corpus.counting(records)
        drawn = [record for record in counted if has_draw(record)]
        study = cls(corpus, np.ones(len(corpus)))
        if drawn:
            study.weights[list(map(corpus.row_of, drawn))] = sample_weights(drawn)
            corpus.remarks.notes.append("The documents are weighted by the way that they were drawn")
        return study

    @classmethod
    def of_gold(cls, records: Iterable[Record], corpus: CountedCorpus) -> Study:
        gold = labelled(list(records))
        return cls.of((Record(without_predictions(one), one.place, one.part_of) for one in gold), corpus)

    @classmethod
    def with_sample(cls, records: Iterable[Record], corpus: CountedCorpus, sample: list[Record]) -> Study:
        found = validated(labelled(sample), corpus.counting(records), corpus)
        return cls(corpus, np.ones(len(corpus)), found)


@dataclass(frozen=True)
class StudySettings:
    """`pipeline` labels whatever is not a prediction yet, unless `gold` asks for people's labels."""

    pipeline: AnnotatorSettings
    gold: bool = False
    group_by: str | None = None
    drop_repeats: bool = False
    style: StyleCounter | None = None

    def study(self, records: Iterable[Record], columns: Sequence[str] | None, sample: list[Record] | None) -> Study:
        if self.gold and sample is not None:
            raise InputError("a validation sample corrects a model's labels, so it cannot go with gold ones")
        corpus, repeats = CountedCorpus(columns, self.group_by, self.style), Repeats()
        records = repeats.watching(records)
        if self.drop_repeats:
            records, sample = without_repeats(records), sample and list(without_repeats(sample))
        if self.gold:
            study = Study.of_gold(records, corpus)
        elif sample is None:
            study = Study.of(predicted(records, self.pipeline), corpus)
        else:
            study = Study.with_sample(predicted(records, self.pipeline), corpus, sample)
        if not len(corpus):
            raise InputError("the corpus holds no document")
        if self.drop_repeats:
            corpus.remarks.notes.append(f"Of {repeats.documents:,} documents, {len(corpus):,} are counted")
        else:
            corpus.remarks.warnings += [f"{message}. --drop-repeats leaves them out" for message in repeats.warnings()]
        return study
