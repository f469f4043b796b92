"""Per task family: reductions, heuristics, bounds, and how they combine with the solvers.

Each family is a module or package with one entry point, `plan(problem, search) -> list[Job]`. It runs in the
caller's process, which nothing can kill, so it does only quick work: a polynomial algorithm, a first
solution, a plain bound. It returns the jobs that do the rest for `search.settings.backend`, or none if it has
finished.
"""

from dataclasses import replace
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
        return [solver_job(settings.backend, settings.threads)]
    family = TASKS[search.problem.task].family
    jobs: list[Job] = load(f"graphsolve.strategies.{family}:plan")(search.problem, search)
    return jobs


def solve_here(search: Search[Any]) -> None:
    """Plan, and run the jobs one after another in this process, where nothing can kill them."""
    for job in plan_jobs(search):
        if not search.done:
            search.settings = replace(search.settings, threads=job.threads)
            load(job.function)(search.problem, search, *job.arguments)


def solver_job(backend: str, threads: int) -> Job:
    """Return the job in which a back end solves the whole problem, from the best solution so far."""
    return Job("graphsolve.solvers:run", (backend,), threads)
