"""What the figures with intervals draw."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Estimate:
    """A label's or marker's value in one group, with its interval, in the axis's units. NaN where undefined."""

    measure: str
    group: str
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, measure: str, group: str, figures: Iterable[float | None], scale: float = 1) -> "Estimate":
        """From a table's value, low and high."""
        known = (math.nan if figure is None or math.isinf(figure) else scale * figure for figure in figures)
        return cls(measure, group, *known)

    @property
    def size(self) -> float:
        """For sorting, so the undefined are the smallest."""
        return -1 if math.isnan(self.value) else abs(self.value)

    def in_words(self, decimals: int) -> str:
        if math.isnan(self.value):
            return "no estimate"
        if 0 < abs(self.value) < 10**-decimals:  # A rare label must not read as absent.
            decimals += 1
        value, low, high = (f"{one:.{decimals}f}".replace("-", "−") for one in (self.value, self.low, self.high))
        return f"{value} (no interval)" if math.isnan(self.low + self.high) else f"{value} ({low} to {high})"


def probability_in_words(name: str, value: float | None) -> str:
    if value is None or math.isnan(value):
        return ""
    return f"{name} < 0.001" if value < 0.001 else f"{name} = {value:.3f}"


def distinct(values: Iterable[Value]) -> list[Value]:
    return list(dict.fromkeys(values))
