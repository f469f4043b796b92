"""gym-subgridworld's box."""

import math
from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.random import Generator

from graphsolve import api
from graphsolve.envs.navigation.walk import Values, WalkEnv
from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.weights import Floats, Ints
from graphsolve.limits import check_size
from graphsolve.tasks.navigation import point
from graphsolve.tasks.subgridworld import Block, SubGridWorld

_PIXELS = 7
_MAX_VOXELS = 2**27
_WALL_DRAWS = 1000
# The agent in the image, as seven slices along x side by side: `#` is 0.9 and `+` is 0.8.
_FIGURE = """
...+... ####### ..###.. ..###.. ..#.#.. ..#.#.. .##.##.
.#####. #.....# ....... ....... ....... ....... #######
..###.. #.....# #.....# #.....# #.....# #.....# #.###.#
+.###.+ #.....# #.....# #.....# ....... ....... ..###..
..#.#.. #.....# #.....# #.....# #.....# #.....# #.#.#.#
..#.#.. #.....# ....... ....... ....... ....... #.#.#.#
...+... ####### ..###.. ..###.. ..#.#.. ..#.#.. .##.##.
"""


class SubGridWorldEnv(WalkEnv):
    """The observation has a one at x, at N + y and at N + M + z; with `hardmode` it is an image of the box.

    Actions are +x, -x, +y, -y, +z and -z. The goal is `reward_pos` in the start's layer, and earns 1. Step
    `max_steps`, unless that is 0, earns -1. `random_grid` draws the walls at each seeded reset, and with
    `check_valid` draws them until few cells are cut off. A start can always reach the goal.
    """

    problem_types = (SubGridWorld,)
    action_count = 6
    controls = "The arrow keys move in the plane, and Page Up and Page Down change the layer."
    _bad_action = TypeError
    _bare_picture = False

    def __init__(
        self,
        grid_size: Any = (50, 50, 50),
        plane: Any = (1, 1, 0),
        reward_pos: Any = (0, 0),
        plane_walls: Any = (),
        max_steps: int = 0,
        hardmode: bool = False,
        random_grid: bool = False,
        check_valid: bool = False,
        check_valid_run: bool = False,
        **common: Any,
    ) -> None:
        self.reward_pos = point(reward_pos, "reward_pos", "U,V")
        self.max_steps = whole_number(max_steps, "max_steps", 0)
        self.step_limit = self.max_steps or math.inf
        self.hardmode, self.random_grid = hardmode, random_grid
        self._checks_walls = check_valid and not check_valid_run
        self._set_walls(Block(grid_size, plane, plane_walls))
        self._reseeded()
        super().__init__(self._own_layout, **common)

    def _set_walls(self, block: Block) -> None:
        block.floor.require_free(self.reward_pos, "goal")
        self._own_layout, self._starts = block, self._reachable(block)

    def _reachable(self, block: Block) -> Ints:
        regions = block.floor.regions()
        joined = regions == regions[self.reward_pos]
        joined[self.reward_pos] = False
        return np.array(np.nonzero(joined))

    def _draw_walls(self, prob: float = 0.2, max_ratio: float = 0.01) -> None:
        old = self._own_layout
        for _ in range(_WALL_DRAWS):
            walls = self.np_random.random(old.floor.free.shape) < prob
            walls[self.reward_pos] = False
            block = Block(old.size, old.plane, np.argwhere(walls))
            reached = 1 + self._reachable(block).shape[1]
            if reached > 1 and not (self._checks_walls and (~walls).sum() - reached > max_ratio * reached):
                self._set_walls(block)
                return
        raise InputError(f"walls of probability {prob} keep cutting off too many cells; give a smaller one")

    def generate_random_walls(self, prob: float = 0.2, max_ratio: float = 0.01) -> None:
        """Make each plane cell but the goal a wall with probability `prob`, and start a new episode."""
        self._draw_walls(prob, max_ratio)
        self._next_episode({})
        self._begin()

    def _reseeded(self) -> None:
        if self.random_grid:
            self._draw_walls()

    @property
    def plane_walls(self) -> list[list[int]]:
        """The walls, in plane coordinates."""
        walls: list[list[int]] = self.layout.floor.walls
        return walls

    def _layout_of(self, problem: SubGridWorld) -> Block:
        return problem.block

    def _adopt_layout(self) -> None:
        block = self.layout
        self.grid_size, self.plane = list(block.size), list(block.plane)
        self._y_at, self._z_at, self._length = np.cumsum(block.size).tolist()
        u, v, normal = (2 * axis for axis in (*block.axes, block.normal))
        self.keys = {
            "right": u,
            "left": u + 1,
            "down": v,
            "up": v + 1,
            "pageup": normal,
            "pagedown": normal + 1,
        }
        shape = (1, *(_PIXELS * side for side in block.size)) if self.hardmode else (self._length,)
        check_size(math.prod(shape), _MAX_VOXELS, "values in an observation")
        self._set_spaces(
            spaces.Box(0, 1, shape, np.float64 if self.hardmode else np.float32), spaces.Discrete(6)
        )

    def _draw(self, rng: Generator, count: int) -> tuple[Values, Values]:
        block, size = self.layout, self._starts.shape[1]
        if not size:
            raise InputError("walls shut the goal in, so no start can reach it")
        cells, layers = np.divmod(rng.integers(size * block.layers, size=count), block.layers)
        goal = [np.full(count, value) for value in self.reward_pos]
        return block.in_space(*self._starts[:, cells], layers), block.in_space(*goal, layers.copy())

    def _problem_of(self, source: Values, goal: Values) -> SubGridWorld:
        return SubGridWorld(self.grid_size, source, goal, self.plane, self.plane_walls)

    def advance(self, state: Values, goal: Values, action: Any, late: Any) -> tuple[Values, Any, Any]:
        x, y, z = state = self.layout.move(state[0], state[1], state[2], action)
        arrived = (x == goal[0]) & (y == goal[1]) & (z == goal[2])
        return state, 1.0 * arrived - (late > arrived), arrived

    def observe(self, state: Values, goal: Values) -> Any:
        if not self.hardmode:
            return self._ones(*state)
        if type(state[0]) is int:
            return self._image(state)
        return np.moveaxis(np.array([self._image(cell) for cell in zip(*state, strict=True)]), 0, -1)

    def _ones(self, x: Any, y: Any, z: Any) -> Any:
        single = type(x) is int
        flat = np.zeros(self._length if single else self._length * len(x), np.float32)
        row = 0 if single else np.arange(0, len(flat), self._length)
        flat[row + x] = flat[row + self._y_at + y] = flat[row + self._z_at + z] = 1
        return flat if single else flat.reshape(-1, self._length).T

    def _image(self, cell: Values) -> Floats:
        block = self.layout
        walls = (~block.floor.free).repeat(_PIXELS, 0).repeat(_PIXELS, 1)
        image = np.empty([_PIXELS * side for side in block.size])
        image[:] = np.expand_dims(walls, block.normal)
        image[tuple(slice(_PIXELS * value, _PIXELS * (value + 1)) for value in cell)] = _figure()
        return image[None]

    def simplify_observation(self) -> Any:
        """Return the observation of three ones, in either mode."""
        return self._ones(*self._state)

    def idealize_observation(self) -> Any:
        """Return [[x, y, z]]."""
        return np.array([self._state])

    def get_optimal_path(self) -> list[list[int]] | None:
        """Return the plane cells of a shortest way from here to the goal: none on it, None if it is cut off.

        A change of layer repeats its cell, so there is always one cell more than there are moves.
        """
        rest = self._problem_of(self._state, self._goal)
        best = api.solve(rest, time_limit=self.time_limit).solution
        if best is None:
            return None
        return [list(rest.block.in_plane(cell)) for cell in rest.states(best)] if best.steps else []


@cache
def _figure() -> Floats:
    letters = np.array([[list(part) for part in line.split()] for line in _FIGURE.strip().splitlines()])
    figure: Floats = (0.9 * (letters == "#") + 0.8 * (letters == "+")).swapaxes(0, 1)
    return figure
