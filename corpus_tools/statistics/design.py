"""How a sample was drawn, and so how much of the corpus each of its documents stands for."""

import hashlib
import struct
import zlib
from base64 import b32decode, b32encode
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record
from ..formats.columns import cell_text, find_columns

DRAW = "draw"
SALT_BYTES = 3
_PREFIX = "draw-"
_LAYOUT = struct.Struct(">H??HII")  # The fields of Stratum, in their order.
_CHECK_BYTES = 3
_LEAST_OF_THE_CORPUS = 0.9


def _masked(content: bytes, salt: bytes) -> bytes:
    return bytes(one ^ other for one, other in zip(content, hashlib.shake_128(salt).digest(len(content)), strict=True))


def _check(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "big")[:_CHECK_BYTES]


@dataclass(frozen=True)
class Stratum:
    """A part of the corpus that was sampled by itself. `design` tells one way of dividing a corpus from another."""

    design: int
    by_label: bool
    by_group: bool
    number: int
    documents: int
    corpus_documents: int

    def code(self, salt: bytes) -> str:
        """For the `draw` column. It looks different for each document, so that it hints at no prediction."""
        content = _LAYOUT.pack(*astuple(self))
        return _PREFIX + b32encode(salt + _masked(content + _check(content), salt)).decode().lower()

    @classmethod
    def from_code(cls, code: str) -> "Stratum":
        written = b32decode(code.removeprefix(_PREFIX), casefold=True)
        plain = _masked(written[SALT_BYTES:], written[:SALT_BYTES])
        content, check = plain[:-_CHECK_BYTES], plain[-_CHECK_BYTES:]
        if len(content) != _LAYOUT.size or check != _check(content):
            raise ValueError("not a stratum's code")
        return cls(*_LAYOUT.unpack(content))


_WHOLE_CORPUS = Stratum(design=0, by_label=False, by_group=False, number=0, documents=1, corpus_documents=1)


def _stratum_of(record: Record) -> Stratum:
    # A table keeps a column with the sentences when one of its cells has been changed.
    holders = [record.fields, *(sentence.fields for sentence in record.sentences)]
    cells = {cell_text(fields[name]).strip().lower() for fields in holders for name in find_columns(fields, [DRAW])}
    if not (codes := [cell for cell in cells if cell.startswith(_PREFIX)]):
        return _WHOLE_CORPUS
    try:
        (stratum,) = set(map(Stratum.from_code, codes))
    except ValueError:
        raise InputError(f"{record.place}: the {DRAW} cell was edited; restore it from the sample") from None
    return stratum


def _refuse_missing_strata(covered: float, records: Sequence[Record]) -> None:
    if covered < _LEAST_OF_THE_CORPUS:
        raise InputError(
            f"{records[0].place}: the labelled documents stand for only {covered:.0%} of the corpus that they were "
            "drawn from; label more of the sample"
        )


def sample_weights(records: Sequence[Record]) -> Array:
    """For the documents of a sample that have been labelled. The mean weight is 1.

    A stratum's documents share its part of the corpus. Samples of different designs count by their sizes.
    """
    strata = list(map(_stratum_of, records))
    labelled, in_design = Counter(strata), Counter(stratum.design for stratum in strata)
    covered = dict.fromkeys(in_design, 0.0)
    for stratum in labelled:
        covered[stratum.design] += stratum.documents / stratum.corpus_documents
    _refuse_missing_strata(max(covered.values(), default=1), records)

    def weight(stratum: Stratum) -> float:
        part = stratum.documents / stratum.corpus_documents / covered[stratum.design]
        return part * in_design[stratum.design] / labelled[stratum]

    return np.array(list(map(weight, strata)))


def has_draw(record: Record) -> bool:
    """Quick for a record with no such column, as nearly all are."""
    holders = [record.fields, *record.sentences[:1]]
    return any(DRAW in fields for fields in holders) and _stratum_of(record) != _WHOLE_CORPUS


def corpus_sizes(records: Sequence[Record]) -> set[int]:
    """Of the corpora that these were drawn from, as far as they say."""
    return {stratum.corpus_documents for stratum in map(_stratum_of, records) if stratum != _WHOLE_CORPUS}


def is_stratified(records: Sequence[Record]) -> bool:
    return any(_stratum_of(record) != _WHOLE_CORPUS for record in records)


def how_drawn(records: Sequence[Record]) -> str:
    """A phrase that follows "The documents were drawn"."""
    strata = set(map(_stratum_of, records))
    ways = {
        "predicted label": any(stratum.by_label for stratum in strata),
        "group": any(stratum.by_group for stratum in strata),
    }
    if used := [way for way, is_used in ways.items() if is_used]:
        return f"at random within strata of {' and '.join(used)}, and weighted by the inverse of their chance"
    return "at random"
