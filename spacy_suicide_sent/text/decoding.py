"""Turns a file's bytes into lines of text. A byte-order mark names the encoding, and nothing is guessed."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import webencodings

from ..errors import InputError

LONGEST_LINE = 100_000_000
_BYTES_AT_ONCE = 1 << 16

# Half of a surrogate pair, which no valid text holds, marks a bad byte. So its line can be named, and the rest read.
_BAD_BYTE, _MARK_BAD_BYTES = "\udcff", "suicide_sent.mark"
codecs.register_error(_MARK_BAD_BYTES, lambda error: (_BAD_BYTE, error.end))  # type: ignore[attr-defined]


def _codec(encoding: str) -> webencodings.Encoding:
    try:
        "".encode(encoding)  # Unlike `lookup`, this refuses codecs such as "zip" that give no text.
    except LookupError:
        raise InputError(f'"{encoding}" is not an encoding') from None
    return webencodings.Encoding(encoding, codecs.lookup(encoding))


def decoded_lines(file: io.BufferedIOBase, name: str, encoding: str | None = None) -> Iterator[str]:
    """Each line with its ending. Ask `is_damaged` before using one."""
    blocks = iter(partial(file.read1, _BYTES_AT_ONCE), b"")
    pieces, _ = webencodings.iter_decode(blocks, _codec(encoding or "utf-8"), _MARK_BAD_BYTES)
    waiting: list[str] = []
    size = 0
    for piece in pieces:
        waiting.append(piece)
        size += len(piece)
        if "\n" in piece or "\r" in piece:
            # The last line may go on in the next piece, if only with the line feed after its carriage return.
            *whole, last = io.StringIO("".join(waiting), newline="")
            yield from whole
            waiting, size = [last], len(last)
        if size > LONGEST_LINE:
            raise InputError(f"{name}: a line is over the limit of {LONGEST_LINE:,} characters")
    yield from io.StringIO("".join(waiting), newline="")


def is_damaged(line: str) -> bool:
    """Whether the line had a byte that is not text in the file's encoding."""
    return _BAD_BYTE in line or "\0" in line


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file, with every line ending made a line feed."""
    try:
        with path.open("rb") as file:
            lines = list(decoded_lines(file, str(path), encoding))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    for number, line in enumerate(lines, 1):
        if is_damaged(line):
            raise InputError(f"{path}:{number}: not {encoding or 'UTF-8'} text; save the file as UTF-8")
    return io.StringIO("".join(lines), newline=None).read()
