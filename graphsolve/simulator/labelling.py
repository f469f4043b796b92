"""Label placement: each tag takes the best place by its point in which it covers no mark and no other tag.

The placement is greedy, in order of priority. In a picture, a tag that finds no room moves further out on a
leader line, and then shrinks. The web page gets a placement for each level of zoom, as a web map does.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsolve.scenes.types import Points, as_points
from graphsolve.simulator.drawing import Box, Drawing, Scaled, Stamps, Strokes, Tags
from graphsolve.simulator.lettering import text_width, wrapped

LINE_HEIGHT, LARGEST_ZOOM = 1.2, 256
# The size of letters in pixels, where there is room.
_SIZE = 13
_CELL = 5 * _SIZE
# In order of preference: on the point, below, above, right, left, and the corners.
_SIDES = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_DIRECTIONS = [(x / (math.hypot(x, y) or 1), y / (math.hypot(x, y) or 1)) for x, y in _SIDES]
# The lengths of leader lines, in letters. A short number on a leader would only add to the confusion.
_LEADERS, _NARROWEST_LED = (1.5, 3, 4.5, 6.5, 9), 2.8
# How far a mark reaches with its corners and outline, in radii.
_REACH = 1.3
_MOST_OBSTACLES, _FEW_TAGS = 20_000, 300
# The share of a picture that its tags may fill before they all shrink.
_COMFORTABLE_SHARE = 0.1
_ZOOMS = [LARGEST_ZOOM * 2 ** (-level / 2) for level in range(22, -1, -1)]

# Left, top, right and bottom, in pixels.
_Rectangle = tuple[float, float, float, float]
_Pair = tuple[float, float]
_ANYWHERE = (-math.inf, -math.inf, math.inf, math.inf)


class Tag(NamedTuple):
    """A placed tag. It begins `clearance` and then `leader` pixels `away` from its point."""

    since: int
    until: int
    point: _Pair
    lines: list[str]
    colour: str
    bold: bool
    size: float
    width: float
    away: _Pair
    clearance: Scaled
    leader: float
    # From where it begins to its centre.
    offset: _Pair
    # The least zoom at which it stands there, and the least at which it no longer does.
    zooms: _Pair = (0, 2 * LARGEST_ZOOM)

    def along(self, distance: float) -> _Pair:
        """Return the pixel that lies a distance beyond the clearance, at zoom 1."""
        (x, y), (across, down), reach = self.point, self.away, self.clearance.at() + distance
        return x + across * reach, y + down * reach

    def centre(self) -> _Pair:
        """Return the pixel in the middle of its text, at zoom 1."""
        x, y = self.along(self.leader)
        return x + self.offset[0], y + self.offset[1]


class _Taken:
    """Rectangles, filed in the cells of a grid."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[_Rectangle]] = defaultdict(list)

    def _keys(self, box: _Rectangle) -> Iterable[tuple[int, int]]:
        left, top, right, bottom = box
        columns = range(int(left // _CELL), int(right // _CELL) + 1)
        return product(columns, range(int(top // _CELL), int(bottom // _CELL) + 1))

    def add(self, box: _Rectangle) -> None:
        for key in self._keys(box):
            self._cells[key].append(box)

    def overlaps(self, box: _Rectangle) -> bool:
        left, top, right, bottom = box
        for key in self._keys(box):
            for other in self._cells.get(key, ()):
                if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                    return True
        return False


class _Wish(NamedTuple):
    """A tag that is yet to be placed. Its width and height are in letters, and its best side is first."""

    layer: Tags
    row: int
    point: _Pair
    lines: list[str]
    width: float
    height: float
    clearance: Scaled
    sides: list[int]

    def placed(self, side: int, size: float, leader: float) -> Tag:
        layer, (across, down) = self.layer, _SIDES[side]
        return Tag(
            int(layer.since[self.row]),
            int(layer.until[self.row]),
            self.point,
            self.lines,
            layer.colour,
            layer.bold,
            size,
            size * self.width,
            _DIRECTIONS[side],
            self.clearance,
            leader,
            (across * size * self.width / 2, down * size * self.height / 2),
        )


class _Sheet:
    """The room that is left at one zoom."""

    def __init__(self, marks: _Marks, zoom: float) -> None:
        self._zoom = zoom
        self._marks, self._tags = _Taken(), _Taken()
        for box in marks.squares(zoom):
            self._marks.add(box)

    def place(
        self,
        wish: _Wish,
        bounds: _Rectangle,
        size: float = _SIZE,
        leader: float = 0,
        over_marks: bool = False,
    ) -> Tag | None:
        """Take the first side that is free and inside the bounds, if any is."""
        x, y, clearance = (
            wish.point[0] * self._zoom,
            wish.point[1] * self._zoom,
            wish.clearance.at(self._zoom),
        )
        width, height = size * wish.width, size * wish.height
        for side in wish.sides:
            (across, down), (away_x, away_y) = _SIDES[side], _DIRECTIONS[side]
            left = x + away_x * (clearance + leader) + (across - 1) * width / 2
            top = y + away_y * (clearance + leader) + (down - 1) * height / 2
            box = left, top, left + width, top + height
            if left < bounds[0] or top < bounds[1] or box[2] > bounds[2] or box[3] > bounds[3]:
                continue
            if self._tags.overlaps(box) or (not over_marks and self._marks.overlaps(box)):
                continue
            # A leader takes dots along its way, too close for a tag to fit between them.
            reaches = [clearance + step * size for step in range(math.ceil(leader / size))]
            dots = [(x + away_x * reach, y + away_y * reach) * 2 for reach in reaches]
            if not any(map(self._tags.overlaps, dots)):
                for taken in (box, *dots):
                    self._tags.add(taken)
                return wish.placed(side, size, leader)
        return None


class _Marks:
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

    def squares(self, zoom: float) -> list[_Rectangle]:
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


def _side_orders(points: Points, drawing: Drawing) -> list[list[int]]:
    """Order the sides of each point so that those on which lines leave it come last."""
    places, rows_of_points = np.unique(_complex(points), return_inverse=True)
    penalties = np.tile(np.arange(len(_SIDES)) / 50, (len(places), 1))
    for lines in drawing.map:
        if isinstance(lines, Strokes) and len(lines.points) <= _MOST_OBSTACLES:
            for here, there in ((lines.points, lines.heads), (lines.heads, lines.points)):
                rows, found = _rows_in(places, here)
                spans = (there - here)[found]
                cosines = spans @ np.transpose(_DIRECTIONS) / np.maximum(np.hypot(*spans.T), 1e-9)[:, None]
                np.add.at(penalties, rows, lines.width.most * np.maximum(cosines, 0) ** 4)
    return list((penalties[rows_of_points, 1:].argsort(axis=1) + 1).tolist())


def _wishes(layer: Tags, drawing: Drawing, marks: _Marks) -> list[_Wish]:
    wishes = []
    facts = zip(layer.texts, marks.clearances(layer.points), _side_orders(layer.points, drawing), strict=True)
    for row, (text, clearance, sides) in enumerate(facts):
        lines = [text] if layer.centred else wrapped(text)
        width = max(text_width(line, layer.bold) for line in lines) + 0.3
        point, order = tuple(layer.points[row].tolist()), [0, *sides] if layer.centred else sides
        wishes.append(_Wish(layer, row, point, lines, width, LINE_HEIGHT * len(lines), clearance, order))
    return wishes


def _by_priority(drawing: Drawing, marks: _Marks) -> list[list[_Wish]]:
    return [
        _wishes(layer, drawing, marks) for layer in sorted(drawing.tags, key=lambda tags: not tags.urgent)
    ]


def _rectangle(box: Box, zoom: float, margin: float) -> _Rectangle:
    left, top, width, height = (zoom * value for value in box)
    return left - margin, top - margin, left + width + margin, top + height + margin


def _share(wishes: list[_Wish], size: float, bounds: _Rectangle) -> float:
    """Return the area of some tags as a share of all that there is."""
    left, top, right, bottom = bounds
    return sum(wish.width * wish.height for wish in wishes) * size**2 / ((right - left) * (bottom - top))


def for_picture(drawing: Drawing, smallest: float) -> list[Tag]:
    """Place tags at zoom 1, with letters of at least `smallest` pixels."""
    if not drawing.tags or smallest > _SIZE:
        return []
    marks, bounds = _Marks(drawing), _rectangle(drawing.window, 1, -3)
    sheet = _Sheet(marks, 1)
    placed: list[Tag] = []
    for waiting in _by_priority(drawing, marks):
        # A few tags scattered over a crowd would tell nothing.
        if _share(waiting, smallest, bounds) > 3 * _COMFORTABLE_SHARE and not waiting[0].layer.urgent:
            continue
        size = float(np.clip(math.sqrt(_COMFORTABLE_SHARE / _share(waiting, 1, bounds)), smallest, _SIZE))
        sizes = np.geomspace(size, smallest, 1 + math.ceil(math.log(size / smallest, 1.4))).tolist()
        tries = [(size, leader * size, False) for size in sizes for leader in (0, *_LEADERS)]
        if waiting[0].layer.urgent:
            tries.insert(1, (size, 0, True))
        for size, leader, over_marks in tries:
            tags = [
                None
                if leader and wish.width < _NARROWEST_LED
                else sheet.place(wish, bounds, size, leader, over_marks)
                for wish in waiting
            ]
            placed += filter(None, tags)
            waiting = [wish for wish, tag in zip(waiting, tags, strict=True) if tag is None]
    return placed


def for_page(drawing: Drawing, frame: Box) -> list[Tag]:
    """Place tags of one size at each level of zoom, until all have room. One that stays is listed once."""
    if not drawing.tags:
        return []
    marks = _Marks(drawing)
    wishes = [wish for layer in _by_priority(drawing, marks) for wish in layer]
    levels: list[tuple[float, list[Tag | None]]] = []
    for zoom in _ZOOMS[:: 1 if len(wishes) <= _FEW_TAGS else 2]:
        levels.append((zoom, _level(wishes, marks, zoom, _rectangle(frame, zoom, drawing.margin.at(zoom)))))
        if zoom > 1 and all(levels[-1][1]):
            break
    ends = [*(zoom for zoom, _ in levels[1:]), 2 * LARGEST_ZOOM]
    placed = []
    for history in zip(*(tags for _, tags in levels), strict=True):
        for tag, group in groupby(range(len(levels)), history.__getitem__):
            steps = list(group)
            if tag is not None:
                placed.append(tag._replace(zooms=(levels[steps[0]][0], ends[steps[-1]])))
    return placed


def _level(wishes: list[_Wish], marks: _Marks, zoom: float, bounds: _Rectangle) -> list[Tag | None]:
    crowded = len(wishes) > _FEW_TAGS and _share(wishes, _SIZE, bounds) > 0.5
    if crowded and not wishes[0].layer.urgent:
        return [None] * len(wishes)
    sheet = _Sheet(marks, zoom)

    def place(wish: _Wish) -> Tag | None:
        if crowded and not wish.layer.urgent:
            return None
        # Most screens have room beyond the bounds on two sides.
        tag = sheet.place(wish, bounds) or sheet.place(wish, _ANYWHERE)
        return sheet.place(wish, bounds, over_marks=True) if tag is None and wish.layer.urgent else tag

    return list(map(place, wishes))
