"""What a scene is made of.

A scene has states 0, 1, 2...: the start, and then one after each step. Every item of a layer is shown from
state `since` up to but not including state `until`; each is one number, or one per item. Points are (x, y)
rows in the scene's own units. Layers are drawn in order, and all labels over them.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphsolve.limits import check_size
from graphsolve.tasks.base import Verdict

Shape = Literal[
    "circle",
    "square",
    "diamond",
    "hexagon",
    "pentagon",
    "triangle",
    "star",
    "arrow",
    "left half-ring",
    "right half-ring",
]
Points = NDArray[np.float64]

FOREVER = 2**31 - 1
MAX_NODES_SHOWN, MAX_STEPS_SHOWN = 500_000, 2_000_000


def check_showable(nodes: int, steps: int) -> None:
    """Refuse a scene that is too large, before anything is laid out."""
    check_size(nodes, MAX_NODES_SHOWN, "nodes to draw")
    check_size(steps, MAX_STEPS_SHOWN, "steps to show")


def kept_steps(steps: Any, verdict: Verdict) -> Any:
    """Return the steps before the first bad one."""
    return steps if verdict.step is None else steps[: verdict.step - 1]


def as_points(points: ArrayLike) -> Points:
    """Return one point or many as rows of (x, y)."""
    return np.asarray(points, np.float64).reshape(-1, 2)


@dataclass(frozen=True)
class Style:
    """How a mark looks.

    `size` is relative to an ordinary node or cell, and `weight` to an ordinary outline. The radius is never
    below `least` pixels, so that what matters stays visible in a large scene. `radius`, in the scene's units,
    overrides `size` for a mark that is drawn to scale.
    """

    shape: Shape
    fill: str | None
    outline: str | None = None
    size: float = 1
    least: float = 0
    weight: float = 1
    radius: float | None = None


@dataclass(frozen=True)
class Layer:
    """Items that come and go. `legend` names them in the key."""

    _: KW_ONLY
    since: ArrayLike = 0
    until: ArrayLike = FOREVER
    legend: str | None = None


@dataclass(frozen=True)
class Marks(Layer):
    """Shapes at points. `angles` turn them, in radians from the scene's x axis towards its y axis."""

    points: ArrayLike
    style: Style
    angles: ArrayLike | None = None


@dataclass(frozen=True)
class Carried(Layer):
    """A shape that follows the scene's `track`, `offset` of its own radii to the right and down.

    Give several `since`, `until` and `angles` for one that comes and goes, or turns.
    """

    style: Style
    offset: tuple[float, float] = (0, 0)
    angles: ArrayLike | None = None


@dataclass(frozen=True)
class Lines(Layer):
    """Straight lines. A `width` of 1 suits the edges of a map, and 3 or more those of a solution."""

    tails: ArrayLike
    heads: ArrayLike
    colour: str
    width: float = 1
    dashed: bool = False
    arrows: bool = False


@dataclass(frozen=True)
class Labels(Layer):
    """Texts at points. Each is left out while there is no room to read it.

    They stand `inside` a node if they are all short, `beside` it, or `centred` on the point. Earlier layers
    have the first choice of room. Those that are `urgent` go before all others, and may cover a mark.
    """

    points: ArrayLike
    texts: Sequence[str]
    colour: str
    place: Literal["inside", "beside", "centred"] = "inside"
    bold: bool = False
    urgent: bool = False


AnyLayer = Marks | Carried | Lines | Labels


@dataclass(frozen=True)
class Grid:
    """Cells beneath the layers. `cells[y, x]` picks the colour of the unit square centred on (x, y)."""

    cells: NDArray[Any]
    colours: Sequence[str]
    legends: Sequence[str | None] = ()


@dataclass(frozen=True)
class Readout:
    """A figure in the side panel. Each sequence has one entry per state, or fewer if the last one holds.

    `levels` from 0 to 1 fill a bar, and `swatches` put a mark beside the value.
    """

    label: str
    values: Sequence[str]
    levels: ArrayLike | None = None
    swatches: Sequence[Style | None] | None = None


@dataclass(frozen=True)
class BadStep:
    """The step that broke a rule: what it tried, and where. A line leads there from `origin`."""

    caption: str
    points: ArrayLike = ()
    origin: ArrayLike | None = None


@dataclass
class Scene:
    """A problem, and the steps of a solution that keep the rules.

    Parameters
    ----------
    title, subtitle
        The task, and a few words on the instance.
    captions
        What has just happened, for each state. Their number is the number of states.
    spacing
        The usual distance between neighbouring nodes or cells, from which marks take their size.
    track
        Where the agent is in each state. It glides from one to the next.
    bounds
        Two opposite corners of a field, which is drawn.
    focus
        The points that the view fits, with the rest cut off. By default it fits the grid, field or layers.
    nodes
        Where each node is, so that a click can be turned into a node's number.
    at_fault
        The points of what the verifier's reason names. By default they are those of the bad step.
    """

    title: str
    subtitle: str
    captions: Sequence[str]
    layers: list[AnyLayer] = field(default_factory=list)
    readouts: list[Readout] = field(default_factory=list)
    spacing: float = 1
    y_down: bool = False
    grid: Grid | None = None
    track: ArrayLike | None = None
    bounds: ArrayLike | None = None
    focus: ArrayLike | None = None
    nodes: Points | None = None
    bad_step: BadStep | None = None
    at_fault: ArrayLike = ()
    # Set by `describe`: the verifier's words, and whether they reject the solution.
    verdict: str = ""
    invalid: bool = False

    @property
    def last(self) -> int:
        """The last state. A bad step has one of its own."""
        return len(self.captions) - (self.bad_step is None)

    @property
    def all_captions(self) -> list[str]:
        """A caption for each state, the bad step's included."""
        return [*self.captions, *([self.bad_step.caption] if self.bad_step else [])]

    @property
    def faults(self) -> Points:
        """The points to mark in the last state of an invalid solution."""
        if not self.invalid:
            return as_points(())
        return as_points(
            self.bad_step.points if self.bad_step and not np.size(self.at_fault) else self.at_fault
        )

    def nearest_node(self, x: float, y: float) -> int:
        """Return the number of the node that is closest to a point."""
        assert self.nodes is not None
        return int(np.hypot(*(self.nodes - (x, y)).T).argmin())
