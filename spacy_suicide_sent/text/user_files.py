"""Reads the rule files and word lists that users write."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

import tomli
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from ..errors import InputError
from .decoding import read_text

Contents = TypeVar("Contents", bound=BaseModel)

# Pydantic's messages speak of Python's types, and these of TOML's.
_CAUSES = {
    "missing": "this key is missing",
    "model_type": "must be a table",
    "dict_type": "must be a table",
    "list_type": "must be a list; write a list of tables with double brackets, as [[name]]",
    "string_type": "must be a string, in quotes",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "too_short": "must not be empty",
    "string_too_short": "must not be empty",
}


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


Strings = Annotated[list[str], BeforeValidator(_as_list)]
"""A list of strings, for which a user may write one string."""


class Table(BaseModel):
    """A TOML table that refuses a key it does not know, since that is usually a misspelling."""

    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'unknown key "{key}"; the keys are {", ".join(cls.model_fields)}')
        return given


def _first_fault(error: ValidationError) -> str:
    """Such as "rule 2: patterns: this key is missing". It never quotes a value."""
    fault = error.errors()[0]
    position = "".join(f" {step + 1}" if isinstance(step, int) else f": {step}" for step in fault["loc"])
    cause = _CAUSES.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    return f"{position}: {cause}".removeprefix(": ")


def read_toml(path: Path, model: type[Contents]) -> Contents:
    """The file's contents as `model`, whose validators may raise ValueError with a cause of their own."""
    try:
        return model.model_validate(tomli.loads(read_text(path)))
    except tomli.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as error:
        raise InputError(f"{path}: {_first_fault(error)}") from None
