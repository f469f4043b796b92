"""The Held-Karp bound for many points: 1-trees under subgradient optimisation (Held and Karp 1971).

With a penalty at each node added to its edges, every tour grows by twice the penalties' sum. Less its longer
edge at one special node, a tour is a spanning tree. So any penalties give a bound. They are tuned on a few
edges. The tree that proves the bound is then found among all pairs, by Borůvka's algorithm on a k-d tree.
"""

import math
from typing import NamedTuple

import numpy as np

from graphsolve.goal import Goal
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.points import PointGraph
from graphsolve.graphs.union_find import find_root
from graphsolve.graphs.weights import Floats, Ints
from graphsolve.jit import compiled, inlined
from graphsolve.precision import lowered
from graphsolve.search import Search
from graphsolve.strategies.tour.candidates import candidate_set
from graphsolve.tasks.solutions import Tour
from graphsolve.tasks.tour import TourProblem

METHOD = "held-karp-bound"

_LEAF = 8
# Each round proves a bound, and then takes so many subgradient steps.
_ROUNDS, _ITERATIONS = 12, 40
# The first step is a multiple of the tree's mean edge.
_FIRST_STEP, _DECAY, _MOMENTUM = 3, 0.986, 0.9


class Metric(NamedTuple):
    """Points at a straight distance `d` are at least `factor * d + shift` apart, rounded down if need be."""

    factor: float
    shift: float
    rounded: bool


# A hair less than they should be, in case the metric's own arithmetic falls on the other side of a rounding.
_SAFE = 1 - 1e-12
_METRICS = {
    "EUCLIDEAN": Metric(_SAFE, 0, False),
    "EUC_2D": Metric(_SAFE, 0.5, True),
    "EUC_3D": Metric(_SAFE, 0.5, True),
    "CEIL_2D": Metric(_SAFE, 1 - 1e-9, True),
    "ATT": Metric(_SAFE / math.sqrt(10), 1 - 1e-9, True),
    # A chord is shorter than its arc.
    "HAVERSINE": Metric(6371.0088 * (1 - 1e-7), 0, False),
}


def bound(problem: TourProblem, search: Search[Tour]) -> None:
    """Raise the bound of a problem on points, if its metric goes by straight distances."""
    graph = problem.graph
    assert isinstance(graph, PointGraph)
    if graph.metric not in _METRICS:
        return
    metric, goal = _METRICS[graph.metric], Goal.of(problem, search)
    points, candidates, _ = candidate_set(graph)
    order = _kd_order(points)
    points, pairs = points[order], np.argsort(order)[candidates.table()]
    size, penalties, direction = len(points), np.zeros(len(points)), np.zeros(len(points))
    step = math.nan
    for _ in range(_ROUNDS):
        tree = _spanning_tree(points, metric, penalties)
        lengths = _lengths(points, metric, tree[:, 0], tree[:, 1])
        # Node 0 is the special one.
        closing = _lengths(points, metric, np.zeros(size - 1, np.int64), np.arange(1, size)) + penalties[1:]
        excess = np.bincount(tree.ravel()) - 2
        terms = np.concatenate([lengths, excess * penalties, [np.partition(closing, 1)[1], penalties[0]]])
        # The tree is chosen by sums of a length and two penalties, each with its rounding error.
        sizes = float(lengths.sum() + (excess + 4) @ np.abs(penalties))
        goal.prove(lowered(math.fsum(terms) + sizes) - sizes, METHOD)
        if search.done:
            return
        step = _FIRST_STEP * lengths.mean() if math.isnan(step) else step
        sparse = Graph(size, *np.concatenate([pairs, tree]).T)
        pairs = np.column_stack([sparse.tails, sparse.heads])
        lengths = _lengths(points, metric, sparse.tails, sparse.heads)
        for _ in range(_ITERATIONS):
            costs = lengths + penalties[sparse.tails] + penalties[sparse.heads]
            ranks = np.argsort(costs.astype(np.float32))
            direction = _MOMENTUM * direction + (1 - _MOMENTUM) * (
                _degrees(size, pairs, ranks) - 2 + 2 / size
            )
            penalties += step * direction
            step *= _DECAY
            if search.done:
                return


def _kd_order(points: Floats) -> Ints:
    """Order the points so that each aligned block of a power of two is a cell of a k-d tree."""
    order, width = np.arange(len(points)), 1 << (len(points) - 1).bit_length()
    while width > _LEAF:
        starts, blocks = np.arange(0, len(points), width), np.arange(len(points)) // width
        spans = np.maximum.reduceat(points[order], starts) - np.minimum.reduceat(points[order], starts)
        order = order[np.lexsort([points[order, spans.argmax(axis=1)[blocks]], blocks])]
        width //= 2
    return order


@inlined
def _rounded(metric: Metric, x: float, y: float, z: float) -> float:
    length: float = metric.factor * np.sqrt(x * x + y * y + z * z)
    return np.floor(length + metric.shift) if metric.rounded else length


@compiled
def _lengths(points: Floats, metric: Metric, tails: Ints, heads: Ints) -> Floats:
    lengths = np.zeros(len(tails))
    for edge in range(len(tails)):
        a, b = tails[edge], heads[edge]
        x, y, z = points[a, 0] - points[b, 0], points[a, 1] - points[b, 1], points[a, 2] - points[b, 2]
        lengths[edge] = _rounded(metric, x, y, z)
    return lengths


@compiled
def _degrees(size: int, pairs: Ints, ranks: Ints) -> Ints:
    """Return the degrees in the tree of Kruskal's algorithm."""
    parents, degrees = np.arange(size), np.zeros(size, np.int64)
    for edge in ranks:
        a, b = find_root(parents, pairs[edge, 0]), find_root(parents, pairs[edge, 1])
        if a != b:
            parents[max(a, b)] = min(a, b)
            degrees[pairs[edge, 0]] += 1
            degrees[pairs[edge, 1]] += 1
    return degrees


def _spanning_tree(points: Floats, metric: Metric, penalties: Floats) -> Ints:
    """Return the pairs of a minimum spanning tree of all points."""
    size = len(points)
    lows, highs = _boxes(np.column_stack([points, penalties]))
    parents, tree = np.arange(size), np.zeros((size - 1, 2), np.int64)
    labels, count = parents.copy(), 0
    while count < size - 1:
        least, most = (ends[:, 0] for ends in _boxes(labels[:, None].astype(float)))
        sole = np.where(least == most, least, -1).astype(np.int64)
        count = _join_nearest(points, metric, penalties, lows, highs, sole, labels, tree, count)
    return tree


def _boxes(values: Floats) -> tuple[Floats, Floats]:
    """Return the least and greatest values in each cell. The root is 1, and `c` has `2c` and `2c + 1`."""
    starts = np.arange(0, len(values), _LEAF)
    leaves = 1 << (len(starts) - 1).bit_length()
    ends = []
    for extreme, empty in ((np.minimum, np.inf), (np.maximum, -np.inf)):
        cells, width = np.full((2 * leaves, values.shape[1]), empty), leaves
        cells[leaves : leaves + len(starts)] = extreme.reduceat(values, starts)
        while (width := width // 2) > 0:
            cells[width : 2 * width] = extreme(
                cells[2 * width : 4 * width : 2], cells[2 * width + 1 : 4 * width : 2]
            )
        ends.append(cells)
    return ends[0], ends[1]


@compiled
def _join_nearest(
    points: Floats,
    metric: Metric,
    penalties: Floats,
    lows: Floats,
    highs: Floats,
    sole: Ints,
    labels: Ints,
    tree: Ints,
    count: int,
) -> int:
    """Add to the tree the cheapest edge out of each component, relabel, and return the tree's size.

    `sole` is the component that holds all of a cell, or -1. The last column of `lows` is the least penalty.
    """
    size, leaves = len(points), len(sole) // 2
    cheapest, ends, stack = np.full(size, np.inf), np.zeros((size, 2), np.int64), np.zeros(64, np.int64)
    for a in range(size):
        own, depth = labels[a], 1
        stack[0] = 1
        while depth:
            depth -= 1
            cell = stack[depth]
            if sole[cell] == own or lows[cell, 3] == np.inf:
                continue
            x = max(0.0, lows[cell, 0] - points[a, 0], points[a, 0] - highs[cell, 0])
            y = max(0.0, lows[cell, 1] - points[a, 1], points[a, 1] - highs[cell, 1])
            z = max(0.0, lows[cell, 2] - points[a, 2], points[a, 2] - highs[cell, 2])
            if _rounded(metric, x, y, z) + (penalties[a] + lows[cell, 3]) >= cheapest[own]:
                continue
            if cell < leaves:
                # The half that is nearer in the order comes off the stack first.
                middle = 2 * cell + 1
                while middle < leaves:
                    middle *= 2
                later = 1 if a < (middle - leaves) * _LEAF else 0
                stack[depth], stack[depth + 1] = 2 * cell + later, 2 * cell + 1 - later
                depth += 2
                continue
            for b in range((cell - leaves) * _LEAF, min(size, (cell - leaves + 1) * _LEAF)):
                x, y, z = (
                    points[a, 0] - points[b, 0],
                    points[a, 1] - points[b, 1],
                    points[a, 2] - points[b, 2],
                )
                cost = _rounded(metric, x, y, z) + (penalties[a] + penalties[b])
                if labels[b] != own and cost < cheapest[own]:
                    cheapest[own], ends[own, 0], ends[own, 1] = cost, a, b
    for own in range(size):
        a, b = find_root(labels, ends[own, 0]), find_root(labels, ends[own, 1])
        # Edges that would close a cycle are all equally cheap, so any one may be left out.
        if a != b:
            labels[max(a, b)] = min(a, b)
            tree[count, 0], tree[count, 1] = ends[own, 0], ends[own, 1]
            count += 1
    for a in range(size):
        labels[a] = find_root(labels, a)
    return count
