"""Lists doubtful sentences in a sheet, and applies the corrected sheet to a copy of the corpus."""

import heapq
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter
from pathlib import Path

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.lookup import line_keys
from spacy_suicide_sent.text.reading import read_words

from ..annotation.batches import batches
from ..corpus.docs import blank_pipeline, sentences_of, to_doc
from ..corpus.files import sheet_format
from ..corpus.records import Record, without_predictions
from ..formats.base import Fields, ReadOptions, Source
from ..formats.sheets import NoHeaderError, column_key, read_rows
from ..formats.table_reader import parse_labels
from ..formats.table_writer import evidence_in_words, labels_cell

_KEY = re.compile(r"d(\d{1,12})-\d+-\d+-[0-9a-f]{8}")
_CONTEXT = 200


def _key(number: int, text: str, sentence: Fields) -> str:
    """Finds the sentence again, whatever a spreadsheet did to the rows or the text."""
    start, end = sentence["start"], sentence["end"]
    return f"d{number + 1}-{start}-{end}-{zlib.crc32(text[start:end].encode()):08x}"


def _row(number: int, fields: Fields, sentence: Fields, problem: str, doubt: float) -> Fields:
    text, start, end = fields["text"], sentence["start"], sentence["end"]
    return {
        "id": fields.get("id", number + 1),
        "sentence": text[start:end],
        "labels": labels_cell(sentence.get("gold")),
        "suggested": labels_cell(sentence["labels"]),
        "problem": problem,
        "doubt": round(doubt, 3),
        "evidence": evidence_in_words(sentence["evidence"]),
        "before": text[max(start - _CONTEXT, 0) : start].strip(),
        "after": text[end : end + _CONTEXT].strip(),
        "key": _key(number, text, sentence),
    }


def _lines(records: Iterable[Record]) -> Iterator[int]:
    """Each sentence's hash, which is the same for sentences that the lookup takes to be identical."""
    for batch in batches(records):
        yield from line_keys(read_words([to_doc(record, blank_pipeline()) for record in batch])).tolist()


def doubtful_labels(predicted: dict[int, Record]) -> list[Fields]:
    """From cross-validated predictions, by their number in the corpus. The most doubtful come first."""
    sentences = [
        (number, record, sentence, gold)
        for number, record in predicted.items()
        for sentence, gold in zip(record.sentences, record.gold, strict=True)
    ]
    lines = list(_lines(predicted.values()))
    twins: dict[int, Counter[tuple[tuple[str, ...], tuple[str, ...]]]] = defaultdict(Counter)
    for line, (_, record, _, gold) in zip(lines, sentences, strict=True):
        if gold is not None:
            twins[line][tuple(gold), tuple(record.covers or ())] += 1

    rows = []
    for line, (number, record, sentence, gold) in zip(lines, sentences, strict=True):
        if gold is None:
            continue
        scores, covers = sentence["scores"], record.covers
        given = {label for label in sentence["labels"] if covers is None or label in covers}
        problems = {f"false positive: {label}": scores[label] for label in sorted(given.difference(gold))}
        problems |= {f"false negative: {label}": 1 - scores.get(label, 0) for label in gold if label not in given}
        alike = {labels: count for (labels, scope), count in twins[line].items() if scope == tuple(covers or ())}
        total = sum(alike.values())
        if others := total - alike[tuple(gold)]:
            problems[f"conflict: {others} of {total} identical sentences have other labels"] = others / total
        if problems:
            rows.append(_row(number, record.fields, sentence, "; ".join(problems), max(problems.values())))
    return sorted(rows, key=itemgetter("doubt"), reverse=True)


def worth_labelling(predicted: Iterable[Fields], most: int) -> list[Fields]:
    """The unlabelled sentences that the model is least sure of, each wording once."""
    best: dict[str, Fields] = {}
    floor = -1.0
    for number, fields in enumerate(predicted):
        for sentence in () if fields.get("not_english") else fields["sentences"]:
            doubt = 4 * sum(score * (1 - score) for score in sentence["scores"].values())
            wording = " ".join(fields["text"][sentence["start"] : sentence["end"]].lower().split())
            if wording and doubt > floor and "gold" not in sentence:
                best.setdefault(wording, _row(number, fields, sentence, "worth labelling", doubt))
        if len(best) > 2 * most:
            best = dict(heapq.nlargest(most, best.items(), key=lambda item: item[1]["doubt"]))
            floor = min(row["doubt"] for row in best.values())
    return heapq.nlargest(most, best.values(), key=itemgetter("doubt"))


def read_corrections(sheet: Path) -> dict[int, dict[str, tuple[str, list[str]]]]:
    """By document number and key: the row's place and its labels."""
    kind = sheet_format(sheet)
    corrections: dict[int, dict[str, tuple[str, list[str]]]] = defaultdict(dict)
    source = Source(sheet, sheet.stem, ReadOptions())
    try:
        for item in read_rows(source, kind, lambda names: {"key", "labels"} <= set(map(column_key, names))):
            if isinstance(item, InputError):
                raise item
            place, row = item[0], {column_key(name): cell for name, cell in item[1].items()}
            if not (key := _KEY.fullmatch(str(row["key"]).strip().lower())):
                raise InputError(f"{place}: the key cell was changed or is missing")
            if (labels := parse_labels(row["labels"], place)) is not None:
                earlier, same = corrections[int(key[1]) - 1].setdefault(key[0], (place, labels))
                if same != labels:
                    raise InputError(f"{place}: {earlier} gives the same sentence other labels")
    except NoHeaderError:
        raise InputError(f"{sheet}: found no header with the columns key and labels") from None
    return corrections


def corrected(records: list[Record], sheet: Path, known: set[str], mode: str) -> tuple[list[Fields], int]:
    """The corpus with the sheet's labels, which must be `known` or its own, and how many sentences changed."""
    corrections = read_corrections(sheet)
    known = known.union(*(labels or () for record in records for labels in record.gold))
    copies, changed = list(map(without_predictions, records)), 0
    for number, rows in corrections.items():
        sentences = {}
        if 0 <= number < len(records):
            record = Record(copies[number], records[number].place)
            found = copies[number]["sentences"] = sentences_of(record, mode)
            gold = Record(copies[number], record.place).gold
            sentences = {_key(number, record.text, s): (s, old) for s, old in zip(found, gold, strict=True)}
        for key, (place, labels) in rows.items():
            if key not in sentences:
                raise InputError(f"{place}: the corpus has no such sentence; give the corpus that was reviewed")
            if not known.issuperset(labels):
                raise InputError(f"{place}: not a label of this corpus; mend its spelling, or add --new-label")
            sentence, old = sentences[key]
            if labels != old:
                sentence["labels"] = labels
                changed += 1
    return copies, changed
