"""The rule voter."""

import json
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Array, KeyIndex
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
_TAG_KEYS = np.append(np.uint64(0), keys_of(_PENN))
_TAG_INDEX = KeyIndex(np.sort(_TAG_KEYS))
_TAG_NUMBERS = np.append(np.arange(NO_TAG, _OTHER_TAG)[_TAG_KEYS.argsort()], _OTHER_TAG)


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
        """What a model learned about a rule is filed under this, so it does not pass to an edited rule."""
        definitions = [[rule.label, rule.patterns, rule.not_after, rule.unless] for rule in self.rules]
        return [
            f"{rule.id}:{zlib.crc32(json.dumps(definition).encode()):08x}"
            for rule, definition in zip(self.rules, definitions, strict=True)
        ]

    def only(self, wanted: Callable[[Rule], bool]) -> "RuleSet":
        files = [replace(file, rules=list(filter(wanted, file.rules))) for file in self.files]
        return RuleSet([file for file in files if file.rules])

    @cached_property
    def _compiled(self) -> tuple[Matcher, Array]:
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

    def find(self, words: Words) -> Array:
        """Rows of sentence, rule, first word and end word: each rule's first match in each sentence."""
        matcher, owners = self._compiled
        pieces = words.sentences.pieces
        if pieces.tag.any():
            tags = words.per_word(_TAG_NUMBERS.take(_TAG_INDEX.find(pieces.tag)).take(pieces.token))
        else:
            tags = np.full(len(words.key), NO_TAG)
        hits = matcher.find(words, tags)
        hits[:, 1] = owners.take(hits[:, 1])
        first = np.ones(len(hits), bool)
        first[1:] = (hits[1:, :2] != hits[:-1, :2]).any(axis=1)
        return hits[first]
