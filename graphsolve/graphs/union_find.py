"""Union-find for compiled loops. A root is its own parent."""

from graphsolve.graphs.weights import Ints
from graphsolve.jit import inlined


@inlined
def find_root(parents: Ints, node: int) -> int:
    """Return the root of a node's tree, halving the path to it."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
