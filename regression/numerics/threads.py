"""Work on several cores, with BLAS held to one thread in each.

BLAS's own threads wait for each other by spinning. Beside a busy browser that made fits ten times slower.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from threading import Lock
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)

_lock, _limit = Lock(), ExitStack()
_holders: list[None] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is process-wide, so it is lifted only when the last of any overlapping callers is done."""
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limit.close()


def stretches(count: int, parts: int) -> list[range]:
    """range(count), cut into nearly equal parts."""
    return [range(count * i // parts, count * (i + 1) // parts) for i in range(parts)]


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    with one_blas_thread():
        return in_threads(work, items)


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], most: int = CORES) -> list[Result]:
    """For work that makes no use of BLAS, and so need not wait for SciPy to load."""
    if len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(most, CORES)) as pool:
        # NumPy's error settings live in the context, which a new thread does not inherit.
        return [job.result() for job in [pool.submit(copy_context().run, work, item) for item in items]]


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  SciPy brings its own BLAS, which must be loaded to be found.
    from threadpoolctl import ThreadpoolController  # Not at the top: importing it sets an environment variable.

    return ThreadpoolController()
