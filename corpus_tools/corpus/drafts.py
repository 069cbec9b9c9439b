"""Clears away a draft, which holds text, even if the process that writes it is killed outright."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_suicide_sent.output import SCRATCH_PREFIX

# Nothing is sent to it. Its input ends when this process does, however that comes about.
_SWEEPER = "import sys; sys.stdin.read(); import shutil; shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def cleared_if_killed(draft: Path) -> Iterator[None]:
    """`draft` is what `staged` gave."""
    scratch = next(folder for folder in draft.parents if folder.name.startswith(SCRATCH_PREFIX))
    command = [sys.executable, "-I", "-S", "-c", _SWEEPER, str(scratch)]
    # A session of its own keeps it from the signals that are meant for this process's group.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True) as sweeper:
        try:
            yield
        finally:
            sweeper.kill()
