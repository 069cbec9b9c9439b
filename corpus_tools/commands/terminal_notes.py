"""Labelled notes in a terminal, with the same reasons as the report gives."""

from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from spacy_suicide_sent.schemes import Scheme

from ..corpus.records import Record, Sentence
from ..formats.base import Fields
from ..report.model_runs import ModelRuns
from ..report.notes import name_of
from ..report.reasons import explain, marked_parts
from .terminal import printable


def _lines(record: Record, sentence: Sentence, runs: ModelRuns, scheme: Scheme) -> Iterable[Text | Padding]:
    explanations = [explain(sentence, label, runs.threshold(record, label)) for label in sentence.labels or ()]
    words = [printable(word) for why in explanations for word in why.words]
    parts = marked_parts(printable(record.text[sentence.start : sentence.end]), words)
    yield Text.assemble(*((part, "bold underline" if is_marked else "") for part, is_marked in parts))
    if sentence.not_english:
        yield Padding.indent(Text("(not English)", "dim"), 4)
    definitions = {label.name: label.definition for label in scheme.labels}
    for why in explanations:
        name = (printable(why.label), f"bold {scheme.colour_of(why.label)}")
        yield Padding.indent(Text.assemble(name, "  ", why.standing), 4)
        for line in filter(None, [definitions.get(why.label), *why.reasons]):
            yield Padding.indent(Text(printable(line), "dim"), 6)


def print_notes(notes: Iterable[Fields], runs: ModelRuns, scheme: Scheme) -> None:
    """Each sentence with the words that counted underlined, and under it each label with its score and reasons."""
    console = Console(highlight=False)
    for number, fields in enumerate(notes):
        record = Record(fields, f"note {number + 1}")
        console.rule(Text(printable(name_of(record, number)), "bold"), align="left", style="dim")
        for sentence in record.sentences:
            for line in _lines(record, sentence, runs, scheme):
                console.print(line)
