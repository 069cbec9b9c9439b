"""Applies a review sheet that someone has corrected to a copy of the corpus."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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

ASKED = "asked"
_YES, _NO = ("yes", "y", "1", "true"), ("no", "n", "0", "false")
_KEY = re.compile(r"d(?P<document>\d{1,12})-\d+-\d+-[0-9a-f]{8}")


def sentence_key(number: int, text: str, sentence: Sentence) -> str:
    """Finds a sentence of the record with this number again, whatever a spreadsheet did to the rows or the text."""
    checksum = zlib.crc32(text[sentence.start : sentence.end].encode())
    return f"d{number + 1}-{sentence.start}-{sentence.end}-{checksum:08x}"


@dataclass(frozen=True)
class _Correction:
    """A row that has labels. If one label was `asked` about, the row says nothing of others that it lacks."""

    place: str
    record_number: int
    key: str
    labels: list[str]
    asked: str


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
            if asked and not answer:  # Someone who cannot say may clear the cell.
                continue
            if asked and answer in _YES + _NO:
                labels: list[str] | None = [asked] if answer in _YES else []
            else:
                labels = parse_labels(row["labels"], place, scheme)
            if labels is not None:
                yield _Correction(place, int(key["document"]) - 1, key.group(), labels, asked)
    except NoHeaderError:
        raise InputError(f"{sheet}: found no header with the columns key and labels") from None


def _by_record(corrections: Iterable[_Correction], known: set[str]) -> dict[int, list[_Correction]]:
    """Each sentence's correction once, under its record's number."""
    by_key: dict[str, _Correction] = {}
    by_record = defaultdict(list)
    for correction in corrections:
        if not known.union([correction.asked]).issuperset(correction.labels):
            advice = "mend its spelling, or give the --model that has it, or add --new-label"
            raise InputError(f"{correction.place}: not a label of this corpus; {advice}")
        first = by_key.setdefault(correction.key + correction.asked, correction)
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
    for number, corrections in _by_record(_read_sheet(sheet, scheme), known).items():
        by_key = {}
        if 0 <= number < len(copies):
            copy = copies[number]
            copy["sentences"] = sentences_of(Record(copy, records[number].place), mode)
            by_key = {sentence_key(number, copy["text"], sentence): sentence for sentence in sentences_in(copy)}
        for correction in corrections:
            sentence = by_key.get(correction.key)
            if sentence is None:
                advice = "give the corpus that was reviewed"
                raise InputError(f"{correction.place}: the corpus has no such sentence; {advice}")
            if correction.asked:
                for label in {correction.asked, *correction.labels}:
                    sentence.record_answer(label, label in correction.labels)
                changed += 1
            elif correction.labels != sentence.labels:
                sentence.fields["labels"] = correction.labels
                changed += 1
    return CorrectedCorpus(copies, changed)
