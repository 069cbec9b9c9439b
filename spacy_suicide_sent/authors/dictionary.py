"""A dictionary of terms and their categories."""

from collections import defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property

Weights = dict[str, float]


@dataclass
class Dictionary:
    """`entries` gives each term's weight in its categories, and a weight of 0 takes it out of one.

    In an `exclusive` dictionary, as in LIWC's, only the best entry counts: a longer phrase, then an exact word,
    then a longer wildcard. Otherwise all count, and a category can take in others through `includes`.
    `conditions` gives a term lists of: the next word or "", the previous word's categories, then, else.
    """

    name: str
    categories: list[str]
    entries: dict[str, Weights]
    exclusive: bool
    includes: dict[str, list[str]] = field(default_factory=dict)
    conditions: dict[str, list[list]] = field(default_factory=dict)

    @cached_property
    def phrases(self) -> list[list[str]]:
        """The longest first."""
        return sorted((term.split() for term in self.entries if " " in term), key=len, reverse=True)

    @cached_property
    def _patterns(self) -> tuple[set[str], range, range, list[str]]:
        """Every single-word pattern, the lengths of the stems and of the endings, and the other wildcards."""
        patterns = {part for term in self.entries for part in term.split()}
        stems = [len(pattern) - 1 for pattern in patterns if pattern[-1] == "*"]
        endings = [len(pattern) - 1 for pattern in patterns if pattern[0] == "*"]
        others = sorted(pattern for pattern in patterns if "*" in pattern[1:-1] or pattern.count("*") > 1)
        return patterns, range(max(stems, default=0), 0, -1), range(max(endings, default=0), 0, -1), others

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        parents = defaultdict(list)
        for parent, children in self.includes.items():
            for child in children:
                parents[child].append(parent)
        return dict(parents)

    def matches(self, word: str) -> list[str]:
        """The patterns that a word fits, the best first."""
        patterns, stems, endings, others = self._patterns
        tried = [word, *[word[:size] + "*" for size in stems[-len(word) :]]]
        tried += ["*" + word[-size:] for size in endings[-len(word) :]]
        found = [pattern for pattern in tried if pattern in patterns]
        return found + [pattern for pattern in others if fnmatchcase(word, pattern)] if others else found

    def best(self, terms: list[str]) -> str | None:
        return next((term for term in terms if term in self.entries), None)

    def weights(self, terms: list[str]) -> Weights:
        """What a word or phrase that fits these terms adds to each category."""
        entries = [self.entries[term] for term in terms if term in self.entries]
        if self.exclusive or not entries:
            return entries[0] if entries else {}
        excluded = {category for entry in entries for category, weight in entry.items() if not weight}
        found = [category for entry in entries for category in entry if category not in excluded]
        for category in found:
            found += [up for up in self._parents.get(category, ()) if up not in excluded and up not in found]
        return dict.fromkeys(found, 1.0)
