"""Everything that is shown in a terminal. Users' text never reaches it as markup or control codes."""

import re
import sys
from collections.abc import Iterable
from typing import Any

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
        missing = value is None or value != value
        return "" if missing else f"{value:.3f}" if isinstance(value, float) else printable(value)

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


def print_notes(notes: Iterable[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    from spacy_suicide_sent.schemes import shipped_scheme

    from ..formats.table_writer import reason_in_words

    console = Console(highlight=False)
    for number, note in enumerate(notes, 1):
        flag = "  (not English)" if note.get("not_english") else ""
        console.rule(Text(printable(note.get("id", number)) + flag, "bold"), align="left", style="dim")
        for sentence in note["sentences"]:
            console.print(Text(printable(note["text"][sentence["start"] : sentence["end"]])))
            for label, reasons in sentence["evidence"].items():
                name = Text(
                    f"{printable(label)} {sentence['scores'][label]:.2f}  ", f"bold {shipped_scheme().colour_of(label)}"
                )
                why = Text(printable("; ".join(map(reason_in_words, reasons))), "dim")
                console.print(Padding(Text.assemble(name, why), (0, 0, 0, 4), expand=False))
