"""Per task family: reductions, heuristics, bounds, and how they combine with the solvers.

Each family is a module or package with one entry point, `plan(problem, search) -> list[Job]`. It runs in the
caller's process, which nothing can kill, so it does only quick work: a polynomial algorithm, a first
solution, a plain bound. It returns the jobs that do the rest for `search.settings.backend`, or none if it has
finished.
"""

from typing import Any

from graphsolve.lazy import load
from graphsolve.search import Job, Search
from graphsolve.solvers.installed import require
from graphsolve.tasks.registry import TASKS


def plan_jobs(search: Search[Any]) -> list[Job]:
    """Do the quick work on the search's problem, and return the jobs that are left."""
    settings = search.settings
    if settings.backend != "auto":
        require(settings.backend, settings.planner)
    if settings.pure:
        return [Job("graphsolve.solvers:run", (settings.backend,), settings.threads)]
    family = TASKS[search.problem.task].family
    jobs: list[Job] = load(f"graphsolve.strategies.{family}:plan")(search.problem, search)
    return jobs
