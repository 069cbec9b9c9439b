"""Reads back the cell in which a table keeps a sentence's evidence. `evidence_in_words` writes it."""

import re
from collections.abc import Iterator, Sequence

from spacy_suicide_sent.results.reasons import LOOKUP, Evidence

from .base import Fields

_REASON = re.compile(
    r"""(?P<heading>decided\ by\ |agreeing:\ )?
    (?: lookup:\ (?P<count>\d{1,12})\ of\ (?P<of>\d{1,12})\ such\ lines\ in\ training
      | (?P<voter>\w+) (?:\ (?P<rule>.{1,500}?))?? (?::\ "(?P<words>.*?)")? )
    (?:;\ |\Z)""",
    re.VERBOSE | re.DOTALL,
)


def _reasons(written: str) -> Iterator[Fields]:
    decided, position = False, 0
    while found := _REASON.match(written, position):
        position = found.end()
        if found["heading"]:
            decided = found["heading"] == "decided by "
        if found["voter"]:
            reason: Fields = {"voter": found["voter"], "words": found["words"].split('", "') if found["words"] else []}
        else:
            reason = {"voter": LOOKUP, "count": int(found["count"]), "of": int(found["of"])}
        yield reason | ({"rule": found["rule"]} if found["rule"] else {}) | ({"decided": True} if decided else {})


def parse_evidence(cell: str, labels: Sequence[str]) -> Evidence:
    """The reasons for these labels. Whatever someone has rewritten in the cell gives none."""
    parts = cell.removesuffix(")").split(") | ")
    return {
        label: list(_reasons(part.removeprefix(f"{label} (")))
        for label in labels
        for part in parts
        if part.startswith(f"{label} (")
    }
