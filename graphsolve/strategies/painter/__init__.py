"""The painter: a first plan at once, then local search beside an exact search."""

from __future__ import annotations

from graphsolve.encodings.painter.colouring import cut_off_room, obstacle, quick_colouring
from graphsolve.encodings.painter.walks import plan_from_walk
from graphsolve.errors import InputError
from graphsolve.search import Job, Search
from graphsolve.strategies.painter.first_plan import Districts
from graphsolve.tasks.painter import Painter, Plan

# The back ends that take the solver-neutral model, and so a list of trips.
TRIP_BACKENDS = ("ilp", "cpsat", "sat")
# The trip LP gives no bound in any usual time beyond this.
MOST_ROOMS_TO_PROVE = 2500
# The exact search finds the best plan of so few rooms before a second process has started.
_FEW_ROOMS = 30
_ROOMS_FOR_A_SOLVER_ALONE = 10
_MOST_ROOMS_HERE, _MOST_MOVES_HERE = 20_000, 300_000
_MOST_MOVES = 10_000_000
_JOBS = "graphsolve.strategies.painter.jobs"


def plan(problem: Painter, search: Search[Plan]) -> list[Job]:
    """Find a first plan if that is quick, and share the threads between improving and proving."""
    if problem.rooms <= _MOST_ROOMS_HERE:
        begin(problem, search, quick=True)
    backend, threads = search.settings.backend, search.settings.threads
    if problem.rooms > MOST_ROOMS_TO_PROVE:
        return [Job(f"{_JOBS}:improve", threads=threads)]
    if backend != "auto" and problem.rooms <= _ROOMS_FOR_A_SOLVER_ALONE:
        return [Job("graphsolve.solvers:run", (backend,), threads)]
    if backend in ("auto", *TRIP_BACKENDS) and problem.rooms <= _FEW_ROOMS:
        return [Job(f"{_JOBS}:prove", threads=threads)]
    if threads == 1:
        return [Job(f"{_JOBS}:prove_and_improve")]
    # A named solver can use several threads. The others each anneal from a seed of their own.
    proving = 1 if backend == "auto" else threads // 2
    return [
        Job(f"{_JOBS}:prove", threads=proving),
        *(Job(f"{_JOBS}:improve", (rank,)) for rank in range(threads - proving)),
    ]


def begin(problem: Painter, search: Search[Plan], quick: bool) -> None:
    """Offer a first plan and bound, or prove that there is no plan. If `quick`, skip slow work."""
    reason = cut_off_room(problem) if quick else obstacle(problem)
    if reason is not None:
        search.prove_infeasible("graph-check", reason)
        return
    districts = Districts(problem)
    moves = districts.fewest_moves()
    if moves > _MOST_MOVES:
        raise InputError(f"any plan has {moves:,} moves or more, and the limit is {_MOST_MOVES:,}")
    search.prove_bound(moves + 2 * problem.rooms, "depths")
    if not quick or (moves <= _MOST_MOVES_HERE and quick_colouring(problem) is not None):
        search.offer(plan_from_walk(problem, districts.first_walk()), "districts")
