"""Turns a request to stop into an exception, so that workers end and half-written files are cleared away."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Ctrl-C, a job scheduler's stop, and a closed terminal, which Windows does not signal.
_REQUESTS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _stop(number: int, _frame: FrameType | None) -> None:
    # A second request, as a closing terminal sends, must not cut the clearing short.
    if not isinstance(sys.exc_info()[1], SystemExit):
        sys.exit(128 + number)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """A signal that is ignored, as SIGHUP is under nohup, stays so."""
    heeded = [number for number in _REQUESTS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, _stop) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
