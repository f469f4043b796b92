"""Compiles the densest subgraph's fast paths."""

from fractions import Fraction

import numpy as np

from graphsolve.strategies.densest.branch import DenseSearch
from graphsolve.strategies.densest.local import anneal
from graphsolve.tasks.densest import DensestSubgraph


def warm() -> None:
    """Run each compiled function once."""
    graph = DensestSubgraph.generate(12).graph
    next(anneal(graph, np.arange(4), 0))
    next(DenseSearch(graph, 4, Fraction(0)).steps())
