"""The painter: a first plan at once, then local search beside an exact search."""

from __future__ import annotations

from graphsolve.encodings.painter.colouring import cut_off_room, obstacle, quick_colouring
from graphsolve.encodings.painter.walks import plan_from_walk
from graphsolve.errors import InputError
from graphsolve.search import Job, Search
from graphsolve.strategies.painter.first_plan import Districts
from graphsolve.tasks.painter import Painter, Plan
from graphsolve.tasks.painter.plan import MAX_ACTIONS


def plan(problem: Painter, search: Search[Plan]) -> list[Job]:
    if reason := obstacle(problem):
        search.prove_infeasible("check", reason)
        return []
    districts = Districts(problem)
    search.offer(plan_from_walk(problem, districts.first_walk()), "districts")
    search.prove_bound(districts.fewest_moves() + 2 * problem.rooms, "depths")
    backend = search.settings.backend
    return [Job("graphsolve.solvers:run", ("ilp" if backend == "auto" else backend,))]
