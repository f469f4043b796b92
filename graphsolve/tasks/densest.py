"""The densest subgraph."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, Self

import numpy as np

from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.distributions import distribution_of
from graphsolve.graphs.weights import Ints, Units
from graphsolve.tasks.base import Number, Violation
from graphsolve.tasks.fixings import NODE_PARAMETERS
from graphsolve.tasks.graph_problem import GraphProblem, enforce
from graphsolve.tasks.node_sets import earlier_neighbours
from graphsolve.tasks.sampler import Sampler
from graphsolve.tasks.solutions import NodeSet


class DensestSubgraph(GraphProblem[NodeSet]):
    """At least one and at most `max_nodes` nodes, with the most inner edges per node.

    Objectives are exact fractions. A set need not be connected to be valid, though a connected one is always
    among the best.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    max_nodes
        The most nodes to choose, by default any number.
    directed
        False ignores the directions of a directed graph, which is otherwise refused.
    **fixings
        `fixed_nodes` and `forbidden_nodes`: nodes that the solution must hold, and may not hold.

    Examples
    --------
    >>> from graphsolve import DensestSubgraph, solve
    >>> row = [("a", "b"), ("b", "c")]
    >>> solve(DensestSubgraph(row, max_nodes=2)).objective
    0.5
    """

    task = "densest-subgraph"
    family = "densest"
    solution_type = NodeSet
    choice_kinds = ("node", "edge")
    maximise = True
    parameters: ClassVar[Mapping[str, str]] = {
        "max_nodes": "the most nodes to choose, any number by default",
        **NODE_PARAMETERS,
    }
    harder_if_fixed = True
    allows_directed = False
    uses_weights = False

    def __init__(
        self, graph: Any, max_nodes: int | None = None, *, directed: bool | None = None, **fixings: Any
    ) -> None:
        self._set_graph(graph, None, directed)
        self.max_nodes = None if max_nodes is None else whole_number(max_nodes, "max_nodes", 1)
        self._set_fixings(fixings, NODE_PARAMETERS)

    @property
    def objective_step(self) -> None:
        return None

    def arguments(self) -> dict[str, Any]:
        return ({} if self.max_nodes is None else {"max_nodes": self.max_nodes}) | super().arguments()

    def _gains(self, steps: Ints) -> Units:
        too_many = np.arange(len(steps)) >= min(self.max_nodes or len(steps), len(steps))
        enforce(
            self._once_each(steps, "listed"),
            (too_many, lambda _: f"{len(steps)} nodes are more than max_nodes {self.max_nodes}"),
        )
        return earlier_neighbours(self, steps)

    def choices_made(self, steps: Ints) -> dict[str, Ints]:
        ends = np.column_stack([self.graph.tails, self.graph.heads])
        return {"node": steps[:, None], "edge": ends[np.isin(ends, steps).all(axis=1)]}

    def _check_finished(self, steps: Ints) -> None:
        if not len(steps):
            raise Violation("no node is chosen")

    def _objective(self, units: Any, step_count: int) -> Number:
        return Fraction(int(units), step_count)

    @classmethod
    def sampler(
        cls, nodes: Any, edges: int | None = None, max_nodes: int | None = None, **graph: Any
    ) -> Sampler[Self]:
        """Draw a graph."""
        distribution = distribution_of(nodes, edges, None, connected=False, **graph)
        most = None if max_nodes is None else whole_number(max_nodes, "max_nodes", 1)
        return Sampler(cls, distribution, stated={"max_nodes": most})
