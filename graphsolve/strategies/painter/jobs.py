"""What the painter's child processes run."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from graphsolve.search import Search
from graphsolve.strategies.painter import MOST_ROOMS_TO_PROVE, TRIP_BACKENDS, begin
from graphsolve.tasks.painter import Painter, Plan

_ROOMS_PER_IMPROVING_STEP = 40
_SOLVER_SHARE = 0.4


def work(problem: Painter, search: Search[Plan], role: str, rank: int = 0) -> None:
    """Prove, improve, or do both in turns. Turns are counted in steps, so one thread gives one answer."""
    if search.best is None:
        begin(problem, search, quick=False)
    roles = role.split()
    seed = search.settings.seed + (rank << 32)
    improving = _improving(
        problem, search, seed if "improve" in roles else seed + (1 << 31), "improve" in roles
    )
    if "prove" in roles and not search.done:
        from graphsolve.strategies.painter.proving import proving_steps

        turn = 1 + problem.rooms // _ROOMS_PER_IMPROVING_STEP if "improve" in roles else 0
        for _ in proving_steps(problem, search):
            for _ in islice(improving, turn):
                if search.done:
                    break
            if search.done:
                return
    while not search.done:
        next(improving)


def _improving(problem: Painter, search: Search[Plan], seed: int, with_solver: bool) -> Iterator[None]:
    """Anneal and, after a while, hand over to a named solver for neighbourhoods."""
    from graphsolve.strategies.painter.improving import improving_steps

    annealing = improving_steps(problem, search, seed)
    if with_solver and search.settings.backend in TRIP_BACKENDS and problem.rooms <= MOST_ROOMS_TO_PROVE:
        from graphsolve.strategies.painter.neighbourhoods import Neighbourhoods

        handover = search.time_left * _SOLVER_SHARE
        while search.time_left > handover:
            yield next(annealing)
        neighbourhoods = Neighbourhoods(problem, search, seed)
        while True:
            neighbourhoods.solve_one()
            yield
    yield from annealing
