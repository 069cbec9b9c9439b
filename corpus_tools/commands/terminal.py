"""Everything that is shown in a terminal. Users' text never reaches it as markup or control codes."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy_suicide_sent.schemes import Scheme

    from ..corpus.records import Sentence

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNWRAPPED = 10_000


def printable(text: object) -> str:
    return _CONTROLS.sub("\ufffd", " ".join(str(text).split()))


def say(message: object) -> None:
    """One line on standard error."""
    print(printable(message), file=sys.stderr)


def shows_progress() -> bool:
    return sys.stderr.isatty()


def print_table(rows: Iterable[dict[str, Any]], title: str | None = None) -> None:
    """Never cut to the terminal's width, which would hide figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return "" if math.isnan(value) else f"{value:.3f}"
        return "" if value is None else printable(value)

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name, value in rows[0].items() if rows else ():
        table.add_column(printable(name).replace(" ", "\n"), justify="left" if isinstance(value, str) else "right")
    for row in rows:
        table.add_row(*map(cell, row.values()))
    console = Console(width=_UNWRAPPED, markup=False, emoji=False, highlight=False)
    if title:
        console.print(printable(title), style="bold")
    console.print(table)


def _reasons_in_words(sentence: Sentence, label: str) -> str:
    from ..formats.table_writer import reasons_in_words

    evidence = sentence.evidence
    return evidence if isinstance(evidence, str) else reasons_in_words(evidence[label])


def print_notes(notes: Iterable[dict[str, Any]], scheme: Scheme) -> None:
    """Each sentence, and under it its labels with their scores and evidence."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    from ..corpus.records import sentences_in

    console = Console(highlight=False)

    def print_indented(text: Text) -> None:
        console.print(Padding.indent(text, 4))

    for number, note in enumerate(notes, 1):
        console.rule(Text(printable(note.get("id", number)), "bold"), align="left", style="dim")
        for sentence in sentences_in(note):
            console.print(Text(printable(note["text"][sentence.start : sentence.end])))
            if sentence.not_english:
                print_indented(Text("(not English)", "dim"))
            for label in sentence.labels or ():
                name = Text(f"{printable(label)} {sentence.scores[label]:.2f}  ", f"bold {scheme.colour_of(label)}")
                print_indented(Text.assemble(name, Text(printable(_reasons_in_words(sentence, label)), "dim")))
