"""Reads word2vec, fastText and GloVe files, which may be compressed."""

import lzma
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..extras import require
from ..text.compression import decompressed, is_compressed, without_compression
from ..text.decoding import decoded_lines, is_damaged


class _Entry(NamedTuple):
    word: str
    values: list[str]
    line: int


def _entries(lines: Iterable[str], path: Path) -> Iterator[_Entry]:
    size, promised, count = 0, None, 0
    for number, line in enumerate(lines, 1):
        if is_damaged(line):
            raise InputError(f"{path}:{number}: not UTF-8 text; the name of a binary word2vec file ends in .bin")
        # Not `split()`, because published files have words that hold other kinds of space.
        parts = list(filter(None, line.rstrip("\r\n").replace("\t", " ").split(" ")))
        if not size and len(parts) == 2 and all(map(str.isdecimal, parts)):
            promised, size = map(int, parts)
        elif parts:
            size, count = size or len(parts) - 1, count + 1
            word, values = parts[:-size], parts[-size:]
            # Some GloVe words hold spaces, but never end in a number.
            if not word or (len(word) > 1 and word[-1][-1].isdigit()):
                raise InputError(f"{path}:{number}: expected a word and {size or 'some'} numbers")
            yield _Entry(" ".join(word), values, number)
    if promised not in (None, count):
        raise InputError(f"{path}:1: the header promises {promised} vectors, but the file has {count}")


def _from_text(path: Path, wanted: Collection[str]) -> dict[str, Array]:
    found: dict[str, Array] = {}
    with decompressed(path) if is_compressed(path) else path.open("rb") as file:
        for entry in _entries(decoded_lines(file, str(path)), path):
            if (word := normalize("NFC", entry.word)).lower() in wanted:
                try:
                    found.setdefault(word, np.asarray_chkfinite(entry.values, np.float32))
                except ValueError:
                    raise InputError(f"{path}:{entry.line}: a value is not a finite number") from None
    return found


def _from_binary(path: Path) -> dict[str, Array]:
    require("words", "gensim")
    from gensim.models import KeyedVectors

    try:
        # Gensim decompresses it. An absolute path cannot be taken for an address.
        keyed = KeyedVectors.load_word2vec_format(path.absolute(), binary=True)
    except (ValueError, EOFError, OSError, zlib.error, lzma.LZMAError):
        raise InputError(f"{path}: not a binary word2vec file, or cut short") from None
    return dict(zip(keyed.index_to_key, keyed.vectors, strict=True))


def read_vector_file(path: Path, wanted: Collection[str]) -> dict[str, Array]:
    """At least the vectors whose words, in lower case, are `wanted`."""
    return _from_binary(path) if without_compression(path).suffix.lower() == ".bin" else _from_text(path, wanted)
