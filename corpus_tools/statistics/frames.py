"""`shares`, `compare` and `per_author` as functions that take and give data frames. See docs/python.md."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from spacy_suicide_sent.authors.markers import StyleCounter

from ..annotation.cache import scheme_for
from ..annotation.settings import AnnotatorSettings
from ..formats.base import Fields, ReadOptions
from .comparison import comparison_rows
from .per_author import author_rows
from .question import Comparison
from .shares import Shares
from .study import Study, StudySettings
from .tables import Corpus, records_of

Names = str | Iterable[str]


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _study(
    corpus: Corpus,
    columns: Sequence[str] | None,
    validation: Corpus | None = None,
    *,
    gold: bool = False,
    group_by: str | None = None,
    drop_repeats: bool = False,
    markers: bool = False,
    dictionaries: Iterable[str | Path] = (),
    text_column: str | None = None,
    **settings: Any,
) -> Study:
    if unknown := settings.keys() - {field.name for field in fields(AnnotatorSettings)}:
        raise TypeError(f'there is no option "{min(unknown)}"; docs/python.md lists them')
    pipeline = AnnotatorSettings.of(**settings)
    options = ReadOptions(scheme=scheme_for(pipeline))
    sample = None if validation is None else list(records_of(validation, "the validation sample", options))
    records = records_of(corpus, options=replace(options, text_column=text_column, for_labelling=not gold))
    style = StyleCounter.of("en", dictionaries) if markers or dictionaries else None
    return StudySettings(pipeline, gold, group_by, drop_repeats, style).study(records, columns, sample)


def _frame(rows: list[Fields], study: Study) -> pd.DataFrame:
    for message in study.corpus.remarks.warnings:
        warnings.warn(message, stacklevel=3)
    frame = pd.DataFrame(rows)
    frame.attrs["notes"] = study.corpus.remarks.notes
    return frame


def shares(
    corpus: Corpus,
    by: Names = (),
    validation: Corpus | None = None,
    *,
    labels: Names = (),
    bin: str | float | None = None,
    width: float | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Each label's share of sentences and of documents, with intervals. `settings` are the command's options."""
    study = _study(corpus, _names(by), validation, **settings)
    return _frame(Shares(_names(by), _names(labels), None if bin is None else str(bin), width).rows(study), study)


def compare(
    corpus: Corpus,
    by: str,
    validation: Corpus | None = None,
    *,
    adjust: Names = (),
    measures: Names = (),
    reference: object = None,
    treat_as: str | None = None,
    bin: str | float | None = None,
    within_authors: bool = False,
    length: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Effects with intervals, across groups or along a number or a date. `settings` are the command's options."""
    if not isinstance(by, str):
        raise TypeError("by is the name of one column; give the others as adjust")
    reference, bin = (None if value is None else str(value) for value in (reference, bin))
    comparison = Comparison(by, _names(adjust), _names(measures), reference, treat_as, bin, within_authors, length)
    study = _study(corpus, comparison.columns, validation, **settings)
    return _frame(comparison_rows(study, comparison), study)


def per_author(corpus: Corpus, **settings: Any) -> pd.DataFrame:
    """A row for each author. `settings` are the command's options."""
    study = _study(corpus, None, None, **settings)
    return _frame(author_rows(study), study)
