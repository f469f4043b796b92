"""Compile what Steiner and multicast trees need, and the cuts of longest paths."""

from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.strategies.tree import cuts, subsets
from graphsolve.strategies.tree.steiner import Run
from graphsolve.tasks.tree import SteinerTree


def warm() -> None:
    """Run each method on a small problem."""
    problem = SteinerTree.generate(20).anonymous()
    first, second, third = (Run(problem, Search(problem, Settings(time_limit=3600))) for _ in range(3))
    first.simplify()
    subsets.solve(second.reduced, second.goal)
    cuts.solve(third.reduced, third.goal, third.rng)
