"""The painter walks with his two containers, and rooms take their colours."""

import re
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from graphsolve.scenes.layout import MOST_NAMED_NODES, arrange, spacing_of, widened
from graphsolve.scenes.palette import GREEN, GREY, INK, NODE, PAPER, SILVER, SLATE, category
from graphsolve.scenes.types import (
    FOREVER,
    AnyLayer,
    BadStep,
    Carried,
    Labels,
    Lines,
    Marks,
    Points,
    Readout,
    Scene,
    Shape,
    Style,
    check_showable,
)
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.painter import COLOURS, MOVE, PAINT, Painter, Painting, Plan
from graphsolve.wording import counted

_EMPTY = COLOURS
_TRAIL_STEPS = 4
_PAINTER = Style("circle", None, INK, size=1.5, least=11, weight=2.4)
_START = Style("square", None, GREEN, size=1.42, least=7, weight=2)
# The containers are the halves of the painter's ring, where they hide no room.
_HALVES: tuple[Shape, ...] = ("left half-ring", "right half-ring")
_SOURCE = Style("circle", SILVER, SLATE, size=1.65, least=6.5)

# An environment draws one problem many times.
_layouts: WeakKeyDictionary[Painter, Points] = WeakKeyDictionary()


def scene(problem: Painter, solution: Plan, verdict: Verdict) -> Scene:
    plan = solution if verdict.step is None else Plan(solution.steps[: verdict.step - 1])
    check_showable(problem.rooms, len(plan))
    points = _room_points(problem)
    rooms, containers, unpainted = _replay(problem, plan)
    track, painted = points[rooms], problem.rooms - unpainted
    kinds, origins, _, colours, _ = plan.steps.T
    moves, paints = np.flatnonzero(kinds == MOVE), np.flatnonzero(kinds == PAINT)
    painted_in = np.full(problem.rooms, FOREVER)
    painted_in[origins[paints]] = paints + 1

    layers: list[AnyLayer] = [
        Lines(points[problem.edges[:, 0]], points[problem.edges[:, 1]], GREY, legend="edge"),
        Marks(points[list(problem.sources)], _SOURCE, legend="source"),
        Lines(
            track[moves],
            track[moves + 1],
            SLATE,
            3,
            arrows=True,
            since=moves + 1,
            until=_trail_ends(moves, verdict, plan),
            legend="last moves",
        ),
        Marks(points, NODE, until=painted_in, legend="unpainted"),
    ]
    for colour in range(COLOURS):
        steps = paints[colours[paints] == colour]
        layers.append(Marks(track[steps], category(colour), since=steps + 1, legend=f"COLOR{colour}"))
    if problem.rooms <= MOST_NAMED_NODES:
        layers.append(Labels(points, list(map(str, range(problem.rooms))), INK))
    layers.append(Marks(points[problem.start], _START, legend="start"))

    shares = [f"{count:,} of {problem.rooms:,}" for count in range(problem.rooms + 1)]
    readouts = [
        Readout("Rooms painted", [shares[count] for count in painted.tolist()], painted / problem.rooms)
    ]
    for container, contents in enumerate(containers.T):
        layers += _carried(container, contents)
        readouts.append(_container(container, contents))
    layers.append(Carried(_PAINTER, legend="painter"))
    named = [int(room) for room in re.findall(r"ROOM(\d{1,9})\b", verdict.reason or "")]
    return Scene(
        "Painter",
        f"{counted(problem.rooms, 'room')}, {counted(len(problem.sources), 'source')}",
        [f"The painter starts in ROOM{problem.start}", *plan.actions],
        layers,
        readouts,
        spacing_of(points),
        y_down=True,
        track=track,
        nodes=points,
        bad_step=None if verdict.step is None else _bad_step(solution, verdict.step, points, track[-1]),
        at_fault=points[[room for room in named if room < problem.rooms]],
    )


def _room_points(problem: Painter) -> Points:
    if problem not in _layouts:
        if len(problem.positions) == problem.rooms:
            points = np.array([problem.positions[room] for room in range(problem.rooms)], np.float64)
            _layouts[problem] = widened(points)
        else:
            _layouts[problem] = arrange(problem.rooms, problem.edges[:, 0], problem.edges[:, 1])
    return _layouts[problem]


def _replay(problem: Painter, plan: Plan) -> tuple[NDArray[np.int64], ...]:
    """Return the painter's room, what each container holds, and the rooms left to paint, in every state."""
    painting = Painting(problem)
    states = [(painting.room, painting.unpainted, *painting.containers)]
    for fields in zip(*plan.steps.T.tolist(), strict=True):
        painting.apply(*fields)
        states.append((painting.room, painting.unpainted, *painting.containers))
    table = np.nan_to_num(np.array(states, np.float64), nan=_EMPTY).astype(np.int64)
    return table[:, 0], table[:, 2:], table[:, 1]


def _trail_ends(moves: NDArray[np.int64], verdict: Verdict, plan: Plan) -> NDArray[np.int64]:
    """The last few moves leave a trail, which is gone from the picture of a finished plan."""
    return np.minimum(moves + _TRAIL_STEPS, len(plan) if verdict else FOREVER)


def _half(container: int, content: int) -> Style:
    fill = PAPER if content == _EMPTY else category(content).fill
    return Style(_HALVES[container], fill, INK, size=_PAINTER.size, least=_PAINTER.least)


def _carried(container: int, contents: NDArray[np.int64]) -> list[Carried]:
    changes = np.flatnonzero(np.diff(contents, prepend=-1))
    ends = np.append(changes[1:], FOREVER)
    layers = []
    # The empty one comes first, as the key shows the first.
    for content in range(_EMPTY, -1, -1):
        held = contents[changes] == content
        style = _half(container, content)
        layers.append(Carried(style, since=changes[held], until=ends[held], legend=f"container {container}"))
    return layers


def _container(container: int, contents: NDArray[np.int64]) -> Readout:
    names = [*(f"COLOR{colour}" for colour in range(COLOURS)), "empty"]
    swatches = [*map(category, range(COLOURS)), _half(container, _EMPTY)]
    held = contents.tolist()
    return Readout(f"Container {container}", [names[c] for c in held], swatches=[swatches[c] for c in held])


def _bad_step(plan: Plan, step: int, points: Points, here: Points) -> BadStep:
    action = plan[step - 1]
    room = action.target if action.kind == MOVE else action.room
    return BadStep(str(action), points[room] if 0 <= room < len(points) else here, here)
