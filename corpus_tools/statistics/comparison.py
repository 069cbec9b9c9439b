"""Compares measures across groups, or along a number or a date."""

from scipy.stats import false_discovery_control

from spacy_suicide_sent.errors import InputError

from ..formats.base import Fields
from .effects import EffectModel, Result
from .lengths import lengths_for
from .measures import measures_of
from .question import Comparison, Question
from .study import Study


def comparison_rows(study: Study, comparison: Comparison) -> list[Fields]:
    """For each measure, a row for each group but the reference, or one row for a trend."""
    results = _results(study, comparison)
    if tested := [result for result in results if result.varies]:
        q_values = false_discovery_control([result.p for result in tested])
        for result, q in zip(tested, q_values, strict=True):
            result.q = q
    table = [row for result in results for row in result.rows()]
    remarks = study.corpus.remarks
    remarks.warnings = list(dict.fromkeys(remarks.warnings))  # Each measure may have given the same one.
    remarks.notes.append(_in_words(table[0]))
    if len(table) > len(results):
        remarks.notes.append("p and q test whether any group differs, and effect_p tests the row's own effect")
    return table


def _results(study: Study, comparison: Comparison) -> list[Result]:
    measures = measures_of(study, comparison.measures)
    if comparison.length and not comparison.measures:
        measures = [measure for measure in measures if not measure.is_a_length]
    if not measures:
        raise InputError("the corpus has no label to compare")
    question, results = Question(comparison, study), []
    # Most measures have the same documents, and so share a model.
    models: dict[tuple, EffectModel] = {}
    for measure in measures:
        rows = question.rows_for(measure)
        lengths = lengths_for(measure, question, rows)
        if (key := (measure.kind, rows.tobytes(), *(length.of for length in lengths))) not in models:
            models[key] = EffectModel(question, measure, rows, lengths)
        results.append(models[key].result(measure))
    return results


def _in_words(row: Fields) -> str:
    parts = [
        f'An effect is the change per {row["per"]} of "{row["by"]}"'
        if row["per"]
        else f'An effect is the difference from "{row["reference"]}"',
        row["within_authors"] and "within authors",
        row["adjusted_for"] and f"adjusted for {row['adjusted_for'].replace(', ', ' and ')}",
        row["clustered_by"] and f'with {row["clusters"]:,} clusters by "{row["clustered_by"]}"',
    ]
    return ", ".join(filter(None, parts))
