"""What readers and writers share."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import orjson
import pydantic_core

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Scheme, shipped_scheme
from spacy_suicide_sent.text.compression import decompressed, is_compressed
from spacy_suicide_sent.text.decoding import decoded_lines, is_damaged

from ..corpus.records import MOST_CHARACTERS, Record

STANDARD_INPUT = Path("-")
BYTE_ORDER_MARK = "\ufeff"
MOST_BYTES_IN_MEMORY = 500_000_000

Fields = dict[str, Any]
# A reader yields an error in place of a bad record, so that the rest are not lost.
Item = Record | InputError


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    labels_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    scheme: Scheme = field(default_factory=shipped_scheme)
    # The texts are about to be labelled, so a label that was given to a whole post must not stop it being split.
    for_labelling: bool = False
    # The caller adds each title to its text, so none is left out.
    joins_titles: bool = False


@dataclass
class Source:
    """A file to read. `name` is its path below the folder that was given, without the extension."""

    path: Path
    name: str
    options: ReadOptions
    warn: Callable[[str], object] = str
    _begun: Iterator[str] | None = field(default=None, init=False)

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else str(self.path)

    def _open(self) -> AbstractContextManager[Any]:
        if self.path == STANDARD_INPUT:
            return nullcontext(sys.stdin.buffer)
        return decompressed(self.path) if is_compressed(self.path) else self.path.open("rb")

    def is_under(self, size: int) -> bool:
        """Whether it is known to hold fewer bytes than that."""
        return self.path.is_file() and not is_compressed(self.path) and self.path.stat().st_size < size

    def binary(self) -> BinaryIO:
        """The bytes, for a format whose library needs to seek."""
        if self.path.is_file() and not is_compressed(self.path):
            return self.path.open("rb")
        with self._open() as file:
            content = file.read(MOST_BYTES_IN_MEMORY + 1)
        if len(content) > MOST_BYTES_IN_MEMORY:
            raise InputError(f"{self}: over the limit of {MOST_BYTES_IN_MEMORY:,} bytes; give it as a plain file")
        return io.BytesIO(content)

    def raw_lines(self) -> Iterator[str]:
        """Each line with its own ending, damaged or not."""
        if self._begun:
            yield from self._begun
        else:
            with self._open() as file:
                yield from decoded_lines(file, str(self), self.options.encoding)

    def put_back(self, lines: Iterator[str]) -> None:
        """A pipe can be read only once, so whoever looked at its first lines hands them all back."""
        self._begun = lines

    def damage(self, lines: Iterable[str], first_number: int) -> InputError | None:
        """The error for the first of these lines that is not text."""
        for number, line in enumerate(lines, first_number):
            if "\0" in line:
                return InputError(f"{self}:{number}: holds a NUL byte; take it out, or add --encoding utf-16-le")
            if is_damaged(line):
                return InputError(
                    f"{self}:{number}: not valid {self.options.encoding or 'UTF-8'}; mend this line, or if the whole "
                    "file has another encoding, save it as UTF-8 or name it, such as --encoding windows-1252 "
                    "for Excel's plain CSV"
                )
        return None

    def lines(self) -> Iterator[str]:
        """Lines that end in a line feed, for a file that is of no use with one missing."""
        for number, line in enumerate(self.raw_lines(), 1):
            if error := self.damage([line], number):
                raise error
            yield with_line_feeds(line)

    def text(self, limit: int = MOST_CHARACTERS) -> str:
        return joined_within(self.lines(), limit, self)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def joined_within(parts: Iterable[str], limit: int, source: Source) -> str:
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        if (size := size + len(part)) > limit:
            raise InputError(f"{source}: over the limit of {limit:,} characters")
    return "".join(kept)


def checked(fields: Any, place: str) -> Item:
    try:
        return Record(fields, place)
    except InputError as error:
        return error


def to_json(value: Any) -> bytes:
    try:
        return orjson.dumps(value, default=str)
    except orjson.JSONEncodeError:  # It is the quicker, but stops at 64 bits, and some ids are longer.
        return pydantic_core.to_json(value, fallback=str, inf_nan_mode="null")


@dataclass(frozen=True)
class Writer:
    """`encode` does a record's share of the work, perhaps in another process. `write` makes the file."""

    encode: Callable[[Fields], Any]
    write: Callable[[Iterable[Any], Path], None]
    makes_folder: bool = False
