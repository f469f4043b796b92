"""The jobs of one run, in their worker processes."""

import queue
import time
from collections import deque
from contextlib import suppress
from typing import Any

import psutil

from graphsolve import logs
from graphsolve.errors import ContradictionError, InputError, UnsupportedError
from graphsolve.portfolio import Job
from graphsolve.runner.messages import Assignment, Cancel, Compiling, Finished, Logged, pickled
from graphsolve.runner.pool import POOL
from graphsolve.runner.processes import MB, SHARE_OF_FREE_MEMORY
from graphsolve.runner.result import StoppedBy
from graphsolve.runner.worker import Worker
from graphsolve.search import Finding, Incumbent, Search, Statistics

_TICK_SECONDS = 0.05
# Looking for a worker's children reads every process on the machine.
_TICKS_PER_RECOUNT = 6
# A large solution takes time to name and write, which must fit inside the limit too.
_OUTPUT_SECONDS_PER_MB = 0.08
# Solvers give their last statistics as they return. They get this long, but only a little past the deadline.
_RETURN_SECONDS = 0.2
_OVERTIME_SECONDS, _OVERTIME_SHARE = 0.05, 0.03


class Supervisor:
    """Runs jobs within the search's threads, deadline and memory limit, and passes on what they find."""

    def __init__(self, search: Search[Any], jobs: list[Job]) -> None:
        self.notes: list[str] = []
        self.failure: StoppedBy | None = None
        self.peak_memory = 0.0
        self.compiling: Compiling | None = None
        self._search = search
        self._started = time.monotonic()
        self._full_deadline = search.deadline
        self._problem = pickled(search.problem)
        self._waiting = deque(jobs)
        self._log_level = logs.level()
        # The workers whose last statistics are worth a wait.
        self._awaited: set[Worker] = set()
        self._running: dict[Worker, Job] = {}
        self._inbox: queue.SimpleQueue[tuple[Worker, object, bytes]] = queue.SimpleQueue()
        free_memory = psutil.virtual_memory().available / MB
        self._memory_limit = search.settings.memory_limit or SHARE_OF_FREE_MEMORY * free_memory

    def work(self, stop_to_compile: bool = False) -> bool:
        """Work until the search is done or no job is left. Return False on stopping for a job to compile."""
        ticks, next_tick = 0, time.monotonic() + _TICK_SECONDS
        while not self._search.done and (self._running or self._waiting):
            if stop_to_compile and self.compiling and self.compiling.storable:
                return False
            self._start_jobs()
            try:
                message = self._inbox.get(timeout=min(_TICK_SECONDS, self._search.time_left))
            except queue.Empty:
                pass
            else:
                self._hear(*message)
            if time.monotonic() >= next_tick:
                ticks += 1
                self._watch_memory(ticks % _TICKS_PER_RECOUNT == 0)
                self._log_output(*self._running)
                next_tick = time.monotonic() + _TICK_SECONDS
        # On a busy machine, findings that came in time may still be waiting.
        for _ in range(self._inbox.qsize()):
            if not self._search.settled:
                self._hear(*self._inbox.get())
        self._await_statistics()
        self._log_output(*self._running)
        return True

    def shutdown(self) -> None:
        """Stop every job. After a settled search they may take a moment to return by themselves."""
        while self._running:
            worker, job = self._running.popitem()
            if self._search.settled or POOL.is_patient:
                POOL.release(worker, job.name)
            else:
                worker.kill()

    def _await_statistics(self) -> None:
        search, awaited = self._search, self._awaited & self._running.keys()
        overtime = min(_OVERTIME_SECONDS, _OVERTIME_SHARE * search.settings.time_limit)
        end = min(time.monotonic() + _RETURN_SECONDS, search.deadline + overtime)
        for worker in awaited:
            worker.tell(Cancel())
        with suppress(queue.Empty):
            while awaited and time.monotonic() < end:
                worker, message, payload = self._inbox.get(timeout=max(0, end - time.monotonic()))
                if isinstance(message, Statistics | Logged):
                    self._hear(worker, message, payload)
                elif message is None or isinstance(message, Finished):
                    awaited.discard(worker)

    def _log_output(self, *workers: Worker) -> None:
        for worker in workers if self._log_level <= logs.DEBUG else ():
            logs.solver_output(self._running[worker].name, worker.new_output())

    def _start_jobs(self) -> None:
        search = self._search
        while self._waiting:
            if (
                sum(job.threads for job in (self._waiting[0], *self._running.values()))
                > search.settings.threads
            ):
                return
            if self._running and time.monotonic() < self._started + self._waiting[0].delay:
                return
            job = self._waiting.popleft()
            try:
                worker = POOL.acquire(job.name)
            except OSError as error:
                self._note(job, "crash", f"could not start: {error}")
                continue
            self._running[worker] = job
            worker.listener = lambda *message: self._inbox.put(message)
            settings = job.settings(search.settings)
            if self._log_level <= logs.INFO:
                # Whatever an earlier job has printed is no part of this one's log.
                worker.new_output()
                logs.info(f"the job {job.name!r} starts: threads={settings.threads}, seed={settings.seed}")
            known = search.findings()
            worker.tell(Assignment(job, self._problem, settings, search.deadline, known, self._log_level))

    def _hear(self, worker: Worker, message: object, payload: bytes) -> None:
        search = self._search
        if isinstance(message, Statistics):
            search.accept(message)
            if search.settings.named is not None or self._log_level <= logs.DEBUG:
                self._awaited.add(worker)
        elif isinstance(message, Logged):
            logs.log(*message)
        elif isinstance(message, Finding):
            if search.accept(message):
                # A back end that has settled the search is about to return.
                if search.settled and "models" in search.statistics.get(getattr(message, "by", ""), ()):
                    self._awaited.add(worker)
                if isinstance(message, Incumbent):
                    self._search.deadline = self._full_deadline - _OUTPUT_SECONDS_PER_MB * len(payload) / MB
                for other in self._running.keys() - {worker}:
                    other.relay(payload)
        elif isinstance(message, Compiling):
            self.compiling = message
        elif worker in self._running:
            self._end_job(worker, message)

    def _end_job(self, worker: Worker, message: object) -> None:
        if not isinstance(message, Finished):
            if last_words := worker.new_output():
                logs.info(last_words)
            self._dismiss(worker, "crash", f"crashed: {worker.cause_of_death()}")
            return
        self._log_output(worker)
        if message.error is None:
            logs.info(f"the job {self._running[worker].name!r} has finished")
            POOL.release(worker, self._running.pop(worker).name)
        elif isinstance(message.error, UnsupportedError) and self._search.settings.named is None:
            self._dismiss(worker, "gave_up", f"gave up: {message.error}")
        elif isinstance(message.error, InputError | ContradictionError):
            raise message.error
        elif isinstance(message.error, MemoryError):
            self._dismiss(worker, "memory_limit", "ran out of memory")
        else:
            self._dismiss(worker, "crash", f"crashed: {message.error}")

    def _watch_memory(self, recount_children: bool) -> None:
        sizes = {worker: worker.memory(recount_children) for worker in self._running}
        self.peak_memory = max(self.peak_memory, sum(sizes.values()))
        if sum(sizes.values()) > self._memory_limit:
            largest = max(sizes, key=sizes.__getitem__)
            self._dismiss(
                largest, "memory_limit", f"was stopped at the memory limit of {self._memory_limit:.0f} MB"
            )

    def _dismiss(self, worker: Worker, failure: StoppedBy, what_happened: str) -> None:
        worker.kill()
        self._note(self._running.pop(worker), failure, what_happened)

    def _note(self, job: Job, failure: StoppedBy, what_happened: str) -> None:
        self.failure = failure
        self.notes.append(f"the job {job.name!r} {what_happened}")
        logs.info(self.notes[-1])
