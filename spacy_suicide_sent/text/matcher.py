"""Runs many word patterns over a batch, each only on the sentences that hold its trigger words.

A word is written as two characters, its symbol and its tag, so that `re` does the matching.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, KeyTable
from ..errors import InputError
from .lexicon import word_list
from .pattern_syntax import Choice, Edge, Group, Node, Repeat, Series, Word
from .words import BOUNDARY, Words, keys_of

NO_TAG = 0
_TAGS = 128  # Characters below this are tags.
_BOUNDARY, _OTHER_WORD, _FIRST_FORM = _TAGS, _TAGS + 1, _TAGS + 2
_WORD = 2  # Characters to a word.
_TRIGGERS = 3
_LOOK_BACK = 12
_NODES_REMEMBERED = 10_000
_MOST_SAFE_WAYS = 5000
_SECONDS_FOR_A_SEARCH = 2


@dataclass(frozen=True)
class Pattern:
    """A match is dropped when `not_after` ends right before it, or `unless` matches in its sentence.

    Users write those that have a `name`, so these are stopped if they run away.
    """

    node: Node
    not_after: Node | None = None
    unless: Node | None = None
    name: str = ""


@dataclass(frozen=True)
class Matches:
    """A match on each row, by sentence and then by pattern. `start` and `end` are positions in `Words`."""

    sentence: Array
    pattern: Array
    start: Array
    end: Array

    def __getitem__(self, rows: Array) -> "Matches":
        return Matches(self.sentence[rows], self.pattern[rows], self.start[rows], self.end[rows])


class _Searches(NamedTuple):
    """A pattern's parts, compiled."""

    match: Callable
    not_after: Callable | None
    unless: Callable | None


class _Trigger(NamedTuple):
    """A pattern cannot match without one of these words or tags. `share` guesses how often one occurs."""

    share: float
    forms: frozenset[str] = frozenset()
    tags: frozenset[int] = frozenset()


@lru_cache(maxsize=_NODES_REMEMBERED)
def _forms(node: Node | None) -> frozenset[str]:
    if isinstance(node, Word):
        return node.forms
    if isinstance(node, Series | Choice):
        return frozenset().union(*map(_forms, node.parts))
    return _forms(node.part) if isinstance(node, Repeat | Group) else frozenset()


@cache
def _share(forms: frozenset[str]) -> float:
    """Zipf's law, with marks counted as frequent."""
    rank = word_list("common")
    return sum(0.1 / (rank.get(form, 2000 if form[-1].isalnum() else 5) + 1) for form in forms)


@lru_cache(maxsize=_NODES_REMEMBERED)
def _ways(node: Node) -> float:
    """A rough bound on the ways in which a match can be tried from one word."""
    if isinstance(node, Series):
        return math.prod(map(_ways, node.parts))
    if isinstance(node, Choice):
        return max(map(_ways, node.parts))
    if isinstance(node, Repeat):
        # Alternatives that overlap multiply in a long repeat.
        each = _ways(node.part) * (2 if node.most > 8 and not isinstance(node.part, Word) else 1)
        return (node.most - node.least + 1) * min(each, _MOST_SAFE_WAYS + 1.0) ** node.most
    return _ways(node.part) if isinstance(node, Group) else 1


class _TimedSearch:
    """`regex` can time out, but is slower than `re`, so only patterns that could run away use it."""

    def __init__(self, expression: str, name: str) -> None:
        import regex

        self._pattern, self._name = regex.compile(expression, regex.DOTALL), name

    def __call__(self, text: str, start: int, end: int) -> Any:
        try:
            return self._pattern.search(text, start, end, timeout=_SECONDS_FOR_A_SEARCH)
        except TimeoutError:
            raise InputError(f'the rule "{self._name}" ran for too long; use fewer or shorter repeats') from None


class Matcher:
    """`tags` gives, for each tag name in the patterns, the tag numbers that satisfy it."""

    def __init__(self, patterns: list[Pattern], tags: Mapping[str, frozenset[int]]) -> None:
        self._patterns = patterns
        self._tags = tags
        nodes = {node for pattern in patterns for node in (pattern.node, pattern.not_after, pattern.unless)}
        forms = sorted(frozenset(".!").union(*map(_forms, nodes)))
        self._symbol = {BOUNDARY: _BOUNDARY} | {form: _FIRST_FORM + i for i, form in enumerate(forms)}
        self._symbols = KeyTable(keys_of(list(self._symbol)), self._symbol.values(), _OTHER_WORD)
        self._needs: dict[Node, list[_Trigger]] = {}
        self._build_triggers()
        # Compiling every pattern would cost more than labelling a note does.
        self._compiled: list[_Searches | None] = [None] * len(patterns)

    def _build_triggers(self) -> None:
        size = math.ceil(len(self._patterns) / 64) * 64
        satisfies = np.zeros((_FIRST_FORM + len(self._symbol), _TRIGGERS, size), bool)
        for number, pattern in enumerate(self._patterns):
            triggers = self._triggers(pattern.node)
            # Every sentence has a boundary, so it satisfies the slots that a pattern does not use.
            satisfies[_BOUNDARY, len(triggers) :, number] = True
            for slot, trigger in enumerate(triggers):
                satisfies[[*map(self._symbol.__getitem__, trigger.forms), *trigger.tags], slot, number] = True
        # A column for each symbol, with a bit for each trigger of each pattern.
        self._satisfies = np.packbits(satisfies, axis=2).view(np.uint64).reshape(len(satisfies), -1).T.copy()
        self._tags_trigger = bool(satisfies[:_TAGS].any())

    def _triggers(self, node: Node) -> list[_Trigger]:
        """What a match needs, rarest first."""
        if node in self._needs:
            return self._needs[node]
        needed: list[_Trigger] = []
        if isinstance(node, Word) and not node.negated:
            needed = [_Trigger(_share(node.forms), forms=node.forms)]
        elif isinstance(node, Word) and node.tags:
            tags = self._tag_numbers(node)
            needed = [_Trigger(0.001 * len(tags) ** 2, tags=tags)]
        elif isinstance(node, Series):
            needed = [trigger for part in node.parts for trigger in self._triggers(part)]
        elif (isinstance(node, Repeat) and node.least) or (isinstance(node, Group) and node.opening != "(?!"):
            needed = self._triggers(node.part)
        elif isinstance(node, Choice):
            options = [self._triggers(part) for part in node.parts]
            for slot in range(max(map(len, options)) if all(options) else 0):
                chosen = [option[min(slot, len(option) - 1)] for option in options]
                forms = frozenset().union(*(trigger.forms for trigger in chosen))
                tags = frozenset().union(*(trigger.tags for trigger in chosen))
                needed.append(_Trigger(sum(trigger.share for trigger in chosen), forms, tags))
        self._needs[node] = sorted(dict.fromkeys(needed), key=attrgetter("share"))[:_TRIGGERS]
        return self._needs[node]

    def _tag_numbers(self, word: Word) -> frozenset[int]:
        numbers = frozenset.intersection(*(self._tags[tag] for tag in word.tags))
        # In untagged text a condition on named words is waived, but one on any word cannot be.
        return numbers if word.negated else numbers | {NO_TAG}

    def _regex(self, node: Node) -> str:
        match node:
            case Word(forms, negated, tags):
                symbols = "".join(sorted(chr(self._symbol[form]) for form in forms))
                tag = "".join(f"\\x{tag:02x}" for tag in sorted(self._tag_numbers(node))) if tags else ""
                word = f"[^\\x00-{chr(_BOUNDARY)}{symbols}]" if negated else f"[{symbols}]"
                return word + ((f"[{tag}]" if tag else "(?!)") if tags else ".")
            case Series(parts):
                return "".join(map(self._regex, parts))
            case Choice(parts):
                return f"(?:{'|'.join(map(self._regex, parts))})"
            case Repeat(part, least, most, greedy):
                return f"(?:{self._regex(part)}){{{least},{most}}}{'' if greedy else '?'}"
            case Group(opening, part):
                return f"{'(' if opening == '[' else opening}{self._regex(part)})"
            case Edge("<start>"):
                return f"{chr(_BOUNDARY)}."
        stops = Repeat(Word(frozenset(".!")), 0, 6)
        return f"(?={self._regex(stops)}{chr(_BOUNDARY)})"

    def _compile(self, number: int) -> _Searches:
        pattern = self._patterns[number]

        def search(node: Node, end: str = "") -> Callable:
            if pattern.name and _ways(node) > _MOST_SAFE_WAYS:
                return _TimedSearch(self._regex(node) + end, pattern.name)
            return re.compile(self._regex(node) + end, re.DOTALL).search

        searches = self._compiled[number] = _Searches(
            search(pattern.node),
            search(pattern.not_after, r"\Z") if pattern.not_after else None,
            search(pattern.unless) if pattern.unless else None,
        )
        return searches

    def possible(self, words: Words, symbols: Array, tags: Array) -> Array:
        """Sentences by patterns: whether the sentence holds all the pattern's triggers."""
        by_word = self._satisfies.take(symbols[:-1], axis=1)
        if self._tags_trigger and tags.any():
            by_word |= self._satisfies.take(tags[:-1], axis=1)
        by_sentence = np.bitwise_or.reduceat(by_word, words.bounds[:-1], axis=1)
        has_all = np.bitwise_and.reduce(by_sentence.reshape(_TRIGGERS, -1, len(words)))
        return np.unpackbits(np.ascontiguousarray(has_all.T).view(np.uint8), axis=1).view(bool)

    def find(self, words: Words, tags: Array, every_match: bool = False) -> Matches:
        """Each pattern's first match in each sentence, or every match."""
        found = self._search(words, tags, every_match) if len(words) and self._patterns else []
        return Matches(*np.array(found, np.int64).reshape(-1, 4).T)

    def _search(self, words: Words, tags: Array, every_match: bool) -> list[int]:
        """The fields of `Matches`, one match after another."""
        symbols = self._symbols[words.key]
        codes = np.empty((len(symbols), _WORD), "<u4")
        codes[:, 0], codes[:, 1] = symbols, tags
        text = codes.tobytes().decode("utf-32-le", "surrogatepass")

        possible = self.possible(words, symbols, tags)
        sentences, numbers = np.divmod(possible.ravel().nonzero()[0], possible.shape[1])
        # A sentence is searched with the boundaries on both its sides.
        starts, ends = _WORD * words.bounds.take(sentences), _WORD * (words.bounds.take(sentences + 1) + 1)
        candidates = zip(sentences.tolist(), numbers.tolist(), starts.tolist(), ends.tolist(), strict=True)

        found: list[int] = []
        compiled = self._compiled
        for sentence, number, start, end in candidates:
            search, not_after, unless = compiled[number] or self._compile(number)
            match = search(text, start, end)
            if match is None or (unless and unless(text, start, end)):
                continue
            while match:
                at = match.start()
                first, last = match.span(match.lastindex or 0)
                if first == start:  # The boundary is no word to report.
                    first += _WORD
                if last > first and not (not_after and not_after(text, max(start, at - _WORD * _LOOK_BACK), at)):
                    found += sentence, number, first // _WORD, last // _WORD
                    if not every_match:
                        break
                    at = last - _WORD
                match = search(text, at + _WORD, end) if at + 2 * _WORD < end else None
        return found
