"""Neighbours among many points, found without a distance matrix."""

from __future__ import annotations

import numpy as np
from scipy.spatial import Delaunay, KDTree

from graphsolve.encodings.routes.arcs import Arcs
from graphsolve.tasks.graph import Graph
from graphsolve.tasks.points import PointGraph
from graphsolve.tasks.weights import Floats

_NEAREST = 5
# The norm that orders pairs as each kind of metric does.
_NORMS = {"EUC": 2, "CEI": 2, "ATT": 2, "MAN": 1, "MAX": np.inf}


def neighbourhood(graph: PointGraph) -> tuple[Floats, Arcs, float]:
    """Return points in space that stand in for the metric, edges worth trying, and a bound in units."""
    points, nodes = graph.coordinates, np.arange(graph.node_count)[:, None]
    if graph.metric == "GEO":
        north, east = np.radians(np.trunc(points) + (points - np.trunc(points)) / 0.6).T
        points = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    norm = _NORMS.get(graph.metric[:3])
    nearest = KDTree(points).query(points, _NEAREST + 1, p=norm or 2)[1]
    # Each row holds the point itself or a copy of it, and then its two nearest neighbours.
    bound = 0.0 if norm is None else float(graph.between(nodes, nearest[:, :3]).sum()) / 2
    pairs = [np.column_stack([nodes.repeat(_NEAREST + 1), nearest.ravel()])]
    if points.shape[1] == 2:
        # Nearest neighbours alone never lead out of a cluster. The jitter parts copies and bends lines.
        spread = 1e-6 * (np.ptp(points) or 1)
        jitter = np.random.default_rng(0).normal(0, spread, points.shape)
        triangles = Delaunay(points - points.mean(axis=0) + jitter).simplices
        pairs += [triangles[:, :2], triangles[:, 1:], triangles[:, ::2]]
    distinct = Graph(len(points), *np.concatenate(pairs).T)
    table = np.pad(points, [(0, 0), (0, 3 - points.shape[1])])
    lengths = np.linalg.norm(table[distinct.tails] - table[distinct.heads], axis=1)
    return np.ascontiguousarray(table), Arcs(len(points), distinct.tails, distinct.heads, lengths), bound
