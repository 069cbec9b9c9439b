"""Annotates a Spark data frame with `mapInPandas`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from spacy_suicide_sent.extras import require

from ..annotation.frames import Labeller
from ..annotation.settings import AnnotatorSettings


def _label_batches(labeller: Labeller, fingerprint: str, batches: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    labeller.pipeline.refuse_other_files(fingerprint)
    return map(labeller, batches)


def map_function(
    schema: Any, text_column: str | None = None, rows: str = "sentence", **settings: Any
) -> tuple[Callable[[Iterable[pd.DataFrame]], Iterator[pd.DataFrame]], Any]:
    """The two arguments of `mapInPandas` for a data frame with this schema."""
    require("spark", "pyspark")
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructField, StructType

    labeller = Labeller(AnnotatorSettings.of(**settings).portable(), tuple(schema.names), text_column, rows)
    kept = [StructField(new, schema[name].dataType) for name, new in labeller.passed_on.items()]
    result = StructType([*kept, *from_arrow_schema(labeller.results)])
    return partial(_label_batches, labeller, labeller.pipeline.fingerprint), result


def label_sentences(frame: Any, text_column: str | None = None, rows: str = "sentence", **settings: Any) -> Any:
    """As `corpus_tools.label_sentences`, from one Spark data frame to another."""
    return frame.mapInPandas(*map_function(frame.schema, text_column, rows, **settings))
