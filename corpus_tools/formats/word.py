"""A note in a Word document."""

from collections.abc import Iterator
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from docx.text.font import Font

from spacy_suicide_sent.errors import InputError

from ..corpus.records import MOST_CHARACTERS
from .base import MOST_BYTES_IN_MEMORY, Item, Source, checked, joined_within

# A text box is stored twice, the second time for older versions of Word.
_NOT_SHOWN = (qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_OTHER_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")


def _is_shown(element: Any) -> bool:
    return next(element.iterancestors(*_NOT_SHOWN), None) is None


def _is_hidden(run: Any, paragraph: Any, hidden_styles: set[str]) -> bool:
    own = Font(run).hidden
    return not hidden_styles.isdisjoint([run.style, paragraph.style]) if own is None else own


def _paragraphs(document: Any) -> Iterator[str]:
    """As they read with tracked changes accepted. `Document.paragraphs` would miss insertions, tables and boxes."""
    hidden = {style.styleId for style in document.styles.element.style_lst if Font(style).hidden}
    for paragraph in filter(_is_shown, document.element.body.iter(qn("w:p"))):
        runs = (run for run in paragraph.iter(qn("w:r")) if next(run.iterancestors(qn("w:p"))) is paragraph)
        text = "".join(run.text for run in runs if _is_shown(run) and not _is_hidden(run, paragraph, hidden))
        if text.strip():
            yield text + "\n\n"  # A single line break could be taken for a wrapped line.


def _parts_left_out(file: BinaryIO, source: Source) -> list[str]:
    with ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES_IN_MEMORY:
            raise InputError(f"{source}: over the limit of {MOST_BYTES_IN_MEMORY:,} bytes when unpacked")
        return [
            part
            for part in _OTHER_PARTS
            if any(name.startswith(f"word/{part}") and b"</w:t>" in archive.read(name) for name in archive.namelist())
        ]


def read(source: Source) -> Iterator[Item]:
    try:
        with source.binary() as file:
            left_out = _parts_left_out(file, source)
            document = docx.Document(file)
    except InputError:
        raise
    except (BadZipFile, OpcError, KeyError, ValueError, SyntaxError):
        raise InputError(f"{source}: not a Word document, or damaged or protected by a password") from None
    text = joined_within(_paragraphs(document), MOST_CHARACTERS, source).rstrip("\n")
    if not text.strip() and next(document.element.body.iter(qn("w:drawing"), qn("w:pict")), None) is not None:
        raise InputError(f"{source}: holds a picture and no text, as a scan does; transcribe it, or run OCR first")
    if left_out:
        source.warn(f"{source}: read the body, and left out the text of its {' and '.join(left_out)}")
    yield checked({"id": source.name, "text": text}, str(source))
