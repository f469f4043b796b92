"""Errands on this machine."""

import queue
import threading
from collections.abc import Generator, Iterator

import psutil

from graphsolve.parallel.processes import Errand, Processes
from graphsolve.runner.batch_child import Outcome

# On Windows, Ctrl-C is not noticed until a wait ends.
_POLL_SECONDS = 0.2


def execute[ErrandT: Errand](errands: Iterator[ErrandT], jobs: int) -> Generator[tuple[ErrandT, Outcome]]:
    """Carry out `jobs` errands at a time, and yield each as it ends."""
    memory, processes = psutil.virtual_memory().available / jobs, Processes()
    waiting: queue.SimpleQueue[ErrandT | None] = queue.SimpleQueue()
    ended: queue.SimpleQueue[tuple[ErrandT, Outcome | Exception]] = queue.SimpleQueue()

    def serve() -> None:
        while (errand := waiting.get()) is not None:
            try:
                ended.put((errand, errand.run(processes, memory)))
            except Exception as error:
                ended.put((errand, error))

    # An executor's threads would keep a script from ending until all that is queued had run.
    for _ in range(jobs):
        threading.Thread(target=serve, daemon=True).start()
    under_way, depth = 0, 1
    try:
        while True:
            while under_way < depth * jobs and (errand := next(errands, None)) is not None:
                waiting.put(errand)
                under_way, depth = under_way + 1, errand.queue_depth
            if not under_way:
                return
            try:
                finished, outcome = ended.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(outcome, Exception):
                raise outcome
            under_way -= 1
            yield finished, outcome
    finally:
        processes.close()
        for _ in range(jobs):
            waiting.put(None)
