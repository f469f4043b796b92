"""Errands on a Dask cluster. Problems and solutions travel with the tasks, so no file system is shared."""

import pickle
import uuid
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from typing import Any

from graphsolve.errors import InputError, UnsupportedError
from graphsolve.parallel.processes import Errand, Processes
from graphsolve.runner.batch_child import Outcome
from graphsolve.runner.messages import pickled

try:
    import distributed
except ImportError:
    raise UnsupportedError("a scheduler needs Dask: pip install distributed") from None

# Enough is queued for any cluster to stay busy, and for an adaptive one to grow, but not the whole data set.
_QUEUED_RUNS = 2000
_QUEUED_BYTES = 512 << 20

# Each Dask worker has its own. They end with it, when their pipes close.
_PROCESSES = Processes()


def execute[ErrandT: Errand](
    errands: Iterator[ErrandT], jobs: int | None, address: str, notify: Callable[[str], object]
) -> Generator[tuple[ErrandT, Outcome]]:
    """Carry out errands on the workers of a scheduler, and yield each as it ends.

    Dask gives the run of a worker that died to another.
    """
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client, warnings.catch_warnings():
        # Data sent apart from its task would be lost with the worker that held it.
        warnings.filterwarnings("ignore", "Sending large graph")
        if not client.nthreads():
            notify(f"waiting for a worker to join {address}")
        ending = distributed.as_completed(loop=client.loop)
        queued: dict[Any, ErrandT] = {}
        sizes: dict[Any, int] = {}
        while True:
            while len(queued) < (jobs or _QUEUED_RUNS) and sum(sizes.values()) < _QUEUED_BYTES:
                # Storing what has ended comes before queueing more.
                if ending.has_ready() or (errand := next(errands, None)) is None:
                    break
                packed = errand.packed()
                try:
                    payload = pickled(packed)
                except InputError as error:
                    yield errand, {"stopped_by": "bad_input", "error": str(error)}
                    continue
                future = client.submit(_Task(payload), key=f"graphsolve-{uuid.uuid4().hex}")
                queued[future], sizes[future] = errand, len(payload)
                ending.add(future)
            if not queued:
                return
            future = next(ending)
            del sizes[future]
            yield queued.pop(future), _collect(future, address)


def _collect(future: Any, address: str) -> Outcome:
    try:
        outcome: Outcome = pickle.loads(future.result())
    except distributed.KilledWorker:
        return {
            "status": "error",
            "stopped_by": "crash",
            "error": "every Dask worker that took this run died",
        }
    except CancelledError:
        raise InputError(f"lost the scheduler at {address}; run the batch again to resume") from None
    except (ImportError, OSError) as error:
        raise InputError(f"a worker of {address} cannot run graphsolve: {error}") from None
    return outcome


class _Task:
    """A pickled errand. Being opaque, it keeps Dask from searching the contents for keys."""

    def __init__(self, payload: bytes) -> None:
        self._payload = payload

    def __call__(self) -> bytes:
        worker = distributed.get_worker()
        memory = worker.memory_manager.memory_limit or distributed.system.MEMORY_LIMIT
        outcome = pickle.loads(self._payload).run(_PROCESSES, memory / worker.state.nthreads)
        if outcome["stopped_by"] == "interrupt":
            # Slurm signals every process of a job that it is ending.
            raise distributed.Reschedule
        return pickled(outcome)
