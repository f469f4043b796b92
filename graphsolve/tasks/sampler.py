"""A distribution of problems on random graphs. `random_problems` draws from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.distributions import OPEN, WHOLE_POINTS, Distribution
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.points import EUCLIDEAN, PointGraph
from graphsolve.graphs.weights import Floats, Ints, Weights, WeightScale, as_number
lazy from graphsolve.graphs import random_graphs, streams
lazy from graphsolve.tasks import random_problems

# What is drawn after the graph.
NOTHING, TWO_ENDS, SOURCE_AND_TARGETS, TARGETS_AND_DEPTH, COSTS, TARGETS_AND_COSTS, PRODUCTS = range(7)


class Recipe(NamedTuple):
    """What compiled code needs to know to draw a problem, with that many targets or products."""

    distribution: Distribution
    most_edges: int
    extras: int
    how_many: int
    # A stated `max_distance`, and the same in units or else a stated `max_nodes`.
    max_distance: float
    limit: float


@dataclass(frozen=True)
class Sampler[ProblemT]:
    """Called with a generator, it returns a random problem. `stated` are arguments that are not drawn."""

    kind: Callable[..., ProblemT]
    distribution: Distribution
    extras: int = NOTHING
    count: int = 0
    stated: Mapping[str, Any] = field(default_factory=dict)

    @property
    def recipe(self) -> Recipe:
        """The same, for compiled code."""
        distribution, max_distance = self.distribution, float(OPEN)
        limit = float(self.stated.get("max_nodes") or OPEN)
        if "max_distance" in self.stated:
            exact = as_number(self.stated["max_distance"], "max_distance")
            if exact < 0:
                raise InputError(f"max_distance must be 0 or more, not {self.stated['max_distance']}")
            max_distance, limit = float(exact), float(self._scale.within(exact))
        return Recipe(distribution, distribution.most_edges, self.extras, self.count, max_distance, limit)

    @property
    def _scale(self) -> WeightScale:
        if self.distribution.side:
            return WeightScale(None)
        return WeightScale(random_graphs.TENTHS if self.distribution.weighted else 1)

    def __call__(self, rng: Generator) -> ProblemT:
        stream = streams.stream_of(rng)
        problem = self.from_stream(stream)
        streams.catch_up(rng, stream)
        return problem

    def from_stream(self, stream: Ints) -> ProblemT:
        """Draw a problem, and move the stream on."""
        drawn = random_problems.draw_one(stream, self.recipe)
        return self.kind(self._graph(drawn.graph), **{**self._arguments(drawn), **self.stated})

    def _graph(self, drawn: random_graphs.ArrayGraph) -> Graph:
        nodes = len(drawn.offsets) - 1
        if len(drawn.points) and (drawn.implied or len(drawn.heads) == nodes * (nodes - 1)):
            return PointGraph(drawn.points, "EUC_2D" if self.distribution.kind == WHOLE_POINTS else EUCLIDEAN)
        tails = np.repeat(np.arange(nodes), np.diff(drawn.offsets))
        once = tails < drawn.heads
        weights = Weights(drawn.units[once], self._scale)
        positions = drawn.points if len(drawn.points) else None
        return Graph(nodes, tails[once], drawn.heads[once], weights, positions=positions)

    def _arguments(self, drawn: random_problems.ArrayProblem) -> dict[str, Any]:
        source, sites, extras = drawn.source, drawn.sites, self.extras
        if extras == TWO_ENDS:
            return {"source": source, "target": sites.item()}
        if extras == SOURCE_AND_TARGETS:
            return {"source": source, "targets": sites}
        if extras == TARGETS_AND_DEPTH:
            return {"source": source, "targets": sites, "max_distance": drawn.max_distance}
        if extras == COSTS:
            return {"costs": _costs(drawn.costs, drawn.per_cost)}
        if extras == TARGETS_AND_COSTS:
            return {"targets": sites, "costs": _costs(drawn.costs, drawn.per_cost)}
        if extras == PRODUCTS:
            products = sites.reshape(-1, 2).tolist()
            return {"source": source, "products": products, "max_distance": drawn.max_distance}
        return {}


def _costs(units: Floats, per_cost: float) -> Weights:
    return Weights(units, WeightScale(int(per_cost)))


def target_count(given: Any, default: int, most: int) -> int:
    """Return how many targets to draw, of the most that the fewest nodes allow."""
    count = min(default, most) if given is None else whole_number(given, "targets", 0)
    if count > most:
        raise InputError(f"targets can be at most {most} with this many nodes, not {count}")
    return count


def if_given(**arguments: Any) -> dict[str, Any]:
    """Leave out the arguments that are None."""
    return {name: value for name, value in arguments.items() if value is not None}
