"""Simple-MiniGrid's rooms."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator

from graphsolve.envs.base import Transition
from graphsolve.envs.navigation.walk import Values, WalkEnv, joined_cells, two_cells
from graphsolve.graphs.arguments import whole_number
from graphsolve.tasks.minigrid import FORWARD, LEFT, RIGHT, MiniGrid, move
from graphsolve.tasks.navigation import Floor, point

if TYPE_CHECKING:
    from graphsolve.scenes.types import Scene

# By level, as the original has them: black, then from red to yellow.
_MARKER_COLOURS = ("#000000", "#d7191c", "#e8591f", "#f58f24", "#f7bf31", "#f0e442")


class MiniGridEnv(WalkEnv):
    """The observation is (x, y, direction), and `info["goal"]` is (x, y).

    Actions 0, 1 and 2 turn left, turn right and step forward. Each earns -1, but 0 if it reaches the goal.
    `max_steps` is 4(width + height) by default.
    """

    class Actions(IntEnum):
        left = LEFT
        right = RIGHT
        forward = FORWARD

    problem_types = (MiniGrid,)
    actions = Actions
    action_count = 3
    keys = {"left": LEFT, "right": RIGHT, "up": FORWARD}  # noqa: RUF012
    controls = "Left and Right turn, and Up steps forward."

    def __init__(
        self,
        grid_size: int = 5,
        width: int | None = None,
        height: int | None = None,
        max_steps: int | None = None,
        seed: int | None = None,
        tile_size: int = 32,
        **common: Any,
    ) -> None:
        size = [whole_number(grid_size if side is None else side, "the size", 1) for side in (width, height)]
        self._max_steps = None if max_steps is None else whole_number(max_steps, "max_steps", 1)
        self.tile_size = whole_number(tile_size, "tile_size", 1)
        super().__init__(Floor.with_walls(size[0], size[1], self._walls(*size)), **common)
        self.np_random = np.random.default_rng(seed)

    def _walls(self, width: int, height: int) -> list[tuple[int, int]]:
        return []

    def _layout_of(self, problem: MiniGrid) -> Floor:
        return problem.floor

    def _adopt_layout(self) -> None:
        self.width, self.height = self.layout.free.shape
        self.max_steps = self.step_limit = self._max_steps or 4 * (self.width + self.height)
        self._cells = joined_cells(self.layout)
        states = spaces.Box(0, np.array([self.width - 1, self.height - 1, 3]), dtype=np.int64)
        self._set_spaces(states, spaces.Discrete(self.action_count))

    def _draw(self, rng: Generator, count: int) -> tuple[Values, Values]:
        start, goal = two_cells(rng, self._cells, count)
        return (*start, rng.integers(4, size=count)), goal

    def _problem_of(self, source: Values, goal: Values) -> MiniGrid:
        return MiniGrid(self.width, self.height, source, goal, self.layout.walls)

    def _begin(self) -> None:
        super()._begin()
        self._markers = [(self._goal, 0)]

    def advance(self, state: Values, goal: Values, action: Any, late: Any) -> tuple[Values, Any, Any]:
        state = move(self.layout, state[0], state[1], state[2], action)
        arrived = (state[0] == goal[0]) & (state[1] == goal[1])
        return state, arrived - 1.0, arrived

    def step(self, action: Any) -> Transition:
        transition = super().step(action)
        if transition[3]:
            transition[4]["TimeLimit.truncated"] = True
        return transition

    def info(self, state: Values, goal: Values) -> dict[str, Any]:
        return {"goal": np.array(goal).T, "action_mask": self.masks(state)}

    @property
    def state(self) -> Any:
        """The current observation."""
        return self.observe(self._state, self._goal)

    @staticmethod
    def state_goal_mapper(state: Any) -> Any:
        """Return the cell of a state."""
        return state[:2]

    @property
    def goal_level(self) -> int:
        """The number of markers, the real goal included: the level that the next one gets."""
        return len(self._markers)

    def add_goal(self, pos: Any, goal_level: int | None = None) -> None:
        """Push a marker. It is only drawn, and changes no rule."""
        level = self.goal_level if goal_level is None else whole_number(goal_level, "goal_level", 0)
        self._markers.append((point(pos, "a goal", "X,Y"), level))

    def remove_goal(self) -> None:
        """Pop the latest marker. The real goal stays."""
        if len(self._markers) > 1:
            self._markers.pop()

    def scene(self) -> Scene:
        from graphsolve.scenes.types import Marks, Style

        scene = super().scene()
        for cell, level in self._markers[1:]:
            style = Style("diamond", _MARKER_COLOURS[min(level, len(_MARKER_COLOURS) - 1)], size=0.8)
            scene.layers.insert(-1, Marks(np.add(cell, 1), style, legend=f"goal of level {level}"))
        return scene

    def render(self, tile_size: int | None = None) -> Any:
        self._picture_width = (self.width + 2) * (tile_size or self.tile_size)
        return super().render()


class SimpleEmptyEnv(MiniGridEnv):
    """One empty room."""


class SimpleFourRoomsEnv(MiniGridEnv):
    """Four rooms, with a door between each two neighbours."""

    def _walls(self, width: int, height: int) -> list[tuple[int, int]]:
        def solid(size: int) -> list[int]:
            quarter = (whole_number(size, "the size of four rooms", 5) + 2) // 4
            return [place for place in range(size) if place not in (quarter - 1, size - quarter)]

        return [(x, height // 2) for x in solid(width)] + [(width // 2, y) for y in solid(height)]
