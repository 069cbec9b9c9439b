"""What every voter is.

A new one is a subclass of `Voter`, in a module of this package that has its name or anywhere that is imported
before a model that holds it is loaded. Its trainer is a subclass of `trainer.Trainer`.
"""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ..arrays import Array, KeyIndex
from ..errors import InputError
from ..rules.rule_set import RuleHits
from ..text.ngrams import FoundNgrams, ngram_keys
from ..text.words import Words

if TYPE_CHECKING:
    from .trainer import Trainer

_KINDS: dict[str, type["Voter"]] = {}


class Explanation(NamedTuple):
    """The character offsets of the words behind a vote, and a learned rule in words if there is one.

    `voter` names another voter whose vote was only passed on.
    """

    offsets: list[list[int]]
    rule: str = ""
    voter: str = ""


@dataclass
class Opinion:
    """`logits` is sentences by the voter's labels. `explain` takes the sentences and columns of some of them."""

    logits: Array
    explain: Callable[[Array, Array], list[Explanation]]


@dataclass
class Batch:
    """What voters read: some sentences' words, the rules' hits in them, and each other's opinions."""

    words: Words
    hits: RuleHits
    voters: Mapping[str, "Voter"] = field(default_factory=dict)
    _opinions: dict[str, Opinion] = field(default_factory=dict)

    def opinion_of(self, voter: str) -> Opinion:
        if voter not in self._opinions:
            self._opinions[voter] = self.voters[voter].opinion(self)
        return self._opinions[voter]

    @cached_property
    def _ngram_keys(self) -> Array:
        return ngram_keys(self.words)

    def ngrams_in(self, table: KeyIndex) -> FoundNgrams:
        return FoundNgrams.of(self.words, self._ngram_keys, table)


class SavedVoter(NamedTuple):
    """`values` must be JSON."""

    values: dict[str, Any]
    arrays: dict[str, Array]


@dataclass
class Voter(ABC):
    """A classifier. A subclass that is a dataclass of arrays and JSON values is saved and loaded as it is."""

    name: ClassVar[str]
    labels: tuple[str, ...]

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _KINDS[cls.name] = cls

    @abstractmethod
    def opinion(self, batch: Batch) -> Opinion:
        """A sentence's logits must not depend on the other sentences of the batch."""

    @staticmethod
    @abstractmethod
    def trainer() -> type["Trainer"]:
        """A method, so that the libraries that learn are imported only for training."""

    def saved(self) -> SavedVoter:
        saved = SavedVoter({}, {})
        for name in (one.name for one in fields(self)):
            value = getattr(self, name)
            (saved.arrays if isinstance(value, Array) else saved.values)[name] = value
        return saved

    @classmethod
    def from_saved(cls, saved: SavedVoter) -> "Voter":
        values: dict[str, Any] = {**saved.values, **saved.arrays, "labels": tuple(saved.values["labels"])}
        return cls(**values)

    def configured(self, settings: Mapping[str, Any]) -> "Voter":
        """This voter under a component's settings, which are not saved with it."""
        return self

    def warm_up(self) -> None:  # noqa: B027
        """Loads whatever it needs from outside the model."""

    def learned_rules(self) -> list[str]:
        """What it learned, where that can be put in words."""
        return []


def voter_kind(name: str) -> type[Voter]:
    if name not in _KINDS and name in (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])):
        import_module(f".{name}", __package__)
    if name not in _KINDS:
        raise InputError(f'there is no voter named "{name}"; import the code that defines it, or upgrade')
    return _KINDS[name]
