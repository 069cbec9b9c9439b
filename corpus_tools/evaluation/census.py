"""What a file of predictions holds, and which runs made it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from spacy_suicide_sent.errors import InputError

from ..annotation.settings import BETWEEN_NAMES
from ..corpus.provenance import ModelUsed
from ..corpus.records import Record
from ..formats.columns import cell_number
from .repeats import Repeats
from .seen import comes_from_shipped_model


@dataclass(frozen=True)
class Run:
    """One way of labelling. Where predictions record no provenance, only the `names` of its models are known."""

    names: tuple[str, ...]
    comes_from_shipped_model: bool
    version: str | None = None
    models: tuple[ModelUsed, ...] = ()

    @classmethod
    def of(cls, prediction: Record) -> "Run":
        names, is_shipped = prediction.fields["model"].split(BETWEEN_NAMES), comes_from_shipped_model(prediction)
        if (provenance := prediction.provenance) and len(provenance.models) == len(names):
            return cls(tuple(names), is_shipped, provenance.version, provenance.models)
        return cls(tuple(names), is_shipped)


@dataclass(frozen=True)
class _Size:
    """How many of a document's sentences are English, and how many are not."""

    english: int = 0
    foreign: int = 0

    @classmethod
    def of(cls, record: Record) -> "_Size":
        if "sentences" not in record.fields:  # A table with a row for each document holds only the totals.
            totals = (record.fields.get(name) for name in ("sentence_count", "not_english_sentences"))
            return cls(*(int(cell_number(total) or 0) for total in totals))
        foreign = sum(sentence.not_english for sentence in record.sentences)
        return cls(len(record.sentences) - foreign, foreign)

    def __add__(self, other: "_Size") -> "_Size":
        return _Size(self.english + other.english, self.foreign + other.foreign)


@dataclass
class CorpusSize:
    """A foreign document has no English sentence."""

    documents: int = 0
    empty_documents: int = 0
    foreign_documents: int = 0
    english_sentences: int = 0
    foreign_sentences: int = 0

    def add(self, size: _Size) -> None:
        self.documents += 1
        self.empty_documents += size == _Size()
        self.foreign_documents += size.foreign > 0 and not size.english
        self.english_sentences += size.english
        self.foreign_sentences += size.foreign


class Census:
    """`runs` counts each run's documents. `sentence_modes` are the ways in which sentences were found."""

    def __init__(self) -> None:
        self.runs: Counter[Run] = Counter()
        self.sentence_modes: set[str] = set()
        self.repeats = Repeats()
        self._whole = CorpusSize()
        self._scattered: dict[str, _Size] = {}

    def add(self, record: Record) -> None:
        if record.text.strip():
            if not record.is_prediction:
                raise InputError(f"{record.place}: this is no prediction; give the output of annotate")
            self.runs[Run.of(record)] += record.part_of not in self._scattered
            if provenance := record.provenance:
                self.sentence_modes.add(provenance.sentences)
        if record.part_of:
            self._scattered[record.part_of] = self._scattered.get(record.part_of, _Size()) + _Size.of(record)
        else:
            self._whole.add(_Size.of(record))
        self.repeats.add(record)

    def watching(self, records: Iterable[Record]) -> Iterator[Record]:
        """The same records, each added as it passes."""
        for record in records:
            self.add(record)
            yield record

    @property
    def size(self) -> CorpusSize:
        total = replace(self._whole)
        for size in self._scattered.values():
            total.add(size)
        return total
