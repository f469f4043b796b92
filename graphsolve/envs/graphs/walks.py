"""Walks that enter no node twice: paths and tours. An action is the next node."""

from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from graphsolve.envs.base import NOTHING_TO_DO, one_of
from graphsolve.envs.graphs.base import UNSET, GraphEnv
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.arrays import mask_of
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.points import PointGraph
from graphsolve.graphs.weights import Ints
from graphsolve.tasks.fixings import Fixings
from graphsolve.tasks.path import LongestPath, ShortestPath
from graphsolve.tasks.sampler import Sampler
from graphsolve.tasks.solutions import Tour
from graphsolve.tasks.tour import TSP, HamiltonianCycle


class WalkingEnv(GraphEnv):
    """The agent stands at a node, and its solution lists the nodes from the source on."""

    _has_position = True

    def _steps(self) -> list[Any]:
        return [int(self._state.source), *self._taken.tolist()]

    def _begin(self) -> None:
        super()._begin()
        self._moves: list[tuple[int, int]] = []

    def _detach(self) -> None:
        super()._detach()
        self._moves = list(pairwise(self._steps()))

    def _report_moves(self, info: dict[str, Any]) -> None:
        """At every step, report the moves that the mask has allowed."""
        moves = self._moves
        if "invalid_action" not in info:
            moves.append((moves[-1][1] if moves else int(self._state.source), self._action.item()))
        info["edges_taken"] = moves.copy()


class ShortestPathEnv(WalkingEnv):
    """Columns: visited, target. A step earns minus its weight, and a dead end -n in its place."""

    problem_types: ClassVar[Any] = (ShortestPath,)
    rules = "walks:shortest_path"
    task_columns = 2

    def __init__(self, *size: Any, parenting: int = UNSET, **common: Any) -> None:
        self.parenting = self._level(parenting)
        super().__init__(*size, **common)

    def _level(self, parenting: int) -> Any:
        return one_of(parenting, [UNSET], "parenting")

    def _sampler(self) -> Any:
        return self.problem_types[0].sampler(self._node_range, weighted=self.weighted, **self._graph_options)

    def _check(self, problem: Any) -> None:
        if problem.source == problem.target:
            raise InputError(NOTHING_TO_DO)

    def _fields(self, problem: Any) -> dict[str, Any]:
        return {"source": problem.source, "sites": np.array([problem.target])}

    def remainder(self, effort: Effort) -> Remainder:
        *left_behind, here = self._steps()
        rest = self.problem.changed(
            source=here, fixings=Fixings(forbidden_nodes=np.array(sorted(left_behind), np.int64))
        )
        return effort.plan(rest, lambda path: rest.numbered(path)[1:].tolist())


class LongestPathEnv(ShortestPathEnv):
    """Columns: visited, target. A step earns its weight, and a dead end or an illegal move -2n in its place.

    `parenting` 0 masks nothing, 1 leaves the unvisited neighbours, and 2 or 3 those that reach the target.
    """

    problem_types = (LongestPath,)
    rules = "walks:longest_path"
    _reports_every_step = True
    _baseline_sign = -1

    def _level(self, parenting: int) -> Any:
        return one_of(1 if parenting == UNSET else parenting, range(4), "parenting")

    def _report(self, info: dict[str, Any]) -> None:
        self._report_moves(info)


class TSPEnv(WalkingEnv):
    """Columns: entered, start, x, y. A step earns minus its weight, and a dead end adds -2n.

    `parenting` 1 leaves the neighbours not yet entered, and 2 those that keep the rest connected.
    """

    problem_types = (TSP, HamiltonianCycle)
    rules = "walks:tour"
    task_columns = 4
    best_is_shortest = True
    _weighted_rank = True
    _point_columns = 2

    def __init__(self, *size: Any, parenting: int = UNSET, spatial: bool = False, **common: Any) -> None:
        self.parenting = one_of(1 if parenting == UNSET else parenting, (1, 2), "parenting")
        self.spatial = spatial
        super().__init__(*size, **common)

    def _sampler(self) -> Sampler[TSP]:
        if self.spatial and not self.weighted:
            raise InputError("a spatial TSP is weighted")
        options = {"distribution": "connected", **self._graph_options}
        return TSP.sampler(self._node_range, weighted=self.weighted, spatial=self.spatial, **options)

    def _check(self, problem: Any) -> None:
        if problem.graph.node_count < 2:
            raise InputError(NOTHING_TO_DO)

    def _steps(self) -> list[Any]:
        return super()._steps()[: self._state.nodes]

    def remainder(self, effort: Effort) -> Remainder:
        if not self._state.taken:
            return effort.plan(self.problem, self._from_node_0)
        # With the fixed path cut out, what is left is a smaller problem: a route from here back to node 0.
        unvisited = np.flatnonzero(~mask_of(np.array(self._steps()), self._state.nodes))
        nodes = np.append([self._state.here, 0], unvisited)
        rest = TSP(self._graph_on(nodes), source=0, target=1)
        return effort.plan(rest, lambda route: nodes[rest.numbered(route)[1:]].tolist())

    def _from_node_0(self, tour: Tour) -> list[int]:
        nodes: list[int] = self.problem.numbered(tour).tolist()
        start = nodes.index(0) + 1
        return nodes[start:] + nodes[:start]

    def _graph_on(self, nodes: Ints) -> Graph:
        graph = self.problem.graph
        if isinstance(graph, PointGraph) and self.problem.uses_weights:
            points = PointGraph(graph.coordinates[nodes], graph.metric)
            # Whether the metric suits the points is for all of them to show, and not for a few.
            points.metric_fault = graph.metric_fault
            return points
        part: Graph = graph.subgraph(nodes)
        return part if self.problem.uses_weights else Graph(len(nodes), part.tails, part.heads)
