"""Random graphs, compiled so that an environment draws one in microseconds.

An edge is drawn as its rank in the list of pairs (0, 1), (0, 2), (1, 2), (0, 3)...
"""

import math
from typing import NamedTuple

import numpy as np

from graphsolve.errors import InputError
from graphsolve.graphs.distributions import (
    BARABASI_ALBERT,
    CLIQUE_EXPONENT,
    ERDOS_RENYI,
    HIDDEN_CYCLE,
    LEAST_TIGHTNESS,
    OPEN,
    POINTS,
    RB,
    TOUR_LIKELY,
    WHOLE_POINTS,
    Distribution,
)
from graphsolve.graphs.streams import (
    add_if_new,
    below,
    empty_set,
    numbers_below,
    permutation,
    sample,
    uniform,
)
from graphsolve.graphs.union_find import find_root
from graphsolve.graphs.weights import Floats, Ints
from graphsolve.jit import compiled, inlined

# Weights and costs are 0.3, 0.4, ..., 0.9.
TENTHS = 10
_LIGHTEST = 3
# Redrawing is hopeless once a uniform graph is expected to have more unwanted nodes than this.
_MOST_FLAWS = 5
_DRAWS = 1000


class ArrayGraph(NamedTuple):
    """An undirected graph as the arrays of an `Adjacency`, with `per_weight` units to a weight of 1.

    `points` has a row for each node, or none. A complete graph on points may list no arcs, and be `implied`.
    """

    offsets: Ints
    heads: Ints
    units: Floats
    per_weight: float
    points: Floats
    implied: bool


@compiled
def random_graph(stream: Ints, distribution: Distribution, most_edges: int, listed: bool) -> ArrayGraph:
    """Draw a graph. A complete one on points gets its arcs only if it is to be `listed`."""
    nodes = distribution.least_nodes + below(stream, distribution.most_nodes - distribution.least_nodes + 1)
    kind, pairs = distribution.kind, nodes * (nodes - 1) // 2
    implied = kind in (POINTS, WHOLE_POINTS)
    if implied:
        ends, units = np.empty((0, 2), np.int64), np.empty(0, np.float64)
    elif kind in (ERDOS_RENYI, BARABASI_ALBERT, RB):
        ends = _from_model(stream, distribution, nodes, most_edges)
        units = random_units(stream, len(ends), distribution.weighted)
    else:
        count = min(2 * nodes, pairs) if distribution.edges == OPEN else distribution.edges
        ends, units = _of_size(stream, kind, nodes, count, distribution.weighted)
    points = np.empty((nodes if distribution.side else 0, 2), np.float64)
    for node in range(len(points)):
        for axis in range(2):
            if kind == WHOLE_POINTS:
                points[node, axis] = below(stream, int(distribution.side))
            else:
                points[node, axis] = uniform(stream, 0.0, distribution.side)
    if len(points) and (implied or len(ends) == pairs):
        ends = _ends(numbers_below(pairs if listed else 0))
        implied, units = not listed, np.empty(len(ends), np.float64)
    for edge in range(len(ends) if len(points) else 0):
        across = points[ends[edge, 0], 0] - points[ends[edge, 1], 0]
        down = points[ends[edge, 0], 1] - points[ends[edge, 1], 1]
        units[edge] = math.sqrt(across * across + down * down)
    offsets, heads, arc_units = _adjacency(nodes, ends, units)
    per_weight = float(TENTHS) if distribution.weighted and not len(points) else 1.0
    return ArrayGraph(offsets, heads, arc_units, per_weight, points, implied)


@compiled
def random_units(stream: Ints, count: int, weighted: bool) -> Floats:
    """Draw weights in tenths, or return ones."""
    units = np.empty(count, np.float64)
    for item in range(count):
        units[item] = _LIGHTEST + below(stream, TENTHS - _LIGHTEST) if weighted else 1
    return units


@compiled
def _of_size(stream: Ints, kind: int, nodes: int, count: int, weighted: bool) -> tuple[Ints, Floats]:
    """For a tour, redraw until no node is a leaf and node 0 is no cut node, or else hide a cycle."""
    degree = 2 * count / nodes
    for _ in range(0 if kind == HIDDEN_CYCLE else _DRAWS):
        ends = _connected(stream, nodes, count)
        units = random_units(stream, count, weighted)
        if kind != TOUR_LIKELY:
            return ends, units
        if _least_degree(nodes, ends) > 1:
            if _is_connected(nodes, ends, 1):
                return ends, units
        elif nodes < 3 or nodes * (1 + degree) * math.exp(-degree) > _MOST_FLAWS:
            break
    ends = _around_frame(stream, nodes, count, True)
    return ends, random_units(stream, count, weighted)


@compiled
def _connected(stream: Ints, nodes: int, count: int) -> Ints:
    """Draw uniformly among the connected graphs or, if hardly any is, around a random tree."""
    hopeful = nodes * math.exp(-2 * count / nodes) <= _MOST_FLAWS
    for _ in range(_DRAWS if hopeful else 0):
        ends = _ends(sample(stream, nodes * (nodes - 1) // 2, count, False))
        if nodes == 1 or (_least_degree(nodes, ends) and _is_connected(nodes, ends, 0)):
            return ends
    return _around_frame(stream, nodes, count, False)


@compiled
def _around_frame(stream: Ints, nodes: int, count: int, cycle: bool) -> Ints:
    """Draw a cycle or a tree on all nodes, and add uniform edges until there are `count`."""
    order, pairs = permutation(stream, nodes), nodes * (nodes - 1) // 2
    ranks, seen, size = np.empty(count, np.int64), empty_set(count), 0
    for place in range(0 if cycle and nodes > 2 else 1, nodes):
        ranks[size] = _rank(order[place], order[place - 1 if cycle else below(stream, place)])
        add_if_new(seen, ranks[size])
        size += 1
    for rank in sample(stream, pairs, count, True):
        if size < count and add_if_new(seen, rank):
            ranks[size] = rank
            size += 1
    return _ends(ranks)


@compiled
def _from_model(stream: Ints, distribution: Distribution, nodes: int, most_edges: int) -> Ints:
    ranks = np.empty(most_edges + 1, np.int64)
    for _ in range(_DRAWS):
        if distribution.kind == ERDOS_RENYI:
            size = _erdos_renyi(stream, nodes, distribution.parameter, ranks)
        elif distribution.kind == BARABASI_ALBERT:
            size = _barabasi_albert(stream, nodes, int(distribution.parameter), ranks)
        else:
            size = _model_rb(stream, nodes, distribution.parameter, ranks)
        ends = _ends(ranks[:size])
        usable = _is_connected(nodes, ends, 0) if distribution.connected else size > 0
        if size <= most_edges and (usable or nodes == 1):
            return ends
    raise InputError("hardly any of these graphs has the edges that the task needs; make them denser")


@compiled
def _erdos_renyi(stream: Ints, nodes: int, probability: float, ranks: Ints) -> int:
    """Skip a geometric number of pairs after each edge (Batagelj and Brandes 2005)."""
    rank, per_skip = -1.0, math.log1p(-probability)
    for size in range(len(ranks)):
        rank += 1 + np.floor(math.log1p(-uniform(stream, 0.0, 1.0)) / per_skip)
        if rank >= nodes * (nodes - 1) // 2:
            return size
        ranks[size] = rank
    return len(ranks)


@compiled
def _barabasi_albert(stream: Ints, nodes: int, attachments: int, ranks: Ints) -> int:
    """Grow from a star, as networkx does. The nodes are shuffled, so that a number tells no degree."""
    names, joined = permutation(stream, nodes), np.zeros(nodes, np.int64)
    # An end of a uniform edge is a node with a chance in proportion to its degree.
    ends, size = np.empty(2 * len(ranks), np.int64), 0
    for node in range(attachments, nodes):
        earlier = size
        while size < earlier + attachments:
            other = ends[below(stream, 2 * earlier)] if earlier else size
            if joined[other] != node:
                joined[other], ends[2 * size], ends[2 * size + 1] = node, node, other
                ranks[size] = _rank(names[node], names[other])
                size += 1
    return size


@compiled
def _model_rb(stream: Ints, nodes: int, tightness: float, ranks: Ints) -> int:
    """Model RB at its threshold (Xu and Li 2000): cliques, of which random pairs get further edges."""
    if tightness == OPEN:
        tightness = uniform(stream, LEAST_TIGHTNESS, 1.0)
    cliques, names = int(np.rint(nodes**CLIQUE_EXPONENT)), permutation(stream, nodes)
    seen, size = empty_set(len(ranks)), 0
    # Clique c holds the nodes c, c + cliques, and so on.
    for node in range(nodes):
        for other in range(node % cliques, node, cliques):
            ranks[size] = _rank(names[node], names[other])
            size += 1
    rounds = int(cliques * math.log(nodes / cliques) / -math.log1p(-tightness))
    for _ in range(rounds if cliques > 1 else 0):
        first = below(stream, cliques)
        second = (first + 1 + below(stream, cliques - 1)) % cliques
        rows, columns = (nodes - 1 - first) // cliques + 1, (nodes - 1 - second) // cliques + 1
        for pair in sample(stream, rows * columns, int(tightness * rows * columns), False):
            ranks[size] = _rank(
                names[first + pair // columns * cliques], names[second + pair % columns * cliques]
            )
            if add_if_new(seen, ranks[size]):
                size += 1
    return size


@inlined
def _rank(node: int, other: int) -> int:
    high = max(node, other)
    return high * (high - 1) // 2 + min(node, other)


@compiled
def _ends(ranks: Ints) -> Ints:
    """Return a row for each edge, with its lower end first."""
    ends = np.empty((len(ranks), 2), np.int64)
    for edge in range(len(ranks)):
        high = int(1 + math.sqrt(1 + 8 * ranks[edge])) >> 1
        ends[edge, 0], ends[edge, 1] = ranks[edge] - (high * (high - 1) >> 1), high
    return ends


@compiled
def _degrees(nodes: int, ends: Ints) -> Ints:
    degrees = np.zeros(nodes, np.int64)
    for edge in range(len(ends)):
        degrees[ends[edge, 0]] += 1
        degrees[ends[edge, 1]] += 1
    return degrees


@compiled
def _least_degree(nodes: int, ends: Ints) -> int:
    least = nodes
    for degree in _degrees(nodes, ends):
        least = min(least, degree)
    return least


@compiled
def _is_connected(nodes: int, ends: Ints, first: int) -> bool:
    """Tell by union-find whether the nodes from `first` on are connected among themselves."""
    parents, parts = numbers_below(nodes), nodes - first
    for edge in range(len(ends)):
        if parts > 1 and ends[edge, 0] >= first:
            low, high = find_root(parents, ends[edge, 0]), find_root(parents, ends[edge, 1])
            parents[max(low, high)] = min(low, high)
            parts -= low != high
    return parts == 1


@compiled
def _adjacency(nodes: int, ends: Ints, units: Floats) -> tuple[Ints, Ints, Floats]:
    """Sort the arcs by tail and then head, in two passes of counting sort."""
    offsets, degrees = np.zeros(nodes + 1, np.int64), _degrees(nodes, ends)
    filled, placed = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    for node in range(nodes):
        filled[node] = placed[node] = offsets[node]
        offsets[node + 1] = offsets[node] + degrees[node]
    edges = np.empty(2 * len(ends), np.int64)
    for edge in range(len(ends)):
        for side in range(2):
            edges[filled[ends[edge, side]]] = 2 * edge + side
            filled[ends[edge, side]] += 1
    heads, arc_units = np.empty(len(edges), np.int64), np.empty(len(edges), np.float64)
    for place in range(len(edges)):
        edge, side = edges[place] >> 1, edges[place] & 1
        tail = ends[edge, 1 - side]
        heads[placed[tail]], arc_units[placed[tail]] = ends[edge, side], units[edge]
        placed[tail] += 1
    return offsets, heads, arc_units
