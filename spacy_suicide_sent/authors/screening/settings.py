"""What a user can set when training a screening model. Light to import, for the command line."""

from dataclasses import dataclass

from ...errors import InputError

SYSTEMS = ("default", "paper-1", "paper-2", "paper-3", "distance")


@dataclass(frozen=True)
class ScreeningSettings:
    """docs/authors.md describes each."""

    system: str = "default"
    language: str = "en"
    dictionaries: tuple[str, ...] = ()
    normality: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if self.system not in SYSTEMS:
            raise InputError(f'"{self.system}" is not a system; the systems are {", ".join(SYSTEMS)}')
