"""Steps of limited length in an open square field."""

import math
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, ClassVar, Self

from numpy.random import Generator

from graphsolve.errors import InputError
from graphsolve.tasks.base import Violation
from graphsolve.tasks.navigation import ActionProblem, place, point

SIDE = 255.0
LONGEST_STEP = 10.0
# The goal's radius, widened so that rounding cannot undo a step that ends exactly on its edge.
REACH = 5.0 + 1e-9

# The functions that `move` needs, for Python numbers. Arrays pass `numpy` in their place.
NUMBERS = SimpleNamespace(
    sin=math.sin,
    cos=math.cos,
    clip=lambda value, low, high: low if value < low else high if value > high else value,
)


def move(x: Any, y: Any, turn: Any, pace: Any, using: Any = NUMBERS) -> tuple[Any, Any]:
    """Return the points after actions. Actions are clipped to [-1, 1], and points to the field."""
    clip = using.clip
    heading = math.pi * (clip(turn, -1.0, 1.0) + 1.5)
    length = LONGEST_STEP / 2 * (clip(pace, -1.0, 1.0) + 1)
    return clip(x + length * using.cos(heading), 0.0, SIDE), clip(y + length * using.sin(heading), 0.0, SIDE)


def towards(source: Any, target: Any) -> tuple[float, float]:
    """Return the action that gets nearest to a point."""
    heading = math.atan2(target[1] - source[1], target[0] - source[0])
    length = min(math.dist(source, target), LONGEST_STEP)
    return (heading / math.pi - 0.5) % 2 - 1, 2 * length / LONGEST_STEP - 1


class Nav2D(ActionProblem):
    """The fewest steps, at least one, that end within 5 of `target`, in a field from 0 to 255 each way.

    An action is a pair (a, b) in [-1, 1]: a = -1, -0.5, 0 and 0.5 head for +y, -x, -y and +x, and the step's
    length is 5(b + 1).

    Parameters
    ----------
    source
        The start, as (x, y).
    target
        The goal.

    Examples
    --------
    >>> from graphsolve import Nav2D, solve
    >>> solve(Nav2D((0, 0), (0, 45))).objective
    4
    """

    task = "nav2d"
    family = "navigation"
    parameters: ClassVar[Mapping[str, str]] = {"source": "the start, as X,Y", "target": "the goal, as X,Y"}

    def __init__(self, source: Any, target: Any) -> None:
        self.source, self.target = (
            point(source, "source", "X,Y", float),
            point(target, "target", "X,Y", float),
        )
        for role, given in ("source", self.source), ("target", self.target):
            if min(given) < 0 or max(given) > SIDE:
                raise InputError(
                    f"the {role} {place(given)} is outside the field, from 0 to {SIDE:g} each way"
                )

    def __repr__(self) -> str:
        return f"<nav2d from {place(self.source)} to {place(self.target)}>"

    @property
    def description(self) -> str:
        return f"an open field, from {place(self.source)} to {place(self.target)}"

    def arguments(self) -> dict[str, Any]:
        return {"source": list(self.source), "target": list(self.target)}

    def after(self, state: Any, action: Any) -> tuple[Any, ...]:
        return move(state[0], state[1], action[0], action[1])

    def arrived(self, state: Any) -> bool:
        return math.dist(state, self.target) <= REACH

    def _over(self, state: Any, steps: int) -> bool:
        return steps > 0 and self.arrived(state)

    def _check_action(self, action: Any, step: int) -> None:
        pair = isinstance(action, list) and len(action) == 2
        if not pair or not all(isinstance(value, int | float) and -1 <= value <= 1 for value in action):
            raise Violation(f"{action!r:.60} is not an action: a pair of numbers from -1 to 1", step)

    @classmethod
    def draw(cls, rng: Generator, nodes: int) -> Self:
        """Draw two points. The field has no nodes, so their number changes nothing."""
        return cls(*rng.uniform(0, SIDE, (2, 2)).round(3))
