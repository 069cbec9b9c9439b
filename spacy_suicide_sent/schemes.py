"""A label scheme: the labels that a model gives, with their codes, definitions and colours, and its rules."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import Field

from .errors import InputError
from .span_groups import RESERVED
from .text.user_files import Strings, Table, read_toml

SCHEMES = Path(str(files("spacy_suicide_sent.patterns"))) / "schemes"

# From Paul Tol's colour-blind-safe schemes, for labels that name no colour.
_SPARE_COLOURS = "#0077BB #AA4499 #EE6677 #CCBB44 #66CCEE #228833 #EE7733 #CC3311 #6699CC #44AA99 #997700".split()
_UNWRITABLE = re.compile(r"""^(none|-|\?)?$|[,;|#*{<\[\]"\t\r\n]|^'|'$""")


class _WrittenLabel(Table):
    definition: str = ""
    code: str = ""
    colour: str = Field("", pattern="^(#[0-9A-Fa-f]{6})?$")
    examples: Strings = Field(default_factory=list)
    near_misses: Strings = Field(default_factory=list)


class _Codebook(Table):
    name: str = ""
    rules: str = ""
    labels: dict[str, _WrittenLabel] = Field(min_length=1)


def _plain(label: str) -> str:
    return label.strip().lower()


@dataclass(frozen=True)
class Label:
    """`code` is a short form that can stand for the label in a spreadsheet.

    `examples` and `near_misses` are never saved, because users may have taken them from their corpus.
    """

    name: str
    definition: str = ""
    code: str = ""
    colour: str = ""
    examples: tuple[str, ...] = ()
    near_misses: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scheme:
    """`name` is also the key of the labels in `doc.spans`.

    `rules` is the file or folder that training starts from. It is not saved: a model holds the rules themselves.
    """

    name: str
    labels: tuple[Label, ...]
    rules: Path | None = None
    parts: tuple["Scheme", ...] = ()  # Of a scheme that joins several.

    @classmethod
    def read(cls, path: Path) -> "Scheme":
        """From a codebook, which docs/codebooks.md describes."""
        written = read_toml(path, _Codebook)
        labels = tuple(
            Label(
                clean_label(name),
                label.definition.strip(),
                _plain(label.code),
                label.colour,
                tuple(filter(str.strip, label.examples)),
                tuple(filter(str.strip, label.near_misses)),
            )
            for name, label in written.labels.items()
        )
        rules = (path.parent / written.rules).resolve() if written.rules else None
        return cls(written.name or path.stem, labels, rules).checked(str(path))

    def checked(self, source: str) -> "Scheme":
        """Raises unless the labels can be told apart, and be written in a spreadsheet's cell."""
        spellings = [spelling for label in self.labels for spelling in {label.name, label.code or label.name}]
        if not spellings or len(set(spellings)) < len(spellings):
            raise InputError(f"{source}: give at least one label, each with a name and any code that no other has")
        if any(_UNWRITABLE.search(spelling) for spelling in spellings):
            cause = 'cannot be blank, "none" or "?", be in quotes, or hold any of , ; | # * { < [ ]'
            raise InputError(f"{source}: a label or code {cause}")
        if self.name in RESERVED:
            raise InputError(f'{source}: "{self.name}" names other results; give the codebook another name')
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted(label.name for label in self.labels))

    @cached_property
    def codes(self) -> dict[str, str]:
        """Each label's name by its code."""
        return {label.code: label.name for label in self.labels if label.code}

    def colour_of(self, name: str) -> str:
        """Any name has one. A label's name always stands beside its colour, so no reader depends on the hue."""
        own = next((label.colour for label in self.labels if label.name == name), "")
        return own or _SPARE_COLOURS[zlib.crc32(name.encode()) % len(_SPARE_COLOURS)]

    def with_labels(self, names: Iterable[str]) -> "Scheme":
        """The scheme of exactly these labels. Those that it already has keep their details."""
        known = {label.name: label for label in self.labels}
        return replace(self, labels=tuple(known.get(name, Label(name)) for name in sorted(set(names))))

    def joined(self, others: Iterable["Scheme"]) -> "Scheme":
        """The labels of several schemes, side by side."""
        schemes = [self, *others]
        labels = tuple(label for scheme in schemes for label in scheme.labels)
        if len({label.name for label in labels}) < len(labels):
            raise InputError("two of these models have the same label; run them one at a time")
        return Scheme(" and ".join(scheme.name for scheme in schemes), labels, parts=tuple(schemes))

    def to_json(self) -> dict[str, Any]:
        saved = ("name", "definition", "code", "colour")
        return {"name": self.name, "labels": [{key: getattr(label, key) for key in saved} for label in self.labels]}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Scheme":
        return cls(saved["name"], tuple(Label(**label) for label in saved["labels"]))


@cache
def shipped_scheme(name: str = "emotions") -> Scheme:
    return Scheme.read(SCHEMES / f"{name}.toml")


@cache
def _shipped_labels() -> frozenset[str]:
    return frozenset(name for path in SCHEMES.glob("*.toml") for name in read_toml(path, _Codebook).labels)


def clean_label(label: str) -> str:
    """The lower-case form of a label. In a shipped one, a space, slash or hyphen may stand for the underscore."""
    label = _plain(label)
    joined = "_".join(label.replace("/", " ").replace("-", " ").split())
    return joined if joined in _shipped_labels() else label
