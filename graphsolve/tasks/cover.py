"""Choosing nodes so that every target is near one. On a directed graph, reach follows the arcs."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from graphsolve.graphs.arrays import mask_of
from graphsolve.graphs.attributes import Weight
from graphsolve.graphs.distributions import distribution_of
from graphsolve.graphs.weights import Ints, Mask
from graphsolve.tasks.base import json_number
from graphsolve.tasks.fixings import NODE_PARAMETERS
from graphsolve.tasks.graph_problem import DistanceLimit
from graphsolve.tasks.node_sets import NodeSetProblem
from graphsolve.tasks.sampler import TARGETS_AND_COSTS, Sampler, target_count
from graphsolve.tasks.solutions import NodeSet
from graphsolve.tasks.witness import Reason


class CoverProblem(NodeSetProblem):
    """The cheapest nodes that cover the `targets`, which are distinct and ascending."""

    targets: Ints

    @abstractmethod
    def covered(self, nodes: Any) -> Mask:
        """Mark every node, target or not, that the given node numbers cover."""

    @abstractmethod
    def serving(self, centres: Ints) -> Ints:
        """Return for each target the nearest of the given node numbers that covers it, or a negative one."""

    @property
    def allowed(self) -> Ints:
        """The nodes that may be chosen."""
        return np.flatnonzero(~mask_of(self.fixings.forbidden_nodes, self.graph.node_count))

    def completed(self, cover: Ints) -> NodeSet:
        """Add the fixed nodes to a cover, and put allowed nodes in place of its forbidden ones."""
        if not self.fixings:
            return NodeSet(cover)
        kept = np.union1d(np.setdiff1d(cover, self.fixings.forbidden_nodes), self.fixings.fixed_nodes)
        return NodeSet(np.union1d(kept, self.serving(self.allowed)[~self.covered(kept)[self.targets]]))

    def why_infeasible(self) -> str | None:
        for target in self._missed(self.allowed)[:1]:
            sentence = f"every node that could serve {self.spelt(target)} is forbidden"
            return Reason.of(sentence, self.witness("cut-off", [target]))
        return None

    def _missed(self, nodes: Ints) -> Ints:
        missed: Ints = self.targets[~self.covered(nodes)[self.targets]]
        return missed


class DominatingSet(CoverProblem):
    """The nodes of least total cost such that every other node is a neighbour of one.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    costs
        A number for each node: in order, by name, or as the name of a node attribute. The default is 1.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides. A chosen node serves the
        heads of its arcs.
    **fixings
        `fixed_nodes` and `forbidden_nodes`: nodes that the solution must hold, and may not hold.

    Examples
    --------
    >>> from graphsolve import DominatingSet, solve
    >>> row = [("a", "b"), ("b", "c")]
    >>> solve(DominatingSet(row)).served_by
    {'a': 'b', 'b': 'b', 'c': 'b'}
    """

    task = "dominating-set"
    family = "cover"

    def __init__(
        self, graph: Any, costs: Any = None, *, directed: bool | None = None, **fixings: Any
    ) -> None:
        super().__init__(graph, costs, directed=directed, **fixings)
        self.targets = np.arange(self.graph.node_count)

    def covered(self, nodes: Any) -> Mask:
        graph = self.graph
        chosen = mask_of(np.asarray(nodes, np.int64), graph.node_count)
        covered = chosen.copy()
        covered[graph.heads[chosen[graph.tails]]] = True
        if not graph.directed:
            covered[graph.tails[chosen[graph.heads]]] = True
        return covered

    def serving(self, centres: Ints) -> Ints:
        arcs, serving = self.graph.adjacency, np.full(self.graph.node_count, -1)
        leaving = mask_of(centres, len(serving))[arcs.tails]
        serving[arcs.heads[leaving]] = arcs.tails[leaving]
        serving[centres] = centres
        return serving

    def _check_finished(self, steps: Ints) -> None:
        self._require_all(self._missed(steps), "no chosen node dominates node {}")


class DistributionCenters(CoverProblem, DistanceLimit):
    """The centres of least total cost such that every target is within `max_distance` of one.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    max_distance
        How far a centre reaches, along shortest paths.
    costs
        A number for each node: in order, by name, or as the name of a node attribute. The default is 1.
    targets
        The nodes to serve, by default all.
    weight
        The edge attribute or column that holds the weights, a function as in networkx, or None for hops.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `fixed_nodes` and `forbidden_nodes`: nodes that the solution must hold, and may not hold.

    Examples
    --------
    >>> from graphsolve import DistributionCenters, solve
    >>> roads = [("a", "b", 1), ("b", "c", 2), ("a", "c", 4), ("b", "d", 1)]
    >>> solve(DistributionCenters(roads, max_distance=2)).solution.nodes
    ['b']
    """

    task = "distribution-centers"
    family = "cover"
    parameters: ClassVar[Mapping[str, str]] = {
        "max_distance": "how far a centre reaches",
        **NodeSetProblem.parameters,
        "targets": "the nodes to serve, all by default",
    }
    uses_weights = True

    def __init__(
        self,
        graph: Any,
        max_distance: Any,
        costs: Any = None,
        targets: Iterable[Hashable] | None = None,
        *,
        weight: Weight = "weight",
        directed: bool | None = None,
        **fixings: Any,
    ) -> None:
        self._set_graph(graph, weight, directed)
        self._set_costs(costs, graph)
        self._set_limit(max_distance)
        self._set_fixings(fixings, NODE_PARAMETERS)
        names = self.graph.names
        self.targets = (
            np.arange(len(names)) if targets is None else np.unique(names.numbers(targets, "target"))
        )

    def arguments(self) -> dict[str, Any]:
        arguments = {"max_distance": json_number(self.max_distance), **super().arguments()}
        if len(self.targets) < self.graph.node_count:
            arguments["targets"] = self.graph.names.take(self.targets)
        return arguments

    def covered(self, nodes: Any) -> Mask:
        if not len(nodes):
            return np.zeros(self.graph.node_count, bool)
        return np.isfinite(self.graph.distances(nodes, self.limit, nearest=True))

    def serving(self, centres: Ints) -> Ints:
        from scipy.sparse.csgraph import dijkstra

        if not len(centres):
            return np.full(len(self.targets), -1)
        *_, nearest = dijkstra(
            self.graph.matrix, indices=centres, limit=self.limit, min_only=True, return_predecessors=True
        )
        return np.asarray(nearest[self.targets], np.int64)

    def reach(self, nodes: Any) -> Mask:
        """Return one row for each of the given node numbers, marking what it covers by itself."""
        return np.isfinite(self.graph.distances(nodes, self.limit))

    def _check_finished(self, steps: Ints) -> None:
        self._require_all(self._missed(steps), f"no centre is within {self._limit_text} of target {{}}")

    @classmethod
    def sampler(
        cls,
        nodes: Any,
        edges: int | None = None,
        weighted: bool = True,
        targets: int | None = None,
        max_distance: float = 1,
        **graph: Any,
    ) -> Sampler[Self]:
        """Draw a graph, costs from 1 to 3, and that many targets: by default a fifth of the nodes."""
        distribution = distribution_of(nodes, edges, weighted, connected=False, **graph)
        count = target_count(targets, max(1, distribution.least_nodes // 5), distribution.least_nodes)
        return Sampler(cls, distribution, TARGETS_AND_COSTS, count, {"max_distance": max_distance})
