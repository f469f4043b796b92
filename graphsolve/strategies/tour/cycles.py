"""The searches for a Hamiltonian cycle that need no solver."""

from __future__ import annotations

from itertools import islice

import numpy as np

from graphsolve.encodings.routes.arcs import Arcs
from graphsolve.search import Search
from graphsolve.strategies.tour.frontier import sweep
from graphsolve.strategies.tour.symmetric import Symmetric
from graphsolve.tasks.solutions import Tour
from graphsolve.tasks.tour import TourProblem

# An edge weighs 1, and a fixed edge 2. At this temperature a fixed edge is given up only now and then.
_TEMPERATURE = 0.2


def rotate(problem: TourProblem, search: Search[Tour], batches: int) -> None:
    """Look for a cycle of an undirected graph by so many batches of rotations."""
    from graphsolve.strategies.routes.rotations import METHOD, heavy_paths

    instance, arcs = Symmetric(problem), Arcs.of(problem.graph)
    arcs = arcs._replace(units=1.0 + (arcs.among(*instance.fixed.T) | arcs.among(*instance.fixed.T[::-1])))
    start = problem.graph.degrees.argmax()
    last, closing = arcs.where(arcs.heads == start), np.full(arcs.nodes, -np.inf)
    closing[last.tails] = last.units
    for path in islice(
        heavy_paths(arcs, np.array([start]), closing, _TEMPERATURE, search.settings.seed), batches
    ):
        if path is not None and len(path) == arcs.nodes:
            instance.offer(path, search, METHOD)
        if search.done:
            return


def narrow(problem: TourProblem, search: Search[Tour]) -> None:
    """Settle the problem if its graph is narrow."""
    sweep(Symmetric(problem), search)
