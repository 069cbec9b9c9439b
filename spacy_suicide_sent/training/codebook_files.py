"""Reads the codebook that a spaCy config names."""

from pathlib import Path

from spacy.util import registry

from ..schemes import Scheme


def registered_codebook(path: Path) -> Scheme:
    """The plugin reads no spreadsheets, so it asks spaCy's registry for the reader that does."""
    if path.suffix.lower() == ".toml":
        return Scheme.read(path)
    return registry.readers.get("suicide_sent.Codebook.v1")(path)
