"""Spreads work over processes that end with this one. It imports no spaCy, so that a worker is ready at once."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import Pipe, active_children
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from loky import ProcessPoolExecutor, cpu_count

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)
_BATCHES_AHEAD_PER_WORKER = 2
_SECONDS_BETWEEN_CHECKS = 0.5
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class WorkerPool:
    """At most a process for each core. They start afresh, since a network's threads do not survive a fork."""

    def __init__(self, jobs: int) -> None:
        self._size = min(jobs, cpu_count())
        self._workers: set[BaseProcess] = set()
        # Nothing is sent on this pipe. It closes when this process ends, however that comes about.
        workers_end, self._lifeline = Pipe(duplex=False)
        with hang_up_held_back():
            self._executor = ProcessPoolExecutor(
                self._size, initializer=_start_worker, initargs=(workers_end,), env=_environment(self._size)
            )

    def map(self, work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
        """In order. Unlike `Executor.map`, it reads only a few batches ahead."""
        waiting: deque[Future[Result]] = deque()
        try:
            for batch in batches:
                waiting.append(self._submit(work, batch))
                if len(waiting) > _BATCHES_AHEAD_PER_WORKER * self._size:
                    yield self._result(waiting.popleft())
            while waiting:
                yield self._result(waiting.popleft())
        except BrokenExecutor:
            raise ChildProcessError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None

    def _submit(self, work: Callable[[Batch], Result], batch: Batch) -> "Future[Result]":
        others = set(active_children())
        with hang_up_held_back():
            future = self._executor.submit(_run, work, batch)
        self._workers |= set(active_children()) - others
        return future

    def _result(self, future: "Future[Result]") -> Result:
        # loky misses the death of a worker that was halfway through sending a result, and waits for the rest.
        while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
            if any(worker.exitcode for worker in self._workers):
                raise BrokenExecutor
        return future.result()

    def close(self) -> None:
        """Ends the workers, whatever they are doing."""
        self._lifeline.close()
        # With no writer left, loky stops waiting for the rest of a result. It has no public call for this.
        self._executor._result_queue._writer.close()
        self._executor.shutdown(kill_workers=True)


def _environment(workers: int) -> dict[str, str]:
    """Gives each worker its share of the cores, or fewer if the user has asked for fewer."""
    share = cpu_count() // workers
    # Without this, a script in the user's folder, such as random.py, would stand in for a module.
    environment = {"PYTHONSAFEPATH": "1"}
    for name in _THREAD_VARIABLES:
        asked = os.environ.get(name, "")
        environment[name] = asked if asked.isdecimal() and 0 < int(asked) < share else str(share)
    return environment


@contextmanager
def hang_up_held_back() -> Iterator[None]:
    """Processes that start in this block never see SIGHUP, so those that tidy up for a pool outlive one."""
    if not hasattr(signal, "SIGHUP"):
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _start_worker(lifeline: Connection) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers it.
    threading.Thread(target=end_with_parent, daemon=True).start()


@cache
def freeze_what_is_loaded() -> None:
    """Once for each worker. The collector would otherwise walk all of spaCy and the model, again and again."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _run(work: Callable[[Any], Result], batch: Any) -> Result:
    result = work(batch)
    freeze_what_is_loaded()
    return result
