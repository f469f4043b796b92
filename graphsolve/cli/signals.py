"""Signals that end a solve early, with the best solution so far."""

from __future__ import annotations

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from graphsolve.runner.run import OutOfTime

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if hasattr(signal, name)]
_LONGEST_TIMER_SECONDS = 1e8


@contextmanager
def stop_signals(deadline: float) -> Iterator[None]:
    """Turn Ctrl-C, SIGTERM and the deadline into one KeyboardInterrupt, and ignore them afterwards.

    The timer matters while a huge file is still being read: the runner keeps the deadline itself after that.
    """

    def ignore_all() -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: None)

    def stop(number: int, frame: FrameType | None) -> None:
        ignore_all()
        raise KeyboardInterrupt if number in (signal.SIGINT, signal.SIGTERM) else OutOfTime

    for number in _STOP_SIGNALS:
        signal.signal(number, stop)
    if hasattr(signal, "setitimer"):
        signal.setitimer(
            signal.ITIMER_REAL, min(max(deadline - time.monotonic(), 1e-3), _LONGEST_TIMER_SECONDS)
        )
    try:
        yield
    finally:
        ignore_all()
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_REAL, 0)
