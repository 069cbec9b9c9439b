"""How commands take in records and give out results."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from spacy_suicide_sent.errors import InputError

from .terminal import print_table, say, shows_progress

if TYPE_CHECKING:
    from ..annotation.settings import AnnotatorSettings
    from ..corpus.records import Record
    from ..formats.base import Fields, ReadOptions

T = TypeVar("T")

SOME_RECORDS_SKIPPED = 3
_PLACES_NAMED = 3


def warn(message: object) -> None:
    say(f"warning: {message}")


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    from ..corpus import files as corpus

    if output:
        corpus.check_output(output, list(inputs))


def whole_corpus(inputs: Sequence[Path], options: ReadOptions) -> list[Record]:
    from ..corpus.files import read_corpus

    return read_corpus(*inputs, options=options, warn=warn)


def for_model(options: ReadOptions, pipeline: AnnotatorSettings) -> ReadOptions:
    """The options, reading labels as the model's scheme names them."""
    from ..annotation.cache import scheme_for

    return replace(options, scheme=scheme_for(pipeline))


def say_what_is_unlabelled(records: Sequence[Record]) -> None:
    """Someone who stopped halfway may have left either a "?" or a blank, and only the first is passed over."""
    if waiting := sum(sentence.gold is None for record in records for sentence in record.sentences):
        say(f"Passed over {waiting:,} sentence(s) that are not labelled yet")
    warn_of_blank_cells(records)


def warn_of_blank_cells(records: Iterable[Record]) -> None:
    if blank := sum(record.blank_label_cells for record in records):
        warn(f'counted {blank:,} blank cell(s) as "no emotion"; put "?" in any that are not labelled yet')


def with_progress(items: Iterable[T], shown: bool = True, unit: str = "documents") -> Iterable[T]:
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", delay=1) if shown and shows_progress() else items


def write_or_print(rows: Iterable[Fields], output: Path | None) -> None:
    from ..corpus.files import write_sheet

    if output:
        write_sheet(rows, output)
    else:
        print_table(rows)


def print_json(value: Any) -> None:
    """An undefined figure, NaN, is printed as null."""
    import orjson

    print(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY).decode())


class LenientReader:
    """The good records of some inputs. A bad one is reported and passed over, and sets the exit status."""

    def __init__(self, unit: str = "text") -> None:
        """`unit` is what the language is judged by: a text or a sentence."""
        from ..evaluation.repeats import Repeats

        self._repeats = Repeats()
        self._unit = unit
        self._skipped = 0
        self._not_english = 0
        self._not_english_places: list[str] = []

    def read(self, inputs: Sequence[Path], options: ReadOptions) -> Iterator[Record]:
        from ..corpus.files import read_items

        if not inputs and sys.stdin.isatty():
            raise click.UsageError("Name files or folders, or pipe text in.")
        return self._repeats.watching(self._good(read_items(inputs, options, warn)))

    def _good(self, items: Iterable[Record | InputError]) -> Iterator[Record]:
        good = False
        for item in items:
            if isinstance(item, InputError):
                self.skip(item)
            else:
                good = True
                yield item
        if self._skipped and not good:
            sys.exit(1)  # Before an empty output can take the place of an earlier one.
        if not good:
            warn("the input holds no document")

    def skip(self, problem: object) -> None:
        self._skipped += 1
        say(f"error: {problem}")

    def note_not_english(self, places: list[str]) -> None:
        self._not_english += len(places)
        self._not_english_places = list(dict.fromkeys(self._not_english_places + places))[:_PLACES_NAMED]

    def finish(self) -> None:
        for warning in self._repeats.warnings():
            warn(warning)
        if self._not_english:
            places = ", ".join(self._not_english_places)
            counted = f"{self._not_english:,} {self._unit}(s)"
            warn(f"{counted} do not look like English and are marked not_english; see {places}")
        if self._skipped:
            sys.exit(SOME_RECORDS_SKIPPED)
