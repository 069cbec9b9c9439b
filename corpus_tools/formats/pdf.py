"""A note in a PDF that has text."""

import logging
from collections.abc import Iterator
from typing import Any

from pypdf import PageObject, PdfReader

from spacy_suicide_sent.errors import InputError

from ..corpus.records import MOST_CHARACTERS
from .base import Item, Source, checked, joined_within

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file's content.

_SCANNED = "as in a scanned PDF; transcribe it, or run OCR first"
_MOST_WORDS_OF_A_STAMP = 15  # A scanner's watermark, a date and a page number.
_SHARE_THAT_COVERS = 1 / 3  # A scan of a small sheet leaves wide margins.


def _text_unless_scanned(page: PageObject) -> str | None:
    areas = []

    def measure(operator: bytes, _operands: Any, matrix: list[float], _text_matrix: Any) -> None:
        if operator in (b"Do", b"INLINE IMAGE"):  # A picture is a unit square, which the matrix stretches.
            areas.append(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))

    text = page.extract_text(visitor_operand_before=measure).strip("\n")
    is_covered = sum(areas) >= _SHARE_THAT_COVERS * abs(page.cropbox.width * page.cropbox.height)
    has_few_words = len(text.split()) <= (_MOST_WORDS_OF_A_STAMP if is_covered else 0)
    return None if has_few_words and len(page.images) else text


def _pages(reader: PdfReader, source: Source) -> Iterator[str]:
    for number, page in enumerate(reader.pages, 1):
        if (text := _text_unless_scanned(page)) is None:
            raise InputError(f"{source}: page {number} is a picture with little or no text, {_SCANNED}")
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
