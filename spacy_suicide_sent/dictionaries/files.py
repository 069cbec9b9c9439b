"""Reads dictionaries: our word lists, LIWC's `.dic` and `.dicx` files, and Empath's categories."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from pydantic import Field

from ..errors import InputError
from ..extras import require
from ..text.decoding import read_text
from ..text.lexicon import PATTERNS
from ..text.user_files import Strings, Table, read_toml
from .dictionary import Condition, ContextEntry, Dictionary, Weights
from .tokens import folded, term_of

_ID = r"\d{1,9}"
_NEIGHBOUR = rf"\((?P<previous>{_ID}(?: +{_ID})*) *\)|<(?P<next_word>[^<>\s]+)>"
_CONDITION = rf"(?:{_NEIGHBOUR}) *(?P<then>{_ID})(?:/(?P<otherwise>{_ID}))?"
_FIELD = re.compile(rf"{_CONDITION}|(?P<plain>{_ID})(?!\S)|\S+")
# Where spaces stand for tabs, the term ends before the first field.
_FIRST_FIELD = re.compile(r"\s(?=\d+(?!\S)|\(\d|<\S+>\d)")
_LONGEST_LINE = 10_000
# LIWC2015 puts a term's neighbours in brackets: "(i) like", "kind (of)", or by category "(53) like*".
_IN_CONTEXT = re.compile(r"(?:\((?P<before>[^()]+)\)\s*)?(?P<words>[^()]*\w[^()]*?)(?:\s+\((?P<after>[^()]+)\))?")


class _WordListFile(Table):
    classes: dict[str, Strings] = Field(min_length=1)


def word_lists(path: Path) -> Dictionary:
    classes = read_toml(path, _WordListFile).classes
    entries: dict[str, Weights] = defaultdict(dict)
    includes = defaultdict(list)
    for category, value in classes.items():
        for term in filter(None, map(str.strip, re.split(r"[|\n]", "|".join(value)))):
            if term[0] != "@":
                entry = entries[term_of(term.removeprefix("-") or term)]
                entry[category] = 0.0 if term[0] == "-" else entry.get(category, 1.0)
            elif term[1:] in classes:
                includes[category].append(term[1:])
            else:
                raise InputError(f'{path}: {category}: there is no class "{term[1:]}"')
    return Dictionary(path.stem, list(classes), dict(entries), exclusive=False, includes=dict(includes))


@cache
def shipped_lists(language: str) -> Dictionary:
    """Empty for a language that has none, which leaves the markers that need no word list."""
    path = Path(str(PATTERNS / "style" / f"{language}.toml"))
    return word_lists(path) if path.is_file() else Dictionary(language, [], {}, exclusive=False)


@cache
def empath_categories() -> Dictionary:
    """From its data file. Empath's own code is never run, because some of it calls a server."""
    require("authors", "empath")
    source = Path(str(getattr(find_spec("empath"), "origin", ""))).parent / "data" / "categories.tsv"
    entries: dict[str, Weights] = defaultdict(dict)
    rows = [line.split("\t") for line in source.read_text(encoding="utf-8").splitlines()]
    for name, *words in rows:
        for word in filter(None, map(str.strip, words)):
            entries[term_of(word.replace("_", " "))][f"empath_{name}"] = 1.0
    return Dictionary("empath", sorted({f"empath_{row[0]}" for row in rows}), dict(entries), exclusive=False)


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{path}:{number}: the line is over {_LONGEST_LINE:,} characters")
        if line.strip():
            yield f"{path}:{number}", line


def _dic_categories(path: Path, lines: Iterator[tuple[str, str]]) -> dict[int, str]:
    place, line = next(lines, (str(path), ""))
    if line != "%":
        raise InputError(f"{place}: a .dic file opens with a line that holds only %")
    names: dict[int, str] = {}
    for place, line in lines:
        if line == "%":
            return names
        found = re.match(rf"({_ID})\s+([^\s(][^\t(]*)", line)
        if not found or int(found[1]) in names:
            raise InputError(f"{place}: expected a new category number and its name, or %")
        names[int(found[1])] = found[2].strip()
    raise InputError(f"{path}: the categories are not closed by a second %")


def _category(number: str, names: Mapping[int, str], place: str) -> str:
    if int(number) not in names:
        raise InputError(f"{place}: there is no category {number}")
    return names[int(number)]


def _weights_of(written: str, dictionary: Dictionary, names: Mapping[int, str], place: str) -> Weights:
    """The weights of a term's entry, which is made if it is new. `names` is for a neighbour given by category."""
    found = _IN_CONTEXT.fullmatch(written.strip())
    if not (found and (found["before"] or found["after"])):
        return dictionary.entries.setdefault(term_of(written), {})
    before, words, after = (term_of(found[part] or "").split() for part in ("before", "words", "after"))
    if re.fullmatch(_ID, " ".join(before)):
        entry = ContextEntry(_category(before[0], names, place), [], words, after, {})
    else:
        entry = ContextEntry(None, before, words, after, {})
    # A term may stand on several lines.
    for earlier in dictionary.context_entries:
        if earlier._replace(weights={}) == entry:
            return earlier.weights
    dictionary.context_entries.append(entry)
    return entry.weights


def _condition(field: re.Match, names: Mapping[int, str], place: str) -> Condition:
    return Condition(
        next_word=folded(field["next_word"] or ""),
        previous_categories=[_category(number, names, place) for number in (field["previous"] or "").split()],
        then=_category(field["then"], names, place),
        otherwise=_category(field["otherwise"], names, place) if field["otherwise"] else None,
    )


def read_dic(path: Path) -> Dictionary:
    lines = ((place, line.strip()) for place, line in _lines(path))
    names = _dic_categories(path, lines)
    dictionary = Dictionary(path.stem, list(dict.fromkeys(names.values())), {}, exclusive=True)
    for place, line in lines:
        written, *rest = line.split("\t", 1) if "\t" in line else _FIRST_FIELD.split(line, 1)
        fields = list(_FIELD.finditer(rest[0])) if rest else []
        if not (term_of(written) and fields and all(field["plain"] or field["then"] for field in fields)):
            raise InputError(f"{place}: expected a term and its category numbers")
        weights = _weights_of(written, dictionary, names, place)
        for field in fields:
            if field["plain"]:
                weights[_category(field["plain"], names, place)] = 1.0
            else:
                dictionary.conditions.setdefault(term_of(written), []).append(_condition(field, names, place))
    return dictionary


def _weight(cell: str, category: str, place: str) -> float:
    try:
        weight = 1.0 if cell in ("X", "x") else float(cell.replace(",", ".") or 0)
    except ValueError:
        weight = math.nan
    if not math.isfinite(weight):
        raise InputError(f"{place}: the cell under {category} must be X, a number or blank")
    return weight


def _rows(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each row's place and cells, without the empty ones at its end."""
    lines = [(place, line) for place, line in _lines(path) if not re.fullmatch("sep=.", line)]
    places, texts = [place for place, _ in lines], [line + "\n" for _, line in lines]
    reader = csv.reader(texts, delimiter=max(",;\t", key="".join(texts[:1]).count), strict=True)
    first_line = 0
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if reader.line_num > first_line + 1:
                raise csv.Error
            if cells:
                yield places[first_line], cells
            first_line = reader.line_num
    except csv.Error:
        raise InputError(f"{places[first_line]}: a quotation mark is not closed at the end of its cell") from None


def read_dicx(path: Path) -> Dictionary:
    rows = _rows(path)
    place, header = next(rows, (str(path), []))
    categories = header[1:]
    if not (categories and all(categories)) or len(set(header)) < len(header):
        raise InputError(f"{place}: expected a header with the term's column, then a name for each category")
    dictionary = Dictionary(path.stem, categories, {}, exclusive=True)
    for place, (written, *cells) in rows:
        if len(cells) > len(categories) or not term_of(written):
            raise InputError(f"{place}: expected a term, and a cell for each category")
        for category, cell in zip(categories, cells, strict=False):
            if weight := _weight(cell, category, place):
                _weights_of(written, dictionary, {}, place)[category] = weight
    return dictionary


def read_dictionary(path: str | Path) -> Dictionary:
    readers = {".dic": read_dic, ".dicx": read_dicx, ".toml": word_lists}
    if Path(path).suffix.lower() not in readers:
        raise InputError(f"{path}: a dictionary's name ends in one of {', '.join(readers)}")
    dictionary = readers[Path(path).suffix.lower()](Path(path))
    if not (dictionary.entries or dictionary.context_entries):
        raise InputError(f"{path}: no term is in any category")
    return dictionary
