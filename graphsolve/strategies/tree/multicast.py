"""Multicast trees from Steiner trees, which ignore the limit and so give a bound."""

from __future__ import annotations

import numpy as np
from scipy.sparse.csgraph import dijkstra

from graphsolve.encodings.tree.arcs import tree_within
from graphsolve.search import Search, SubSearch
from graphsolve.strategies.tree import steiner
from graphsolve.strategies.tree.start import ways_back
from graphsolve.tasks.solutions import Tree
from graphsolve.tasks.tree import Multicast, SteinerTree


def relax(problem: Multicast, search: Search[Tree]) -> None:
    """Solve the Steiner problem on the nodes that are near enough, and repair each tree that it gives."""
    graph = problem.graph
    distances, parents = dijkstra(graph.matrix, indices=problem.source, return_predecessors=True)
    onward = dijkstra(graph.matrix.T, indices=problem.targets, min_only=True)
    timely = distances + onward <= problem.limit
    kept = timely[graph.tails] & timely[graph.heads]
    near = graph.with_edges(graph.tails[kept], graph.heads[kept], graph.weights[kept])

    def repair(tree: Tree) -> Tree:
        """Add shortest paths to the deepest targets, ever more at a time, until none is late."""
        pairs, batch = tree.steps, 1.0
        while True:
            tree = tree_within(problem, pairs)
            depths = problem.depths(tree.steps)
            late = sorted(
                (t for t in problem.targets.tolist() if depths[t] > problem.limit), key=depths.__getitem__
            )
            if not late:
                return tree
            pairs, batch = (
                np.concatenate([pairs, ways_back(parents, np.array(late[-int(batch) :]))]),
                1.5 * batch,
            )

    relaxed = SteinerTree(near, problem.targets, problem.source)
    steiner.solve(relaxed, SubSearch(search, relaxed, repair, exact=True))
