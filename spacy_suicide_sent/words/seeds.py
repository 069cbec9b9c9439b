"""Seed lists: the words whose polarity is given."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..text.lexicon import PATTERNS
from ..text.user_files import Strings, Table, read_toml

_SHIPPED = Path(str(PATTERNS / "seeds"))
_KEYS = ("positive", "negative", "negators", "scope_ends")


class _SeedFile(Table):
    positive: Strings | None = None
    negative: Strings | None = None
    negators: Strings | None = None
    scope_ends: Strings | None = None


def _lists(path: Path) -> dict[str, list[str]]:
    words = {key: " ".join(value) for key, value in read_toml(path, _SeedFile) if value is not None}
    return {key: sorted(set(text.lower().replace(",", " ").split())) for key, text in words.items()}


@dataclass
class Seeds:
    """A negator reverses the words just after it, up to a mark or one of `scope_ends`."""

    positive: list[str]
    negative: list[str]
    negators: list[str]
    scope_ends: list[str]

    @classmethod
    def read(cls, path: str | Path | None = None, language: str = "en") -> "Seeds":
        """The shipped lists for the language, with those that the file has in their place."""
        shipped = _SHIPPED / f"{language}.toml"
        if not (path or shipped.is_file()):
            raise InputError(f'no seeds ship for "{language}"; give a seed file')
        lists: dict[str, list[str]] = {key: [] for key in _KEYS} | (_lists(shipped) if shipped.is_file() else {})
        if path:
            lists |= {"positive": [], "negative": []} | _lists(Path(path))
        if both := set(lists["positive"]).intersection(lists["negative"]):
            raise InputError(f"{path}: in both lists: {', '.join(sorted(both))}")
        return cls(**lists)

    @property
    def signs(self) -> dict[str, int]:
        return dict.fromkeys(self.positive, 1) | dict.fromkeys(self.negative, -1)
