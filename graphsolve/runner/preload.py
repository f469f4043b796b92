"""Loading ahead of a timed run what it would otherwise load on the way."""

import pkgutil
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from graphsolve import solvers
from graphsolve.backends import ASP, BUILT_IN, CPSAT, ILP, SAT, Backend
from graphsolve.errors import UnsupportedError
from graphsolve.lazy import load
from graphsolve.portfolio import Job, Method, call
from graphsolve.runner.compiler import families
from graphsolve.runner.pool import POOL
from graphsolve.runner.supervisor import Supervisor
from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.tasks.base import Problem
from graphsolve.tasks.registry import TASKS, problem_type
from graphsolve.tasks.stable import IndependentSet
from graphsolve.tasks.subclasses import is_built_in

_LIBRARIES = ("networkx", "scipy.sparse.csgraph", "scipy.spatial")
_AUTO_BACKENDS = (ILP, CPSAT, SAT)
# The solvers that quick work calls on tiny problems.
_QUICK_BACKENDS = (SAT, ASP)
_TINY_NODES = 6
_TIMEOUT_SECONDS = 600.0
_OUTSIDE_REHEARSAL_SECONDS = 1.0


def preload_caller() -> None:
    """Load what reading and the quick work may need, and let the last run's jobs end."""
    _load_quick_work()
    POOL.settle()


@cache
def _load_quick_work() -> None:
    for name in _LIBRARIES:
        import_module(name)
    _import_all("graphsolve.formats")
    _import_all("graphsolve.runner")
    import_module("graphsolve.strategies.general")
    for family in {problem_type(task).family for task in TASKS}:
        import_module(f"graphsolve.strategies.{family}.portfolio")
        for paradigm in ("constraints", "asp"):
            import_module(f"graphsolve.encodings.{family}.{paradigm}")
    for backend in _QUICK_BACKENDS:
        _rehearse(_tiny_cycle(), backend, Settings(backend))


def are_workers_preloaded(search: Search[Any], jobs: list[Job]) -> bool:
    """Tell whether the jobs would find enough workers waiting, all of them preloaded."""
    spare = POOL.settle()
    return sum(_kind(search) in worker.preloaded for worker in spare) >= _workers_needed(search, jobs)


def preload_workers(search: Search[Any], jobs: list[Job], stop_to_compile: bool) -> bool:
    """Start and preload the workers for the jobs. Return False on stopping for them to compile."""
    count = _workers_needed(search, jobs)
    settings = replace(search.settings, threads=count, time_limit=_TIMEOUT_SECONDS)
    supervisor = Supervisor(
        Search(search.problem, settings), [Job((Method("preload", call(preload_worker)),))] * count
    )
    try:
        finished = supervisor.work(stop_to_compile)
    finally:
        supervisor.shutdown()
    for worker in POOL.settle() if finished else ():
        worker.preloaded.add(_kind(search))
    return finished


def _workers_needed(search: Search[Any], jobs: list[Job]) -> int:
    """A job may be given any spare worker, so all of those count."""
    return max(len(POOL.settle()), min(len(jobs), search.settings.threads))


def _kind(search: Search[Any]) -> Hashable:
    """Return all that decides what a run's jobs load."""
    settings = search.settings
    return search.problem.family, str(settings.backend), settings.pure, settings.planner


def preload_worker(problem: Problem[Any], search: Search[Any]) -> None:
    """As a job: load the libraries and the machine code that the jobs of this run may need."""
    settings, family = search.settings, problem.family
    for name in _LIBRARIES:
        import_module(name)
    if family is not None and not settings.pure:
        _import_all(f"graphsolve.strategies.{family}")
        for part in load(f"{families()[family]}:PARTS") if family in families() else ():
            part()
    elif family is not None:
        _import_all(f"graphsolve.encodings.{family}")
    for backend in _AUTO_BACKENDS if settings.named is None else [settings.named]:
        if backend in _AUTO_BACKENDS:
            _import_all(f"graphsolve.solvers.{backend}")
        ours = backend in BUILT_IN.values()
        # A generator would load Numba, which would count in the memory of a pure run.
        is_drawn = ours and is_built_in(type(problem)) and not settings.pure
        tiny = type(problem).generate(_TINY_NODES).anonymous() if is_drawn else _tiny_cycle()
        # A back end from outside may be slow, or may go on until it is told to stop.
        seconds = settings.time_limit if ours else _OUTSIDE_REHEARSAL_SECONDS
        _rehearse(tiny, backend, replace(settings, backend=backend, solver_options={}, time_limit=seconds))


def _import_all(name: str) -> None:
    for module in pkgutil.walk_packages(getattr(import_module(name), "__path__", []), f"{name}."):
        import_module(module.name)


def _tiny_cycle() -> Problem[Any]:
    return IndependentSet([(node, (node + 1) % _TINY_NODES) for node in range(_TINY_NODES)])


def _rehearse(problem: Problem[Any], backend: Backend, settings: Settings) -> None:
    """Solve a tiny problem, as libraries load parts of themselves on first use."""
    with suppress(UnsupportedError):
        solvers.run(problem, Search(problem, settings), backend)
