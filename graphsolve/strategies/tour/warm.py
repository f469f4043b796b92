"""Compile what tours and longest paths need."""

from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.strategies.tour import cycles, exact
from graphsolve.strategies.tour.symmetric import Symmetric
from graphsolve.tasks.tour import TSP, HamiltonianCycle

_SETTINGS = Settings(time_limit=3600, threads=1)


def warm() -> None:
    """Solve problems that are just hard enough to need every compiled function."""
    tsp, cycle = TSP.generate(60).anonymous(), HamiltonianCycle.generate(20).anonymous()
    exact.solve(tsp, Search(tsp, _SETTINGS))
    cycles.rotate(Symmetric(cycle), Search(cycle, _SETTINGS))
