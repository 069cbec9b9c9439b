"""Data frames in and out. `Labeller` is the partition function that pandas, Dask and Spark share."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa

from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record
from ..formats.base import Fields, ReadOptions, checked
from ..formats.table_reader import SCORE, Layout, cell_text
from ..formats.table_writer import evidence_in_words, label_totals
from .cache import annotator_for
from .predictions import annotate_records
from .settings import AnnotatorSettings


def layout_of(columns: Iterable[str], text_column: str | None) -> Layout:
    """From the names alone, so that every partition is read alike."""
    return Layout.of([dict.fromkeys(columns, "")], ReadOptions(text_column=text_column), "the table", "text_column")


@dataclass(frozen=True)
class Labeller:
    """Turns a frame with a text on each row into one with a row per sentence, or per document."""

    pipeline: AnnotatorSettings
    columns: tuple[str, ...]
    text_column: str | None = None
    rows: str = "sentence"

    def __post_init__(self) -> None:
        if self.rows not in ("sentence", "document"):
            raise InputError(f'rows must be "sentence" or "document", not "{self.rows}"')

    @cached_property
    def _layout(self) -> Layout:
        return layout_of(self.columns, self.text_column)

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        return annotator_for(self.pipeline).component.label_model.labels

    @cached_property
    def results(self) -> pa.Schema:
        """The columns that are added."""
        if self.rows == "sentence":
            own = {"sentence_number": pa.int64(), "sentence": pa.string(), "labels": pa.list_(pa.string())}
            own |= {"evidence": pa.string(), "start": pa.int64(), "end": pa.int64()}
            own |= {SCORE + label: pa.float64() for label in self._labels}
        else:
            totals = label_totals({"sentences": []}, self._labels)
            own = {name: pa.float64() if name.endswith("_share") else pa.int64() for name in totals}
        return pa.schema({**own, "model": pa.string(), "not_english": pa.bool_(), "error": pa.string()})

    @cached_property
    def passed_on(self) -> dict[str, str]:
        """Each input column that the output keeps, with its name there."""
        taken, layout = set(self.results.names), self._layout
        kept = [name for name in self.columns if name != layout.text or self.rows == "document"]
        names = {}
        for name in kept:
            new = "gold" if name == layout.labels and not layout.predicted else name
            while new in taken or (new != name and new in kept):
                new = f"source_{new}"
            names[name] = new
            taken.add(new)
        return names

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A text that cannot be read keeps its row, with the cause under `error`."""
        layout, schema = self._layout, self.results
        cells = frame[layout.text].astype(object).where(frame[layout.text].notna(), None)
        items = [checked(self._fields(cell_text(cell), layout.by_sentence), layout.text) for cell in cells]
        annotated = annotate_records((item for item in items if isinstance(item, Record)), self.pipeline)
        tables = [self._rows(next(annotated)) if isinstance(item, Record) else [{"error": str(item)}] for item in items]
        table = pa.Table.from_pylist(list(chain.from_iterable(tables)), schema)
        results = table.to_pandas()
        if self.rows == "sentence":
            results["labels"] = pd.Series(table["labels"].to_pylist(), dtype=object)
        owners = pd.RangeIndex(len(frame)).repeat([len(rows) for rows in tables])
        kept = frame[list(self.passed_on)].iloc[owners].rename(columns=self.passed_on)
        return pd.concat([kept.reset_index(drop=True), results], axis=1)

    @staticmethod
    def _fields(text: str, is_sentence: bool) -> Fields:
        return {"text": text, "sentences": [{"start": 0, "end": len(text)}] if is_sentence and text else None}

    def _rows(self, fields: Fields) -> list[Fields]:
        shared = {"model": fields["model"], "not_english": "not_english" in fields}
        if self.rows == "document":
            return [shared | label_totals(fields, self._labels)]
        columns = [SCORE + label for label in self._labels]
        blank: Fields = {"start": 0, "end": 0, "labels": [], "evidence": {}, "scores": {}}
        return [
            {
                **shared,
                **sentence,
                **dict(zip(columns, sentence["scores"].values(), strict=False)),
                "sentence_number": number,
                "sentence": fields["text"][sentence["start"] : sentence["end"]],
                "evidence": evidence_in_words(sentence["evidence"]),
            }
            for number, sentence in enumerate(fields["sentences"] or [blank], 1)
        ]


def label_sentences(
    texts: str | Iterable[str] | pd.DataFrame, text_column: str | None = None, rows: str = "sentence", **settings: Any
) -> pd.DataFrame:
    """A tidy frame of labels, scores and evidence. `settings` are those of the `suicide_sent` component."""
    if not isinstance(texts, pd.DataFrame):
        column = texts if isinstance(texts, pd.Series) else [texts] if isinstance(texts, str) else list(texts)
        texts = pd.DataFrame({text_column or "text": pd.Series(column, dtype=object)})
    frame = texts.rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError("two columns of the data frame have the same name")
    if not layout_of(frame.columns, text_column).id:
        frame.insert(0, "id", frame.index.to_flat_index())
    result = Labeller(AnnotatorSettings.of(**settings), tuple(frame.columns), text_column, rows)(frame)
    for flagged, what in ((result["error"].notna(), "error"), (result["not_english"].eq(True), "not_english")):
        if flagged.any():
            warnings.warn(f"{flagged.sum()} row(s) need a look: see the column {what}", stacklevel=2)
    return result
