"""Output appears whole or not at all, and never in place of an input."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

SCRATCH_PREFIX = ".suicide-sent-"


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if not output.exists():
        return
    for path in inputs:
        if path.exists() and (output.samefile(path) or output.resolve() in path.resolve().parents):
            raise InputError(f"{output}: this would overwrite the input {path}; choose another output")


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path to write a file or folder to, which takes the place of `target` if the block succeeds.

    It lies beside the target, so sensitive text never passes through a shared temporary folder.
    """
    target = target.resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise InputError(f"{target}: not a regular file; leave out -o to write to standard output")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=target.parent) as scratch:
        draft, earlier = Path(scratch, "new", target.name), Path(scratch, "earlier")
        draft.parent.mkdir()
        yield draft
        if target.exists():
            if draft.is_dir() != target.is_dir():
                raise InputError(f"{target} is a {'folder' if target.is_dir() else 'file'}; choose another output")
            shutil.copymode(target, draft)
            if target.is_dir():
                target.rename(earlier)
        os.replace(draft, target)


def refuse_existing(sheet: Path) -> None:
    if sheet.exists():
        raise InputError(f"{sheet} already exists and may hold someone's labels; choose another name")


def refuse_other_folder(folder: Path, ours: Collection[str]) -> None:
    """A model may take the place of an earlier one, whose files are named in `ours`, but of nothing else."""
    if not (folder.is_dir() and all(path.name in (*ours, ".DS_Store") for path in folder.iterdir())):
        refuse_full_folder(folder)


def refuse_full_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists; choose a new or empty folder")
