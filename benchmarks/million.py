"""Time a shortest path and an MST on a million edges beside scipy: `python -m benchmarks.million`.

graphsolve's time covers construction, solving and verification. Given arrays, scipy's covers its matrix.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

import graphsolve

EDGES = 1_000_000
REPEATS = 5


def fastest(work: Callable[[], Any]) -> tuple[float, Any]:
    """Return the best of a few wall times, and the answer."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def compare(nodes: int, form: str) -> None:
    """Print both tasks' times on one connected random graph without parallel arcs."""
    rng = np.random.default_rng(0)
    ring = np.arange(nodes) * nodes + np.roll(np.arange(nodes), 1)
    keys = rng.permutation(np.union1d(ring, rng.integers(nodes**2, size=EDGES - nodes)))
    tails, heads, weights = keys // nodes, keys % nodes, rng.integers(1, 1000, len(keys))

    def build() -> Any:
        return csr_array((weights, (tails, heads)), shape=(nodes, nodes))

    given = build() if form == "matrix" else (tails, heads, weights)
    matrix = (lambda: given) if form == "matrix" else build
    contests = {
        "shortest-path": (
            lambda: dijkstra(matrix(), indices=0, return_predecessors=True)[0][1],
            lambda: graphsolve.solve(graphsolve.ShortestPath(given, 0, 1, directed=True)).objective,
        ),
        "mst": (
            lambda: minimum_spanning_tree(matrix()).sum(),
            lambda: graphsolve.solve(graphsolve.MST(given, directed=False)).objective,
        ),
    }
    for task, works in contests.items():
        (theirs, expected), (ours, found) = map(fastest, works)
        assert found == expected
        print(f"{task:15}{nodes:8}  {form:8}{theirs:9.3f}{ours:14.3f}{ours / theirs:7.2f}")


if __name__ == "__main__":
    print(f"{'task':15}{'nodes':>8}  {'given':8}{'scipy s':>9}{'graphsolve s':>14}{'ratio':>7}")
    for nodes in (20_000, 200_000):
        for form in ("matrix", "arrays"):
            compare(nodes, form)
