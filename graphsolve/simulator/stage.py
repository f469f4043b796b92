"""A drawing as matplotlib artists.

They talk to the renderer directly: an artist or a path for each item would cost more than the drawing does.
"""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from graphsolve.scenes.palette import PAPER, SLATE
from graphsolve.simulator.drawing import POLYGONS, AnyItems, Drawing, Stamps, Strokes, Texts
from graphsolve.simulator.labelling import LINE_HEIGHT, Tag, for_picture

_SHAPES = {"circle": Path.unit_circle()} | {
    shape: Path(np.vstack((corners, corners[:1])), closed=True) for shape, corners in POLYGONS.items()
}
_SEGMENT = np.array([Path.MOVETO, Path.LINETO])
# Markers are far quicker than paths, but sit on whole pixels, which shows when they are large.
_FEWEST_AS_MARKERS = 150
_HALF_CAPITAL = 0.365
# Text that may be left out is drawn only from this many real pixels up.
_LEGIBLE = 6.5


@lru_cache(maxsize=8192)
def _lettering(text: str, bold: bool) -> tuple[Path, float, float]:
    """Return the outline of a text at size 1, never read as mathematics, with its left and right edges."""
    font = FontProperties(family=["DejaVu Sans"], weight="bold" if bold else "normal")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        vertices, codes = text_to_path.get_text_path(font, text, ismath=False)
    points = np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE
    across = points[np.not_equal(codes, Path.CLOSEPOLY), 0] if len(points) else np.zeros(1)
    return Path((points - (0, _HALF_CAPITAL)) * (1, -1), codes or None), across.min(), across.max()


class Layers(Artist):
    """Some of a drawing's items, as they look at `time`."""

    def __init__(
        self,
        drawing: Drawing,
        map_layers: Sequence[AnyItems],
        panel: Sequence[AnyItems],
        tagged: bool = False,
    ) -> None:
        super().__init__()
        self.time = 0.0
        self._tagged = tagged
        # The tags, for the magnification at which they were last drawn.
        self._tags: tuple[float, list[Tag]] = (0, [])
        self._drawing, self._map, self._panel = drawing, map_layers, panel
        # All or none, or rings would be off centre.
        self._as_markers = any(
            isinstance(items, Stamps) and not items.carried and len(items.since) >= _FEWEST_AS_MARKERS
            for items in drawing.map
        )

    @property
    def state(self) -> int:
        """The state that is nearest in time."""
        return int(self.time + 0.5)

    def draw(self, renderer: Any) -> None:
        self._page = Affine2D(self.get_transform().get_matrix())
        self._density = abs(self._page.get_matrix()[0, 0])
        window = Bbox.from_bounds(*self._drawing.window).transformed(self._page)
        page = self.get_clip_box()
        self._draw(renderer, self._map, Bbox.intersection(window, page or window))
        if self._tagged and self._clip is not None:
            self._draw_tags(renderer)
        self._draw(renderer, self._panel, page)

    def _draw(self, renderer: Any, layers: Sequence[AnyItems], clip: Any) -> None:
        self._clip = clip
        for items in layers if clip is not None else ():
            if isinstance(items, Strokes):
                self._strokes(renderer, items)
            elif isinstance(items, Stamps):
                self._stamps(renderer, items)
            elif not items.optional or items.size.at() * self._density >= _LEGIBLE:
                self._texts(renderer, items)

    def _pen(self, renderer: Any, colour: str | None, width: float, opacity: float = 1) -> Any:
        pen = renderer.new_gc()
        pen.set_clip_rectangle(self._clip)
        pen.set_foreground(to_rgba(colour or PAPER, opacity))
        pen.set_linewidth(width * self._density / renderer.points_to_pixels(1) if colour else 0)
        pen.set_joinstyle("round")
        pen.set_snap(False)
        return pen

    def _placed(self, x: float, y: float, size: float, angle: float = 0) -> Affine2D:
        cosine, sine = size * np.cos(angle), size * np.sin(angle)
        return Affine2D(self._page.get_matrix() @ [[cosine, -sine, x], [sine, cosine, y], [0, 0, 1]])

    def _strokes(self, renderer: Any, items: Strokes) -> None:
        state, fraction = divmod(self.time, 1)
        shown = items.shown(int(state) if items.grows else self.state)
        segments = np.stack((items.points[shown], items.heads[shown]), axis=1)
        if fraction and items.grows:
            coming = items.since == state + 1
            tails, heads = items.points[coming], items.heads[coming]
            segments = np.concatenate(
                (segments, np.stack((tails, tails + (heads - tails) * fraction), axis=1))
            )
        pen = self._pen(renderer, items.colour, items.width.at(), items.opacity.at())
        pen.set_capstyle("butt" if items.square_ends or items.dashed else "round")
        if items.dashed:
            pen.set_dashes(0, [2.5 * pen.get_linewidth(), 1.8 * pen.get_linewidth()])
        # Small batches let pale lines add up where they cross, and keep within the rasteriser's memory.
        batch = 16 + len(segments) // 200
        for first in range(0, len(segments), batch):
            part = segments[first : first + batch]
            path = Path(part.reshape(-1, 2), np.tile(_SEGMENT, len(part)))
            path.should_simplify = False
            renderer.draw_path(pen, path, self._page)

    def _stamps(self, renderer: Any, items: Stamps) -> None:
        shown = items.shown(self.state)
        points, radius = items.points[shown], items.radius.at()
        if items.carried:
            points = self._drawing.agent(self.time) + points * radius
        pen, shape = self._pen(renderer, items.outline, items.width.at()), _SHAPES[items.shape]
        fill = items.fill and to_rgba(items.fill)
        if self._as_markers and items.angles is None and not items.carried and len(shown):
            size = radius * self._density
            renderer.draw_markers(pen, shape, Affine2D().scale(size, -size), Path(points), self._page, fill)
            return
        angles = np.zeros(len(shown)) if items.angles is None else items.angles[shown]
        for (x, y), angle in zip(points.tolist(), angles.tolist(), strict=True):
            renderer.draw_path(pen, shape, self._placed(x, y, radius, angle), fill)

    def _texts(self, renderer: Any, items: Texts) -> None:
        no_pen = self._pen(renderer, None, 0)
        for index in items.shown(self.state).tolist():
            path, left, right = _lettering(items.texts[index], items.bold)
            size = min(items.size.at(), items.room / (right or 1))
            x, y = items.points[index]
            placed = self._placed(x - size * (left + right) / 2 * (items.align == "center"), y, size)
            renderer.draw_path(no_pen, path, placed, to_rgba(items.colour))

    def _draw_tags(self, renderer: Any) -> None:
        if self._tags[0] != self._density:
            self._tags = self._density, for_picture(self._drawing, _LEGIBLE / self._density)
        no_pen = self._pen(renderer, None, 0)
        for tag in self._tags[1]:
            if not tag.since <= self.state < tag.until:
                continue
            x, y = tag.centre()
            if tag.leader:
                leader = Path([tag.along(0), tag.along(tag.leader)])
                renderer.draw_path(self._pen(renderer, SLATE, tag.size / 20), leader, self._page)
            halo = self._pen(renderer, PAPER, 1.1 * tag.size)
            halo.set_capstyle("round")
            for row, line in enumerate(tag.lines):
                path, left, right = _lettering(line, tag.bold)
                down = (row - (len(tag.lines) - 1) / 2) * LINE_HEIGHT * tag.size
                placed = self._placed(x - tag.size * (left + right) / 2, y + down, tag.size)
                renderer.draw_path(halo, Path([(left + 0.3, 0), (right - 0.3, 0)]), placed)
                renderer.draw_path(no_pen, path, placed, to_rgba(tag.colour))


def set_stage(axes: Axes, drawing: Drawing) -> Layers:
    """Fill the axes with a drawing. Return the artist for all that changes, which is drawn last."""
    axes.set_axis_off()
    if drawing.image is not None:
        image, (left, top, width, height) = drawing.image, drawing.extent
        axes.imshow(
            np.asarray(image),
            extent=(left, left + width, top + height, top),
            origin="upper" if drawing.scale[1] > 0 else "lower",
            interpolation="nearest" if 2 * image.width < width else "hanning",
            aspect="auto",
        )
    axes.set(xlim=(0, drawing.width), ylim=(drawing.height, 0))
    backdrop = Layers(
        drawing, drawing.map[: drawing.backdrop], [items for items in drawing.panel if items.still]
    )
    action = Layers(
        drawing,
        drawing.map[drawing.backdrop :],
        [items for items in drawing.panel if not items.still],
        tagged=True,
    )
    for layers in (backdrop, action):
        layers.set_zorder(1)
        axes.add_artist(layers)
    return action
