"""The report: an overview of a corpus's labels, and its notes to read and correct."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from spacy_suicide_sent.schemes import shipped_scheme
from spacy_suicide_sent.text.tokenising import make_doc
from spacy_suicide_sent.words.scores import WordScores

from ..corpus.docs import blank_pipeline
from ..corpus.records import Record
from ..evaluation.tables import MACRO, MICRO
from ..formats.base import Fields
from ..training.corrections import SentenceKeys
from .charts import charts
from .model_runs import ModelRuns
from .notes import CorpusLabels, Note, ScoredWord
from .page import counted, write_page
from .page_data import page_data
from .reliability import FEWEST_FOR_A_FIGURE, against_gold, expected_reliability


def _overview(records: list[Record], labels: CorpusLabels) -> Fields:
    sentences = [sentence for record in records for sentence in record.sentences]
    counts = Counter(label for sentence in sentences if not sentence.not_english for label in sentence.labels or ())
    scheme = labels.scheme.with_labels(labels.predicted)
    return {
        "scheme": scheme,
        "note_count": len(records),
        "sentence_count": len(sentences),
        "not_english_count": sum(sentence.not_english for sentence in sentences),
        "label_counts": counts,
        "models": sorted({str(record.fields["model"]) for record in records}),
        "charts": charts(records, scheme),
        "has_gold": labels.has_gold,
        "against_gold": against_gold(records, labels) if labels.has_gold else None,
        "expected": [] if labels.has_gold else expected_reliability(labels.runs),
        "fewest": FEWEST_FOR_A_FIGURE,
    }


def _add_word_scores(note: Note, table: WordScores) -> None:
    for sentence in note.sentences:
        tokens = table.score_tokens([make_doc(blank_pipeline(), sentence.text)])
        words = zip(tokens.offset.tolist(), tokens.end.tolist(), tokens.score.tolist(), tokens.row, strict=True)
        sentence.scored_words = [
            ScoredWord(start, end, score, table.seeds[row]) for start, end, score, row in words if score
        ]


def write_report(output: Path, records: list[Record], runs: ModelRuns, title: str, table: WordScores | None) -> None:
    labels = CorpusLabels(records, runs)
    notes = []
    for number, record in enumerate(records):
        note, keys = Note.of(record, number, labels), SentenceKeys(number, record.text)
        for shown, sentence in zip(note.sentences, record.sentences, strict=True):
            shown.key = keys.of(sentence)
        if table:
            _add_word_scores(note, table)
        notes.append(note)
    data = page_data(notes, labels.scheme) | {"task": "report"}
    write_page(output, "report.html", data, title=title, has_word_scores=bool(table), **_overview(records, labels))


def _with_only(predicted: set[str], record: Record) -> Record:
    sentences = [
        sentence.fields | {"labels": sentence.labels and sorted(predicted.intersection(sentence.labels))}
        for sentence in record.sentences
    ]
    return replace(record, fields=record.fields | {"sentences": sentences})


def write_report_without_text(
    output: Path, records: list[Record], runs: ModelRuns, title: str, warn: Callable[[str], None]
) -> None:
    """It names only the labels of a model. Any other is whatever someone typed into a cell, and may quote a note."""
    labels = CorpusLabels(records, runs)
    if typed := labels.predicted.difference(labels.scored, shipped_scheme().names):
        warn(f"left out {counted(len(typed), 'label')} that the model does not know, in case of typed remarks")
        records = [_with_only(labels.predicted - typed, record) for record in records]
        labels = CorpusLabels(records, runs)
    overview = _overview(records, labels)
    if scored := overview["against_gold"]:
        named = {*labels.predicted, MICRO, MACRO}
        overview["against_gold"] = replace(scored, rows=[row for row in scored.rows if row["label"] in named])
    write_page(output, "report.html", None, title=title, **overview)
