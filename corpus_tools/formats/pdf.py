"""A note in a PDF that has text."""

import logging
from collections.abc import Iterator

from pypdf import PdfReader

from spacy_suicide_sent.errors import InputError

from ..corpus.records import MOST_CHARACTERS
from .base import Item, Source, checked, joined_within

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file's content.

_SCANNED = "as in a scanned PDF; transcribe it, or run OCR first"


def _pages(reader: PdfReader, source: Source) -> Iterator[str]:
    for number, page in enumerate(reader.pages, 1):
        text = page.extract_text().strip("\n")
        if not text.strip() and len(page.images):
            raise InputError(f"{source}: page {number} is a picture with no text, {_SCANNED}")
        yield text + "\n"


def read(source: Source) -> Iterator[Item]:
    with source.binary() as file:
        try:
            text = joined_within(_pages(PdfReader(file), source), MOST_CHARACTERS, source).strip("\n")
        except InputError:
            raise
        except Exception:  # A damaged file makes pypdf raise errors of many kinds.
            raise InputError(f"{source}: not a PDF, or damaged or encrypted") from None
    if not text.strip():
        raise InputError(f"{source}: holds no text, {_SCANNED}")
    yield checked({"id": source.name, "text": text}, str(source))
