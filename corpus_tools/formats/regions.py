"""Lays the stretches of text that people labelled in another tool over a record's sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from spacy_suicide_sent.errors import InputError

from .base import Fields


@dataclass(frozen=True)
class Region:
    """`quote` is the text that the tool saw there, if it says."""

    start: int
    end: int
    labels: list[str]
    quote: str | None = None


def _in_characters(regions: Sequence[Region], widths: Iterator[int]) -> list[Region]:
    """From offsets in other units, of which each character takes up its width."""
    edges = [0, *accumulate(widths)]
    return [replace(one, start=bisect_right(edges, one.start) - 1, end=bisect_left(edges, one.end)) for one in regions]


def _readings(regions: Sequence[Region], text: str) -> Iterator[Sequence[Region]]:
    """Python counts characters. A browser counts an emoji as two, and may count a Windows line ending as one."""
    yield regions
    if text.isascii() and "\r" not in text:
        return
    for emoji, carriage_return in ((2, 1), (1, 0), (2, 0)):
        widths = (emoji if ord(one) > 0xFFFF else carriage_return if one == "\r" else 1 for one in text)
        yield _in_characters(regions, widths)


def _fits(region: Region, text: str) -> bool:
    if not 0 <= region.start <= region.end <= len(text):
        return False
    found = text[region.start : region.end]
    return region.quote is None or found.split() in (region.quote.split(), region.quote.replace("\\n", "\n").split())


def _roughness(text: str) -> Callable[[Sequence[Region]], int]:
    """Counts the edges that nobody would choose: those inside a word, and those that take in a space."""

    def cuts_a_word(offset: int) -> bool:
        return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()

    def of_region(region: Region) -> int:
        found = text[region.start : region.end]
        return cuts_a_word(region.start) + cuts_a_word(region.end) + found[:1].isspace() + found[-1:].isspace()

    return lambda regions: sum(map(of_region, regions))


def _placed(regions: Sequence[Region], text: str, place: str) -> Sequence[Region]:
    if not (fitting := [found for found in _readings(regions, text) if all(_fits(region, text) for region in found)]):
        wrong = next(region for region in regions if not _fits(region, text))
        raise InputError(f"{place}: the region at {wrong.start} does not match the text")
    return min(fitting, key=_roughness(text))


def labels_by_sentence(regions: Sequence[Region], sentences: list[Fields], text: str, place: str) -> list[set[str]]:
    """A region labels each sentence that it overlaps."""
    starts, ends = [sentence["start"] for sentence in sentences], [sentence["end"] for sentence in sentences]
    labels: list[set[str]] = [set() for _ in sentences]
    for region in _placed(regions, text, place):
        found = text[region.start : region.end]
        start, end = region.end - len(found.lstrip()), region.start + len(found.rstrip())
        touched = labels[bisect_right(ends, start) : bisect_left(starts, end)]
        if region.labels and not touched:
            raise InputError(f"{place}: the region at {region.start} touches no sentence")
        for one in touched:
            one.update(region.labels)
    return labels
