"""A set of rules, and where they match."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, KeyTable, first_in_group
from ..errors import InputError
from ..text.matcher import NO_TAG, Matcher, Pattern
from ..text.pattern_syntax import Parser
from ..text.words import Words, keys_of
from .files import Rule, RuleFile

_PENN = "VB VBD VBG VBN VBP VBZ MD NN NNS NNP NNPS PRP PRP$ JJ JJR JJS RB RBR RBS RP DT IN TO CD UH".split()
_OTHER_TAG = len(_PENN) + 1
_TAGS = {tag: frozenset([number]) for number, tag in enumerate(_PENN, 1)}
_TAGS |= {
    name: frozenset(number for number, tag in enumerate(_PENN, 1) if tag.startswith(prefix))
    for name, prefix in {"VERB": "VB", "NOUN": "NN", "ADJ": "JJ", "ADV": "RB"}.items()
}
_TAG_NUMBERS = KeyTable(np.append(np.uint64(0), keys_of(_PENN)), range(NO_TAG, _OTHER_TAG), _OTHER_TAG)

# Every fold of a cross-validation, and most models, have the same rules.
_recently_compiled: dict[tuple[str, ...], tuple[Matcher, Array]] = {}
_MOST_SETS_REMEMBERED = 16


@dataclass(frozen=True)
class RuleHits:
    """Each rule's first match in each sentence, by sentence and then by rule. `start` and `end` count words."""

    sentence: Array
    rule: Array
    start: Array
    end: Array


def checksum_of(definition: object) -> str:
    return f"{zlib.crc32(json.dumps(definition, sort_keys=True).encode()):08x}"


class RuleSet:
    def __init__(self, files: list[RuleFile]) -> None:
        self.files = files
        self.rules = [rule for file in files for rule in file.rules]
        seen = set()
        for file in files:
            for rule in file.rules:
                if rule.id in seen:
                    raise InputError(f'{file.name}: the rule id "{rule.id}" is already in use')
                seen.add(rule.id)

    def __len__(self) -> int:
        return len(self.rules)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({rule.label for rule in self.rules}))

    @cached_property
    def fingerprints(self) -> list[str]:
        """What a model learned about a rule is filed under this, so it is lost when the rule or its classes change."""
        return [
            f"{rule.id}:{checksum_of([rule.label, rule.patterns, rule.not_after, rule.unless, file.classes_of(rule)])}"
            for file in self.files
            for rule in file.rules
        ]

    def only(self, wanted: Callable[[Rule], bool]) -> "RuleSet":
        files = [replace(file, rules=list(filter(wanted, file.rules))) for file in self.files]
        return RuleSet([file for file in files if file.rules])

    @cached_property
    def _compiled(self) -> tuple[Matcher, Array]:
        key = tuple(self.fingerprints)
        if (compiled := _recently_compiled.get(key)) is None:
            if len(_recently_compiled) >= _MOST_SETS_REMEMBERED:
                _recently_compiled.clear()
            compiled = _recently_compiled[key] = self._compile()
        return compiled

    def _compile(self) -> tuple[Matcher, Array]:
        patterns, owners = [], []
        number = 0
        for file in self.files:
            parse = Parser(file.classes, _TAGS).parse
            for rule in file.rules:
                try:
                    not_after, unless = [
                        parse(" | ".join(veto)) if veto else None for veto in (rule.not_after, rule.unless)
                    ]
                    patterns += [Pattern(parse(pattern), not_after, unless, rule.id) for pattern in rule.patterns]
                except InputError as error:
                    raise InputError(f'{file.name}: rule "{rule.id}": {error}') from None
                owners += [number] * len(rule.patterns)
                number += 1
        return Matcher(patterns, _TAGS), np.array(owners, np.int64)

    def compile(self) -> None:
        """Raises for a bad pattern, which otherwise shows only on first use."""
        self._compiled  # noqa: B018

    def find(self, words: Words) -> RuleHits:
        matcher, rule_of_pattern = self._compiled
        pieces = words.sentences.pieces
        if pieces.tag.any():
            tags = words.per_word(_TAG_NUMBERS[pieces.tag].take(pieces.token))
        else:
            tags = np.full(len(words.key), NO_TAG)
        matches = matcher.find(words, tags)
        rule = rule_of_pattern.take(matches.pattern)
        first = first_in_group(matches.sentence, rule)
        return RuleHits(matches.sentence[first], rule[first], matches.start[first], matches.end[first])
