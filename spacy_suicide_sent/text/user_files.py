"""Reads the rule files and word lists that users write."""

from pathlib import Path
from typing import Any

import tomli

from ..errors import InputError


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: save this file as UTF-8") from None
    except tomli.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None


def strings(value: object, where: str) -> list[str]:
    values: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in values):
        raise InputError(f"{where} must be a string or a list of strings")
    return values


def table(value: object, where: str, keys: tuple[str, ...] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{where} must be a table")
    for key in value:
        if keys and key not in keys:
            raise InputError(f'{where}: unknown key "{key}"; the keys are {", ".join(keys)}')
    return value


def read_text(path: Path) -> str:
    """From UTF-8, UTF-16 with a byte-order mark, or Windows-1252, with every line ending made a line feed."""
    from bs4.dammit import UnicodeDammit

    try:
        text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return "\n".join((text or "").splitlines())
