"""Sets of nodes. An action is the node to add."""

import math
import time
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from graphsolve.envs.base import NOTHING_TO_DO, one_of
from graphsolve.envs.graphs.base import UNSET, GraphEnv, limit_fields, unless_unset
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.weights import Ints
from graphsolve.tasks.cover import DistributionCenters, DominatingSet
from graphsolve.tasks.densest import DensestSubgraph
from graphsolve.tasks.fixings import Fixings
from graphsolve.tasks.sampler import Sampler
from graphsolve.tasks.solutions import NodeSet
from graphsolve.tasks.stable import Clique, IndependentSet, VertexCover
lazy from graphsolve.strategies.densest import branch_and_bound
lazy from graphsolve.strategies.densest.quick import density_of


class NodeSetEnv(GraphEnv):
    """The first two columns are cost and taken."""

    problem_types: ClassVar[Any]
    task_columns = 2

    def _sampler(self) -> Any:
        return self.problem_types[0].sampler(self._node_range, weighted=self.weighted, **self._graph_options)

    def _check(self, problem: Any) -> None:
        if not problem.graph.node_count:
            raise InputError(NOTHING_TO_DO)

    def _fields(self, problem: Any) -> dict[str, Any]:
        costs, per_cost = problem.cost_units.astype(np.float64), float(problem.scale.denominator or 1)
        return {"sites": problem.graph.looped, "costs": costs, "per_cost": per_cost}

    def remainder(self, effort: Effort) -> Remainder:
        return effort.plan(self.problem.changed(fixings=Fixings(np.sort(self._taken))), self._allowed_nodes)

    def _allowed_nodes(self, best: NodeSet) -> Iterator[int]:
        # Nodes that cost nothing may be in a best set without need, or missing from it though allowed.
        for node in (*self.problem.numbered(best).tolist(), *range(self._state.nodes)):
            if self._mask[node]:
                yield node


class MaxIndependentSetEnv(NodeSetEnv):
    """A node earns its cost and masks its neighbours. The episode ends when no node is left."""

    problem_types = (IndependentSet,)
    rules = "sets:independent_set"

    def _check(self, problem: Any) -> None:
        if problem.graph.node_count == len(problem.graph.looped):
            raise InputError(NOTHING_TO_DO)


class CliqueEnv(NodeSetEnv):
    """A node earns its cost and masks all but its neighbours. The episode ends when no node is left."""

    problem_types = (Clique,)
    rules = "sets:clique"


class VertexCoverEnv(NodeSetEnv):
    """A node earns minus its cost, and is allowed while it has an uncovered edge."""

    problem_types = (VertexCover,)
    rules = "sets:vertex_cover"

    def _check(self, problem: Any) -> None:
        if not problem.graph.edge_count and not len(problem.graph.looped):
            raise InputError(NOTHING_TO_DO)


class DominatingSetEnv(NodeSetEnv):
    """Columns: cost, taken, covered. A node earns minus its cost, and is allowed while it covers more."""

    problem_types = (DominatingSet,)
    rules = "sets:dominating_set"
    task_columns = 3


class DistributionCenterEnv(NodeSetEnv):
    """Columns: cost, taken, target, covered, limit. A node earns 1 for each new target, less its cost.

    `parenting` 1 leaves the untaken nodes, and 2 those in range of an uncovered target.
    """

    problem_types = (DistributionCenters,)
    rules = "sets:centres"
    task_columns = 5

    def __init__(
        self,
        *size: Any,
        max_distance: float = 1,
        target_count: int = UNSET,
        parenting: int = 2,
        **common: Any,
    ) -> None:
        self.parenting = one_of(parenting, (1, 2), "parenting")
        self.max_distance, self.target_count = max_distance, target_count
        super().__init__(*size, **common)

    def _sampler(self) -> Sampler[DistributionCenters]:
        own = {"targets": unless_unset(self.target_count), "max_distance": self.max_distance}
        return DistributionCenters.sampler(
            self._node_range, weighted=self.weighted, **own, **self._graph_options
        )

    def _check(self, problem: Any) -> None:
        if not len(problem.targets):
            raise InputError(NOTHING_TO_DO)

    def _fields(self, problem: Any) -> dict[str, Any]:
        return super()._fields(problem) | limit_fields(problem) | {"sites": problem.targets}


class DensestSubgraphEnv(GraphEnv):
    """Column: taken. A node earns the change in edges per node. The last node is isolated, and means stop.

    The episode also ends at `n_choices` nodes, by default n/e. `parenting` 1 keeps the set connected.
    """

    problem_types = (DensestSubgraph,)
    rules = "sets:densest"
    task_columns = 1
    controls = "Click a ringed node, or press Enter to stop."
    _extra_nodes = 1
    _reports_every_step = True

    def __init__(
        self,
        *size: Any,
        weighted: bool = False,
        n_choices: int = UNSET,
        parenting: int = UNSET,
        **common: Any,
    ) -> None:
        self.parenting = one_of(1 if parenting == UNSET else parenting, (0, 1), "parenting")
        self.n_choices = n_choices
        one_of(weighted, [False], "weighted")
        super().__init__(*size, **common)

    def _sampler(self) -> Sampler[DensestSubgraph]:
        low, high = self._node_range
        most = max(1, int(low / math.e)) if self.n_choices == UNSET else self.n_choices
        if most not in range(1, low):
            raise InputError(f"n_choices must be from 1 to {low - 1}, not {most!r}")
        return DensestSubgraph.sampler((low - 1, high - 1), max_nodes=most, **self._graph_options)

    def _fields(self, problem: Any) -> dict[str, Any]:
        return {"limit": float(problem.max_nodes or UNSET)}

    @property
    def keys(self) -> dict[str, int]:  # type: ignore[override]
        return {"enter": int(self._state.nodes) - 1}

    def _report(self, info: dict[str, Any]) -> None:
        if "solved" in info:
            info["nodes_taken"] = set(self._steps())
        else:
            info["solved"] = True
            del info["solution_cost"]

    def remainder(self, effort: Effort) -> Remainder:
        problem, taken = self.problem, self._taken
        if not len(taken):
            return effort.plan(problem, lambda best: self._grown_into(problem.numbered(best)))
        if problem.graph.node_count > branch_and_bound.MOST_NODES:
            return Remainder(self._grown_into(taken), "feasible")
        # The solver's variants cannot ask for a connected set, so its branch and bound is called directly.
        most = min(problem.max_nodes or problem.graph.node_count, problem.graph.node_count)
        best, deadline = taken, time.monotonic() + effort.seconds_left
        search = branch_and_bound.DenseSearch(
            problem.graph, most, density_of(problem.graph, best), taken, self.parenting == 1
        )
        for denser in search.steps():
            if denser is not None:
                best, search.best = denser, density_of(problem.graph, denser)
            if time.monotonic() > deadline:
                return Remainder(self._grown_into(best), "feasible")
        return Remainder(self._grown_into(best), "optimal")

    def _grown_into(self, nodes: Ints) -> Iterator[int]:
        while self._mask[nodes].any():
            yield int(nodes[self._mask[nodes].argmax()])
        yield self.keys["enter"]
