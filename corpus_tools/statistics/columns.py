"""A column of the corpus, read as groups, numbers or dates."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..corpus.labelled_texts import class_name
from ..corpus.post_details import Moment, moment_of
from ..formats.columns import cell_number, cell_text, column_key

SECONDS_IN_A_YEAR = 365.2425 * 24 * 3600
PERIODS = ("day", "week", "month", "quarter", "year", "decade")
_PERIOD_CODES = {"day": "D", "week": "W", "month": "M", "quarter": "Q"}
_IN_SECONDS = ("created_utc", "created", "created_at", "timestamp", "time", "date")
_PLAUSIBLE_SECONDS = (1e8, 1e10)  # From 1973 on.
_YEAR_LAST = r"^\d{1,2}[/.-]\d{1,2}[/.-](?:\d\d){1,2}\b"
_DAY_ORDERS = ("%m/%d/%Y", "%d/%m/%Y")
_DAY_IN_DIGITS = re.compile(r"(18|19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
# A few different numbers, or only small whole ones, are more likely codes for groups, unless the name says otherwise.
_FEW_NUMBERS, _LARGEST_CODE = 5, 12
_STEPS = "age day week month year wave visit session order time post_number sentence_count".split()


@dataclass
class Groups:
    """`numbers` gives each document's place in `names`. `missing` marks the names that stand for no value."""

    names: list[str]
    numbers: Array
    missing: Array


@dataclass
class Scale:
    """A value for each document, or NaN. Dates are in seconds since 1970."""

    values: Array
    is_date: bool


@dataclass
class Column:
    name: str
    cells: Sequence[Any]
    places: Sequence[str]

    @cached_property
    def _written(self) -> list[str]:
        return [cell_text(cell).strip() for cell in self.cells]

    @cached_property
    def _values(self) -> list[str]:
        """Each different cell that is not blank or a missing value."""
        return [written for written in dict.fromkeys(self._written) if class_name(written)]

    @cached_property
    def groups(self) -> Groups:
        """In order. Cells that differ only as "Grief" and "grief " do, or "1" and "1.0", are one group."""
        keys = {written: " ".join(class_name(written).split()) or written for written in dict.fromkeys(self._written)}
        names: dict[str, str] = {}
        for written, key in keys.items():
            names.setdefault(key, written)
        order = sorted(names, key=_in_order)
        number_of = {key: number for number, key in enumerate(order)}
        numbers = np.array([number_of[keys[written]] for written in self._written], int)
        return Groups([names[key] for key in order], numbers, np.array([not class_name(key) for key in order]))

    @cached_property
    def _moments(self) -> dict[str, Moment | None]:
        return {written: _moment(written) for written in self._values}

    @cached_property
    def _year_last(self) -> pd.Series:
        values = pd.Series(self._values, self._values, dtype=object)
        return values[values.str.contains(_YEAR_LAST)]

    @property
    def is_scale(self) -> bool:
        """Whether it holds mostly dates, or numbers that do not look like codes."""
        numbers = [moment.value for moment in self._moments.values() if moment]
        readable = len(numbers) + len(self._year_last)
        if 2 * readable <= len(self._values):
            return False
        if column_key(self.name) in _STEPS:
            return readable > 2
        are_small = bool(numbers) and all(number.is_integer() and 0 <= number <= _LARGEST_CODE for number in numbers)
        return readable > _FEW_NUMBERS and not are_small

    def _refusal(self, written: str, cause: str) -> InputError:
        return InputError(f'{self.places[self._written.index(written)]}: "{self.name}" {cause}')

    def _dates_with_year_last(self) -> dict[str, Moment]:
        """The whole column decides whether 01/02/2020 is in January."""
        if self._year_last.empty:
            return {}
        days = self._year_last.str.split().str[0].str.rstrip(",").str.replace("[.-]", "/", regex=True)
        days = days.str.replace(r"(?<=/)\d\d$", lambda year: _whole_year(int(year[0])), regex=True)
        readings = [pd.to_datetime(days, format=order, errors="coerce", utc=True) for order in _DAY_ORDERS]
        possible = [dates for dates in readings if dates.notna().all()]
        if not possible or not possible[0].equals(possible[-1]):
            cause = "has dates whose order of day, month and year is not clear; put the year first: 2020-01-31"
            raise self._refusal(days.index[0], cause)
        return {written: Moment(date.timestamp(), "date") for written, date in possible[0].items()}

    @cached_property
    def scale(self) -> Scale:
        moments = {**self._moments, **self._dates_with_year_last()}
        kinds = [moment.kind for moment in moments.values() if moment]
        kind = "date" if 2 * kinds.count("date") > len(kinds) else "number"
        known = {}
        for written, moment in moments.items():
            if not moment or moment.kind != kind:
                raise self._refusal(written, f"is not a {kind} here; mend the cell, or leave it blank")
            known[written] = moment.value
        values = np.array([known.get(written, np.nan) for written in self._written])
        earliest, latest = _PLAUSIBLE_SECONDS
        in_seconds = column_key(self.name) in _IN_SECONDS and all(earliest < one < latest for one in known.values())
        return Scale(values, kind == "date" or (in_seconds and bool(known)))

    def binned(self, width: str) -> "Column":
        """Each cell becomes the start of its period, or of its range of numbers."""
        values = self.scale.values
        if not self.scale.is_date and column_key(self.name).endswith("year"):
            width = {"year": "1", "decade": "10"}.get(width, width)
        if self.scale.is_date != (width in PERIODS):
            wanted = f"one of {', '.join(PERIODS)}" if self.scale.is_date else "a number"
            raise InputError(f'"{self.name}" holds {"dates" if self.scale.is_date else "numbers"}, so bin by {wanted}')
        if width in _PERIOD_CODES:
            starts = pd.Series(pd.to_datetime(values, unit="s")).dt.to_period(_PERIOD_CODES[width]).dt.start_time
            cells = starts.dt.strftime("%Y-%m-%d" if width in ("day", "week") else "%Y-%m").fillna("")
            return Column(self.name, cells.tolist(), self.places)
        if self.scale.is_date:
            values, step = pd.to_datetime(values, unit="s").year.to_numpy(float), 10.0 if width == "decade" else 1.0
        elif not 0 < (step := cell_number(width) or 0) < math.inf:
            raise InputError(f"a bin's width is a number above 0, or one of {', '.join(PERIODS)}")
        lowest = np.floor(np.round(values / step, 9)) * step
        return Column(self.name, ["" if math.isnan(one) else f"{one:.12g}" for one in lowest], self.places)


def _whole_year(last_digits: int) -> str:
    """The latest that is not still to come."""
    now = pd.Timestamp.now().year
    return str(now - (now - last_digits) % 100)


def _moment(written: str) -> Moment | None:
    if _DAY_IN_DIGITS.fullmatch(written):
        return moment_of(f"{written[:4]}-{written[4:6]}-{written[6:]}")
    # A spreadsheet in much of Europe writes 1,5. Before exactly three digits, a comma could be for thousands.
    whole, comma, decimals = written.partition(",")
    is_decimal = comma and decimals.isdecimal() and (len(decimals) != 3 or whole == "0")
    return moment_of(f"{whole}.{decimals}" if is_decimal and whole.lstrip("-").isdecimal() else written)


def _in_order(key: str) -> tuple[float, str]:
    """Numbers by their size, and then names."""
    with suppress(ValueError):
        if math.isfinite(number := float(key)):
            return number, key
    return math.inf if key else -math.inf, key
