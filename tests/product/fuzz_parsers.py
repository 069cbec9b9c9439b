"""Fuzzes our own parsers. Needs atheris: python tests/fuzz_parsers.py -max_total_time=60

Anything but an InputError is a fault. Keep what this finds in test_parsers.py.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["corpus_tools.formats", "spacy_suicide_sent.authors", "spacy_suicide_sent.text"]
):
    from test_parsers import PARTS, parse

FOLDER = tempfile.TemporaryDirectory()


def one_input(data: bytes) -> None:
    """The first byte picks a parser. Each other byte is a part of its syntax, or itself."""
    kind = sorted(PARTS)[data[0] % len(PARTS) if data else 0]
    parts = PARTS[kind]
    parse(kind, "".join(parts[byte % len(parts)] if byte > 127 else chr(byte) for byte in data[1:]), Path(FOLDER.name))


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
