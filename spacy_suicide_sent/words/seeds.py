"""Seed lists: the words whose polarity is given."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from ..errors import InputError
from ..text.lexicon import PATTERNS
from ..text.user_files import Strings, Table, read_toml
from .negation import NegationWords

_SHIPPED = Path(str(PATTERNS / "seeds"))


def _in_lower_case(texts: list[str]) -> list[str]:
    return [unicodedata.normalize("NFC", text).lower() for text in texts]


def _words(texts: list[str]) -> list[str]:
    """Spaces, commas, semicolons and the bars of our other lists all part words."""
    items = [text.translate(str.maketrans(",;|", "   ")).split() for text in texts]
    if {len(words) > 1 for words in items if words} == {True, False}:
        raise ValueError("lists a phrase among its words, and only single words can be scored")
    return sorted({word for words in items for word in words})


def _as_tokens(negators: list[str]) -> list[str]:
    """spaCy cuts "n't" from "don't", with either apostrophe."""
    tokens = ({"n't", "n’t"} if word.endswith(("n't", "n’t")) else {word} for word in negators)
    return sorted(set().union(*tokens))


_Phrases = Annotated[Strings, AfterValidator(_in_lower_case)]
_Words = Annotated[_Phrases, AfterValidator(_words)]


class _SeedFile(Table):
    positive: _Words = Field(default_factory=list)
    negative: _Words = Field(default_factory=list)
    negators: Annotated[_Words, AfterValidator(_as_tokens)] | None = None
    scope_ends: _Words | None = None
    affirming: _Phrases | None = None

    @model_validator(mode="after")
    def _refuse_word_of_both_signs(self) -> "_SeedFile":
        if both := set(self.positive).intersection(self.negative):
            raise ValueError(f"in both lists: {', '.join(sorted(both))}")
        return self


@dataclass
class Seeds:
    positive: list[str]
    negative: list[str]
    negation: NegationWords

    @classmethod
    def read(cls, path: str | Path | None = None, language: str = "en") -> "Seeds":
        """The file's seeds, or else the shipped ones. A list about negation that the file lacks is the shipped one."""
        shipped = _SHIPPED / f"{language}.toml"
        paths = [*([shipped] if shipped.is_file() else []), *([Path(path)] if path else [])]
        if not paths:
            raise InputError(f'no seeds ship for "{language}"; give a seed file')
        lists: dict[str, list[str]] = {}
        for file in paths:
            lists |= read_toml(file, _SeedFile).model_dump(exclude_none=True)
        return cls(lists.pop("positive"), lists.pop("negative"), NegationWords(**lists))

    @property
    def signs(self) -> dict[str, int]:
        return dict.fromkeys(self.positive, 1) | dict.fromkeys(self.negative, -1)
