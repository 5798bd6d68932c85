"""Compiling numeric kernels, and running them on threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

MOST_THREADS = 8
_HEARTBEAT_SECONDS = 0.5


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code if a cache folder is writable."""
    compiled = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def usable_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


class Workers(ThreadPoolExecutor):
    """A pool whose caller keeps up a heartbeat while it waits, even as kernels compile.

    numba's own `parallel=True` aborts after a fork or under other threads, depending on its layer.
    """

    def __init__(self, threads: int, heartbeat: Callable[[], None] = lambda: None) -> None:
        super().__init__(threads)
        self.threads = threads
        self.heartbeat = heartbeat

    def run(self, tasks: Iterable[Callable[[], Result]]) -> list[Result]:
        futures = [self.submit(task) for task in tasks]
        try:
            while wait(futures, _HEARTBEAT_SECONDS).not_done:
                self.heartbeat()
        finally:
            for future in futures:
                future.cancel()
        return [future.result() for future in futures]
