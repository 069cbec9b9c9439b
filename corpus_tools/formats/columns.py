"""The usual names of columns, and of the keys of JSON objects."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

SCORE = "score_"
SENTENCE_COLUMNS = ("sentence", "sentence_text")
TEXT_COLUMNS = "note note_text body selftext content message post comment letter statement full_text tweet".split()
RESPONDENT_COLUMNS = ("respondent_id", "respondentid")
ID_COLUMNS = (*"id doc_id document_id note_id post_id message_id record_id responseid".split(), *RESPONDENT_COLUMNS)
_SEVERAL_WORDS = re.compile(r"""(\S+\s+){2}\S*[.!?…]["'”’)]?\s*$|(\S+\s+){5}\S|\bI(['’]| [a-z])""")
_ENDS_IN_TEXT = re.compile(r"([^\W_]+[_.]){1,4}text")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without regard to case or spacing."""
    return "_".join(str(name).lower().replace("-", " ").split())


def find_columns(names: Collection[str], wanted: Iterable[str]) -> list[str]:
    """In the order of `wanted`. Of names that differ only in case, the exact one comes first."""
    found: list[str] = []
    for one in wanted:
        alike = [name for name in names if column_key(name) == column_key(one)]
        found += sorted(alike, key=one.__ne__)
    return found


def text_columns(names: Collection[str], named: str | None) -> list[str]:
    """Those with the best claim to hold the text."""
    if named:
        return find_columns(names, [named])[:1]
    return (
        find_columns(names, [*SENTENCE_COLUMNS, "text"])[:1]
        or find_columns(names, TEXT_COLUMNS)
        or [name for name in names if column_key(name).endswith("_text") and _ENDS_IN_TEXT.fullmatch(column_key(name))]
    )


def is_weak_name(name: str) -> bool:
    """A text column's name that could as well be a kind of document, or a remark on one."""
    return column_key(name) in ("note", "content", "message", "post", "comment", "letter", "statement", "tweet")


def reads_as_writing(cell: str) -> bool:
    """Unlike a name, even one such as "Case no."."""
    return bool(_SEVERAL_WORDS.search(cell[-200:]))


def cell_text(cell: Any) -> str:
    if type(cell) is str:
        return cell
    is_missing = cell is None or (isinstance(cell, float) and cell != cell)
    return "" if is_missing else str(cell)


def is_blank(cell: Any) -> bool:
    return not cell_text(cell).strip()


def cell_number(cell: Any) -> float | None:
    """With a decimal point or a decimal comma."""
    try:
        return float(cell_text(cell).replace(",", "."))
    except ValueError:
        return None
