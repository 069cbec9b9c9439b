"""The formats. This imports none of their code, so that the command line can list them quickly."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.text.compression import without_compression


@dataclass(frozen=True)
class Format:
    """`reader` and `writer` are "module:name" in this package. A table has `rows` instead: its module of cells.

    A writer that depends on the label scheme is a function of it.
    """

    name: str
    endings: tuple[str, ...] = ()
    reader: str = ""
    writer: str = ""
    rows: str = ""
    endings_read_only: tuple[str, ...] = ()

    @property
    def is_written(self) -> bool:
        return bool(self.writer or self.rows)


FORMATS = {
    kind.name: kind
    for kind in (
        Format("jsonl", (".jsonl", ".ndjson"), "jsonl:read", "jsonl:WRITER"),
        Format("text", (".txt", ".text"), "notes:read", "notes:TEXT_WRITER"),
        Format("i2b2", (), "notes:read", "notes:STANDOFF_WRITER"),
        Format("i2b2-inline", (), "notes:read", "notes:INLINE_WRITER"),
        Format("csv", (".csv",), rows="delimited:CSV"),
        Format("tsv", (".tsv",), rows="delimited:TSV"),
        Format("xlsx", (".xlsx",), rows="workbooks:XLSX", endings_read_only=(".xlsm",)),
        Format("parquet", (".parquet",), rows="parquet:PARQUET"),
        Format("docbin", (".spacy",), "docbin:read", "docbin:writer"),
        Format("label-studio", (".json",), "label_studio:read", "label_studio_writer:WRITER"),
        Format("docx", reader="word:read", endings_read_only=(".docx",)),
        Format("pdf", reader="pdf:read", endings_read_only=(".pdf",)),
    )
}
WRITTEN_FORMATS = [name for name, kind in FORMATS.items() if kind.is_written]
WRITTEN_ENDINGS = {ending: name for name, kind in FORMATS.items() for ending in kind.endings}
ENDINGS = WRITTEN_ENDINGS | {ending: name for name, kind in FORMATS.items() for ending in kind.endings_read_only}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f'"{name}" is not a format; the formats are {", ".join(FORMATS)}')
    return FORMATS[name]


def format_of(path: Path) -> str | None:
    """The format that a file of this name is read in."""
    return ENDINGS.get(without_compression(path).suffix.lower())


def load(name: str) -> Any:
    return resolve_name(f"{__package__}.{name}")
