"""Who wrote a post, and when, from the columns that exports usually have."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import timezone
from functools import lru_cache
from typing import Any, NamedTuple

from ..formats.columns import find_columns
from .labelled_texts import MISSING
from .records import Record

AUTHOR_COLUMNS = (
    *"author author_id user user_id username subject nick participant".split(),
    *"author_name user_name screen_name participant_id subject_id patient_id writer".split(),
)
ORDER_COLUMNS = ("order", "date", "timestamp", "created_utc", "created_at", "time")
# What exports put where an account is gone or hidden, and so the name of many people. PRAW gives "None".
NOBODY = ("[deleted]", "[removed]", "[unknown]", "[anonymous]", "Deleted User", "Deleted Account", "None", *MISSING)
# What a name gains or loses in being typed again or passed through a spreadsheet.
_NOT_OF_THE_NAME = re.compile(r"^/?u/|^@|(?<=\d)\.0$|[.,;:]$|[\s\u200b-\u200f\u2060\ufeff]")


@lru_cache(maxsize=256)
def _first_among(columns: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    return next(iter(find_columns(columns, names)), None)


def usual_column(record: Record, names: Iterable[str]) -> str | None:
    """The first of these that the record has, as the record spells it."""
    return _first_among(tuple(record.fields), tuple(names))


def author_key(name: str) -> str:
    """The same for "wren", "Wren" and "u/wren"."""
    return _NOT_OF_THE_NAME.sub("", name.casefold())


class Moment(NamedTuple):
    """`kind` is number, date or none. A date's value is in seconds since 1970."""

    value: float
    kind: str


UNDATED = Moment(0, "none")


def moment_of(cell: Any) -> Moment | None:
    """None where it is neither a number nor a date that can be read in only one way."""
    if not (written := "" if cell is None else str(cell).strip()):
        return UNDATED
    with suppress(ValueError):
        if math.isfinite(number := float(written)):
            return Moment(number, "number")
    with suppress(ValueError):
        if re.match(r"\d{4}|.*[a-zA-Z]{3}.*\d{4}", written):  # 01/02/2020 could be either month.
            import pandas as pd

            moment = pd.Timestamp(written)
            return Moment((moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp(), "date")
    return None
