"""Applies a review sheet that someone has corrected to a copy of the corpus."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Scheme, clean_label

from ..corpus.docs import sentences_of
from ..corpus.files import sheet_format
from ..corpus.records import Record, Sentence, sentences_in, without_predictions
from ..formats.base import Fields, ReadOptions, Source
from ..formats.columns import SCORE, cell_text, column_key
from ..formats.labels import parse_labels
from ..formats.sheets import NoHeaderError, read_rows

ASKED, CHOICES = "asked", "choices"
_YES, _NO = ("yes", "y", "1", "true"), ("no", "n", "0", "false")
# Keys of version 0.1 end before the checksum of the text.
_KEY = re.compile(r"d(?P<document>\d{1,12})-(?P<sentence>\d+-\d+-[0-9a-f]{8})(-(?P<text>[0-9a-f]{8}))?")


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def _place_in_text(text: str, sentence: Sentence) -> str:
    return f"{sentence.start}-{sentence.end}-{_checksum(text[sentence.start : sentence.end])}"


class SentenceKeys:
    """For the record with this number. A key finds its sentence again, whatever a spreadsheet did to rows or text."""

    def __init__(self, number: int, text: str) -> None:
        self._number, self._text, self._checksum = number, text, _checksum(text)

    def of(self, sentence: Sentence) -> str:
        return f"d{self._number + 1}-{_place_in_text(self._text, sentence)}-{self._checksum}"


@dataclass(frozen=True)
class _Correction:
    """A row that has labels. If one label was `asked` about, the row says nothing of others that it lacks.

    A row from a page lists the `choices` that the page offered, and says nothing of any other label.
    """

    place: str
    record_number: int
    text_checksum: str | None
    place_in_text: str
    labels: list[str]
    asked: str
    choices: list[str]

    def in_place_of(self, earlier: list[str] | None) -> list[str]:
        not_offered = set(earlier or ()).difference(self.choices) if self.choices else set()
        return sorted(not_offered.union(self.labels))


@dataclass(frozen=True)
class CorrectedCorpus:
    records: list[Fields]
    changed_sentences: int


def _read_sheet(sheet: Path, scheme: Scheme) -> Iterator[_Correction]:
    def is_header(names: Iterable[str]) -> bool:
        return {"key", "labels"} <= set(map(column_key, names))

    try:
        for item in read_rows(Source(sheet, sheet.stem, ReadOptions()), sheet_format(sheet), is_header):
            if isinstance(item, InputError):
                raise item
            place, cells = item
            row = {column_key(name): cell for name, cell in cells.items()}
            if "model" in row and any(name.startswith(SCORE) for name in row):
                raise InputError(f"{place}: these labels are a model's predictions; give the sheet that review wrote")
            if not (key := _KEY.fullmatch(str(row["key"]).strip().lower())):
                raise InputError(f"{place}: the key cell was changed or is missing")
            asked, answer = clean_label(cell_text(row.get(ASKED))), cell_text(row["labels"]).strip().lower()
            choices = [clean_label(label) for label in cell_text(row.get(CHOICES)).split(",") if label.strip()]
            if asked and not answer:  # Someone who cannot say may clear the cell.
                continue
            if asked and answer in _YES + _NO:
                labels: list[str] | None = [asked] if answer in _YES else []
            else:
                labels = parse_labels(row["labels"], place, scheme.with_labels([*scheme.names, *choices]))
            if labels is not None:
                yield _Correction(place, int(key["document"]) - 1, key["text"], key["sentence"], labels, asked, choices)
    except NoHeaderError:
        raise InputError(f"{sheet}: found no header with the columns key and labels") from None


def _located(corrections: Iterable[_Correction], records: list[Record]) -> Iterator[_Correction]:
    """Each with its record's number in this corpus, of which the reviewed file may be a part, or in another order."""
    numbers_by_text: dict[str | None, set[int]] = defaultdict(set)
    for number, record in enumerate(records):
        numbers_by_text[_checksum(record.text)].add(number)
    for correction in corrections:
        numbers = numbers_by_text[correction.text_checksum]
        if not numbers or correction.record_number in numbers:
            yield correction
        elif len(numbers) == 1:
            yield replace(correction, record_number=min(numbers))
        else:
            raise InputError(f"{correction.place}: several documents have this text; give the file that was reviewed")


def _by_record(corrections: Iterable[_Correction], known: set[str]) -> dict[int, list[_Correction]]:
    """Each sentence's correction once, under its record's number."""
    firsts: dict[tuple[int, str, str], _Correction] = {}
    by_record = defaultdict(list)
    for correction in corrections:
        if not known.union([correction.asked], correction.choices).issuperset(correction.labels):
            advice = "mend its spelling, or give the --model that has it, or add --new-label"
            raise InputError(f"{correction.place}: not a label of this corpus; {advice}")
        first = firsts.setdefault((correction.record_number, correction.place_in_text, correction.asked), correction)
        if first is correction:
            by_record[correction.record_number].append(correction)
        elif first.labels != correction.labels:
            raise InputError(f"{correction.place}: {first.place} gives the same sentence other labels")
    return by_record


def corrected(
    records: list[Record], sheet: Path, scheme: Scheme, new_labels: Iterable[str], mode: str
) -> CorrectedCorpus:
    """People's labels, with the sheet's in their place. These must be the scheme's, the corpus's or new ones."""
    own_labels = (label for record in records for labels in record.gold for label in labels or ())
    known = {*scheme.names, *own_labels, *map(clean_label, new_labels)}
    copies = [without_predictions(record) for record in records]
    changed = 0
    for number, corrections in _by_record(_located(_read_sheet(sheet, scheme), records), known).items():
        by_place = {}
        if 0 <= number < len(copies):
            copy = copies[number]
            copy["sentences"] = sentences_of(Record(copy, records[number].place), mode)
            by_place = {_place_in_text(copy["text"], sentence): sentence for sentence in sentences_in(copy)}
        for correction in corrections:
            sentence = by_place.get(correction.place_in_text)
            if sentence is None:
                advice = "give the corpus that was reviewed, with the same --sentences"
                raise InputError(f"{correction.place}: the corpus has no such sentence; {advice}")
            if correction.asked:
                for label in {correction.asked, *correction.labels}:
                    sentence.record_answer(label, label in correction.labels)
                changed += 1
            elif (labels := correction.in_place_of(sentence.labels)) != sentence.labels:
                sentence.fields["labels"] = labels
                changed += 1
    return CorrectedCorpus(copies, changed)
