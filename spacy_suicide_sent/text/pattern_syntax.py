"""Parses patterns: regular expressions whose letters are normalised words. See docs/rules.md."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from ..errors import InputError
from .normalise import normalised
from .words import PLACEHOLDER_FORMS

GAP_CLASS = "gap_stop"
LONGEST_REPEAT = 30

_TOKEN = re.compile(r'"[^"]+"|\(\?[!=]|\{[^}]*\}|[()\[\]|?]|[^\s()\[\]|?{]+|\S')
_REPEAT = re.compile(r"\{(\d+),(\d+)\}")


# Nodes compare by identity, so that what is worked out for a class is cheap to look up wherever it is used.
@dataclass(frozen=True, eq=False)
class Word:
    """One word: any of `forms`, or any but those when `negated`. `tags` must all hold."""

    forms: frozenset[str]
    negated: bool = False
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Series:
    parts: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Choice:
    parts: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Repeat:
    part: "Node"
    least: int
    most: int
    greedy: bool = True


@dataclass(frozen=True, eq=False)
class Group:
    """`opening` is "[" for the words to report, or "(?=" or "(?!" for what must or must not follow."""

    opening: str
    part: "Node"


@dataclass(frozen=True, eq=False)
class Edge:
    name: str


Node = Word | Series | Choice | Repeat | Group | Edge


def _choice(parts: list[Node]) -> Node:
    """Alternatives, with those that are one plain word merged into a set."""
    plain: list[frozenset[str]] = []
    rest: list[Node] = []
    for part in parts:
        for option in part.parts if isinstance(part, Choice) else [part]:
            if isinstance(option, Word) and not option.negated and not option.tags:
                plain.append(option.forms)
            else:
                rest.append(option)
    if plain:
        rest.append(Word(frozenset().union(*plain)))
    return rest[0] if len(rest) == 1 else Choice(tuple(rest))


def _series(parts: list[Node]) -> Node:
    if not parts:
        raise InputError("an alternative is empty")
    return parts[0] if len(parts) == 1 else Series(tuple(parts))


@cache
def _literal(text: str) -> Node:
    return _series([Word(frozenset([form])) for form in normalised(text)])


def _can_be_empty(node: Node) -> bool:
    if isinstance(node, Series | Choice):
        return (all if isinstance(node, Series) else any)(map(_can_be_empty, node.parts))
    if isinstance(node, Repeat):
        return node.least == 0 or _can_be_empty(node.part)
    return isinstance(node, Group) and node.opening == "[" and _can_be_empty(node.part)


class Parser:
    """Parses patterns that may name `classes`, each a list of alternative patterns, and `tags`."""

    def __init__(self, classes: Mapping[str, list[str]], tags: Mapping[str, object]) -> None:
        self._classes = classes
        self._tags = tags
        self._terms: dict[str, Node] = {}
        self._open_classes: set[str] = set()

    def parse(self, pattern: str) -> Node:
        node = self._parse(pattern)
        if _can_be_empty(node):
            raise InputError("a pattern has only optional parts, so it would match everywhere")
        return node

    def _parse(self, pattern: str) -> Node:
        tokens = _TOKEN.findall(pattern)[::-1]
        node = self._alternatives(tokens)
        if tokens:
            raise InputError(f'"{tokens[-1]}" closes nothing')
        return node

    def _alternatives(self, tokens: list[str]) -> Node:
        options: list[list[Node]] = [[]]
        while tokens and tokens[-1] not in (")", "]"):
            token, parts = tokens.pop(), options[-1]
            if token == "|":
                options.append([])
            elif token in ("(", "[", "(?=", "(?!"):
                inner = self._alternatives(tokens)
                if not tokens or tokens.pop() != ("]" if token == "[" else ")"):
                    raise InputError(f'"{token}" is not closed')
                parts.append(inner if token == "(" else Group(token, inner))
            elif token[0] in "?{":
                repeat = _REPEAT.fullmatch("{0,1}" if token == "?" else token)
                if not (parts and repeat and int(repeat[1]) <= int(repeat[2]) <= LONGEST_REPEAT):
                    raise InputError(f'"{token}" must follow a word, as ? or up to {{0,{LONGEST_REPEAT}}}')
                parts[-1] = Repeat(parts[-1], int(repeat[1]), int(repeat[2]))
            else:
                parts.append(self._term(token))
        return _choice([_series(parts) for parts in options])

    def _term(self, token: str) -> Node:
        if token not in self._terms:
            self._terms[token] = _literal(token) if token.isalpha() else self._read_term(token)
        return self._terms[token]

    def _read_term(self, token: str) -> Node:
        if token[0] == '"':
            return _literal(token.strip('"'))
        if token in ("<start>", "<end>"):
            return Edge(token)
        if token[0] == "~":
            if not token[1:].isdecimal() or int(token[1:]) > LONGEST_REPEAT:
                raise InputError(f'"{token}" must be a gap from ~1 to ~{LONGEST_REPEAT}')
            return Repeat(self._term(f"!@{GAP_CLASS}"), 0, int(token[1:]), greedy=False)
        if "/" in token:
            name, *tags = token.split("/")
            for tag in tags:
                if tag not in self._tags:
                    raise InputError(f'"{tag}" is not a tag; the tags are {", ".join(self._tags)}')
            word = self._single_word(name)
            return Word(word.forms, word.negated, tuple(tags))
        if token[0] == "!" and len(token) > 1:
            return Word(self._single_word(token[1:]).forms, negated=True)
        if token[0] == "@":
            return self._class(token[1:])
        if token == "_":
            return Word(frozenset(), negated=True)
        if token in PLACEHOLDER_FORMS:
            return Word(frozenset([token]))
        if token.startswith("__"):
            raise InputError(f'"{token}" is not one of {", ".join(PLACEHOLDER_FORMS)}')
        if re.search(r"[*+\\^<>]", token):
            raise InputError(f'"{token}" is not pattern syntax; put it in double quotes to match it as written')
        return _literal(token)

    def _single_word(self, token: str) -> Word:
        node = self._term(token) if token else None
        if not isinstance(node, Word):
            raise InputError(f'"!" and tags apply to single words, which "{token}" is not')
        return node

    def _class(self, name: str) -> Node:
        if name not in self._classes:
            raise InputError(f'there is no class "{name}"')
        if name in self._open_classes:
            raise InputError(f'class "{name}" contains itself')
        self._open_classes.add(name)
        node = self._parse(" | ".join(self._classes[name]))
        self._open_classes.remove(name)
        return node
