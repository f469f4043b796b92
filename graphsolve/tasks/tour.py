"""Tours and open routes, through every node or through some stops."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np

from graphsolve.errors import InputError, UnsupportedError
from graphsolve.graphs.arguments import as_switch
from graphsolve.graphs.arrays import mask_of
from graphsolve.graphs.attributes import Weight
from graphsolve.graphs.convert import from_distances, is_matrix
from graphsolve.graphs.distributions import (
    HIDDEN_CYCLE,
    OPEN,
    TOUR_LIKELY,
    WHOLE_POINTS,
    Distribution,
    distribution_of,
    node_range,
)
from graphsolve.graphs.foreign import is_frame
from graphsolve.graphs.names import UNKNOWN, plain
from graphsolve.graphs.points import EUCLIDEAN, PointGraph
from graphsolve.graphs.weights import Ints, Units
from graphsolve.tasks.base import Violation
from graphsolve.tasks.fixings import ALL, EDGE_PARAMETERS, NODE_PARAMETERS
from graphsolve.tasks.graph_problem import GraphProblem, Rule, enforce
from graphsolve.tasks.roads import Roads, leg_units
from graphsolve.tasks.sampler import Sampler
from graphsolve.tasks.solutions import Tour
from graphsolve.tasks.witness import Reason
from graphsolve.wording import counted

Pairs = Iterable[tuple[Hashable, Hashable]]
_WHOLE_SIDE, _SPATIAL_SIDE = 1000, 10.0


class TourProblem(GraphProblem[Tour]):
    """A cycle through every node once.

    A tour of one node needs no edge, and a tour of two goes there and back.
    """

    solution_type = Tour
    choice_kinds = ("edge",)
    parameters: ClassVar[Mapping[str, str]] = EDGE_PARAMETERS
    source: int | None = None
    target: int | None = None
    # Whether it is a route, with no way back.
    is_open = False
    # The distinct nodes that a tour on roads must list, or None for a tour of every node.
    stops: Ints | None = None

    @property
    def fixed_edges(self) -> Ints:
        """A row for each distinct edge that the tour must use."""
        return self.fixings.fixed_edges

    @property
    def stop_count(self) -> int:
        """How many nodes the tour lists."""
        return self.graph.node_count

    def closes(self, steps: Ints) -> bool:
        """Tell whether a way back to the start follows these steps."""
        return not self.is_open and len(steps) == self.stop_count

    def why_infeasible(self) -> str | None:
        graph = self.graph
        if graph.complete:
            return None
        if graph.directed and self.is_open and self.source is None:
            return None
        first = self.source or 0
        if reason := self._cut_off(first, np.arange(graph.node_count)):
            return reason
        if self.is_open:
            return None
        if graph.directed:
            return self._dead_end(first, np.arange(graph.node_count))
        for node in np.flatnonzero(graph.degrees < 2)[:1]:
            sentence = f"node {self.spelt(node)} has fewer than two neighbours"
            return Reason.of(sentence, self.witness("few-neighbours", [node]))
        return None

    def _dead_end(self, last: int, nodes: Ints) -> str | None:
        for node in nodes[~self.graph.reached(last, backwards=True)[nodes]][:1]:
            sentence = f"node {self.spelt(node)} is cut off: no arcs lead from it to {self.spelt(last)}"
            return Reason.of(sentence, self.witness("cut-off", [node]))
        return None

    def _order_rules(self, steps: Ints) -> list[Rule]:
        start = [] if self.source is None else [self._starts_at(steps, self.source)]
        return [*start, self._once_each(steps, "visited")]

    def _gains(self, steps: Ints) -> Units:
        units, over_edges = self._legs(steps)
        enforce(*self._order_rules(steps), over_edges)
        if self.closes(steps):
            units[-1:] += self.graph.weights_between(steps[-1:], steps[:1])[0]
        return units if self.uses_weights else np.ones(len(steps), np.int64)

    def traced(self, solution: Tour, steps: Ints) -> Ints:
        return np.append(steps, steps[0]) if len(steps) > 1 and self.closes(steps) else steps

    def choices_made(self, steps: Ints) -> dict[str, Ints]:
        return super().choices_made(steps if self.is_open else np.append(steps, steps[:1]))

    def _check_finished(self, steps: Ints) -> None:
        self._require_all(np.flatnonzero(~mask_of(steps, self.graph.node_count)), "the tour misses node {}")
        if self.target is not None:
            self._require_end(steps, self.target)
        way_back = self.graph.weights_between(steps[-1:], steps[:1])[1].all()
        if len(steps) > 1 and not (self.is_open or way_back):
            raise Violation(f"the tour does not close: {self.no_edge(steps[-1], steps[0])}")


class TSP(TourProblem):
    """The lightest cycle through every node once. Give one of `graph`, `coordinates` and `matrix`.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix. A
        square array is taken as distances, and any other as points. So is a list, if it is a square of four
        rows or more, or comes with a `metric`.
    fixed_edges
        Pairs of nodes that the tour must join.
    coordinates
        Points, in order or by name.
    metric
        For points: `euclidean`, the default; `haversine`, for latitude and longitude; or one of TSPLIB's.
    matrix
        Distances, perhaps asymmetric. `inf` or None means no link.
    source
        The first node, such as a depot.
    target
        The last node of a route that does not return. It needs a `source`.
    open
        Whether the route ends anywhere, with no way back.
    targets
        The only nodes to stop at, or "all". The route takes shortest paths between them, and so may pass a
        node again.
    weight
        The edge attribute or column that holds the weights, a function as in networkx, or None for hops.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `forbidden_edges`: pairs that the tour may not join. With `targets`, also `fixed_nodes` and
        `forbidden_nodes`.

    Examples
    --------
    >>> from graphsolve import TSP, solve
    >>> towns = {"a": (0, 0), "b": (3, 0), "c": (3, 4), "d": (0, 4)}
    >>> solve(TSP(coordinates=towns, metric="EUC_2D")).objective
    14
    >>> solve(TSP(coordinates=towns, source="a", open=True)).solution.tour
    ['a', 'b', 'c', 'd']
    """

    task = "tsp"
    family = "tour"
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the first node, such as a depot",
        "target": "the last node of an open route",
        "open": "true for a route with no way back",
        "targets": "the only nodes to stop at, or all; the route may then pass any node again",
        **EDGE_PARAMETERS,
        **{key: f"with targets, {text}" for key, text in NODE_PARAMETERS.items()},
    }

    def __init__(
        self,
        graph: Any = None,
        fixed_edges: Pairs = (),
        *,
        coordinates: Any = None,
        metric: str | None = None,
        matrix: Any = None,
        source: Hashable | None = None,
        target: Hashable | None = None,
        open: bool = False,
        targets: Iterable[Hashable] | None = None,
        weight: Weight = "weight",
        directed: bool | None = None,
        **fixings: Any,
    ) -> None:
        if sum(given is not None for given in (graph, coordinates, matrix)) != 1:
            raise InputError("tsp needs exactly one of a graph, coordinates and a matrix")
        stated = None if directed is None else as_switch(directed, "directed")
        for kind, given in ((None, graph), ("points", coordinates), ("matrix", matrix)):
            if is_frame(given):
                from graphsolve.graphs.tables.frames import from_frame

                graph, self.file_notes = from_frame(given, weight, stated, True, kind=kind, metric=metric)
                coordinates = matrix = metric = directed = None
        if metric is not None and isinstance(graph, list | tuple | Mapping | np.ndarray):
            coordinates = graph
        elif is_matrix(graph):
            matrix = graph
        elif isinstance(graph, np.ndarray):
            coordinates = graph
        if isinstance(coordinates, Mapping):
            graph = PointGraph(list(coordinates.values()), metric or EUCLIDEAN, coordinates)
        elif coordinates is not None:
            graph = PointGraph(coordinates, metric or EUCLIDEAN)
        elif metric is not None:
            raise InputError("a metric needs points; give them as coordinates=")
        elif matrix is not None:
            graph, directed = from_distances(matrix, directed=stated), None
        elif isinstance(graph, list | tuple) and graph and all(map(_could_be_point, graph)):
            if any(part % 1 for row in graph for part in row):
                raise InputError("pairs of decimals are hardly edges; give points as coordinates=")
            self.file_notes = ("the pairs of numbers were read as edges; give points as coordinates=",)
        self._set_graph(graph, weight, directed)
        self._set_fixings({"fixed_edges": fixed_edges, **fixings}, NODE_PARAMETERS | EDGE_PARAMETERS)
        self._set_ends(source, target, as_switch(open, "open"))
        if targets is not None:
            self._set_stops(targets)
        elif len(self.fixings.fixed_nodes) or len(self.fixings.forbidden_nodes):
            raise InputError("without targets a tour visits every node, so none can be fixed or forbidden")

    def _set_ends(self, source: Hashable | None, target: Hashable | None, is_open: bool) -> None:
        names = self.graph.names
        if source is None and target is not None:
            raise InputError("a route to a target needs a source")
        self.source = None if source is None else names.number(source, "source")
        self.target = None if target is None else names.number(target, "target")
        self.is_open = is_open or target is not None
        if target is not None and self.target == self.source:
            if is_open:
                raise InputError("an open route cannot end at its source")
            self.target, self.is_open = None, False

    def _set_stops(self, targets: Iterable[Hashable]) -> None:
        if isinstance(targets, str) and targets == ALL:
            stops = np.flatnonzero(~mask_of(self.fixings.forbidden_nodes, self.graph.node_count))
        else:
            stops = self.graph.names.numbers(targets, "target")
        ends = np.array([end for end in (self.source, self.target) if end is not None], np.int64)
        self.stops = np.unique(
            np.concatenate([stops, ends, self.fixings.fixed_nodes, self.fixed_edges.ravel()])
        )
        if not len(self.stops):
            raise InputError("tsp needs at least one target")

    @cached_property
    def roads(self) -> Roads:
        """The ways between stops."""
        return Roads(self)

    @property
    def stop_count(self) -> int:
        return super().stop_count if self.stops is None else len(self.stops)

    @property
    def is_variant(self) -> bool:
        return super().is_variant or self.source is not None or self.is_open or self.stops is not None

    @property
    def description(self) -> str:
        stops = [] if self.stops is None else [counted(len(self.stops), "stop")]
        return ", ".join([super().description, *stops, *["open"] * self.is_open])

    def arguments(self) -> dict[str, Any]:
        names = self.graph.names
        ends = {"source": self.source, "target": self.target}
        arguments = {key: names[end] for key, end in ends.items() if end is not None}
        if self.is_open and self.target is None:
            arguments["open"] = True
        if self.stops is not None:
            arguments["targets"] = names.take(self.stops)
        return arguments | super().arguments()

    def why_infeasible(self) -> str | None:
        if self.stops is None:
            return super().why_infeasible()
        if self.graph.directed and self.is_open and self.source is None:
            return None
        on_roads = self.changed(graph=self.roads.graph)
        first = int(self.stops[0]) if self.source is None else self.source
        last = self.target if self.is_open else first
        return on_roads._cut_off(first, self.stops) or (
            None if last is None else on_roads._dead_end(last, self.stops)
        )

    @property
    def advice(self) -> str | None:
        if (
            self.stops is not None
            or self.side_constraints
            or self.graph.complete
            or self.graph.components.any()
        ):
            return None
        return "with targets=all the route may pass a node again"

    def _check_takes_side_constraints(self) -> None:
        if self.stops is not None:
            raise UnsupportedError("a tour with targets takes no side constraints")

    def traced(self, solution: Tour, steps: Ints) -> Ints:
        if self.stops is None:
            return super().traced(solution, steps)
        if solution.walk is None:
            return self.roads.walk_through(steps)
        walk = self.graph.names.find_all(solution.walk)
        for place in np.flatnonzero(walk == UNKNOWN)[:1]:
            raise Violation(f"{plain(solution.walk[place])!r:.80} in the walk is not a node of the graph")
        return walk

    def _follow(self, solution: Tour) -> tuple[Ints, Units]:
        steps, gains = super()._follow(solution)
        if self.stops is None or not len(steps):
            return steps, gains
        return steps, leg_units(self, steps, self.traced(solution, steps))

    def _allowed_gains(self, steps: Ints) -> Units:
        if self.stops is None:
            return super()._allowed_gains(steps)
        stray = ~np.isin(steps, self.stops), lambda i: f"node {self.spelt(steps[i])} is no stop"
        enforce(*self._order_rules(steps), stray)
        return np.zeros(len(steps), np.int64)

    def _check_finished(self, steps: Ints) -> None:
        if self.stops is None:
            super()._check_finished(steps)
            return
        self._require_all(np.setdiff1d(self.stops, steps), "the tour misses stop {}")
        if self.target is not None:
            self._require_end(steps, self.target)

    @classmethod
    def sampler(
        cls, nodes: Any, edges: int | None = None, weighted: bool = True, spatial: bool = False, **graph: Any
    ) -> Sampler[Self]:
        """Draw points in a square with rounded distances or, given any option, a graph that may have no tour.

        With `spatial`, the nodes are points in a square of side 10 and the weights are their distances.
        """
        if edges is None and weighted and not spatial and not graph:
            low, high = node_range(nodes)
            side = float(max(_WHOLE_SIDE, high))
            return Sampler(cls, Distribution(WHOLE_POINTS, low, high, OPEN, float(OPEN), True, True, side))
        distribution = distribution_of(nodes, edges, weighted, usual=TOUR_LIKELY, **graph)
        if spatial and not distribution.side:
            distribution = distribution._replace(side=_SPATIAL_SIDE)
        return Sampler(cls, distribution)


class HamiltonianCycle(TourProblem):
    """Any cycle through every node once. Its objective is the number of nodes.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    fixed_edges
        Pairs of nodes that the cycle must join.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `forbidden_edges`: pairs that it may not join.

    Examples
    --------
    >>> from graphsolve import HamiltonianCycle, solve
    >>> solve(HamiltonianCycle([("a", "b"), ("b", "c"), ("c", "a")])).objective
    3
    """

    task = "hamiltonian-cycle"
    family = "tour"
    uses_weights = False

    def __init__(
        self, graph: Any, fixed_edges: Pairs = (), *, directed: bool | None = None, **fixings: Any
    ) -> None:
        self._set_graph(graph, None, directed)
        self._set_fixings({"fixed_edges": fixed_edges, **fixings}, EDGE_PARAMETERS)

    @classmethod
    def sampler(cls, nodes: Any, edges: int | None = None, **graph: Any) -> Sampler[Self]:
        """Draw a graph, by default around a hidden cycle."""
        return Sampler(cls, distribution_of(nodes, edges, None, usual=HIDDEN_CYCLE, **graph))


def _could_be_point(row: Any) -> bool:
    return (
        isinstance(row, list | tuple | np.ndarray)
        and len(row) == 2
        and all(isinstance(part, Real) for part in row)
    )
