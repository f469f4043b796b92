"""The exact search as a stream of small steps, each of which may raise the bound."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from graphsolve import solvers
from graphsolve.encodings.painter.trips.master import encode_trips
from graphsolve.encodings.painter.trips.model import TripModel
from graphsolve.encodings.painter.walks import plan_from_walk, walk_of
from graphsolve.errors import UnsupportedError
from graphsolve.search import Search
from graphsolve.strategies.painter import TRIP_BACKENDS
from graphsolve.strategies.painter.exact.branching import TreeSearch
from graphsolve.strategies.painter.exact.root import Root
from graphsolve.tasks.painter import Painter, Plan

ROOT_LP, BRANCH_AND_CUT = "trip-lp", "branch-and-cut"

_MOST_TRIPS, _MOST_COEFFICIENTS = 200_000, 150_000_000


def proving_steps(problem: Painter, search: Search[Plan]) -> Iterator[None]:
    """Solve the trip LP, then seek a plan as short as the bound, raising it while there is none."""
    assert search.best is not None
    model, actions, backend = TripModel(problem), 2 * problem.rooms, search.settings.backend
    root = Root(model, walk_of(search.best).tolist())
    for bound in root.rounds():
        search.prove_bound(bound + actions, ROOT_LP)
        yield
    if backend not in ("auto", *TRIP_BACKENDS):
        with suppress(UnsupportedError):
            solvers.run(problem, search, backend)
        return
    tree = TreeSearch(root, search.settings.seed)
    while not search.done:
        target = int(search.bound or 0) - actions
        if (
            trips := root.trips_within(target, min(_MOST_TRIPS, _MOST_COEFFICIENTS // root.rows.size))
        ) is None:
            return
        if backend == "auto":
            for walk in tree.explore(trips, target):
                if walk is not None:
                    search.offer(plan_from_walk(problem, walk), BRANCH_AND_CUT)
                    return
                yield
        elif not solvers.solve(
            encode_trips(model, model.ends.plus(trips), root.rows, target), search, backend
        ):
            return
        if not search.settled:
            search.prove_bound(target + 1 + actions, BRANCH_AND_CUT if backend == "auto" else backend)
        yield
