"""A scene laid out on a page, y down: all that matplotlib and the web page need in order to draw its map.

Points are in the page's units. The *zoom* is the number of pixels to a unit: 1 in a picture, which is then
magnified as a whole, and in a browser whatever its window and its user choose.

Time runs from 0 to `Drawing.last`, and a whole number is that state. Between two states the agent glides,
the map's new lines grow, and all else changes halfway.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from graphsolve.scenes.types import FOREVER, Points, Shape, as_points

States = NDArray[np.int64]

WIDTH, HEIGHT = 1280, 720
_SLOWEST_STEPS_PER_SECOND = 2.5
_LONGEST_SECONDS = 16


def _polygon(corners: int, radius: ArrayLike, turn: float = -0.25) -> Points:
    angles = 2 * np.pi * (np.arange(corners) / corners + turn)
    radii = np.resize(radius, corners)
    return np.column_stack((radii * np.cos(angles), radii * np.sin(angles)))


def _half_ring(side: int) -> Points:
    angles = np.linspace(-0.47, 0.47, 16) * np.pi
    arc = np.column_stack((side * np.cos(angles), np.sin(angles)))
    return np.concatenate((arc, 0.72 * arc[::-1]))


# Each looks about as large as the circle of radius 1.
POLYGONS: dict[Shape, Points] = {
    "square": _polygon(4, 1.28, 0.125),
    "diamond": _polygon(4, 1.25),
    "hexagon": _polygon(6, 1.12, 0),
    "pentagon": _polygon(5, 1.16),
    "triangle": _polygon(3, 1.42),
    "star": _polygon(10, (1.35, 0.72)),
    "arrow": np.array([(1.1, 0), (-0.9, 0.9), (-0.45, 0), (-0.9, -0.9)]),
    "left half-ring": _half_ring(-1),
    "right half-ring": _half_ring(1),
}


class Scaled(NamedTuple):
    """A size in pixels, or an opacity, that grows in proportion to the zoom between two limits."""

    rate: float
    least: float
    most: float

    @classmethod
    def fixed(cls, value: float) -> Scaled:
        """Return one that ignores the zoom."""
        return cls(0, value, value)

    def at(self, zoom: float = 1) -> float:
        """Return its value at a zoom."""
        return max(min(self.rate * zoom, self.most), self.least)

    def times(self, factor: float) -> Scaled:
        """Return a multiple of it."""
        return Scaled(self.rate * factor, self.least * factor, self.most * factor)

    def within(self, least: float, most: float) -> Scaled:
        """Return it under further limits, which overrule its own."""
        return Scaled(self.rate, min(max(self.least, least), most), max(min(self.most, most), least))


OPAQUE = Scaled.fixed(1)


class Box(NamedTuple):
    """An upright rectangle."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Items:
    """Things of one look, each shown from its state in `since` up to but not in its state in `until`."""

    since: States
    until: States
    points: Points

    def shown(self, state: int) -> NDArray[np.intp]:
        """Return the numbers of the items that a state shows."""
        return np.flatnonzero((self.since <= state) & (state < self.until))

    @property
    def still(self) -> bool:
        """Whether they look the same at all times."""
        return not self.since.any() and bool((self.until == FOREVER).all())


@dataclass(frozen=True)
class Strokes(Items):
    """Lines from `points` to `heads`."""

    heads: Points
    colour: str
    width: Scaled
    opacity: Scaled = OPAQUE
    dashed: bool = False
    grows: bool = False
    square_ends: bool = False


@dataclass(frozen=True)
class Stamps(Items):
    """Shapes at `points`, or else `carried`: then points count from the agent, in the shape's radii."""

    shape: Shape
    radius: Scaled
    fill: str | None
    outline: str | None
    width: Scaled
    angles: Points | None = None
    carried: bool = False

    @property
    def still(self) -> bool:
        return super().still and not self.carried


@dataclass(frozen=True)
class Texts(Items):
    """Single lines, centred in height on `points`, and shrunk where they are wider than `room`."""

    texts: Sequence[str]
    colour: str
    size: Scaled
    align: Literal["left", "center"] = "left"
    bold: bool = False
    room: float = WIDTH
    # Whether they are left out while they are too small to read.
    optional: bool = False


@dataclass(frozen=True)
class Tags(Items):
    """Texts that need a free place near `points`, or on them if they are `centred`. See `labelling.py`."""

    texts: Sequence[str]
    colour: str
    bold: bool
    centred: bool
    urgent: bool


AnyItems = Strokes | Stamps | Texts


@dataclass(frozen=True)
class Drawing:
    """The map inside `window`, over the grid's `image` if there is one and under its `tags`."""

    title: str
    width: float
    height: float
    last: int
    window: Box
    # What a view of the whole map must show, and the pixels that it needs around that.
    extent: Box
    margin: Scaled
    # It fills the extent.
    image: Image | None
    map: list[AnyItems]
    tags: list[Tags]
    lay_out_panel: Callable[[], list[AnyItems]]
    # Where the agent is in each state or, without an agent, where the last step happened.
    track: Points
    # A point of the scene times `scale`, plus `shift`, is its point on the page.
    scale: Points
    shift: Points

    @cached_property
    def panel(self) -> list[AnyItems]:
        """What a picture has around the map. The web page has its own, and never asks for this."""
        return self.lay_out_panel()

    @property
    def steps_per_second(self) -> float:
        """A pace at which short solutions can be followed, and long ones soon end."""
        return max(_SLOWEST_STEPS_PER_SECOND, self.last / _LONGEST_SECONDS)

    @property
    def backdrop(self) -> int:
        """How many of the map's first layers never change."""
        return next((index for index, items in enumerate(self.map) if not items.still), len(self.map))

    def agent(self, time: float) -> Points:
        """Return where the agent is."""
        state, fraction = divmod(time, 1)
        here, there = self.track.take([int(state), int(state) + 1], axis=0, mode="clip")
        return np.asarray(here + (there - here) * fraction)


def timed(
    points: ArrayLike, since: ArrayLike = 0, until: ArrayLike = FOREVER
) -> tuple[States, States, Points]:
    """Return the three fields of Items, with whatever is given once repeated for every item."""
    rows = as_points(points)
    first, end, _ = np.broadcast_arrays(np.asarray(since, np.int64), np.asarray(until, np.int64), rows[:, 0])
    return first, end, np.broadcast_to(rows, (len(first), 2))


def printable(text: str) -> str:
    """Return the text on one line, with a sign in place of each character that cannot be shown."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "\N{OPEN BOX}" for c in text)
