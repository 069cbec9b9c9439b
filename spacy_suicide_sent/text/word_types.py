"""Everything that depends only on a token's spelling, worked out once and kept as packed records."""

import struct
from bisect import bisect_right
from functools import cache
from itertools import product

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string
from spacy.tokens import Doc

from ..arrays import Array
from .lexicon import word_list
from .normalise import pieces
from .repairs import may_be_damaged
from .word_origins import origin_of

PIECE = np.dtype(
    {
        "names": ["key", "start", "end", "place", "kind", "shape", "origin", "may_be_damaged"],
        "formats": ["<u8", "<i4", "<i4", "<i4", "u1", "u1", "u1", "?"],
        "itemsize": 24,
    }
)
_pack = struct.Struct("<QiiiBBB?").pack
_MOST_TYPES = 40_000


class Kind:
    """A piece's part in sentence splitting, as one ASCII character."""

    SPACE, LINE_BREAK, BLANK_LINE = " ", "\n", "\f"
    PERIOD, MARK, CLOSER, QUOTE, PAUSE, BULLET, SYMBOL = ".", "!", ")", '"', ",", "-", "("
    NUMBER, INITIAL, TITLE, ABBREVIATION = "9", "J", "T", "b"
    LOWER, DANGLING = "a", "d"
    PRONOUN_I, OPENER, CAPITAL_COMMON, CAPITAL_OTHER = "I", "O", "C", "A"


_PUNCTUATION = {
    **dict.fromkeys("!?", Kind.MARK),
    **dict.fromkeys(")]}", Kind.CLOSER),
    **dict.fromkeys(",;:", Kind.PAUSE),
    **dict.fromkeys("-*•", Kind.BULLET),
    ".": Kind.PERIOD,
}
_TITLES = set("mr mrs ms messrs dr rev fr prof sgt capt lt col gen gov hon st mt ft ps vs".split())
_ABBREVIATIONS = set(
    "etc ave blvd rd apt jr sr co inc ltd bros dept approx acct tel ext mg lbs jan feb aug sep sept oct "
    "nov dec tues thurs".split()
)
# Words that hardly ever end a sentence.
_DANGLING = set("a an the my your our their and or but of because than if into i".split())
_OPENERS = (STOP_WORDS | {"thank", "thanks", "sorry", "tell", "forgive", "let"}) - {"may", "will"}

CASES = ("Lower", "Title", "Upper", "Initial", "Number", "Symbol")
CLASSES = ("Common", "NameOrWord", "FirstName", "Place", "NotName", "Unknown")
SHAPES = list(product(CASES, CLASSES))
_SHAPE_NUMBERS = {shape: number for number, shape in enumerate(SHAPES)}


@cache
def _word_classes() -> dict[str, str]:
    common, first_names = word_list("common"), word_list("first_names")
    return {
        **dict.fromkeys(word_list("not_names"), "NotName"),
        **dict.fromkeys(word_list("places"), "Place"),
        **dict.fromkeys(common, "Common"),
        **{name: "NameOrWord" if name in common else "FirstName" for name in first_names},
    }


def _case(written: str) -> str:
    if written[0].isupper():
        if len(written) == 1:
            return "Initial"
        return "Upper" if written.isupper() else "Title"
    if written[0].isalpha():
        return "Lower"
    return "Number" if written[0].isdigit() else "Symbol"


def _kind(form: str, written: str, case: str, word_class: str) -> str:
    if not form:
        if written.isprintable() and not written.isspace():
            return Kind.QUOTE
        breaks = len(f"{written}.".splitlines()) - 1
        return (Kind.SPACE, Kind.LINE_BREAK, Kind.BLANK_LINE)[min(breaks, 2)]
    if case == "Symbol":
        return _PUNCTUATION.get(form, Kind.SYMBOL)
    if case == "Number":
        return Kind.NUMBER
    if form in _TITLES:
        return Kind.TITLE
    if form in _ABBREVIATIONS:
        return Kind.ABBREVIATION
    if case == "Lower":
        return Kind.DANGLING if form in _DANGLING else Kind.LOWER
    if form == "i":
        return Kind.PRONOUN_I
    if case == "Initial":
        return Kind.INITIAL
    if case == "Title" and form in _OPENERS:
        return Kind.OPENER
    return Kind.CAPITAL_COMMON if word_class == "Common" else Kind.CAPITAL_OTHER


_records: dict[int, bytes] = {}
forget_types = _records.clear


def _describe(orth: int, text: str) -> bytes:
    classes, is_suspect = _word_classes(), may_be_damaged(text)
    record = []
    for place, (form, start, end) in enumerate(pieces(text)):
        written = text[start:end]
        case = _case(written)
        word_class = classes.get(form, "Unknown") if case in ("Lower", "Title", "Upper") else "Common"
        kind = ord(_kind(form, written, case, word_class))
        key = hash_string(form) if form else 0
        shape, origin = _SHAPE_NUMBERS[case, word_class], origin_of(written, form)
        record.append(_pack(key, start, end, place, kind, shape, origin, is_suspect))
    if len(_records) >= _MOST_TYPES:
        forget_types()
    packed = _records[orth] = b"".join(record)
    return packed


def describe_tokens(docs: list[Doc], orths: list[int], token_bounds: list[int]) -> Array:
    """A PIECE record for each piece of each token. `place` counts the pieces within a token."""
    records = list(map(_records.get, orths))
    for token in [token for token, record in enumerate(records) if record is None]:
        orth, doc = orths[token], docs[bisect_right(token_bounds, token) - 1]
        records[token] = _records.get(orth) or _describe(orth, doc.vocab.strings[orth])
    return np.frombuffer(b"".join(records), PIECE)  # type: ignore[arg-type]
