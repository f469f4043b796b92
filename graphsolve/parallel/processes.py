"""The processes in which a batch's runs take place, so that nothing that a run does can end the batch."""

import atexit
import math
import os
import queue
import sys
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import psutil

from graphsolve import logs
from graphsolve.errors import InputError
from graphsolve.runner.batch_child import Order, Outcome, Work
from graphsolve.runner.messages import Logged
from graphsolve.runner.pool import IDLE_SECONDS
from graphsolve.runner.processes import LARGEST_KEPT_MB, MB, SHARE_OF_FREE_MEMORY, resident_mb
from graphsolve.runner.worker import Worker
from graphsolve.settings import Settings

# A run keeps its own limit. One that is this late has hung.
_GRACE_SECONDS = 5.0
_TICK_SECONDS = 0.05


class Errand(ABC):
    """One run of a batch. On a cluster it travels to a Dask worker, and runs there."""

    # How many to hand out for each job, so that the jobs go on while the caller deals with an outcome.
    queue_depth: ClassVar[int] = 4

    @abstractmethod
    def run(self, processes: Processes, memory: float) -> Outcome:
        """Have a process carry it out. `memory` is its share of the machine's, in bytes."""

    def packed(self) -> Errand:
        """Return the same errand with all that another machine needs."""
        return self


def with_memory(settings: Settings, memory: float) -> Settings:
    """Fill in the memory limit of a run that has some bytes to itself."""
    return replace(settings, memory_limit=settings.memory_limit or SHARE_OF_FREE_MEMORY * memory / MB)


class _Process(Worker):
    """Being in a process group of its own, it gets no Ctrl-C, and no run cut short passes for a whole one."""

    def __init__(self) -> None:
        self._answers: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._ready = self.timed = False
        self._born = time.monotonic()
        super().__init__(
            "graphsolve.runner.batch_child", lambda worker, message, _: self._answers.put(message)
        )
        self._itself = psutil.Process(self.pid)

    def carry_out(self, order: Order, time_limit: float, fresh: bool) -> Outcome:
        """Return the outcome of a run. A fresh one is timed from the start of the process to its exit."""
        self.tell(order._replace(started=self._born if fresh else None))
        started, memory = self._born if fresh else time.monotonic(), 0.0
        while True:
            memory = max(memory, resident_mb([self._itself]))
            if outcome := self._listen():
                break
            # An empty message says that the process is still preparing, or starts the clock.
            if not fresh and (outcome is not None or not self._ready):
                started = time.monotonic()
            elif time.monotonic() - started > time_limit + _GRACE_SECONDS:
                outcome = {"stopped_by": "time_limit", "error": "the run hung past its limit, and was killed"}
                break
        if fresh and "seconds" in outcome:
            # The end of the output is the end of the process, seen without polling.
            with suppress(queue.Empty):
                self._answers.get(timeout=_GRACE_SECONDS)
        if fresh or "seconds" not in outcome:
            outcome["seconds"] = round(time.monotonic() - started, 3)
        return outcome | {"peak_memory": round(memory + outcome.get("peak_memory", 0), 1)}

    def _listen(self) -> Outcome | None:
        try:
            message = self._answers.get(timeout=_TICK_SECONDS)
        except queue.Empty:
            return None
        if isinstance(message, Logged):
            logs.log(*message)
            return None
        if not isinstance(message, dict):
            error = f"the run's process crashed: {self.cause_of_death()}"
            return {"status": "error", "stopped_by": "crash", "error": error}
        self._ready = True
        return message


class _Spares:
    """The processes of a finished batch wait a little, so that the next one skips their start-up."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget every process, as a forked copy of this one must."""
        self._timers: dict[_Process, threading.Timer] = {}

    def keep(self, process: _Process) -> None:
        timer = self._timers[process] = threading.Timer(IDLE_SECONDS, self._expire, [process])
        timer.daemon = True
        timer.start()

    def take(self) -> _Process | None:
        # Whoever pops a process owns it, so there is no need for a lock.
        with suppress(KeyError):
            process, timer = self._timers.popitem()
            timer.cancel()
            return process
        return None

    def close(self) -> None:
        while process := self.take():
            process.kill()

    def _expire(self, process: _Process) -> None:
        if self._timers.pop(process, None):
            process.kill()


SPARES = _Spares()
atexit.register(SPARES.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=SPARES.reset)


class Processes:
    """Gives each thread that calls `carry_out` a process, and keeps the healthy ones for later runs."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._closed = False

    def carry_out(
        self, work: Work, settings: Settings, *, fresh: bool = False, timed: bool = False
    ) -> Outcome:
        """Do some work in a process, within the limits of the settings.

        A `fresh` run gets a new process. A `timed` one shares no process with another batch.
        """
        process = self._acquire(fresh, timed)
        try:
            outcome = process.carry_out(Order(work, Path.cwd(), logs.level()), settings.time_limit, fresh)
        except InputError as error:
            outcome = {"stopped_by": "bad_input", "error": str(error), "peak_memory": 0.0, "reusable": True}
        # What one run leaves in memory would count against the limit of the next.
        small = outcome["peak_memory"] < min(LARGEST_KEPT_MB, (settings.memory_limit or math.inf) / 2)
        with self._lock:
            self._busy.remove(process)
            keep = outcome.pop("reusable", False) and small and not (fresh or self._closed)
            if keep:
                self._idle.append(process)
        if not keep:
            process.kill()
        return outcome

    def close(self) -> None:
        """End every run that is under way."""
        if sys.is_finalizing():
            # The threads are gone, and each process ends as its pipes close.
            return
        with self._lock:
            self._closed = True
            for process in (*self._idle, *self._busy):
                if process.timed or process in self._busy:
                    process.kill()
                else:
                    SPARES.keep(process)

    def _acquire(self, fresh: bool, timed: bool) -> _Process:
        with self._lock:
            if self._closed:
                raise RuntimeError("the batch has ended")
            process = (None if fresh else self._reused(timed)) or _Process()
            process.timed = timed
            self._busy.add(process)
            return process

    def _reused(self, timed: bool) -> _Process | None:
        while True:
            if self._idle:
                process = self._idle.pop()
            elif timed or (spare := SPARES.take()) is None:
                return None
            else:
                process = spare
            if process.alive:
                return process
            process.kill()
