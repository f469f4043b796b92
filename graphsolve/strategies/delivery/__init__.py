"""Perishable delivery by dynamic programming over the stops made, in a beam that widens until it is exact."""

from __future__ import annotations

from graphsolve.encodings.delivery.stops import Stops
from graphsolve.search import Job, Search
from graphsolve.strategies import solver_job
from graphsolve.strategies.delivery.beam import METHOD, Beam
from graphsolve.strategies.routes.exact import backup
from graphsolve.tasks.delivery import PerishableDelivery
from graphsolve.tasks.solutions import Walk

# `plan` searches from each stop, so stops times edges must stay below this for it to try.
_MOST_WORK_HERE = 2_000_000
_MOST_STOPS_HERE = 200
_LABELS_HERE = 3000
_WIDENING = 6
_MOST_PRODUCTS_FOR_CPSAT = 40


def plan(problem: PerishableDelivery, search: Search[Walk]) -> list[Job]:
    """Settle a few products at once, and return the jobs for more."""
    backend, threads, stops = search.settings.backend, search.settings.threads, 1 + 2 * len(problem.products)
    jobs = [solver_job(backend, threads)]
    if backend == "auto":
        jobs = [Job(f"{__name__}:widen")]
        if len(problem.products) <= _MOST_PRODUCTS_FOR_CPSAT:
            jobs.append(backup(solver_job("cpsat", max(1, threads - 1))))
    if stops > _MOST_STOPS_HERE or stops * problem.graph.edge_count > _MOST_WORK_HERE:
        return jobs if backend == "auto" else [Job(f"{__name__}:widen", (1, False), threads), *jobs]
    widen(problem, search, max(1, _LABELS_HERE // stops**2) * _WIDENING, proving=backend == "auto")
    return jobs


def widen(
    problem: PerishableDelivery, search: Search[Walk], widest: float = float("inf"), proving: bool = True
) -> None:
    """Run ever wider beams. Without `proving` they only offer walks, and leave the proof to a back end."""
    stops = Stops(problem)
    if obstacle := stops.obstacle():
        search.prove_infeasible("shortest-paths", obstacle.reason)
        return
    beam, width = Beam(stops, search), 1
    while width <= widest and not search.done:
        bound = beam.run(width)
        if proving:
            beam.goal.prove(bound, METHOD)
        if bound > beam.goal.cutoff:
            return
        width *= _WIDENING
