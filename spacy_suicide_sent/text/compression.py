"""Opens compressed files. Each library is imported when it is needed."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import InputError

_ZSTD_WINDOW_BITS = 31  # Reddit's archives are made with `zstd --long=31`.


def _open_zstd(path: Path) -> Any:
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    return zstd.open(path, options={zstd.DecompressionParameter.window_log_max: _ZSTD_WINDOW_BITS})


def _open_zip(path: Path) -> Any:
    from zipfile import ZipFile

    with ZipFile(path) as archive:
        members = [one for one in archive.infolist() if not (one.is_dir() or one.filename.startswith("__MACOSX"))]
        if len(members) != 1:
            raise InputError(f"{path}: this archive holds {len(members)} files; unpack it, and give the folder")
        return archive.open(members[0])


_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": lambda path: import_module("gzip").open(path),
    ".bz2": lambda path: import_module("bz2").open(path),
    ".xz": lambda path: import_module("lzma").open(path),
    ".zst": _open_zstd,
    ".zip": _open_zip,
}


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _OPENERS


def without_compression(path: Path) -> Path:
    return path.with_suffix("") if is_compressed(path) else path


@contextmanager
def decompressed(path: Path) -> Iterator[Any]:
    try:
        with _OPENERS[path.suffix.lower()](path) as file:
            yield file
    except (InputError, PermissionError):
        raise
    except Exception:  # Each library has errors of its own, and they share no base.
        raise InputError(f"{path}: the compressed file is damaged or cut short, and was not read to its end") from None
