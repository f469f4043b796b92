"""Random connected planar painter problems."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import Delaunay

from graphsolve.errors import InputError
from graphsolve.tasks.painter.problem import MAX_ROOMS

_ROOMS_PER_SOURCE = 12
_DEFAULT_DENSITY = 0.2


def random_rooms(
    rooms: int, seed: int, options: Mapping[str, Any], edges: int | None = None
) -> tuple[NDArray[np.int64], int, list[int], dict[int, tuple[float, float]]]:
    """Return edges, start, sources and positions.

    The options are `sources`, their number, and `density`, from 0 for a tree to 1 for a triangulation.
    A number of `edges` takes the place of the density.
    """
    if unknown := options.keys() - {"sources", "density"}:
        raise InputError(f"the painter generator takes sources and density, not {', '.join(sorted(unknown))}")
    try:
        source_count = int(options.get("sources", max(1, rooms // _ROOMS_PER_SOURCE)))
        density = float(options.get("density", _DEFAULT_DENSITY))
    except TypeError, ValueError:
        raise InputError("sources must be a whole number, and density a number from 0 to 1") from None
    if not 1 <= source_count <= rooms <= MAX_ROOMS or not 0 <= density <= 1:
        raise InputError(
            f"expected 1 to {MAX_ROOMS:,} rooms, 1 to that many sources, and a density from 0 to 1"
        )

    random = np.random.default_rng(seed)
    side = int(np.ceil(np.sqrt(rooms)))
    # One room in each cell of a grid, so that no two are drawn on top of each other.
    cells = np.column_stack(np.divmod(np.arange(rooms), side)[::-1])
    points = ((cells + random.uniform(0.15, 0.85, (rooms, 2))) / side).round(7)
    candidates = _triangulation(points)
    lengths = np.linalg.norm(points[candidates[:, 0]] - points[candidates[:, 1]], axis=1)
    # Doors mostly join near rooms.
    ranks = np.argsort(np.argsort(lengths * random.uniform(1, 3, len(lengths))))
    tree = minimum_spanning_tree(coo_array((ranks + 1, candidates.T), shape=(rooms, rooms)))
    chosen = np.isin(ranks + 1, tree.data)
    spare = np.flatnonzero(~chosen)
    further = round(density * len(spare)) if edges is None else edges - (rooms - 1)
    chosen[spare[np.argsort(ranks[spare])][:further]] = True
    sources = random.choice(rooms, source_count, replace=False).tolist()
    return candidates[chosen], sources[0], sources, dict(enumerate(map(tuple, points.tolist())))


def _triangulation(points: NDArray[np.float64]) -> NDArray[np.int64]:
    if len(points) < 4:
        return np.column_stack(np.triu_indices(len(points), 1))
    first, others = Delaunay(points).vertex_neighbor_vertices
    pairs = np.column_stack([np.repeat(np.arange(len(points)), np.diff(first)), others])
    edges: NDArray[np.int64] = pairs[pairs[:, 0] < pairs[:, 1]]
    return edges
