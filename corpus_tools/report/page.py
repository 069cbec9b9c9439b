"""Puts templates, styles, scripts and data together as one HTML file that loads nothing from outside."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.output import staged

from ..corpus.drafts import cleared_if_killed
from ..corpus.records import Record
from ..formats.base import Fields, to_json

MOST_NOTES = 10_000
MOST_CHARACTERS = 20_000_000

_FOLDER = Path(__file__).parent
# The files are joined in this order into one script, so each can use what the others define.
_OVERVIEW_SCRIPTS = "dom downloads charts".split()
_READER_SCRIPTS = "corpus answers matching filters sentence results inspector sheets keyboard printing main".split()


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def within_limits(records: Iterable[Record], advice: str) -> Iterator[Record]:
    size = 0
    for count, record in enumerate(records, 1):
        size += len(record.text)
        if count > MOST_NOTES or size > MOST_CHARACTERS:
            raise InputError(f"a page holds at most {MOST_NOTES:,} notes and {MOST_CHARACTERS:,} characters; {advice}")
        yield record


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@cache
def templates() -> Environment:
    loader = FileSystemLoader([_FOLDER / "templates", _FOLDER / "styles"])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["figure"] = lambda value: "" if value is None else f"{value:.2f}"
    environment.filters["counted"] = counted
    return environment


def write_page(output: Path, template: str, data: Fields | None, **context: Any) -> None:
    """`data` is for the script that shows the notes, and is None for a page without them."""
    names = _OVERVIEW_SCRIPTS + _READER_SCRIPTS if data else _OVERVIEW_SCRIPTS
    script = "\n".join((_FOLDER / "scripts" / f"{name}.js").read_text(encoding="utf-8") for name in names)
    # Without a "<", no text can end the element that holds it.
    written = to_json(data).decode().replace("<", "\\u003c")
    # The browser keeps answers under this name. Two people's pages of one sample differ by their file names.
    page_id = hashlib.sha256(f"{output.name!a} {context['title']!a} {written}".encode()).hexdigest()
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    ours = {"data": data, "written_data": written, "page_id": page_id, "script": script, "script_hash": script_hash}
    page = templates().get_template(template).render(**ours, **context)
    with staged(output) as draft, cleared_if_killed(draft):
        draft.write_text(page, encoding="utf-8", errors="replace")
