"""Workers that have finished a job wait here a little, so that the next run skips their start-up."""

import atexit
import os
import threading
import time

from graphsolve.runner.messages import Cancel
from graphsolve.runner.processes import LARGEST_KEPT_MB
from graphsolve.runner.worker import Worker

# A cancelled job has this long to return before its process is killed.
_GRACE_SECONDS = 0.2
IDLE_SECONDS = 20.0
# How long a new job waits for a cancelled one, which is far cheaper than a new process.
_REUSE_SECONDS = 0.02


class _Pool:
    def __init__(self) -> None:
        # Whether a job that is out of time gets a moment to return too. The next run must `settle` first.
        self.is_patient = False
        self.reset()

    def reset(self) -> None:
        """Forget every worker, as a forked copy of this process must."""
        self._lock = threading.Lock()
        # Each spare worker with the name of the job that it ran last, and when it was released.
        self._spare: dict[Worker, tuple[str, float]] = {}
        self._reaper: threading.Thread | None = None

    def acquire(self, job: str) -> Worker:
        """Return a worker with nothing to do, if possible one that has this job's libraries loaded."""
        with self._lock:
            for worker in sorted(self._spare, key=lambda spare: self._spare[spare][0] != job):
                if worker.idle.wait(_REUSE_SECONDS) and worker.alive:
                    del self._spare[worker]
                    worker.idle.clear()
                    return worker
        return Worker()

    def start_ahead(self) -> None:
        """Start a worker that loads Numba while this process loads and reads."""
        worker = Worker("graphsolve.runner.early_child")
        worker.idle.set()
        with self._lock:
            self._spare[worker] = "", time.monotonic()

    def release(self, worker: Worker, job: str) -> None:
        """Take a worker back, cancelling its job if that still runs."""
        worker.listener = None
        worker.tell(Cancel())
        with self._lock:
            self._spare[worker] = job, time.monotonic()
            if self._reaper is None:
                self._reaper = threading.Thread(target=self._reap, daemon=True)
                self._reaper.start()

    def settle(self) -> list[Worker]:
        """Wait until each cancelled job has returned or is killed, and return the spare workers."""
        with self._lock:
            for worker in list(self._spare):
                if not (worker.idle.wait(_GRACE_SECONDS) and worker.alive):
                    del self._spare[worker]
                    worker.kill()
            return list(self._spare)

    def close(self) -> None:
        """Kill every spare worker now."""
        with self._lock:
            while self._spare:
                self._spare.popitem()[0].kill()

    def _reap(self) -> None:
        while True:
            time.sleep(_GRACE_SECONDS / 2)
            with self._lock:
                for worker, (_, since) in list(self._spare.items()):
                    keep = worker.idle.is_set() and worker.memory(False) < LARGEST_KEPT_MB
                    if time.monotonic() - since > (IDLE_SECONDS if keep else _GRACE_SECONDS):
                        del self._spare[worker]
                        worker.kill()
                if not self._spare:
                    self._reaper = None
                    return


POOL = _Pool()
atexit.register(POOL.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.reset)
