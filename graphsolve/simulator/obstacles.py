"""What a label must keep clear of: marks, the lines that leave its point, and rectangles that are taken."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from graphsolve.scenes.types import Points, as_points
from graphsolve.simulator.drawing import Drawing, Scaled, Stamps, Strokes

# In order of preference: on the point, below, above, right, left, and the corners.
SIDES = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
DIRECTIONS = [(x / (math.hypot(x, y) or 1), y / (math.hypot(x, y) or 1)) for x, y in SIDES]
# How far a mark reaches with its corners and outline, in radii.
_REACH = 1.3
# A larger layer is ignored, as it leaves no room anyway.
_MOST_OBSTACLES = 20_000
# In pixels: about as wide as a label.
_CELL = 64

# Left, top, right and bottom, in pixels.
Rectangle = tuple[float, float, float, float]


class SpatialHash:
    """Rectangles, filed in the cells of a grid."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[Rectangle]] = defaultdict(list)

    def _keys(self, box: Rectangle) -> Iterable[tuple[int, int]]:
        left, top, right, bottom = box
        columns = range(int(left // _CELL), int(right // _CELL) + 1)
        return product(columns, range(int(top // _CELL), int(bottom // _CELL) + 1))

    def add(self, box: Rectangle) -> None:
        for key in self._keys(box):
            self._cells[key].append(box)

    def overlaps(self, box: Rectangle) -> bool:
        left, top, right, bottom = box
        for key in self._keys(box):
            for other in self._cells.get(key, ()):
                if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                    return True
        return False


class Obstacles:
    """Each place that ever has a mark, with the fields of its greatest reach."""

    def __init__(self, drawing: Drawing) -> None:
        layers = [
            items
            for items in drawing.map
            if isinstance(items, Stamps) and not items.carried and len(items.points) <= _MOST_OBSTACLES
        ]
        self._places = np.unique(_complex(np.concatenate([as_points(()), *(each.points for each in layers)])))
        self._reaches = np.zeros((len(self._places), 3))
        for items in layers:
            rows, _ = _rows_in(self._places, items.points)
            self._reaches[rows] = np.maximum(self._reaches[rows], items.radius.times(_REACH))

    def squares(self, zoom: float) -> list[Rectangle]:
        """Return the largest square within the reach of each."""
        rate, least, most = self._reaches.T
        half = 0.7 * np.clip(rate * zoom, least, most)
        x, y = zoom * self._places.real, zoom * self._places.imag
        return list(map(tuple, np.column_stack((x - half, y - half, x + half, y + half)).tolist()))

    def clearances(self, points: Points) -> list[Scaled]:
        """Return how far a tag must stand from each point."""
        clearances = np.tile(Scaled.fixed(2.0), (len(points), 1))
        rows, found = _rows_in(self._places, points)
        clearances[found] = np.maximum(self._reaches[rows], clearances[found])
        return [Scaled(*fields) for fields in clearances.tolist()]


def _complex(points: Points) -> NDArray[np.complex128]:
    return np.asarray(points[:, 0] + 1j * points[:, 1])


def _rows_in(places: NDArray[np.complex128], points: Points) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Find points among sorted places. Return the rows of those that are there, and which those are."""
    found = np.isin(_complex(points), places)
    return np.searchsorted(places, _complex(points[found])), found


def side_orders(points: Points, drawing: Drawing) -> list[list[int]]:
    """Order the sides of each point so that those on which lines leave it come last."""
    places, rows_of_points = np.unique(_complex(points), return_inverse=True)
    penalties = np.tile(np.arange(len(SIDES)) / 50, (len(places), 1))
    for lines in drawing.map:
        if isinstance(lines, Strokes) and len(lines.points) <= _MOST_OBSTACLES:
            for here, there in ((lines.points, lines.heads), (lines.heads, lines.points)):
                rows, found = _rows_in(places, here)
                spans = (there - here)[found]
                cosines = spans @ np.transpose(DIRECTIONS) / np.maximum(np.hypot(*spans.T), 1e-9)[:, None]
                np.add.at(penalties, rows, lines.width.most * np.maximum(cosines, 0) ** 4)
    return list((penalties[rows_of_points, 1:].argsort(axis=1) + 1).tolist())
