"""Driving searches that yield every few milliseconds."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import Any

from graphsolve.search import Search


def until_stalled(steps: Iterator[object], search: Search[Any], patience: float) -> None:
    """Follow a heuristic until that many of its steps in a row have not bettered the objective."""
    objective, stalled = search.objective, 0
    while stalled < patience and not search.done:
        next(steps)
        stalled = stalled + 1 if search.objective == objective else 0
        objective = search.objective


def take_turns(
    tasks: deque[Iterator[None]], search: Search[Any], threads: int, steps: float = math.inf
) -> None:
    """Let threads take the tasks in turn, a step at a time. The steps release the GIL."""

    def serve() -> None:
        for step in count():
            try:
                task = tasks.popleft()
            except IndexError:
                return
            with suppress(StopIteration):
                next(task)
                tasks.append(task)
            if search.done or step >= steps:
                return

    if threads and not search.done:
        with ThreadPoolExecutor(threads) as pool:
            for served in [pool.submit(serve) for _ in range(threads)]:
                served.result()
