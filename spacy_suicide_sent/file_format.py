"""Saved things are JSON and plain arrays, with a format version and a checksum, and never a pickle."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Array
from .errors import InputError
from .output import staged

SHIPPED = Path(__file__).parent / "models"


def _checksum(description: dict[str, Any], arrays: bytes) -> str:
    checksum = hashlib.sha256(json.dumps(description).encode())
    checksum.update(arrays)
    return checksum.hexdigest()


@dataclass(frozen=True)
class Format:
    """A pair of files, STEM.json and STEM.npz."""

    stem: str
    version: int

    @property
    def description(self) -> str:
        return f"{self.stem}.json"

    @property
    def arrays(self) -> str:
        return f"{self.stem}.npz"

    def pack(self, description: dict[str, Any], arrays: Mapping[str, Array], small: bool = False) -> dict[str, bytes]:
        """`small` compresses the arrays, which makes them slower to read."""
        buffer = io.BytesIO()
        (np.savez_compressed if small else np.savez)(buffer, **arrays)  # type: ignore[arg-type]
        description = {"format_version": self.version, **description}
        description["checksum"] = _checksum(description, buffer.getvalue())
        return {self.description: json.dumps(description, indent=1).encode(), self.arrays: buffer.getvalue()}

    def unpack(self, files: Mapping[str, bytes], name: str) -> tuple[dict[str, Any], dict[str, Array]]:
        damaged = InputError(f"{name}: {self.description} or its arrays are incomplete or were edited")
        try:
            description = json.loads(files[self.description])
            if (version := description["format_version"]) > self.version:
                raise InputError(f"{name} has format {version}; upgrade spacy-suicide-sent to open it")
            if description.pop("checksum") != _checksum(description, files[self.arrays]):
                raise damaged
        except (KeyError, TypeError, json.JSONDecodeError, UnicodeDecodeError):
            raise damaged from None
        return description, dict(np.load(io.BytesIO(files[self.arrays]), allow_pickle=False))

    def read(self, folder: Path) -> dict[str, bytes]:
        paths = (folder / self.description, folder / self.arrays)
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    def write_zip(self, files: Mapping[str, bytes], path: Path) -> None:
        with staged(path) as draft, zipfile.ZipFile(draft, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    def read_zip(self, path: Path) -> dict[str, bytes]:
        try:
            with zipfile.ZipFile(path) as archive:
                return {name: archive.read(name) for name in (self.description, self.arrays)}
        except (zipfile.BadZipFile, KeyError):
            return {}

    def folders(self, folder: Path) -> list[Path]:
        """The folder itself if it holds this format, or else those of a saved pipeline's components that do."""
        if (folder / self.description).is_file():
            return [folder]
        inside = folder.glob(f"*/{self.description}") if (folder / "config.cfg").is_file() else ()
        return sorted(path.parent for path in inside)

    def folder(self, name: str, expected: str) -> Path:
        folders = self.folders(Path(name))
        if len(folders) > 1:
            raise InputError(f"{name} holds several; name one of {', '.join(map(str, folders))}")
        if not folders:
            raise InputError(f"{name}: found no {self.description}; give {expected}")
        return folders[0]


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def as_part(arrays: Mapping[str, Array], part: str) -> dict[str, Array]:
    """The arrays renamed to "PART/NAME"."""
    return {f"{part}/{name}": value for name, value in arrays.items()}


def part_of(arrays: Mapping[str, Array], part: str) -> dict[str, Array]:
    """The arrays named "PART/NAME", by NAME."""
    return {key.removeprefix(f"{part}/"): value for key, value in arrays.items() if key.startswith(f"{part}/")}
