"""Data frames in and out. `Labeller` is the partition function that pandas, Dask and Spark share."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..corpus.provenance import PROVENANCE
from ..corpus.records import Record
from ..formats.base import Fields, Item, ReadOptions, checked
from ..formats.columns import SCORE, SENTENCE_COLUMNS, cell_text, column_key, find_columns
from ..formats.layout import SAMPLE_ROWS, Layout, LayoutFinder
from ..formats.reddit import has_title
from ..formats.table_writer import evidence_in_words, label_totals
from .cache import annotator_for
from .predictions import annotate_records
from .settings import AnnotatorSettings

Texts: TypeAlias = str | Iterable[str] | Mapping[str, Any] | pd.DataFrame

# Cells in the order of `Labeller.results`.
_Row: TypeAlias = Sequence[Any]

_EMPTY_SENTENCE: Fields = {"start": 0, "end": 0, "labels": [], "scores": {}, "evidence": {}}
_TEXTS_AT_ONCE = 500


def layout_of(columns: Iterable[str], text_column: str | None, sample: Sequence[Fields] = ()) -> Layout:
    """Without a sample it follows from the names alone, so that every partition is read alike."""
    return LayoutFinder(
        list(columns), sample, ReadOptions(text_column=text_column), "the table", "text_column"
    ).layout()


def plain_rows(frame: pd.DataFrame) -> list[Fields]:
    """With None for every kind of missing value."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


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
    def _holds_sentences(self) -> bool:
        """A column such as `emotions` may as well describe a whole post, so it says nothing."""
        return column_key(self._layout.text) in SENTENCE_COLUMNS or bool(find_columns(self.columns, ["labels"]))

    @cached_property
    def _labels(self) -> tuple[str, ...]:
        return tuple(annotator_for(self.pipeline).labels)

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
        marks = {"model": pa.string(), PROVENANCE: pa.string(), "not_english": pa.bool_(), "error": pa.string()}
        return pa.schema(own | marks)

    @cached_property
    def passed_on(self) -> dict[str, str]:
        """Each input column that the output keeps, with its name there."""
        taken, layout = set(self.results.names), self._layout
        gold = layout.labels if self._holds_sentences and not layout.predicted else None
        kept = [name for name in self.columns if name != layout.text or self.rows == "document"]
        names = {}
        for name in kept:
            new = "gold" if name == gold else name
            while new in taken or (new != name and new in kept):
                new = f"source_{new}"
            names[name] = new
            taken.add(new)
        return names

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A text that cannot be read keeps its row, with the cause under `error`."""
        table, input_rows = self.label(frame)
        results = table.to_pandas()
        if self.rows == "sentence":
            results["labels"] = pd.Series(table["labels"].to_pylist(), dtype=object)
        kept = frame[list(self.passed_on)].iloc[input_rows].rename(columns=self.passed_on)
        return pd.concat([kept.reset_index(drop=True), results], axis=1)

    def label(self, frame: pd.DataFrame) -> tuple[pa.Table, Array]:
        """The added columns, and the position in the frame that each of their rows came from."""
        post = self._layout.post_columns
        parts = [name for name in (self._layout.text, post.title, post.other_body) if name]
        items = list(map(self._record, plain_rows(frame[parts])))
        annotated = annotate_records((item for item in items if isinstance(item, Record)), self.pipeline)
        rows_of = self._sentence_rows if self.rows == "sentence" else self._document_rows
        by_text = (rows_of(next(annotated)) if isinstance(item, Record) else self._error_rows(item) for item in items)
        tables = [self.results.empty_table()]
        sizes: list[int] = []
        # Arrow's columns take a small part of the memory that Python's rows do.
        while some := list(islice(by_text, _TEXTS_AT_ONCE)):
            sizes += map(len, some)
            tables.append(pa.table(list(zip(*chain.from_iterable(some), strict=True)), schema=self.results))
        return pa.concat_tables(tables), np.arange(len(frame)).repeat(sizes)

    def _record(self, cells: Fields) -> Item:
        column = self._layout.text
        if isinstance(cell := cells.pop(column), bytes | list | dict):
            return InputError(f"{column}: holds {type(cell).__name__}, not text")
        text = self._layout.post_columns.whole_text(cell_text(cell), cells)
        sentences = [{"start": 0, "end": len(text)}] if self._holds_sentences and text else None
        return checked({"text": text, "sentences": sentences}, column)

    def _error_rows(self, error: InputError) -> list[_Row]:
        return [[str(error) if name == "error" else None for name in self.results.names]]

    def _document_rows(self, fields: Fields) -> list[_Row]:
        cells = {"model": fields["model"], PROVENANCE: fields[PROVENANCE], **label_totals(fields, self._labels)}
        cells["not_english"] = bool(fields.get("not_english"))
        return [list(map(cells.get, self.results.names))]

    def _sentence_rows(self, fields: Fields) -> list[_Row]:
        text, model, provenance = fields["text"], fields["model"], fields[PROVENANCE]
        return [
            (
                number,
                text[sentence["start"] : sentence["end"]],
                sentence["labels"],
                evidence_in_words(sentence["evidence"]) if sentence["evidence"] else "",
                sentence["start"],
                sentence["end"],
                *map(sentence["scores"].get, self._labels),
                model,
                provenance,
                "not_english" in sentence,
                None,  # No error.
            )
            for number, sentence in enumerate(fields["sentences"] or [_EMPTY_SENTENCE], 1)
        ]


def _as_frame(texts: Texts, text_column: str | None) -> pd.DataFrame:
    if isinstance(texts, Mapping):
        try:
            texts = pd.DataFrame(dict(texts))
        except ValueError:
            raise InputError("a mapping is read as a data frame, so its values must be lists of one length") from None
    elif not isinstance(texts, pd.DataFrame):
        column = texts if isinstance(texts, pd.Series) else [texts] if isinstance(texts, str) else list(texts)
        texts = pd.DataFrame({text_column or "text": pd.Series(column, dtype=object)})
    frame = texts.rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError("two columns of the data frame have the same name")
    return frame


def label_sentences(
    texts: Texts, text_column: str | None = None, rows: str = "sentence", **settings: Any
) -> pd.DataFrame:
    """A tidy frame of labels, scores and evidence. `settings` are those of the `suicide_sent` component."""
    frame = _as_frame(texts, text_column)
    sample = plain_rows(frame.head(SAMPLE_ROWS))
    layout = layout_of(frame.columns, text_column, sample)
    if layout.may_hold_posts and not (text_column or layout.post_columns.title) and any(map(has_title, sample)):
        message = (
            '"title" is left out of the text; to read it too, call the text "body", or to confirm, give text_column'
        )
        warnings.warn(message, stacklevel=2)
    if find_columns(frame.columns, SENTENCE_COLUMNS):  # Only its cells show whether it holds sentences.
        text_column = layout.text
    if not layout.id:
        frame.insert(0, "id", frame.index.to_flat_index())
    result = Labeller(AnnotatorSettings.of(**settings), tuple(frame.columns), text_column, rows)(frame)
    if rows == "document":
        # pandas refuses to group or merge by a name that both a column and the index bear.
        result.index = frame.index.set_names([None if name in result else name for name in frame.index.names])
    for flagged, what in ((result["error"].notna(), "error"), (result["not_english"].eq(True), "not_english")):
        if flagged.any():
            warnings.warn(f"{flagged.sum()} row(s) need a look: see the column {what}", stacklevel=2)
    return result
