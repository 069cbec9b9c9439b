"""What a user can set when training. Light to import, for the command line."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from .schemes import Scheme

SYSTEMS = ("tuned", "encoder", "codebook", "rules", "paper-1", "paper-2", "paper-3")


@dataclass(frozen=True)
class TrainingSettings:
    """docs/training.md describes each."""

    system: str | None = None
    base: str | None = None
    codebook: "Scheme | None" = None
    voters: tuple[str, ...] = ()
    min_documents: int = 2
    ripper: tuple[str, ...] = ("love", "thankfulness")
    folds: int = 3
    seed: int = 0
    epochs: float = 3
    encoder_base: str | None = None
    encoder_layers: int | None = None
    checkpoints: Path | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.system and self.system not in SYSTEMS:
            raise InputError(f'"{self.system}" is not a system; the systems are {", ".join(SYSTEMS)}')
        if self.base and self.codebook:
            raise InputError("a model has the labels of its base or those of a codebook; give only one of them")
        if self.system == "codebook" and (self.voters or not self.codebook):
            raise InputError("the codebook system needs a codebook, and takes no other voter")
        if self.min_documents < 1 or self.folds < 2 or self.seed < 0 or self.epochs <= 0:
            raise InputError("min_documents must be at least 1, folds at least 2, seed at least 0, epochs above 0")

    @property
    def learns_from_codebook(self) -> bool:
        """Whether the corpus may be unlabelled."""
        return self.system == "codebook" or bool(self.codebook and not (self.system or self.voters))
