"""Compiles the stable family's fast paths."""

import numpy as np

from graphsolve.encodings.stable.view import stable_sets
from graphsolve.strategies.coloring.tabu import recolor
from graphsolve.strategies.stable.branch import heaviest_clique
from graphsolve.strategies.stable.local import LocalSearch
from graphsolve.tasks.stable import IndependentSet


def warm() -> None:
    """Run each compiled function once."""
    view = stable_sets(IndependentSet.generate(12))
    local = LocalSearch(view, 0)
    for steps in (local.anneal(), local.explore(), local.reweigh()):
        next(steps)
    heaviest_clique(view.compatible, view.gains, np.zeros(1, np.int64), 100)
    next(recolor(view.graph, np.arange(12), 3, 0))
