"""What the painter's child processes run."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from graphsolve.search import Search
from graphsolve.strategies.painter import MOST_ROOMS_TO_PROVE, TRIP_BACKENDS, begin
from graphsolve.tasks.painter import Painter, Plan

# An LP takes about as long as this many steps of improving for each room squared.
_STEPS_PER_LP, _LONGEST_TURN = 1 / 8000, 100
# A named solver may keep the thread to the end, so the plan must be good by then.
_TURN_BEFORE_A_SOLVER = 8
_SOLVER_SHARE = 0.4


def prove(problem: Painter, search: Search[Plan]) -> None:
    """Prove for as long as that gets anywhere, and then anneal."""
    _run_out(search, _proving(problem, search))
    _run_out(search, _improving(problem, search, search.settings.seed + (1 << 31), with_solver=False))


def improve(problem: Painter, search: Search[Plan], rank: int = 0) -> None:
    """Improve the plan, from a seed for each rank."""
    _make_sure_of_a_plan(problem, search)
    _run_out(search, _improving(problem, search, search.settings.seed + (rank << 32)))


def prove_and_improve(problem: Painter, search: Search[Plan]) -> None:
    """Do both in turns. Turns are counted in steps, so one thread gives one answer."""
    improving = _improving(problem, search, search.settings.seed)
    shortest = 1 if search.settings.backend == "auto" else _TURN_BEFORE_A_SOLVER
    turn = min(shortest + int(_STEPS_PER_LP * problem.rooms**2), _LONGEST_TURN)
    for _ in _proving(problem, search):
        _run_out(search, islice(improving, turn))
    _run_out(search, improving)


def _make_sure_of_a_plan(problem: Painter, search: Search[Plan]) -> None:
    if search.best is None:
        begin(problem, search, quick=False)


def _run_out(search: Search[Plan], steps: Iterator[None]) -> None:
    while not search.done and next(steps, False) is None:
        pass


def _proving(problem: Painter, search: Search[Plan]) -> Iterator[None]:
    _make_sure_of_a_plan(problem, search)
    if not search.done:
        from graphsolve.strategies.painter.proving import proving_steps

        for _ in proving_steps(problem, search):
            yield
            if search.done:
                return


def _improving(problem: Painter, search: Search[Plan], seed: int, with_solver: bool = True) -> Iterator[None]:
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
