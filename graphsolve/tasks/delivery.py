"""Delivering products that spoil."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.attributes import Weight
from graphsolve.graphs.distributions import distribution_of
from graphsolve.graphs.weights import Ints, Units
from graphsolve.tasks.base import Violation, json_number
from graphsolve.tasks.fixings import NODE_PARAMETERS
from graphsolve.tasks.graph_problem import DistanceLimit, GraphProblem
from graphsolve.tasks.sampler import PRODUCTS, Sampler, if_given
from graphsolve.tasks.solutions import Walk

_DEFAULT_PRODUCTS = 3
_FIXINGS = {**NODE_PARAMETERS, "forbidden_edges": "pairs of nodes that the walk may not join"}


class DeliveryState(NamedTuple):
    """Where the walker is, which products wait, and the units that each carried product has left."""

    node: int
    waiting: frozenset[int]
    time_left: Mapping[int, int | float]

    @property
    def finished(self) -> bool:
        """Whether every product is delivered."""
        return not self.waiting and not self.time_left


class PerishableDelivery(GraphProblem[Walk], DistanceLimit):
    """The lightest walk from `source` that takes each product to its drop-off within `max_distance`.

    Staying at a node collects all that waits there, and arriving at one delivers all that is carried for it.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    source
        Where the walk starts.
    products
        A pair of pickup and drop-off for each product.
    max_distance
        The greatest weight walked between collecting a product and delivering it.
    weight
        The edge attribute or column that holds the weights, a function as in networkx, or None for hops.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `fixed_nodes`, which the walk must visit, and `forbidden_nodes` and `forbidden_edges`, which it may
        not use.

    Examples
    --------
    >>> from graphsolve import PerishableDelivery, solve
    >>> roads = [("a", "b", 1), ("b", "c", 2), ("a", "c", 4), ("b", "d", 1)]
    >>> solve(PerishableDelivery(roads, "a", [("b", "c")], max_distance=2)).solution.walk
    ['a', 'b', 'b', 'c']
    """

    task = "perishable-delivery"
    family = "delivery"
    solution_type = Walk
    choice_kinds = ("node", "edge")
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "where the walk starts",
        "products": "pairs of pickup and drop-off",
        "max_distance": "the greatest weight walked between collecting a product and delivering it",
        **_FIXINGS,
    }

    def __init__(
        self,
        graph: Any,
        source: Hashable,
        products: Iterable[tuple[Hashable, Hashable]],
        max_distance: Any,
        *,
        weight: Weight = "weight",
        directed: bool | None = None,
        **fixings: Any,
    ) -> None:
        self._set_graph(graph, weight, directed)
        self._set_limit(max_distance)
        self._set_fixings(fixings, _FIXINGS)
        self.source = self.graph.names.number(source, "source")
        self.set_products(self.graph.names.pairs(products, "product"))

    def set_products(self, products: Ints) -> None:
        """Take a row of two node numbers for each product."""
        self.products = products
        self._dropoffs: list[int] = self.products[:, 1].tolist()
        self._stock: dict[int, list[int]] = {}
        for product, pickup in enumerate(self.products[:, 0].tolist()):
            self._stock.setdefault(pickup, []).append(product)

    def arguments(self) -> dict[str, Any]:
        return {
            "source": self.graph.names[self.source],
            "products": self.graph.names.take_pairs(self.products),
            "max_distance": json_number(self.max_distance),
            **super().arguments(),
        }

    def why_infeasible(self) -> str | None:
        if reason := self._cut_off(self.source, np.append(self.products, self.fixings.fixed_nodes)):
            return reason
        for pickup, products in self._stock.items() if self.graph.directed else ():
            if reason := self._cut_off(pickup, self.products[products, 1]):
                return reason
        return None

    def start(self) -> DeliveryState:
        """Return the state before the first move."""
        return DeliveryState(self.source, frozenset(range(len(self.products))), {})

    def collectable(self, state: DeliveryState) -> list[int]:
        """Return the products that wait where the walker is."""
        return [product for product in self._stock.get(state.node, ()) if product in state.waiting]

    def step(self, state: DeliveryState, node: int, units: int | float) -> DeliveryState:
        """Walk an edge of that many units to a node, or collect by staying. Raise Violation if that fails."""
        waiting = state.waiting
        if node == state.node:
            collected = self.collectable(state)
            if not collected:
                raise Violation(f"no product waits at {self.spelt(node)}")
            waiting = waiting.difference(collected)
            time_left = {**state.time_left, **dict.fromkeys(collected, self.limit)}
        else:
            time_left = {product: left - units for product, left in state.time_left.items()}
            for product, left in time_left.items():
                if left < 0:
                    carried = self._length(self.limit - left)
                    raise Violation(f"{self._product(product)} spoils: {carried} is past {self._limit_text}")
        dropoffs = self._dropoffs
        return DeliveryState(node, waiting, {p: left for p, left in time_left.items() if dropoffs[p] != node})

    def states(self, steps: Ints) -> Iterator[DeliveryState]:
        """Yield the state at each node number of a walk, and raise Violation at the first bad step."""
        units, (no_edge, explain) = self._legs(steps)
        wrong_start, explain_start = self._starts_at(steps, self.source)
        if wrong_start.any():
            raise Violation(explain_start(0), 1)
        state = self.start()
        for index, (node, weight) in enumerate(zip(steps.tolist(), units.tolist(), strict=True)):
            if no_edge[index]:
                raise Violation(explain(index), index + 1)
            try:
                state = self.step(state, node, weight) if index else state
            except Violation as violation:
                raise Violation(violation.reason, index + 1) from None
            yield state

    def _gains(self, steps: Ints) -> Units:
        deque(self.states(steps), maxlen=0)
        # A walk may repeat edges, so its total can pass what int64 holds.
        return self._legs(steps)[0].astype(object)

    def _check_finished(self, steps: Ints) -> None:
        if not len(steps):
            raise Violation("the walk is empty")
        (state,) = deque(self.states(steps), maxlen=1)
        if state.time_left:
            raise Violation(f"{self._product(min(state.time_left))} is never delivered")
        if state.waiting:
            raise Violation(f"{self._product(min(state.waiting))} is never collected")

    def _product(self, product: int) -> str:
        pickup, dropoff = self.products[product]
        return f"product {product + 1} (from {self.spelt(pickup)} to {self.spelt(dropoff)})"

    @classmethod
    def sampler(
        cls,
        nodes: Any,
        edges: int | None = None,
        weighted: bool = True,
        products: int | None = None,
        max_distance: float | None = None,
        **graph: Any,
    ) -> Sampler[Self]:
        """Draw a graph and products on distinct nodes, each of which can be delivered in time from node 0."""
        distribution = distribution_of(nodes, edges, weighted, **graph)
        most = distribution.least_nodes // 2
        count = min(_DEFAULT_PRODUCTS, most) if products is None else whole_number(products, "products", 0)
        if count > most:
            raise InputError(f"{count} products need {2 * count} nodes or more")
        return Sampler(cls, distribution, PRODUCTS, count, if_given(max_distance=max_distance))
