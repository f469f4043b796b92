"""Walking a map in four or eight directions."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator
from numpy.typing import NDArray

from graphsolve.envs.navigation.walk import Values, WalkEnv, joined_cells, two_cells
from graphsolve.envs.remainder import TOO_LONG, Effort, Remainder, unlinked
from graphsolve.graphs.arguments import whole_number
from graphsolve.tasks.gridworld import DIRECTIONS, Gridworld, can_step, step_length
from graphsolve.tasks.solutions import Path

if TYPE_CHECKING:
    from graphsolve.scenes.types import Scene

_STEPS = np.array(DIRECTIONS).T
_ROUNDING = 1e-9


class GridworldEnv(WalkEnv):
    """The observation is (x, y, goal x, goal y), on one map of `size` cells each way drawn from `map_seed`.

    Actions are right, down, left and up, then with `diagonal` the four between them from down-right on. Each
    earns minus its length, even if a wall blocks it. `max_steps` is the number of cells by default.
    """

    problem_types = (Gridworld,)
    keys = {"right": 0, "down": 1, "left": 2, "up": 3}  # noqa: RUF012
    controls = "Use the arrow keys, or click to step towards a cell."

    def __init__(
        self,
        size: int = 16,
        density: float = 0.2,
        diagonal: bool = True,
        map_seed: int = 0,
        max_steps: int | None = None,
        **common: Any,
    ) -> None:
        self._max_steps = None if max_steps is None else whole_number(max_steps, "max_steps", 1)
        cells = whole_number(size, "size", 2) ** 2
        super().__init__(Gridworld.generate(cells, map_seed, density=density, diagonal=diagonal), **common)

    def _layout_of(self, problem: Gridworld) -> Gridworld:
        return problem

    def _adopt_layout(self) -> None:
        self.floor = floor = self.layout.floor
        self.action_count, self.step_limit = len(self.layout.directions), self._max_steps or floor.free.size
        self._cells = joined_cells(floor)
        x, y = np.indices(floor.free.shape).reshape(2, -1)
        steps = [can_step(floor, x, y, dx, dy) for dx, dy in self.layout.directions]
        self._allowed = np.stack(steps, axis=1, dtype=np.int8)
        cells = spaces.Box(0, np.tile(floor.free.shape, 2) - 1, dtype=np.int64)
        self._set_spaces(cells, spaces.Discrete(self.action_count))

    def _draw(self, rng: Generator, count: int) -> tuple[Values, Values]:
        return two_cells(rng, self._cells, count)

    def _problem_of(self, source: Values, goal: Values) -> Gridworld:
        return Gridworld(self.floor, source, goal, self.layout.diagonal)

    def advance(self, state: Values, goal: Values, action: Any, late: Any) -> tuple[Values, Any, Any]:
        (x, y), (dx, dy) = state, DIRECTIONS[action] if type(action) is int else _STEPS.take(action, axis=1)
        walks = can_step(self.floor, x, y, dx, dy)
        x, y = x + dx * walks, y + dy * walks
        return (x, y), -step_length(dx, dy), (x == goal[0]) & (y == goal[1])

    def observe(self, state: Values, goal: Values) -> Any:
        return np.array(state + goal, np.int64)

    def masks(self, state: Values) -> NDArray[np.int8]:
        rows: NDArray[np.int8] = self._allowed.take(state[0] * self.floor.height + state[1], axis=0)
        return rows

    def _no_steps(self, source: Values) -> list[Any]:
        return [source]

    def solution(self) -> Path:
        cells = [self._source]
        for action in self._actions:
            cell = self.advance(cells[-1], self._goal, action, False)[0]
            if cell != cells[-1]:
                cells.append(cell)
        return Path(cells)

    def objective(self) -> int | float:
        return -self._earned if self.layout.diagonal else self.step_count

    def remainder(self, effort: Effort) -> Remainder:
        shortest = super().remainder(effort)
        if len(list(shortest.actions)) <= effort.steps_left:
            return shortest
        # Diagonals may still get there in time, by a longer way.
        return self._best_within(int(effort.steps_left)) if self.layout.diagonal else shortest

    def _best_within(self, steps: int) -> Remainder:
        """Run that many rounds of Bellman and Ford. A way is a linked list of actions, from the last."""
        best: dict[Values, tuple[float, Any]] = {self._state: (0.0, None)}
        improved = best.copy()
        for _ in range(steps):
            layer, improved = improved, {}
            for (cell, (earned, way)), action in product(layer.items(), range(self.action_count)):
                onward, reward, _ = self.advance(cell, self._goal, action, False)
                if onward not in best or earned + reward > best[onward][0] + _ROUNDING:
                    best[onward] = improved[onward] = earned + reward, (action, way)
        if self._goal not in best:
            return Remainder((), "infeasible", TOO_LONG)
        return Remainder(unlinked(best[self._goal][1]), "optimal")

    def _actions_for(self, solution: Path) -> Iterable[int]:
        return [DIRECTIONS.index((b[0] - a[0], b[1] - a[1])) for a, b in pairwise(solution.steps)]

    def action_at(self, scene: Scene, x: float, y: float) -> int:
        steps = _STEPS[:, : self.action_count]
        return int((np.subtract((x, y), self._state) @ steps / np.hypot(*steps)).argmax())
