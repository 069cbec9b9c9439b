"""A dictionary of terms and their categories."""

from collections import defaultdict
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

Weights = dict[str, float]


class Condition(NamedTuple):
    """A term counts in `then` before `next_word` or after a word of `previous_categories`, and else in `otherwise`."""

    next_word: str
    previous_categories: list[str]
    then: str
    otherwise: str | None


class ContextEntry(NamedTuple):
    """An entry such as "(i) like" or "(53) like*". Its `words` count as one, and its neighbours count for themselves.

    Each of `before`, `words` and `after` lists patterns, one for each word.
    """

    previous_category: str | None
    before: list[str]
    words: list[str]
    after: list[str]
    weights: Weights


class _Patterns(NamedTuple):
    """The patterns of single words. Stems, such as "hap*", and endings, such as "*ness", are found by their length."""

    every: set[str]
    stem_lengths: range
    ending_lengths: range
    other_wildcards: list[str]


@dataclass
class Dictionary:
    """`entries` gives each term's weight in its categories, and a weight of 0 takes it out of one.

    In an `exclusive` dictionary, as in LIWC's, only the best entry counts: one that spans more words, then an exact
    word, then a longer wildcard. Otherwise all count, and a category can take in others through `includes`.
    """

    name: str
    categories: list[str]
    entries: dict[str, Weights]
    exclusive: bool
    includes: dict[str, list[str]] = field(default_factory=dict)
    conditions: dict[str, list[Condition]] = field(default_factory=dict)
    context_entries: list[ContextEntry] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Dictionary":
        dictionary = cls(**saved)
        # JSON gives plain lists.
        dictionary.conditions = {
            term: [Condition(*one) for one in found] for term, found in saved["conditions"].items()
        }
        dictionary.context_entries = [ContextEntry(*entry) for entry in dictionary.context_entries]
        return dictionary

    @cached_property
    def phrases(self) -> list[list[str]]:
        """The longest first."""
        return sorted((term.split() for term in self.entries if " " in term), key=len, reverse=True)

    @cached_property
    def _patterns(self) -> _Patterns:
        every = {part for term in self.entries for part in term.split()}
        every.update(part for entry in self.context_entries for part in (*entry.before, *entry.words, *entry.after))
        longest_stem = max((len(pattern) - 1 for pattern in every if pattern.endswith("*")), default=0)
        longest_ending = max((len(pattern) - 1 for pattern in every if pattern.startswith("*")), default=0)
        others = sorted(pattern for pattern in every if "*" in pattern[1:-1] or pattern.count("*") > 1)
        return _Patterns(every, range(longest_stem, 0, -1), range(longest_ending, 0, -1), others)

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        parents = defaultdict(list)
        for parent, children in self.includes.items():
            for child in children:
                parents[child].append(parent)
        return dict(parents)

    def matches(self, word: str) -> list[str]:
        """The patterns that a word fits, the best first."""
        patterns = self._patterns
        tried = [word, *[word[:length] + "*" for length in patterns.stem_lengths[-len(word) :]]]
        tried += ["*" + word[-length:] for length in patterns.ending_lengths[-len(word) :]]
        found = [pattern for pattern in tried if pattern in patterns.every]
        return found + [pattern for pattern in patterns.other_wildcards if fnmatchcase(word, pattern)]

    def best(self, terms: list[str]) -> str | None:
        return next((term for term in terms if term in self.entries), None)

    def weights(self, terms: list[str]) -> Weights:
        """What a word or phrase that fits these terms adds to each category."""
        entries = [self.entries[term] for term in terms if term in self.entries]
        if not entries:
            return {}
        if self.exclusive:
            return entries[0]
        excluded = {category for entry in entries for category, weight in entry.items() if not weight}
        found = [category for entry in entries for category in entry if category not in excluded]
        for category in found:  # The list grows as it is read, so that parents' parents are reached.
            found += [up for up in self._parents.get(category, ()) if up not in excluded and up not in found]
        return dict.fromkeys(found, 1.0)
