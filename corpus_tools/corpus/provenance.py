"""What made a prediction. It is written as one short field, because a table repeats it on every row."""

import re
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from typing import Any

PROVENANCE = "model_provenance"
# Stands for the sentence mode where the corpus came with its own sentences.
GIVEN = "given"
_WRITTEN = re.compile(r"version=(\S+) sentences=(\w+) (checksum=\w+(?: \+ checksum=\w+| \w+=\S+)*)")


@dataclass(frozen=True)
class ModelUsed:
    """Only a user's own model has a `system`, and perhaps a `base`: the shipped model that it comes from.

    The settings are None unless the user chose them. `rules` is a checksum of the rules that voted.
    """

    checksum: str
    system: str | None = None
    base: str | None = None
    threshold: str | None = None
    rules: str | None = None

    def __str__(self) -> str:
        return " ".join(f"{name}={value}" for name, value in asdict(self).items() if value)

    @classmethod
    def parse(cls, written: str) -> "ModelUsed":
        """Passes over settings that a later version has added."""
        values = dict(re.findall(r"(\w+)=(\S+)", written))
        return cls(**{field.name: values[field.name] for field in fields(cls) if field.name in values})


@dataclass(frozen=True)
class Provenance:
    """`models` are in the order of the names in the record's `model`."""

    version: str
    sentences: str
    models: tuple[ModelUsed, ...]

    def __str__(self) -> str:
        return f"version={self.version} sentences={self.sentences} {' + '.join(map(str, self.models))}"


@lru_cache(maxsize=64)
def _parsed(written: str) -> Provenance | None:
    match = _WRITTEN.fullmatch(written)
    return Provenance(match[1], match[2], tuple(map(ModelUsed.parse, match[3].split(" + ")))) if match else None


def provenance_in(value: Any) -> Provenance | None:
    """None for a value that we did not write, such as that of a user's column with the same name."""
    return _parsed(value.strip()) if isinstance(value, str) else None
