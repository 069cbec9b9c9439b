"""Messages and tables for a terminal. Users' text never reaches it as markup or control codes."""

import math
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
