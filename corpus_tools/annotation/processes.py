"""Spreads work over processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

from ..corpus.records import Record

T = TypeVar("T")


def in_order(work: Callable[[list[Record]], T], batches: Iterable[list[Record]], jobs: int) -> Iterator[T]:
    """Like `map`, on `jobs` cores. `Executor.map` would read the whole input before it gave anything back."""
    if jobs == 1:
        yield from map(work, batches)
        return
    with ProcessPoolExecutor(jobs) as pool:
        waiting: deque[Future[T]] = deque()
        for batch in batches:
            waiting.append(pool.submit(work, batch))
            if len(waiting) > 2 * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
