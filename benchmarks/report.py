"""Timing, and the table and line of JSON that every benchmark ends with."""

import json
import os
import platform
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    key: str
    value: float
    aim: str
    detail: str


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of a few runs, by the clock. So the first may compile and warm caches."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def in_turns(*works: Callable[[], object], rounds: int) -> list[float]:
    """The same for each of several, taking turns, so that a slow spell of the machine falls on all."""
    times = [[seconds(work, 1) for work in works] for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))


def clean_up_when_terminated() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Terminated."))


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def report(figures: list[Figure]) -> None:
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    width = max(len(figure.key) for figure in figures)
    print(f"{'':{width}} {'Result':>9}  {'Aim':9}")
    for figure in figures:
        print(f"{figure.key:{width}} {figure.value:9.4g}  {figure.aim:9} {figure.detail}")
    print(json.dumps({figure.key: round(figure.value, 4) for figure in figures}))
