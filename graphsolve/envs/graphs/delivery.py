"""Delivering products that spoil. An action is the next node, or the current one to collect."""

from typing import Any

import numpy as np

from graphsolve.envs.base import NOTHING_TO_DO, one_of
from graphsolve.envs.graphs.base import UNSET, limit_fields, unless_unset
from graphsolve.envs.graphs.records import MOST_PRODUCTS
from graphsolve.envs.graphs.walks import WalkingEnv
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.weights import Weights
from graphsolve.tasks.delivery import PerishableDelivery
from graphsolve.tasks.sampler import Sampler
lazy from graphsolve.envs.graphs.rules.delivery import CARRIED, WAITING


class PerishableProductDeliveryEnv(WalkingEnv):
    """Columns: here, then five each of status, drop-off and time left.

    A move earns minus its weight, collecting or delivering a product 2, and the last delivery 2n more. A
    spoilt product, or step 50nk, ends the episode with -2nk.
    """

    problem_types = (PerishableDelivery,)
    rules = "delivery:delivery"
    task_columns = 1 + 3 * MOST_PRODUCTS
    controls = "Click a ringed node. Click your own to collect."
    _reports_every_step = True

    def __init__(
        self,
        *size: Any,
        n_products: int = 3,
        delivery_time: float = UNSET,
        parenting: int = UNSET,
        **common: Any,
    ) -> None:
        self.parenting = one_of(1 if parenting == UNSET else parenting, [1], "parenting")
        self.n_products, self.delivery_time = n_products, delivery_time
        super().__init__(*size, **common)

    def _sampler(self) -> Sampler[PerishableDelivery]:
        own = {"products": self.n_products, "max_distance": unless_unset(self.delivery_time)}
        sampler = PerishableDelivery.sampler(
            self._node_range, weighted=self.weighted, **own, **self._graph_options
        )
        _check_products(sampler.count)
        return sampler

    def _check(self, problem: Any) -> None:
        _check_products(len(problem.products))

    def _fields(self, problem: Any) -> dict[str, Any]:
        return {"source": problem.source, "sites": problem.products.flatten(), **limit_fields(problem)}

    def _first(self) -> tuple[Any, dict[str, Any]]:
        observation, info = super()._first()
        sites, lifetime = (
            self._batch.episodes.sites[0, : self._state.sites].tolist(),
            float(self._state.max_distance),
        )
        return observation, {**info, "pickups": sites[::2], "dropoffs": sites[1::2], "time_left": lifetime}

    def _report(self, info: dict[str, Any]) -> None:
        self._report_moves(info)

    def remainder(self, effort: Effort) -> Remainder:
        """What is on board is collected again, on a one-way approach that gives each product its age."""
        problem, state, here = self.problem, self._state, int(self._state.here)
        stages, graph = state.load[: len(problem.products)], problem.graph.anonymous()
        carried = sorted(np.flatnonzero(stages == CARRIED), key=lambda product: -state.ages[product])
        count, products = graph.node_count, problem.products[stages == WAITING]
        if carried:
            arcs, approach = graph.adjacency, count + np.arange(len(carried))
            tails, heads = np.append(arcs.tails, approach), np.concatenate([arcs.heads, approach[1:], [here]])
            units = np.append(arcs.units, -np.diff(state.ages[carried], append=0))
            graph = Graph(count + len(carried), tails, heads, Weights(units, graph.scale), directed=True)
            products = np.vstack([products, np.column_stack([approach, problem.products[carried, 1]])])
        rest = problem.changed(graph=graph, source=count if carried else here)
        rest.set_products(products)
        return effort.plan(
            rest, lambda walk: [node for node in rest.numbered(walk).tolist() if node < count][1:]
        )


def _check_products(count: int) -> None:
    if not count:
        raise InputError(NOTHING_TO_DO)
    if count > MOST_PRODUCTS:
        raise InputError(f"the observation holds at most {MOST_PRODUCTS} products, not {count}")
