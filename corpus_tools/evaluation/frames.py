"""`evaluate` for data frames."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from spacy_suicide_sent.training_settings import TrainingSettings

from ..annotation.cache import scheme_for
from ..annotation.predictions import predicted_afresh
from ..annotation.settings import AnnotatorSettings
from ..corpus.records import Record
from ..formats.base import ReadOptions
from ..statistics.tables import Corpus, records_of
from .scores import labelled
from .tables import table_rows
from .validation import validate


def _by_name(predictions: Corpus | Mapping[str, Corpus] | None) -> Mapping[str, Corpus]:
    if predictions is None:
        return {}
    if isinstance(predictions, Mapping):
        return predictions
    return {str(predictions) if isinstance(predictions, str | Path) else "predictions": predictions}


def evaluate(
    gold: Corpus,
    predictions: Corpus | Mapping[str, Corpus] | None = None,
    model: str | Path | Sequence[str | Path] = (),
    by: str | Sequence[str] | None = None,
    group_by: str | None = None,
    seed: int = TrainingSettings.seed,
    **settings: Any,
) -> pd.DataFrame:
    """The table that `suicide-sent evaluate -o` writes. `settings` are those of the `suicide_sent` component.

    Several models, or predictions by name, are compared with the first. With neither, it scores the default model.
    """
    given = _by_name(predictions)
    models = [model] if isinstance(model, str | Path) else model or ([] if given else ["default"])
    pipelines = [AnnotatorSettings.of(one, **settings) for one in models]
    options = replace(ReadOptions(), scheme=scheme_for(pipelines[0])) if pipelines else ReadOptions()
    records = labelled(list(records_of(gold, "the gold", options)))
    systems: dict[str, Iterable[Record]] = {one.model: predicted_afresh(records, one) for one in pipelines}
    systems |= {name: records_of(corpus, name, options) for name, corpus in given.items()}
    columns = [by] if isinstance(by, str) else by or ()
    validation = validate(records, systems, options.scheme, warnings.warn, columns, group_by)
    return pd.DataFrame(table_rows(validation.summaries(seed), validation.differences(seed)))
