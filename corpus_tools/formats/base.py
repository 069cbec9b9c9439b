"""What readers and writers share."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Scheme, shipped_scheme

from ..corpus.records import MOST_CHARACTERS, Record

STANDARD_INPUT = Path("-")
LONGEST_LINE = 100 * MOST_CHARACTERS
_SAMPLE_BYTES = 4 << 20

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


@dataclass
class Source:
    """A file to read. `name` is its path below the folder that was given, without the extension."""

    path: Path
    name: str
    options: ReadOptions

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else str(self.path)

    @cached_property
    def _bytes(self) -> io.BufferedReader:
        raw: Any = sys.stdin.buffer if self.path == STANDARD_INPUT else io.FileIO(self.path)
        return io.BufferedReader(raw, _SAMPLE_BYTES)

    def sample(self) -> bytes:
        return self._bytes.peek()

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """The file's lines, from UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
        from bs4.dammit import UnicodeDammit

        # Ending the sample on ASCII, at an even length, leaves no character cut in two.
        sample = self.sample()
        sample = sample.rstrip(bytes(range(128, 256))) if len(sample) >= 4096 else sample
        guess = UnicodeDammit(sample + b"\n" * (len(sample) % 2), user_encodings=["utf-8", "windows-1252"])
        encoding = self.options.encoding or guess.original_encoding or "utf-8"
        number = 0
        try:
            with io.TextIOWrapper(self._bytes, encoding, newline=newline) as file:
                while line := file.readline(LONGEST_LINE):
                    number += 1
                    if "\0" in line:
                        raise InputError(f"{self}:{number}: not text, or UTF-16 that needs --encoding utf-16-le")
                    if len(line) == LONGEST_LINE:
                        raise InputError(f"{self}:{number}: the line is over {LONGEST_LINE:,} characters")
                    yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise InputError(f"{self}: not valid {encoding} after line {number}; name it with --encoding") from None
        except LookupError:
            raise InputError(f'"{encoding}" is not an encoding') from None

    def text(self, limit: int = MOST_CHARACTERS) -> str:
        lines, size = [], 0
        for line in self.lines():
            lines.append(line)
            if (size := size + len(line)) > limit:
                raise InputError(f"{self}: over the limit of {limit:,} characters")
        return "".join(lines)


def checked(fields: Any, place: str, part_of: str | None = None) -> Item:
    try:
        return Record(fields, place, part_of)
    except InputError as error:
        return error


@dataclass(frozen=True)
class Writer:
    """`encode` does a record's share of the work, perhaps in another process. `write` makes the file."""

    encode: Callable[[Fields], Any]
    write: Callable[[Iterable[Any], Path], None]
    makes_folder: bool = False
