"""Minimum spanning trees and arborescences."""

from __future__ import annotations

import heapq
from typing import Any

import numpy as np

from graphsolve.encodings.routes.arcs import Arcs
from graphsolve.search import Job, Search
from graphsolve.strategies.routes.exact import confirm, confirmation
from graphsolve.tasks.arrays import component_labels
from graphsolve.tasks.graph import Graph
from graphsolve.tasks.solutions import Tree
from graphsolve.tasks.tree import TreeProblem
from graphsolve.tasks.weights import Floats, Ints

UNREACHABLE = "the graph does not join all the nodes that the tree must hold"
# A larger directed graph goes to a job, which the time limit can stop.
_MOST_ARCS_HERE = 100_000
_FEWEST_EDGES_TO_THIN, _SAMPLE = 20_000, 4096
# In edges per node.
_DENSE, _LIGHT = 8, 1.5


def plan(problem: TreeProblem, search: Search[Tree]) -> list[Job]:
    """Solve in polynomial time. A named back end then gets the edges that the cycle rule leaves."""
    if problem.graph.directed and problem.graph.edge_count > _MOST_ARCS_HERE:
        return [Job(f"{__name__}:solve", threads=search.settings.threads)]
    method = _span(problem, search)
    return [] if search.settled else [confirmation(search, _graph_of_best(problem, search), method)]


def solve(problem: TreeProblem, search: Search[Tree]) -> None:
    """Do all that `plan` and its job would."""
    method = _span(problem, search)
    if not search.settled:
        confirm(problem, search, search.settings.backend, _graph_of_best(problem, search), method)


def spanning_forest(graph: Graph) -> Ints:
    """Return the pairs of a minimum spanning forest."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    if graph.edge_count > max(_FEWEST_EDGES_TO_THIN, _DENSE * graph.node_count):
        graph = _thinned(graph)
    matrix = graph.edge_matrix
    if not matrix.data.all():
        # scipy takes a weight of 0 for no edge.
        matrix = matrix.copy()
        matrix.data[matrix.data == 0] = np.finfo(float).tiny
    forest = minimum_spanning_tree(matrix)
    return np.column_stack([np.arange(graph.node_count).repeat(np.diff(forest.indptr)), forest.indices])


def lightest_links(nodes: int, tails: Ints, heads: Ints, lengths: Floats) -> Ints:
    """Return the numbers of the edges of a minimum spanning forest, shortest first. Edges may be parallel."""
    order = np.argsort(lengths, kind="stable")
    # With ranks for weights, each edge of the forest says which it is.
    ranked = Graph(nodes, tails[order], heads[order], np.arange(1, len(order) + 1))
    ranks: Ints = ranked.weights_between(*spanning_forest(ranked).T)[0]
    return order[np.sort(ranks) - 1]


def _thinned(graph: Graph) -> Graph:
    """Sorting is most of Kruskal's work, so drop the heavy edges whose ends the light ones already join."""
    tails, heads, weights = graph.tails, graph.heads, graph.weights
    sample = weights[:: len(weights) // _SAMPLE]
    light = weights <= np.quantile(sample, _LIGHT * graph.node_count / len(weights))
    labels = component_labels(graph.node_count, tails[light], heads[light]).astype(np.int32)
    kept = np.flatnonzero(light | (labels[tails] != labels[heads]))
    return graph.with_edges(tails[kept], heads[kept], weights[kept])


def _span(problem: TreeProblem, search: Search[Tree]) -> str:
    graph = problem.graph
    method = "edmonds" if graph.directed else "kruskal"
    pairs = _arborescence(Arcs.of(graph), problem.root) if graph.directed else spanning_forest(graph)
    if len(pairs) < graph.node_count - 1:
        search.prove_infeasible(method, UNREACHABLE)
        return method
    search.offer(Tree(pairs), method)
    if search.settings.backend == "auto":
        search.prove_exhausted(method)
    return method


def _graph_of_best(problem: TreeProblem, search: Search[Any]) -> Graph:
    assert search.best is not None
    tails, heads = search.best.steps.T
    return problem.graph.with_edges(tails, heads, problem.graph.weights_between(tails, heads)[0])


def _arborescence(arcs: Arcs, root: int) -> Ints:
    """Return the pairs of a lightest arborescence, or none. This is Edmonds' algorithm, in Tarjan's form.

    Each group of nodes takes its lightest entering arc, and the groups on a cycle become a new group.
    """
    tails, heads = arcs.tails.tolist(), arcs.heads.tolist()
    entering: list[list[tuple[Any, int]]] = [[] for _ in range(arcs.nodes)]
    order = np.argsort(arcs.units, kind="stable")
    for weight, arc in zip(arcs.units[order].tolist(), order.tolist(), strict=True):
        entering[heads[arc]].append((weight, arc))
    # `paid` comes off every weight in a group's heap. `above` is the next larger group, `top` a short cut.
    paid, top, above = [0] * arcs.nodes, list(range(arcs.nodes)), {}
    taken: dict[int, int] = {}
    rooted = {root}

    def group_of(node: int) -> int:
        while top[node] != node:
            top[node] = top[top[node]]
            node = top[node]
        return node

    for start in range(arcs.nodes):
        group = group_of(start)
        trail: list[int] = []
        while group not in rooted:
            if group in taken:
                cycle = [trail.pop()]
                while cycle[-1] != group:
                    cycle.append(trail.pop())
                group, largest = len(top), max(cycle, key=lambda member: len(entering[member]))
                top.append(group)
                paid.append(paid[largest])
                entering.append(entering[largest])
                for member in cycle:
                    top[member] = above[member] = group
                    for weight, arc in entering[member] if member != largest else ():
                        heapq.heappush(entering[group], (weight - paid[member] + paid[group], arc))
            heap = entering[group]
            while heap and group_of(tails[heap[0][1]]) == group:
                heapq.heappop(heap)
            if not heap:
                return np.zeros((0, 2), np.int64)
            paid[group], taken[group] = heapq.heappop(heap)
            trail.append(group)
            group = group_of(tails[taken[group]])
        rooted.update(trail)
    # From the largest group down, an arc into a group replaces those of the smaller groups around its head.
    chosen = []
    for group in reversed(range(len(top))):
        if group in taken:
            chosen.append(taken[group])
            inner = heads[taken[group]]
            while inner != group:
                del taken[inner]
                inner = above[inner]
    return arcs.table()[chosen]
