"""Registers our `._` extensions without taking the place of anyone else's."""

import warnings
from collections.abc import Callable, Iterable

from spacy.tokens import Doc, Span, Token

Kind = type[Doc] | type[Span] | type[Token]

_taken: dict[str, list[str]] = {}


def register_getter(kind: Kind, name: str, getter: Callable) -> None:
    """This runs for every spaCy program, so that saved Docs can be read with no component. A taken name is left."""
    if kind.has_extension(name):
        _taken.setdefault(name, []).append(f"{kind.__name__}._.{name}")
    else:
        kind.set_extension(name, getter=getter)


def warn_of_taken(names: Iterable[str]) -> None:
    """For a component's factory: its results will not show under those of these names that were taken."""
    for taken in (full_name for name in names for full_name in _taken.get(name, ())):
        warnings.warn(f"{taken} belongs to other code, and is left alone; our results are in doc.spans", stacklevel=2)
