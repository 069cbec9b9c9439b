"""Draws documents to be labelled blind, from the whole corpus or from each of its strata."""

import heapq
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.span_groups import SENTENCES
from spacy_suicide_sent.text.language import not_english
from spacy_suicide_sent.text.reading import read_words

from ..corpus.docs import blank_pipeline, to_doc
from ..corpus.labelled_texts import class_name
from ..corpus.records import Record
from ..formats.base import Fields
from ..formats.columns import cell_text
from .design import DRAW, SALT_BYTES, Stratum

MOST_STRATA = 10_000


@dataclass(frozen=True)
class SamplePlan:
    """`by_label` needs predictions. `labels` narrows it to some of them. `keep` are the columns to show."""

    size: int = 50
    by: tuple[str, ...] = ()
    by_label: bool = False
    labels: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    seed: int = 0
    sentences: str = "auto"

    @property
    def is_stratified(self) -> bool:
        return self.by_label or bool(self.by)


class _Cell(NamedTuple):
    """Documents that are alike in all that the sample is drawn by."""

    group: tuple[str, ...]
    labels: frozenset[str]


@dataclass(order=True)
class _Candidate:
    """The sample is the documents that drew the highest `ticket` in their stratum."""

    ticket: float
    fields: Fields = field(compare=False)


@dataclass
class _Pool:
    """How many documents there are, and a heap of those that could still be drawn."""

    documents: int = 0
    candidates: list[_Candidate] = field(default_factory=list)


def _english_sentences(record: Record, mode: str) -> list[Fields]:
    """Offsets alone, so that the sample holds nobody's labels."""
    offsets = [{"start": sentence.start, "end": sentence.end} for sentence in record.sentences]
    if record.is_prediction and offsets:
        is_foreign = [sentence.not_english for sentence in record.sentences]
    else:
        doc = to_doc(record, blank_pipeline())
        is_foreign = not_english(read_words([doc], mode)).tolist()
        offsets = offsets or [{"start": span.start_char, "end": span.end_char} for span in doc.spans[SENTENCES]]
    return [sentence for sentence, foreign in zip(offsets, is_foreign, strict=True) if not foreign]


def _identity(document_id: object, text: str) -> tuple[str, str]:
    return cell_text(document_id), "".join(text.split())


def _cell_of(record: Record, plan: SamplePlan) -> _Cell:
    labels = {label for own in record.labels for label in own or ()} if plan.by_label else set()
    group = tuple(class_name(record.value(column)) for column in plan.by)
    return _Cell(group, frozenset(labels.intersection(plan.labels or labels)))


def _pools(records: Iterable[Record], plan: SamplePlan, earlier: Iterable[Record]) -> dict[_Cell, _Pool]:
    taken = {_identity(record.fields.get("id"), record.text) for record in earlier}
    draw = random.Random(plan.seed)
    pools: dict[_Cell, _Pool] = defaultdict(_Pool)
    for number, record in enumerate(records, 1):
        if not record.text.strip():
            continue
        ticket, pool = 1 - draw.random(), pools[_cell_of(record, plan)]
        has_lost = len(pool.candidates) == plan.size and ticket <= pool.candidates[0].ticket
        # Only strata need their sizes. Without them, few documents of a large corpus have to be read.
        if (has_lost and not plan.is_stratified) or not (sentences := _english_sentences(record, plan.sentences)):
            continue
        pool.documents += 1
        document_id = record.fields.get("id", number)
        if has_lost or _identity(document_id, record.text) in taken:
            continue
        kept = {column: record.value(column) for column in plan.keep}
        fields = {"id": document_id, "text": record.text, **kept, "sentences": sentences}
        push = heapq.heappushpop if len(pool.candidates) == plan.size else heapq.heappush
        push(pool.candidates, _Candidate(ticket, fields))
    return {cell: pool for cell, pool in pools.items() if pool.documents}


def _strata(pools: dict[_Cell, _Pool]) -> list[_Pool]:
    """A document with several labels goes with its rarest. Each stratum's candidates are in the order of drawing."""
    frequency: Counter[str] = Counter()
    for cell, pool in pools.items():
        frequency.update(dict.fromkeys(cell.labels, pool.documents))
    strata: dict[tuple[str, ...], _Pool] = defaultdict(_Pool)
    for cell, pool in pools.items():
        rarest = min(sorted(cell.labels), key=frequency.__getitem__, default="")
        stratum = strata[(*cell.group, rarest)]
        stratum.documents += pool.documents
        stratum.candidates += pool.candidates
    return [_Pool(strata[key].documents, sorted(strata[key].candidates, reverse=True)) for key in sorted(strata)]


def _allocation(strata: list[_Pool], size: int) -> list[int]:
    """Half of the sample is shared equally and half in proportion, so no document stands for very many.

    Each stratum gets one, and each further document goes to the stratum that is furthest below its share.
    """
    corpus = sum(stratum.documents for stratum in strata)
    shares = [1 / len(strata) + stratum.documents / corpus for stratum in strata]
    turns = [
        ((drawn + 0.5) / shares[number] if drawn else 0, number)
        for number, stratum in enumerate(strata)
        for drawn in range(min(len(stratum.candidates), size))
    ]
    counts = Counter(number for _, number in heapq.nsmallest(size, turns))
    return [counts[number] for number in range(len(strata))]


def blind_sample(records: Iterable[Record], plan: SamplePlan, earlier: Iterable[Record] = ()) -> list[Fields]:
    """In random order, with only the English sentences, and without the documents of an `earlier` sample."""
    strata = _strata(_pools(records, plan, earlier))
    if len(strata) > min(plan.size, MOST_STRATA):
        raise InputError(f"this makes {len(strata):,} strata, and each needs a document; raise -n, or draw by less")
    sizes = [stratum.documents for stratum in strata]
    design = zlib.crc32(repr((plan.by_label, sizes)).encode()) % 0xFFFF + 1
    chance = random.Random(plan.seed)
    drawn = []
    for number, (pool, count) in enumerate(zip(strata, _allocation(strata, plan.size), strict=True)):
        stratum = Stratum(design, plan.by_label, bool(plan.by), number, pool.documents, sum(sizes))
        for candidate in pool.candidates[:count]:
            code = {DRAW: stratum.code(chance.randbytes(SALT_BYTES))} if plan.is_stratified else {}
            drawn.append(candidate.fields | code)
    if plan.is_stratified:
        chance.shuffle(drawn)  # In the order of their tickets, the small strata would come last.
    return drawn
