"""What the tasks that choose nodes at a cost have in common."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from graphsolve.graphs.arrays import mask_of
from graphsolve.graphs.distributions import distribution_of
from graphsolve.graphs.weights import Ints, Units
from graphsolve.tasks.fixings import NODE_PARAMETERS
from graphsolve.tasks.graph_problem import GraphProblem, Rule, enforce
from graphsolve.tasks.node_values import attribute_values, node_values
from graphsolve.tasks.sampler import COSTS, NOTHING, Sampler
from graphsolve.tasks.solutions import NodeSet
from graphsolve.wording import counted


class NodeSetProblem(GraphProblem[NodeSet]):
    """A choice of nodes whose objective is their total cost.

    The argument `costs` is one number per node in the graph's order, a mapping by name in which 1 is the
    default, or the name of a networkx node attribute. `cost_units` holds them in units of `scale`.
    """

    solution_type = NodeSet
    choice_kinds = ("node",)
    parameters: ClassVar[Mapping[str, str]] = {
        "costs": "one number per node, 1 by default",
        **NODE_PARAMETERS,
    }
    allows_empty = True
    uses_weights = False
    _default_costs = 0

    def __init__(
        self, graph: Any, costs: Any = None, *, directed: bool | None = None, **fixings: Any
    ) -> None:
        self._set_graph(graph, None, directed)
        self._set_costs(costs, graph)
        self._set_fixings(fixings, NODE_PARAMETERS)

    def _set_costs(self, costs: Any, source: Any) -> None:
        names = self.graph.names
        if isinstance(costs, str):
            costs = attribute_values(getattr(source, "nodes", {}), costs, on_all=True)
        if isinstance(costs, Mapping):
            self._default_costs = len(names) - len(costs)
        given = np.ones(len(names), np.int64) if costs is None else costs
        self.cost_units, self.scale = node_values(given, names, "cost", default=1)

    @property
    def costs(self) -> Units:
        """The cost of each node, in the graph's order."""
        return self.scale.values(self.cost_units)

    @property
    def _has_costs(self) -> bool:
        return self.scale.step != 1 or bool((self.cost_units != 1).any())

    @property
    def description(self) -> str:
        return super().description + ", with costs" * self._has_costs

    @property
    def notes(self) -> tuple[str, ...]:
        if not self._default_costs:
            return super().notes
        return (
            *super().notes,
            f"the cost is 1 for {counted(self._default_costs, 'node')} not named in costs",
        )

    def arguments(self) -> dict[str, Any]:
        costs = {"costs": self.scale.plain(self.cost_units)} if self._has_costs else {}
        return costs | super().arguments()

    def _gains(self, steps: Ints) -> Units:
        enforce(self._once_each(steps, "listed"), *self._rules(steps))
        return self.cost_units[steps]

    def _rules(self, steps: Ints) -> list[Rule]:
        """Return the task's own rules for each chosen node."""
        return []

    @classmethod
    def sampler(
        cls, nodes: Any, edges: int | None = None, weighted: bool = False, **graph: Any
    ) -> Sampler[Self]:
        """Draw a graph and, if `weighted`, costs from 0.3 to 0.9."""
        distribution = distribution_of(nodes, edges, None, connected=False, **graph)
        return Sampler(cls, distribution, COSTS if weighted else NOTHING)


def earlier_neighbours(problem: GraphProblem[NodeSet], nodes: Ints) -> Ints:
    """Count, for each of the nodes in turn, its neighbours among the nodes before it."""
    graph = problem.graph
    chosen = mask_of(nodes, graph.node_count)
    inner = np.flatnonzero(chosen[graph.tails] & chosen[graph.heads])
    place = np.full(graph.node_count, len(nodes))
    np.minimum.at(place, nodes, np.arange(len(nodes)))
    return np.bincount(np.maximum(place[graph.tails[inner]], place[graph.heads[inner]]), minlength=len(nodes))
