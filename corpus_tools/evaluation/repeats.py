"""Finds texts that are copies of one another, and placeholders that stand where someone wrote nothing."""

import heapq
import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy.strings import hash_string

from spacy_suicide_sent.authors.screening.histories import is_removed

from ..corpus.records import Record

_ASCII_MARKS = (string.punctuation + string.whitespace).encode()
_OTHER_MARKS = re.compile("[ \u0080-\u00bf\u2000-\u206f\u3000-\u3002\ufeff]")
_ONLY_DASHES = re.compile(r"[-.?_*/\s–—…]+")

# These match a text's bare letters. The spaces in them are only for the reader.
_WRITER = """(th(is|e))? (offender|inmate|prisoner|condemned|defendant|patient|client|participant|respondent|subject|
    deceased|decedent|author|user|student|caller)"""
_WRITING = """(last|final|written|spoken|verbal|oral|suicide|further)* (statement|words|note|letter|comment|response|
    answer|text|content|data|entry|message|transcript|information)s?"""
_GIVEN = "(given|made|provided|recorded|available|found|left|entered|received|offered|present|on (file|record))"
_REFUSED = "(has)? (declined|refused|(chose|elected|prefer(s|red)?) not|did n o?t (wish|want))"
_GIVE = "(make|give|provide|leave|offer|write) (an?|any|his|her|their)?"
_GONE = "(deleted|removed|redacted|withheld|omitted|unavailable|no longer available|not available|missing|illegible)"
_PLACEHOLDER = re.compile(
    rf"""(spoken|written|last statement)? (
        na | nan | none ({_GIVEN})? | null | nil | nd | tbd | xxx+ | 9{{2,4}} | unknown | blank | empty | left blank
      | inaudible | unintelligible | placeholder | lorem ipsum .* | not (applicable|stated|specified|answered|{_GIVEN})
      | see (above|attached|attachment) | view poll
      | (th(is|e))? ({_WRITING}|post|tweet|account|media|image|video|audio|sticker)? (is|was|has been)? {_GONE}
        (by (the|a)? (user|author|reddit|moderators?|admin))?
      | ({_WRITER}|he|she)? (made|gave|left|had)? no {_WRITING} (was|were|is)? ({_GIVEN})?
      | ({_WRITER})? {_REFUSED} (to (answer|say|respond|comment|speak) | {_WRITING})?
      | ({_WRITER}|he|she)? ({_REFUSED} to | did n o?t) {_GIVE} {_WRITING}
      | {_WRITING} (was)? (not {_GIVEN} | declined | refused)
      | [a-z]{{3,30}} {_REFUSED} to {_GIVE} (last|final) statement
    ) (by {_WRITER})? (at this time)?""",
    re.VERBOSE,
)
_LONGEST_PLACEHOLDER = 100

# People do write the same short text, such as "I love you.", so one counts only when it fills much of the corpus.
_SHORT_LETTERS = 40
_MANY_SHORT, _SHARE_OF_SHORT = 10, 0.05
_MANY_COPIES, _SHARE_OF_COPIES = 3, 0.02
_MANY_PLACEHOLDERS, _SHARE_OF_PLACEHOLDERS = 2, 0.01

_PLACES_NAMED = 3
_MOST_HASHES = 100_000
_MOST_TEXTS, _TEXTS_KEPT = 10_000, 1_000


def _bare(text: str) -> str:
    """Without case, spacing or punctuation, unless punctuation is all there is."""
    bare = text.encode().translate(None, _ASCII_MARKS).decode()
    if not bare.isascii():
        bare = _OTHER_MARKS.sub("", unicodedata.normalize("NFC", bare))
    return bare.lower() or text.strip()


def _is_placeholder(record: Record, bare: str) -> bool:
    if not bare:  # Readers move Reddit's "[deleted]" out of the text.
        return is_removed(str(record.fields.get("source_text")))
    return len(bare) <= _LONGEST_PLACEHOLDER and bool(_PLACEHOLDER.fullmatch(bare) or _ONLY_DASHES.fullmatch(bare))


class _DistinctCount:
    """Exact for a small corpus. For a large one it keeps one hash in `step` (adaptive sampling; Flajolet 1990)."""

    def __init__(self) -> None:
        self.step = 1
        self._hashes: set[int] = set()

    def add(self, key: int) -> None:
        if key % self.step == 0:
            self._hashes.add(key)
            if len(self._hashes) > _MOST_HASHES:
                self.step *= 2
                self._hashes = {kept for kept in self._hashes if kept % self.step == 0}

    def __len__(self) -> int:
        return len(self._hashes) * self.step


@dataclass(slots=True)
class _Text:
    first_place: str
    is_short: bool
    count: int = 0


def _commonest(texts: dict[int, _Text], most: int) -> dict[int, _Text]:
    return {key: texts[key] for key in heapq.nlargest(most, texts, key=lambda key: texts[key].count)}


class Repeats:
    """Watches a corpus go by, in bounded memory. It keeps hashes and places, and no text."""

    def __init__(self) -> None:
        self.documents = 0
        self.placeholders = 0
        self._placeholder_places: list[str] = []
        self._long_texts = 0
        self._distinct_long_texts = _DistinctCount()
        self._common: dict[int, _Text] = {}

    def add(self, record: Record) -> None:
        self.documents += 1
        bare = _bare(record.text)
        if _is_placeholder(record, bare):
            self.placeholders += 1
            if len(self._placeholder_places) < _PLACES_NAMED:
                self._placeholder_places.append(record.place)
        elif bare:
            self._count(hash_string(bare), len(bare) < _SHORT_LETTERS, record.place)

    def watching(self, records: Iterable[Record]) -> Iterator[Record]:
        """The same records, each added as it passes."""
        for record in records:
            self.add(record)
            yield record

    def _count(self, key: int, is_short: bool, place: str) -> None:
        if not is_short:
            self._long_texts += 1
            self._distinct_long_texts.add(key)
        if key not in self._common:
            if len(self._common) == _MOST_TEXTS:
                self._common = _commonest(self._common, _TEXTS_KEPT)
            self._common[key] = _Text(place, is_short)
        self._common[key].count += 1

    def _are_many(self, count: int, fewest: int, share: float) -> bool:
        return count >= max(fewest, share * self.documents)

    def _part(self, count: int) -> str:
        return f"{count:,} of {self.documents:,} texts ({count / self.documents:.0%})"

    def warnings(self) -> list[str]:
        found = []
        if self._are_many(self.placeholders, _MANY_PLACEHOLDERS, _SHARE_OF_PLACEHOLDERS):
            places = ", ".join(self._placeholder_places)
            found.append(f"{self._part(self.placeholders)} are placeholders for a missing text; see {places}")
        repeated = [
            text
            for text in _commonest(self._common, _TEXTS_KEPT).values()
            if text.count > 1 and (not text.is_short or self._are_many(text.count, _MANY_SHORT, _SHARE_OF_SHORT))
        ]
        copies = max(self._long_texts - len(self._distinct_long_texts), 0)
        copies += sum(text.count - 1 for text in repeated if text.is_short)
        if repeated and self._are_many(copies, _MANY_COPIES, _SHARE_OF_COPIES):
            about = "about " if self._distinct_long_texts.step > 1 else ""
            places = ", ".join(f"{text.first_place} ({text.count:,} times)" for text in repeated[:_PLACES_NAMED])
            found.append(f"{about}{self._part(copies)} are identical to an earlier one; see {places}")
        return found


def without_repeats(records: Iterable[Record]) -> Iterator[Record]:
    """Leaves out every placeholder, and all but the first of each set of identical texts."""
    met: set[int] = set()
    for record in records:
        bare = _bare(record.text)
        key = hash_string(bare)
        if not (_is_placeholder(record, bare) or (bare and key in met)):
            met.add(key)
            yield record
