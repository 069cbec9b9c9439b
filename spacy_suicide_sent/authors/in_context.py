"""The entries of a dictionary that depend on a word's neighbours: phrases, context entries and conditions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from ..dictionaries.dictionary import ContextEntry, Dictionary, Weights


class Tokens(Protocol):
    """A stream of tokens, in which one that fits no pattern stands before and after each text."""

    def spelling(self, place: int) -> str: ...

    def patterns(self, place: int) -> list[str]:
        """Those that the token fits, the best first."""


class Correction(NamedTuple):
    """What to add to the counts that were made a word at a time, for the `length` tokens from `place`."""

    place: int
    length: int
    weights: Weights


def _fits(parts: list[str], place: int, tokens: Tokens) -> bool:
    return place >= 0 and all(part in tokens.patterns(place + step) for step, part in enumerate(parts))


class ContextMatcher:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._phrases: dict[str, list[list[str]]] = defaultdict(list)
        for phrase in dictionary.phrases:
            self._phrases[phrase[0]].append(phrase)
        self._context_entries: dict[str, list[ContextEntry]] = defaultdict(list)
        for entry in dictionary.context_entries:
            self._context_entries[entry.words[0]].append(entry)

    def second_words(self, patterns: list[str]) -> set[str]:
        """What follows a word that fits these patterns, in the phrases that it opens."""
        return {phrase[1] for pattern in patterns for phrase in self._phrases.get(pattern, ())}

    def depends_on_neighbours(self, patterns: list[str]) -> bool:
        has_conditions = self._dictionary.best(patterns) in self._dictionary.conditions
        return has_conditions or any(pattern in self._context_entries for pattern in patterns)

    def corrections(self, places: Iterable[int], tokens: Tokens) -> Iterator[Correction]:
        """For these places, which are in order."""
        reached = 0
        for place in places:
            if place >= reached and (correction := self._correction(place, tokens)):
                yield correction
                if self._dictionary.exclusive:
                    reached = place + correction.length

    def _correction(self, place: int, tokens: Tokens) -> Correction | None:
        patterns = tokens.patterns(place)
        opened = (phrase for pattern in patterns for phrase in self._phrases.get(pattern, ()))
        phrases = [phrase for phrase in opened if _fits(phrase, place, tokens)]
        longest = max(map(len, phrases), default=0)

        listed = (entry for pattern in patterns for entry in self._context_entries.get(pattern, ()))
        entry = max((entry for entry in listed if self._holds(entry, place, tokens)), key=_extent, default=None)
        if entry and _extent(entry) > longest:
            return self._in_place_of_words(entry.weights, place, len(entry.words), tokens)
        if not phrases:
            return self._by_conditions(place, tokens)
        if self._dictionary.exclusive:
            terms = [" ".join(phrase) for phrase in phrases if len(phrase) == longest]
            return self._in_place_of_words(self._dictionary.weights(terms), place, longest, tokens)
        # A category that has counted one of its words does not count the phrase too.
        counted = {category for step in range(longest) for category in self._own_weights(place + step, tokens)}
        weights = self._dictionary.weights([" ".join(phrase) for phrase in phrases])
        return Correction(place, longest, {name: weight for name, weight in weights.items() if name not in counted})

    def _own_weights(self, place: int, tokens: Tokens) -> Weights:
        return self._dictionary.weights(tokens.patterns(place))

    def _holds(self, entry: ContextEntry, place: int, tokens: Tokens) -> bool:
        if entry.previous_category and entry.previous_category not in self._own_weights(place - 1, tokens):
            return False
        return _fits([*entry.before, *entry.words, *entry.after], place - len(entry.before), tokens)

    def _in_place_of_words(self, weights: Weights, place: int, length: int, tokens: Tokens) -> Correction:
        change = defaultdict(float, weights)
        for step in range(length):
            for category, weight in self._own_weights(place + step, tokens).items():
                change[category] -= weight
        return Correction(place, length, change)

    def _by_conditions(self, place: int, tokens: Tokens) -> Correction | None:
        conditions = self._dictionary.conditions.get(self._dictionary.best(tokens.patterns(place)) or "")
        if not conditions:
            return None
        own, previous = self._own_weights(place, tokens), self._own_weights(place - 1, tokens)
        change: Weights = defaultdict(float)
        for condition in conditions:
            follows_category = any(category in previous for category in condition.previous_categories)
            holds = follows_category or tokens.spelling(place + 1) == condition.next_word
            category = condition.then if holds else condition.otherwise
            if category and category not in own:
                change[category] += 1
        return Correction(place, 1, change)


def _extent(entry: ContextEntry) -> int:
    """How many words it looks at."""
    return bool(entry.previous_category) + len(entry.before) + len(entry.words) + len(entry.after)
