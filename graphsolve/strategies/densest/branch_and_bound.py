"""Branch and bound for the densest set of limited size.

Each edge between two undecided nodes is split between them. A node's load is its shares and its edges to
chosen nodes, so the heaviest loads bound the edges that can be added. Evening them out gives the LP bound:
this fractional orientation is the dual of the LP of Charikar (2000).
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from graphsolve.graphs.graph import Graph
from graphsolve.graphs.weights import Ints
from graphsolve.jit import compiled
from graphsolve.tasks.fixings import NO_NODES

Statuses = NDArray[np.int8]

# The stack holds a status for every node at every depth.
MOST_NODES = 5_000
_EDGE = 256
_SWEEPS = 2
_EDGE_VISITS = 400_000
_FREE, _IN, _OUT = range(3)
_PRUNED, _BETTER, _AGAIN = -1, -2, -3
# The rows of the working memory.
_LOAD, _INNER, _OPEN, _SORTED, _OPEN_EDGES, _LEAST = range(6)


class DenseSearch:
    """When `steps()` ends, no set of at most `most` nodes is denser than `best`.

    Only sets that hold the `fixed` nodes count and, if those are to stay `connected`, only connected ones.
    """

    def __init__(
        self, graph: Graph, most: int, best: Fraction, fixed: Ints = NO_NODES, connected: bool = False
    ) -> None:
        self.best = best
        self._graph, self._most, self._fixed, self._connected = graph, most, fixed, connected

    def steps(self) -> Iterator[Ints | None]:
        """Yield each set that beats `best`, and None now and then. The caller raises `best`."""
        graph, size = self._graph, self._graph.node_count
        edges = np.column_stack([graph.tails, graph.heads, np.full(graph.edge_count, _EDGE // 2)])
        stack = np.zeros((size + 2, size), np.int8)
        stack[0, self._fixed] = _IN
        memory = np.zeros((6, max(size + 1, len(edges))), np.int64)
        top, steps = 0, 1 + _EDGE_VISITS // (len(edges) + 1)
        while top >= 0:
            needed = np.arange(self._most + 1) * self.best.numerator // self.best.denominator + 1
            # A set gets denser without a node of few neighbours, but only a leaf is sure to connect nothing.
            memory[_LEAST, :size] = min(needed[1], 2) if self._connected else needed[1]
            memory[_LEAST, self._fixed] = 0
            top, better = _advance(edges, needed, stack, top, memory, steps, self._connected)
            yield np.flatnonzero(stack[top] == _IN) if better else None


@compiled
def _advance(
    edges: Ints, needed: Ints, stack: Statuses, top: int, memory: Ints, steps: int, connected: bool
) -> tuple[int, bool]:
    for _ in range(steps):
        node = _examine(edges, needed, stack[top], memory, connected)
        if node == _BETTER:
            return top, True
        if node == _PRUNED:
            top -= 1
            if top < 0:
                break
        elif node != _AGAIN:
            for each in range(stack.shape[1]):
                stack[top + 1, each] = stack[top, each]
            stack[top, node], stack[top + 1, node] = _OUT, _IN
            top += 1
    return top, False


@compiled
def _examine(edges: Ints, needed: Ints, status: Statuses, memory: Ints, connected: bool) -> int:
    """Decide what nodes can be decided, and return the one to branch on or a verdict.

    A set of `s` nodes needs `needed[s]` edges, and each node the chosen neighbours in the row `_LEAST`.
    A `connected` set grows only by branching on a neighbour.
    """
    load, inner, open_degree = memory[_LOAD], memory[_INNER], memory[_OPEN]
    ranked, open_edges = memory[_SORTED], memory[_OPEN_EDGES]
    size, open_count = len(status), 0
    for node in range(size):
        load[node] = inner[node] = open_degree[node] = 0
    for edge in range(len(edges)):
        tail, head = edges[edge, 0], edges[edge, 1]
        inner[tail] += status[head] == _IN
        inner[head] += status[tail] == _IN
        open_degree[tail] += status[head] == _FREE
        open_degree[head] += status[tail] == _FREE
        # The edge is kept if both ends are free. An `if` here could not be predicted.
        open_edges[open_count] = edge
        open_count += status[tail] | status[head] == _FREE
    chosen = total = 0
    changed = False
    for node in range(size):
        too_few = inner[node] + open_degree[node] < memory[_LEAST, node]
        if status[node] == _IN:
            if too_few:
                return _PRUNED
            chosen += 1
            total += inner[node] * _EDGE // 2
        elif status[node] == _FREE and too_few:
            status[node], changed = _OUT, True
        load[node] = inner[node] * _EDGE
    if chosen >= len(needed):
        return _PRUNED
    if total >= needed[chosen] * _EDGE:
        return _BETTER
    if changed:
        return _AGAIN
    for place in range(open_count):
        edge = open_edges[place]
        load[edges[edge, 0]] += edges[edge, 2]
        load[edges[edge, 1]] += _EDGE - edges[edge, 2]
    for _ in range(_SWEEPS):
        for place in range(open_count):
            edge = open_edges[place]
            tail, head, share = edges[edge, 0], edges[edge, 1], edges[edge, 2]
            shift = min(max((load[head] - load[tail]) >> 1, -share), _EDGE - share)
            edges[edge, 2] += shift
            load[tail] += shift
            load[head] -= shift
    free = 0
    for node in range(size):
        if status[node] == _FREE:
            place = free
            while place and ranked[place - 1] < load[node]:
                ranked[place] = ranked[place - 1]
                place -= 1
            ranked[place] = load[node]
            free += 1
    ranked[free] = -_EDGE * len(edges)
    lightest_in, heaviest_out = 1 << 60, -(1 << 60)
    for added in range(1, min(free, len(needed) - 1 - chosen) + 1):
        total += ranked[added - 1]
        slack = total - needed[chosen + added] * _EDGE
        if slack >= 0:
            lightest_in = min(lightest_in, ranked[added - 1] - slack)
            heaviest_out = max(heaviest_out, ranked[added] + slack)
    if lightest_in == 1 << 60:
        return _PRUNED
    branch, strongest = _PRUNED, -1
    for node in range(size):
        if status[node] == _FREE:
            if load[node] < lightest_in or (load[node] > heaviest_out and not connected):
                status[node], changed = _OUT if load[node] < lightest_in else _IN, True
            strength = inner[node] + open_degree[node]
            if strength > strongest and (inner[node] or not connected):
                branch, strongest = node, strength
    return _AGAIN if changed else branch
