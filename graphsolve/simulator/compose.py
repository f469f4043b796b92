"""Fit a scene to the page, and give its marks, lines and labels sizes that suit their number."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageColor

from graphsolve.scenes import all_layers
from graphsolve.scenes.palette import FAINT, PAPER
from graphsolve.scenes.types import (
    FOREVER,
    AnyLayer,
    Carried,
    Grid,
    Labels,
    Lines,
    Marks,
    Points,
    Scene,
    as_points,
)
from graphsolve.simulator.drawing import (
    HEIGHT,
    WIDTH,
    AnyItems,
    Box,
    Drawing,
    Scaled,
    Stamps,
    States,
    Strokes,
    Tags,
    Texts,
    printable,
    timed,
)
from graphsolve.simulator.panel import MAP_WINDOW, panel

_BARE_WIDTH = 720
_RADIUS_PER_SPACING = 0.36
_SMALLEST_RADIUS, _LARGEST_RADIUS = 0.45, 22
_SMALLEST_OUTLINED = 2.2
_LONGEST_INSIDE = 4
_MOST_ARROWS = 3000
_LARGEST_IMAGE = 2048
# JSON has no infinity.
_UNLIMITED = 1e9


def compose(scene: Scene, bare: bool = False) -> Drawing:
    """Lay a scene out beside its panel or, if `bare`, alone on a page of its own shape."""
    low, high = _extent(scene)
    if bare:
        across, down = high - low
        shape = down / across if scene.grid else min(max(down, across / 2) / max(across, down / 2, 1e-300), 2)
        window = Box(0, 0, _BARE_WIDTH, _BARE_WIDTH * (shape or 1))
    else:
        window = MAP_WINDOW
    fitting = _Fitting(scene, low, high, window, flush=bare and scene.grid is not None)
    fitted = [items for layer in all_layers(scene) for items in fitting.fit(layer) if len(items.since)]
    shapes = [items for items in fitted if isinstance(items, Strokes | Stamps)]
    return Drawing(
        printable(scene.title),
        window.width if bare else WIDTH,
        window.height if bare else HEIGHT,
        scene.last,
        window,
        fitting.box,
        fitting.margin,
        None if scene.grid is None else _image(scene.grid),
        [*fitting.ruling(), *shapes, *(items for items in fitted if isinstance(items, Texts))],
        [items for items in fitted if isinstance(items, Tags)],
        list if bare else partial(panel, scene),
        _spots(shapes, scene.last, fitting.box) if scene.track is None else fitting.pixels(scene.track),
        fitting.scale,
        fitting.shift,
    )


def _extent(scene: Scene) -> tuple[Points, Points]:
    if scene.grid is not None:
        return np.full(2, -0.5), np.array(scene.grid.cells.shape[::-1]) - 0.5
    if scene.bounds is not None:
        parts = [scene.bounds]
    elif scene.focus is not None:
        parts = [scene.focus]
    else:
        parts = [layer.points for layer in scene.layers if isinstance(layer, Marks)]
        parts += [
            ends for layer in scene.layers if isinstance(layer, Lines) for ends in (layer.tails, layer.heads)
        ]
    points = np.concatenate([as_points(()), *map(as_points, parts)])
    return (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.zeros(2))


def _spots(layers: Sequence[Strokes | Stamps], last: int, extent: Box) -> Points:
    """Return, for each state, the topmost thing that it adds to the map, or else the one before."""
    spots, known = np.zeros((last + 1, 2)), np.zeros(last + 1, bool)
    for items in layers:
        new = np.flatnonzero((items.since > 0) & (items.since <= last))
        spots[items.since[new]] = (items.heads if isinstance(items, Strokes) else items.points)[new]
        known[items.since[new]] = True
    if not known.any():
        return as_points((extent.left + extent.width / 2, extent.top + extent.height / 2))
    return spots[np.maximum.accumulate(np.where(known, np.arange(last + 1), known.argmax()))]


def _image(grid: Grid) -> Image.Image:
    image = Image.fromarray(grid.cells.astype(np.uint8))
    image.putpalette([value for colour in grid.colours for value in ImageColor.getrgb(colour)])
    return image.convert("RGB").reduce(math.ceil(max(image.size) / _LARGEST_IMAGE))


class _Fitting:
    """The scale at which a scene fills its window."""

    def __init__(self, scene: Scene, low: Points, high: Points, window: Box, flush: bool) -> None:
        self._scene = scene
        size, span = np.array(window[2:]), np.maximum(high - low, scene.spacing * 1e-6)
        if scene.grid is not None:
            zoom = ((size - (0 if flush else 36)) / span).min()
            self._radius = Scaled(_RADIUS_PER_SPACING * scene.spacing * zoom, 0, _UNLIMITED)
            self.margin = Scaled.fixed(10)
        else:
            rate = _RADIUS_PER_SPACING * scene.spacing * ((size - 110) / span).min()
            self._radius = Scaled(float(rate), _SMALLEST_RADIUS, _LARGEST_RADIUS)
            # Rings and labels stand out beyond the outermost nodes.
            radius = self._radius.at()
            zoom = ((size - (96 + 2 * radius, 56 + 3 * radius)) / span).min()
            self.margin = self._radius.times(2).within(22, 50)
        self._area, self._zoom = float(size.prod()), float(zoom)
        self.scale = zoom * np.array([1, 1 if scene.y_down else -1], np.float64)
        centre = window[:2] + size / 2
        self.shift = centre - self.scale * (low + high) / 2
        self.box = Box(*(centre - zoom * span / 2).tolist(), *(zoom * span).tolist())

    def pixels(self, points: ArrayLike) -> Points:
        return np.asarray(as_points(points) * self.scale + self.shift)

    def ruling(self) -> list[Strokes]:
        """Return the lines between a grid's cells, where those are large enough, or else around a field."""
        grid, (left, top, width, height) = self._scene.grid, self.box
        if grid is None and self._scene.bounds is None:
            return []
        rows, columns = grid.cells.shape if grid is not None and self._zoom >= 9 else (1, 1)
        lines = [(x, top, x, top + height) for x in np.linspace(left, left + width, columns + 1).tolist()]
        lines += [(left, y, left + width, y) for y in np.linspace(top, top + height, rows + 1).tolist()]
        ends = np.array(lines)
        return [Strokes(*timed(ends[:, :2]), ends[:, 2:], FAINT, Scaled(1.2, 0.6, 1.2), Scaled.fixed(0.8))]

    def fit(self, layer: AnyLayer) -> Sequence[AnyItems | Tags]:
        if isinstance(layer, Lines):
            return self._lines(layer)
        return [self._labels(layer) if isinstance(layer, Labels) else self._marks(layer)]

    def _timed(self, layer: AnyLayer, points: Points) -> tuple[tuple[States, States, Points], NDArray[Any]]:
        """Return the fields of the items that are ever shown, and which those are."""
        since, until, points = timed(points, layer.since, layer.until)
        # What the last good state shows stays through the bad step.
        until = np.where(until >= len(self._scene.captions), FOREVER, until)
        kept = since < until
        return (since[kept], until[kept], points[kept]), kept

    def _affordable(self, pixels: float, count: int) -> float:
        """Only a few marks can afford to be larger than their places."""
        return min(pixels, 0.1 * math.sqrt(self._area / max(count, 1)))

    def _marks(self, layer: Marks | Carried) -> Stamps:
        style, carried = layer.style, isinstance(layer, Carried)
        points = as_points(layer.offset) if isinstance(layer, Carried) else self.pixels(layer.points)
        (since, until, points), kept = self._timed(layer, points)
        if style.radius is None:
            radius = self._radius.times(style.size)
        else:
            radius = Scaled(self._zoom * style.radius, 0, _UNLIMITED)
        crowd = 1 if carried else int(np.count_nonzero(until == FOREVER))
        radius = radius.within(self._affordable(style.least, crowd), _UNLIMITED)
        fill, outline = style.fill, style.outline
        if radius.at() < _SMALLEST_OUTLINED:
            fill, radius = (outline, radius.times(0.75)) if fill in (None, PAPER) else (fill, radius)
            outline = None
        angles = None
        if layer.angles is not None:
            angles = np.broadcast_to(np.asarray(layer.angles), kept.shape)[kept] * np.sign(self.scale[1])
        width = radius.times(1 / 13).within(0.55, 1.4).times(style.weight)
        return Stamps(since, until, points, style.shape, radius, fill, outline, width, angles, carried)

    def _lines(self, layer: Lines) -> list[AnyItems]:
        (since, until, tails), kept = self._timed(layer, self.pixels(layer.tails))
        heads = self.pixels(layer.heads)[kept]
        lengths = np.hypot(*(heads - tails).T)
        width = self._radius.times(1 / 11).within(0.7, 1.4).times(layer.width)
        # The more of the page the lines would cover, the paler those of a map and the thinner the others.
        cover = max(float(lengths[until == FOREVER].sum()) * width.at() / self._area, 1e-9)
        opacity = Scaled(0.055 / cover, 0.03, 0.75) if layer.width <= 1 else Scaled(0.6 / cover, 0.1, 1)
        if layer.width > 1:
            thinned = width.times(min(max(0.09 / cover, 0.3 if self._radius.at() > 1 else 0.15), 1))
            width = Scaled(thinned.at(), thinned.least, width.most)
        strokes = Strokes(since, until, tails, heads, layer.colour, width, opacity, layer.dashed, True)
        lasting = int(np.count_nonzero(until == FOREVER))
        if layer.arrows and lasting <= _MOST_ARROWS:
            return [strokes, *self._arrows(strokes, lasting)]
        return [strokes]

    def _arrows(self, lines: Strokes, lasting: int) -> Iterator[Stamps]:
        spans = lines.heads - lines.points
        lengths, angles = np.hypot(*spans.T), np.arctan2(*spans.T[::-1])
        # Past the middle, where there is room, so that two ways along one edge show two arrows.
        points = lines.points + spans * np.where(lengths > 7 * self._radius.at(), 0.64, 0.5)[:, None]
        # A long line gets an arrow that shows at any zoom. On a short one that would hide the nodes.
        small = self._radius.times(0.6).within(0, 3.5 + 1.2 * lines.width.most)
        large = small.within(self._affordable(4 + 0.8 * lines.width.least, 4 * lasting), _UNLIMITED)
        long = lengths > 2 * self._radius.at() + 4 * large.at()
        for radius, kept in ((large, long), (small, ~long & (lengths > 0))):
            fields = lines.since[kept], lines.until[kept], points[kept]
            yield Stamps(*fields, "arrow", radius, lines.colour, None, Scaled.fixed(0), angles[kept])

    def _labels(self, layer: Labels) -> Texts | Tags:
        fields, kept = self._timed(layer, self.pixels(layer.points))
        texts = [printable(text) for text, keep in zip(layer.texts, kept.tolist(), strict=True) if keep]
        longest = max([1, *map(len, texts)])
        if layer.place == "inside" and longest <= _LONGEST_INSIDE:
            size = self._radius.times(min(1.15, 2.5 / longest)).within(0, 20)
            return Texts(*fields, texts, layer.colour, size, "center", layer.bold, optional=True)
        return Tags(*fields, texts, layer.colour, layer.bold, layer.place == "centred", layer.urgent)
