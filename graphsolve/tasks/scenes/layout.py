"""Where nodes stand when the file does not say."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphsolve.tasks.scenes.types import Points

MOST_NAMED_NODES = 5000
# Kamada and Kawai's springs join every pair, so only small graphs get them.
_MOST_FOR_SPRINGS = 300
_PIVOTS = 30
_ASPECT = 1.45
_SPREADING_WORK = 600_000


def arrange(count: int, tails: ArrayLike, heads: ArrayLike, lengths: ArrayLike | None = None) -> Points:
    """Place nodes so that distances on the page follow those in the graph, and nodes do not overlap."""
    if count <= 3:
        return np.array([(0, 0), (1, 0), (0.5, 0.8)], np.float64)[:count]
    distances = _distances_from_pivots(count, np.asarray(tails, int), np.asarray(heads, int), lengths)
    points = _project(distances)
    # Nodes with the same neighbours fall on one point, where no force could part them.
    points += np.random.default_rng(0).normal(0, 0.2 / np.sqrt(count), points.shape)
    if count <= _MOST_FOR_SPRINGS:
        points = _relax(points, distances)
    return _spread(_landscape(points))


def spacing_of(points: Points) -> float:
    """Return the distance to the nearest neighbour that most nodes have at least."""
    from scipy.spatial import KDTree

    distinct = np.unique(points[:, 0] + 1j * points[:, 1]).view(np.float64).reshape(-1, 2)
    if len(distinct) < 2:
        return 1
    return float(np.quantile(KDTree(distinct).query(distinct, [2])[0], 0.2))


def _distances_from_pivots(count: int, tails: Any, heads: Any, lengths: ArrayLike | None) -> Points:
    """Return a row of distances for each of a few nodes far apart, or for every node of a small graph."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, dijkstra

    def matrix() -> Any:
        return csr_array((weights, (tails, heads)), shape=(count + 1, count + 1))

    weights = np.ones(len(tails)) if lengths is None else np.asarray(lengths, np.float64)
    weights = np.maximum(weights / (weights.max(initial=0) or 1), 1e-3)
    # One more node, which is not drawn, holds the components together.
    firsts = np.unique(connected_components(matrix(), directed=False)[1][:count], return_index=True)[1]
    tails, heads = np.append(tails, firsts), np.append(heads, np.full(len(firsts), count))
    weights = np.append(weights, np.ones(len(firsts)))
    joined = matrix().maximum(matrix().T)
    if count <= _MOST_FOR_SPRINGS:
        return np.asarray(dijkstra(joined)[:count, :count])
    rows, nearest = [], np.full(count, np.inf)
    for _ in range(_PIVOTS):
        rows.append(dijkstra(joined, indices=nearest.argmax())[:count])
        nearest = np.minimum(nearest, rows[-1])
    return np.array(rows)


def _project(distances: Points) -> Points:
    """Multidimensional scaling from pivots."""
    squares = distances**2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    points = squares.T @ np.linalg.eigh(squares @ squares.T)[1][:, -2:]
    return np.asarray(points / np.abs(points).max())


def _relax(points: Points, distances: Points) -> Points:
    import networkx as nx

    placed = nx.kamada_kawai_layout(
        nx.empty_graph(len(points)),
        dist={node: dict(enumerate(row)) for node, row in enumerate(distances.tolist())},
        pos=dict(enumerate(points * distances.max() / 2)),
    )
    return np.array(list(placed.values()))


def _landscape(points: Points) -> Points:
    """Turn the long side across, and stretch it towards the shape of the picture."""
    points = points - points.mean(axis=0)
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    width, height = np.ptp(points, axis=0)
    stretch = np.clip(_ASPECT * height / width, 0.6, _ASPECT)
    return np.asarray(points * (stretch, 1) / (width * stretch))


def _spread(points: Points) -> Points:
    """Push each node away from those that stand too close."""
    from scipy.spatial import KDTree

    count = len(points)
    room = 0.75 / np.sqrt(_ASPECT * (count + 8))
    for _ in range(min(60, _SPREADING_WORK // count)):
        gaps, others = KDTree(points).query(points, [2, 3, 4])
        push = np.maximum(room - gaps, 0) / np.maximum(gaps, 1e-12)
        points = points + 0.45 * ((points[:, None] - points[others]) * push[..., None]).sum(axis=1)
    return points
