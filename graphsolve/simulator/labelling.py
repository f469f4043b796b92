"""Label placement: each tag takes the best place by its point in which it covers no mark and no other tag.

The placement is greedy, in order of priority. In a picture, a tag that finds no room moves further out on a
leader line, and then shrinks. The web page gets a placement for each level of zoom, as a web map does.
"""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np

from graphsolve.simulator.drawing import Box, Drawing, Scaled, Tags
from graphsolve.simulator.lettering import text_width, wrapped
from graphsolve.simulator.obstacles import DIRECTIONS, SIDES, Obstacles, Rectangle, SpatialHash, side_orders

LINE_HEIGHT, LARGEST_ZOOM = 1.2, 256
# The size of letters in pixels, where there is room.
_SIZE = 13
# The lengths of leader lines, in letters. A short number on a leader would only add to the confusion.
_LEADERS, _NARROWEST_LED = (1.5, 3, 4.5, 6.5, 9), 2.8
# More tags than this get fewer levels of zoom, and none at a level that they would crowd.
_FEW_TAGS = 300
# The share of a picture that its tags may fill before they all shrink.
_COMFORTABLE_SHARE = 0.1
# The levels of zoom, half an octave apart.
_ZOOMS = [LARGEST_ZOOM * 2 ** (-level / 2) for level in range(22, -1, -1)]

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


class _Unplaced(NamedTuple):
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
        layer, (across, down) = self.layer, SIDES[side]
        return Tag(
            int(layer.since[self.row]),
            int(layer.until[self.row]),
            self.point,
            self.lines,
            layer.colour,
            layer.bold,
            size,
            size * self.width,
            DIRECTIONS[side],
            self.clearance,
            leader,
            (across * size * self.width / 2, down * size * self.height / 2),
        )


class _Sheet:
    """The room that is left at one zoom."""

    def __init__(self, marks: Obstacles, zoom: float) -> None:
        self._zoom = zoom
        self._marks, self._tags = SpatialHash(), SpatialHash()
        for box in marks.squares(zoom):
            self._marks.add(box)

    def place(
        self,
        unplaced: _Unplaced,
        bounds: Rectangle,
        size: float = _SIZE,
        leader: float = 0,
        over_marks: bool = False,
    ) -> Tag | None:
        """Take the first side that is free and inside the bounds, if any is."""
        x, y, clearance = (
            unplaced.point[0] * self._zoom,
            unplaced.point[1] * self._zoom,
            unplaced.clearance.at(self._zoom),
        )
        width, height = size * unplaced.width, size * unplaced.height
        for side in unplaced.sides:
            (across, down), (away_x, away_y) = SIDES[side], DIRECTIONS[side]
            left = x + away_x * (clearance + leader) + (across - 1) * width / 2
            top = y + away_y * (clearance + leader) + (down - 1) * height / 2
            box = left, top, left + width, top + height
            if left < bounds[0] or top < bounds[1] or box[2] > bounds[2] or box[3] > bounds[3]:
                continue
            if self._tags.overlaps(box) or (not over_marks and self._marks.overlaps(box)):
                continue
            # A leader takes dots along its way, too close for a tag to fit between them.
            reaches = [clearance + step * size for step in range(math.ceil(leader / size))]
            spots = [(x + away_x * reach, y + away_y * reach) for reach in reaches]
            dots = [(dot_x, dot_y, dot_x, dot_y) for dot_x, dot_y in spots]
            if not any(map(self._tags.overlaps, dots)):
                for taken in (box, *dots):
                    self._tags.add(taken)
                return unplaced.placed(side, size, leader)
        return None


def _unplaced(layer: Tags, drawing: Drawing, marks: Obstacles) -> list[_Unplaced]:
    pending = []
    facts = zip(layer.texts, marks.clearances(layer.points), side_orders(layer.points, drawing), strict=True)
    for row, (text, clearance, sides) in enumerate(facts):
        lines = [text] if layer.centred else wrapped(text)
        width = max(text_width(line, layer.bold) for line in lines) + 0.3
        point, order = tuple(layer.points[row].tolist()), [0, *sides] if layer.centred else sides
        pending.append(_Unplaced(layer, row, point, lines, width, LINE_HEIGHT * len(lines), clearance, order))
    return pending


def _by_priority(drawing: Drawing, marks: Obstacles) -> list[list[_Unplaced]]:
    return [
        _unplaced(layer, drawing, marks) for layer in sorted(drawing.tags, key=lambda tags: not tags.urgent)
    ]


def _rectangle(box: Box, zoom: float, margin: float) -> Rectangle:
    left, top, width, height = (zoom * value for value in box)
    return left - margin, top - margin, left + width + margin, top + height + margin


def _share(pending: list[_Unplaced], size: float, bounds: Rectangle) -> float:
    """Return the area of some tags as a share of all that there is."""
    left, top, right, bottom = bounds
    return (
        sum(unplaced.width * unplaced.height for unplaced in pending)
        * size**2
        / ((right - left) * (bottom - top))
    )


def for_picture(drawing: Drawing, smallest: float) -> list[Tag]:
    """Place tags at zoom 1, with letters of at least `smallest` pixels."""
    if not drawing.tags or smallest > _SIZE:
        return []
    marks, bounds = Obstacles(drawing), _rectangle(drawing.window, 1, -3)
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
            rest = []
            for unplaced in waiting:
                may_try = not leader or unplaced.width >= _NARROWEST_LED
                if may_try and (tag := sheet.place(unplaced, bounds, size, leader, over_marks)):
                    placed.append(tag)
                else:
                    rest.append(unplaced)
            waiting = rest
    return placed


def for_page(drawing: Drawing, frame: Box) -> list[Tag]:
    """Place tags of one size at each level of zoom, until all have room. One that stays is listed once."""
    if not drawing.tags:
        return []
    marks = Obstacles(drawing)
    pending = [unplaced for layer in _by_priority(drawing, marks) for unplaced in layer]
    levels: list[tuple[float, list[Tag | None]]] = []
    for zoom in _ZOOMS if len(pending) <= _FEW_TAGS else _ZOOMS[::2]:
        levels.append((zoom, _level(pending, marks, zoom, _rectangle(frame, zoom, drawing.margin.at(zoom)))))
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


def _level(pending: list[_Unplaced], marks: Obstacles, zoom: float, bounds: Rectangle) -> list[Tag | None]:
    crowded = len(pending) > _FEW_TAGS and _share(pending, _SIZE, bounds) > 0.5
    if crowded and not pending[0].layer.urgent:
        return [None] * len(pending)
    sheet = _Sheet(marks, zoom)

    def place(unplaced: _Unplaced) -> Tag | None:
        if crowded and not unplaced.layer.urgent:
            return None
        # Most screens have room beyond the bounds on two sides.
        tag = sheet.place(unplaced, bounds) or sheet.place(unplaced, _ANYWHERE)
        return (
            sheet.place(unplaced, bounds, over_marks=True) if tag is None and unplaced.layer.urgent else tag
        )

    return list(map(place, pending))
