"""Errands on this machine."""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing

import psutil

from graphsolve.parallel.processes import Errand, Processes
from graphsolve.runner.batch_child import Outcome

# On Windows, Ctrl-C is not noticed until a wait ends.
_POLL_SECONDS = 0.2


def execute[ErrandT: Errand](errands: Iterator[ErrandT], jobs: int) -> Generator[tuple[ErrandT, Outcome]]:
    """Carry out `jobs` errands at a time, and yield each as it ends."""
    memory = psutil.virtual_memory().available / jobs
    with ThreadPoolExecutor(jobs) as threads, closing(Processes()) as processes:
        running: dict[Future[Outcome], ErrandT] = {}
        depth = 1
        while True:
            while len(running) < depth * jobs and (errand := next(errands, None)) is not None:
                running[threads.submit(errand.run, processes, memory)], depth = errand, errand.queue_depth
            if not running:
                return
            for future in wait(running, _POLL_SECONDS, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
