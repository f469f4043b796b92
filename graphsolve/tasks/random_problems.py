"""Random problems as arrays, which an environment plays as they are and a `Sampler` makes objects of."""

import math
import time
from typing import NamedTuple

import numpy as np

from graphsolve.errors import InputError
from graphsolve.graphs.balls import REACHED, ROWS, ball
from graphsolve.graphs.distributions import OPEN, WHOLE_POINTS
from graphsolve.graphs.random_graphs import TENTHS, ArrayGraph, random_graph, random_units
from graphsolve.graphs.streams import below, sample, uniform
from graphsolve.graphs.weights import FLOAT_SLACK, Floats, Ints
from graphsolve.jit import compiled, inlined, interpreted, is_at_hand
from graphsolve.tasks.sampler import (
    COSTS,
    PRODUCTS,
    SOURCE_AND_TARGETS,
    TARGETS_AND_COSTS,
    TARGETS_AND_DEPTH,
    TWO_ENDS,
    Recipe,
)

_MEAN_WEIGHT = 0.65
_DEAREST_CENTRE = 3
_DRAWS = 100
# A drawn `max_distance` has four decimals.
_FINENESS = 10_000
_FREE, _NEAR, _USED = range(3)
_MOST_INTERPRETED, _PATIENCE_SECONDS = 50_000, 3.0


class ArrayProblem(NamedTuple):
    """A problem of any graph task. `sites` are its targets, or each product's pickup and drop-off in turn.

    `costs` has `per_cost` units to a cost of 1, and may be empty. `limit` is `max_distance` in units.
    """

    graph: ArrayGraph
    source: int
    sites: Ints
    costs: Floats
    per_cost: float
    max_distance: float
    limit: float


class _Drawer:
    """The interpreter draws the first small problems, so that a first run need not wait for the compiler."""

    def __init__(self) -> None:
        self._seconds = 0.0

    def __call__(self, stream: Ints, recipe: Recipe) -> ArrayProblem:
        size = recipe.distribution.most_nodes + (
            0 if recipe.distribution.kind == WHOLE_POINTS else recipe.most_edges
        )
        if size > _MOST_INTERPRETED or self._seconds > _PATIENCE_SECONDS or is_at_hand(random_problem):
            return random_problem(stream, recipe, False)
        started = time.monotonic()
        drawn = interpreted(random_problem)(stream, recipe, False)
        self._seconds += time.monotonic() - started
        return drawn


draw_one = _Drawer()


@compiled
def random_problem(stream: Ints, recipe: Recipe, listed: bool) -> ArrayProblem:
    """Draw a problem. With `listed`, a complete graph on points gets its arcs even if nothing needs them."""
    extras, count, max_distance, limit = recipe.extras, recipe.how_many, recipe.max_distance, recipe.limit
    listed = listed or extras in (TARGETS_AND_DEPTH, PRODUCTS)
    graph = random_graph(stream, recipe.distribution, recipe.most_edges, listed)
    nodes, source, per_cost = len(graph.offsets) - 1, 0, 1.0
    sites, costs = np.empty(0, np.int64), np.empty(0, np.float64)
    if extras == TWO_ENDS:
        ends = sample(stream, nodes, min(2, nodes), True)
        source, sites = ends[0], ends[len(ends) - 1 :]
    elif extras == SOURCE_AND_TARGETS:
        source = below(stream, nodes)
        sites = _others(stream, nodes, source, count)
    elif extras == TARGETS_AND_DEPTH:
        sites = _others(stream, nodes, source, count)
        if recipe.limit == OPEN:
            max_distance, limit = _rounded(graph, _depth(stream, graph, sites))
    elif extras == COSTS:
        costs, per_cost = random_units(stream, nodes, True), float(TENTHS)
    elif extras == TARGETS_AND_COSTS:
        sites, costs = sample(stream, nodes, count, True), np.empty(nodes, np.float64)
        for node in range(nodes):
            costs[node] = 1 + below(stream, _DEAREST_CENTRE)
    elif extras == PRODUCTS:
        sites = np.empty(2 * count, np.int64)
        for attempt in range(1, _DRAWS + 1):
            if recipe.limit == OPEN:
                max_distance, limit = _rounded(graph, _lifetime(stream, graph, recipe.distribution.weighted))
            if _placed(stream, graph, limit, sites):
                break
            if attempt == _DRAWS:
                raise InputError("found no room for the products; give fewer, or a greater max_distance")
            graph = random_graph(stream, recipe.distribution, recipe.most_edges, listed)
    return ArrayProblem(graph, source, sites, costs, per_cost, max_distance, limit)


@compiled
def _others(stream: Ints, nodes: int, source: int, count: int) -> Ints:
    others = sample(stream, nodes - 1, count, True)
    for place in range(count):
        others[place] = (source + 1 + others[place]) % nodes
    return others


@inlined
def _rounded(graph: ArrayGraph, distance: float) -> tuple[float, float]:
    """Return a distance with four decimals, and the most units within it, as `WeightScale.within` does."""
    whole = np.rint(distance * _FINENESS)
    if len(graph.points):
        # Rounding down could put the farthest target out of reach.
        whole = np.ceil(distance * _FINENESS)
        return whole / _FINENESS, whole / _FINENESS * (1 + FLOAT_SLACK)
    return whole / _FINENESS, np.floor(whole * graph.per_weight / _FINENESS)


@compiled
def _depth(stream: Ints, graph: ArrayGraph, targets: Ints) -> float:
    """Draw a limit between the distances from node 0 to the farthest target and to the farthest node."""
    nodes = len(graph.offsets) - 1
    distances, low, high = np.empty(nodes, np.float64), 0.0, 0.0
    ball(graph.offsets, graph.heads, graph.units, 0, np.inf, np.zeros((ROWS, nodes + 1), np.int64), distances)
    for target in targets:
        low = max(low, distances[target])
    for distance in distances:
        high = max(high, distance)
    return uniform(stream, low, high) / graph.per_weight


@inlined
def _lifetime(stream: Ints, graph: ArrayGraph, weighted: bool) -> float:
    """Draw a limit near the graph's mean distance."""
    nodes = len(graph.offsets) - 1
    degree = len(graph.heads) / nodes
    hops = math.log(nodes) / math.log(degree) if degree > 1 else 1.0
    return uniform(stream, 0.6, 1.4) * hops * (_MEAN_WEIGHT if weighted else 1.0)


@compiled
def _placed(stream: Ints, graph: ArrayGraph, limit: float, sites: Ints) -> bool:
    """Draw distinct pickups, each with a drop-off within the limit, and tell whether there was room."""
    nodes = len(graph.offsets) - 1
    kinds, table = np.zeros(nodes, np.int64), np.zeros((ROWS, nodes + 1), np.int64)
    distances = np.empty(nodes, np.float64)
    for place in range(0, len(sites), 2):
        sites[place] = _take_any(stream, kinds, _FREE, nodes - place)
        reached = ball(graph.offsets, graph.heads, graph.units, sites[place], limit, table, distances)
        near = 0
        for node in table[REACHED, :reached]:
            if kinds[node] == _FREE:
                kinds[node] = _NEAR
                near += 1
        if not near:
            return False
        sites[place + 1] = _take_any(stream, kinds, _NEAR, near)
        for node in table[REACHED, :reached]:
            if kinds[node] == _NEAR:
                kinds[node] = _FREE
    return True


@inlined
def _take_any(stream: Ints, kinds: Ints, kind: int, count: int) -> int:
    """Use one of the `count` nodes of a kind."""
    node, skipped = -1, below(stream, count)
    while skipped >= 0:
        node += 1
        skipped -= kinds[node] == kind
    kinds[node] = _USED
    return node
