"""Shortest and longest paths."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from graphsolve.graphs.attributes import Weight
from graphsolve.graphs.distributions import distribution_of
from graphsolve.graphs.weights import Ints, Units
from graphsolve.tasks.base import Violation
from graphsolve.tasks.fixings import EDGE_PARAMETERS, NODE_PARAMETERS
from graphsolve.tasks.graph_problem import GraphProblem, enforce
from graphsolve.tasks.sampler import TWO_ENDS, Sampler
from graphsolve.tasks.solutions import Path

_FIXINGS = NODE_PARAMETERS | EDGE_PARAMETERS
# In place of `source` or `target`, at an end that may be any node.
FREE = -1


class PathProblem(GraphProblem[Path]):
    """A path from `source` to `target` that repeats no node."""

    solution_type = Path
    choice_kinds = ("node", "edge")
    harder_if_fixed = True
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the first node",
        "target": "the last node",
        **_FIXINGS,
    }

    def __init__(
        self,
        graph: Any,
        source: Hashable,
        target: Hashable,
        *,
        weight: Weight = "weight",
        directed: bool | None = None,
        **fixings: Any,
    ) -> None:
        self._set_graph(graph, weight, directed, directed_matrix=True)
        if self.maximise:
            self.graph = self.graph.heaviest()
        self.source, self.target = self._end(source, "source"), self._end(target, "target")
        self._set_fixings(fixings, _FIXINGS)

    def _end(self, name: Hashable, role: str) -> int:
        return FREE if name is None and self.maximise else self.graph.names.number(name, role)

    @property
    def is_variant(self) -> bool:
        return super().is_variant or FREE in (self.source, self.target)

    def arguments(self) -> dict[str, Any]:
        ends = {"source": self.source, "target": self.target}
        return {key: self.graph.names[end] for key, end in ends.items() if end != FREE} | super().arguments()

    def why_infeasible(self) -> str | None:
        if self.source == FREE:
            return None
        ends = [] if self.target == FREE else [self.target]
        return self._cut_off(self.source, np.array([*ends, *self.fixings.fixed_nodes], np.int64))

    def _gains(self, steps: Ints) -> Units:
        units, over_edges = self._legs(steps)
        start = [] if self.source == FREE else [self._starts_at(steps, self.source)]
        enforce(*start, over_edges, self._once_each(steps, "visited"))
        return units

    def _check_finished(self, steps: Ints) -> None:
        if not len(steps):
            raise Violation("the path is empty")
        if self.target != FREE:
            self._require_end(steps, self.target)

    @classmethod
    def sampler(
        cls, nodes: Any, edges: int | None = None, weighted: bool = True, **graph: Any
    ) -> Sampler[Self]:
        """Draw a graph and two distinct nodes."""
        return Sampler(cls, distribution_of(nodes, edges, weighted, **graph), TWO_ENDS)


class ShortestPath(PathProblem):
    """The lightest path from `source` to `target`.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    source
        The first node.
    target
        The last node.
    weight
        The edge attribute or column that holds the weights, a function as in networkx, or None for hops.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `fixed_nodes`, `fixed_edges`, `forbidden_nodes` and `forbidden_edges`: what the solution must hold,
        and what it may not. An edge is a pair of nodes.

    Examples
    --------
    >>> from graphsolve import ShortestPath, solve
    >>> roads = [("a", "b", 1), ("b", "c", 2), ("a", "c", 4), ("b", "d", 1)]
    >>> solve(ShortestPath(roads, "a", "c")).solution.path
    ['a', 'b', 'c']
    """

    task = "shortest-path"
    family = "path"


class LongestPath(PathProblem):
    """The heaviest path from `source` to `target` that repeats no node.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    source
        The first node. By default it is free.
    target
        The last node. By default it is free.
    **options
        `weight`, `directed`, and fixed and forbidden nodes and edges, as for `ShortestPath`.

    Examples
    --------
    >>> from graphsolve import LongestPath, solve
    >>> roads = [("a", "b", 1), ("b", "c", 2), ("a", "c", 4), ("b", "d", 1)]
    >>> solve(LongestPath(roads, "a", "d")).solution.path
    ['a', 'c', 'b', 'd']
    """

    task = "longest-path"
    family = "path"
    maximise = True
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the first node, any by default",
        "target": "the last node, any by default",
        **_FIXINGS,
    }

    def __init__(
        self, graph: Any, source: Hashable | None = None, target: Hashable | None = None, **options: Any
    ) -> None:
        super().__init__(graph, source, target, **options)
