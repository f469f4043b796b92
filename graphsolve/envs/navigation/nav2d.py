"""gym-nav2d's open field."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator

from graphsolve.envs.navigation.walk import Values, WalkEnv
from graphsolve.errors import InputError
from graphsolve.tasks.nav2d import NUMBERS, REACH, SIDE, Nav2D, move, towards
from graphsolve.tasks.navigation import Actions

if TYPE_CHECKING:
    from graphsolve.scenes.types import Scene

# The original's divisor, a little short of the diagonal.
_FARTHEST = 360.62
_PRIZE = 1000.0
_NOT_A_NUMBER = "an action is a pair of numbers, and NaN is none"


class Nav2DEnv(WalkEnv):
    """The observation is own x and y, goal x and y, each in [-1, 1], and the distance over 360.62.

    An action is a heading and a length. It earns 1000 within 5 of the goal, and otherwise -1 - distance / 10.
    `start` and `goal` are random unless given, and `distance_only` leaves just the last value.
    """

    metadata = {**WalkEnv.metadata, "render_modes": ["human", "rgb_array", "ansi"]}  # noqa: RUF012
    problem_types = (Nav2D,)
    action_count = 2
    step_limit = 100
    keys = {"up": (-1, 1), "left": (-0.5, 1), "down": (0, 1), "right": (0.5, 1)}  # noqa: RUF012
    controls = "Click to step towards a point, or use the arrow keys."
    _picture_width = 600

    def __init__(
        self, start: Any = None, goal: Any = None, distance_only: bool = False, **common: Any
    ) -> None:
        checked = Nav2D(*((0, 0) if given is None else given for given in (start, goal)))
        self._ends = None if start is None else checked.source, None if goal is None else checked.target
        self._shown = slice(-1 if distance_only else 0, None)
        super().__init__(SIDE, **common)

    def _layout_of(self, problem: Nav2D) -> float:
        return SIDE

    def _adopt_layout(self) -> None:
        limits = np.array([[-1, -1, -1, -1, 0], [1, 1, 1, 1, SIDE * 2**0.5 / _FARTHEST]], np.float32)
        self._set_spaces(spaces.Box(limits[0, self._shown], limits[1, self._shown]), spaces.Box(-1, 1, (2,)))

    def _draw(self, rng: Generator, count: int) -> tuple[Values, Values]:
        points = rng.uniform(0, SIDE, (2, 2, count))
        for drawn, given in zip(points, self._ends, strict=True):
            if given is not None:
                drawn.T[:] = given
        return tuple(points[0]), tuple(points[1])

    def _problem_of(self, source: Values, goal: Values) -> Nav2D:
        return Nav2D(source, goal)

    def _checked(self, action: Any) -> tuple[float, float]:
        try:
            turn, pace = action.tolist() if type(action) is np.ndarray else map(float, action)
        except TypeError, ValueError:
            raise InputError(f"an action is a pair of numbers, not {action!r:.60}") from None
        if turn != turn or pace != pace:
            raise InputError(_NOT_A_NUMBER)
        return turn, pace

    def checked_batch(self, actions: Any) -> Any:
        if np.isnan(actions).any():
            raise InputError(_NOT_A_NUMBER)
        return actions.T.astype(np.float64, order="C")

    def advance(self, state: Values, goal: Values, action: Any, late: Any) -> tuple[Values, Any, Any]:
        x, y = state = move(state[0], state[1], action[0], action[1], NUMBERS if type(late) is bool else np)
        distance = _distance(x - goal[0], y - goal[1])
        arrived = distance <= REACH
        return state, _PRIZE * arrived - (distance > REACH) * (1 + distance / 10), arrived

    def observe(self, state: Values, goal: Values) -> Any:
        (x, y), (goal_x, goal_y), half = state, goal, SIDE / 2
        distance = _distance(x - goal_x, y - goal_y) / _FARTHEST
        values = x / half - 1, y / half - 1, goal_x / half - 1, goal_y / half - 1, distance
        return np.array(values[self._shown], np.float32)

    def solution(self) -> Actions:
        return Actions(np.clip(self._actions, -1, 1).tolist())

    def info(self, state: Values, goal: Values) -> dict[str, Any]:
        return {}

    def _actions_for(self, solution: Actions) -> Iterable[Any]:
        return [np.array(action, np.float32) for action in solution.steps]

    def action_at(self, scene: Scene, x: float, y: float) -> tuple[float, float]:
        return towards(self._state, (x, y))

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return super().render()
        return str([*self._state, *self._goal, float(_distance(*np.subtract(self._state, self._goal)))])


def _distance(dx: Any, dy: Any) -> Any:
    return (dx * dx + dy * dy) ** 0.5
