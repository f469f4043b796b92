"""Many runs at a time, each in a process of its own, on this machine or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable

from graphsolve.errors import InputError
from graphsolve.parallel import local
from graphsolve.parallel.processes import Errand
from graphsolve.runner.batch_child import Outcome
from graphsolve.settings import usable_cores
lazy from graphsolve.parallel import cluster

Notify = Callable[[str], object]


def share_cores(
    jobs: int | None, threads: int | None, on_cluster: bool, notify: Notify
) -> tuple[int | None, int]:
    """Return the runs at a time and the threads of each. By default one run has all cores."""
    if any(count is not None and count < 1 for count in (jobs, threads)):
        raise InputError("jobs and threads must be 1 or more")
    if on_cluster:
        # Dask gives a task one of a worker's threads.
        return jobs, threads or 1
    cores = usable_cores()
    threads = threads or max(1, cores // (jobs or 1))
    jobs = jobs or max(1, cores // threads)
    if jobs * threads > cores:
        notify(f"warning: {jobs * threads} threads on {cores} cores will distort the times")
    return jobs, threads


def as_ended[ErrandT: Errand](
    errands: Iterable[ErrandT], jobs: int | None, scheduler: str | None, notify: Notify
) -> Generator[tuple[ErrandT, Outcome]]:
    """Yield each errand with its outcome, as it ends. Closing the generator ends those under way."""
    if scheduler is None:
        return local.execute(iter(errands), jobs or 1)
    return cluster.execute(iter(errands), jobs, scheduler, notify)
