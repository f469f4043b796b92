"""A grid on which the agent faces one way, and turning is an action."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from numpy.random import Generator

from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.tasks.navigation import ActionProblem, Floor, point, random_floor

LEFT, RIGHT, FORWARD = range(3)


def move(floor: Floor, x: Any, y: Any, direction: Any, action: Any) -> tuple[Any, Any, Any]:
    """Return the states after actions. The directions are 0 right, 1 down, 2 left and 3 up."""
    upright = direction & 1
    dx, dy = (1 - direction) * (1 - upright), (2 - direction) * upright
    walks = (action == FORWARD) & floor.is_free(x + dx, y + dy)
    return x + dx * walks, y + dy * walks, (direction + (action == RIGHT) - (action == LEFT)) & 3


class MiniGrid(ActionProblem):
    """The fewest turns and steps to a cell of a grid.

    Parameters
    ----------
    width
        The number of columns.
    height
        The number of rows.
    source
        The start, as (x, y, direction). Directions 0 to 3 are right, down, left and up.
    target
        The last cell, as (x, y).
    walls
        The cells that block a step.

    Examples
    --------
    >>> from graphsolve import MiniGrid, solve
    >>> solve(MiniGrid(3, 3, source=(0, 0, 0), target=(2, 2))).objective
    5
    """

    task = "minigrid"
    family = "navigation"
    action_names = ("left", "right", "forward")
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the first state, as X,Y,DIRECTION with 0 right, 1 down, 2 left, 3 up",
        "target": "the last cell, as X,Y",
    }

    def __init__(self, width: int, height: int, source: Any, target: Any, walls: Any = ()) -> None:
        self.floor = Floor.with_walls(
            whole_number(width, "width", 1), whole_number(height, "height", 1), walls
        )
        self.source, self.target = point(source, "source", "X,Y,DIRECTION"), point(target, "target", "X,Y")
        if not 0 <= self.source[2] < 4:
            raise InputError(f"the direction must be 0 right, 1 down, 2 left or 3 up, not {self.source[2]}")
        self.floor.require_free(self.source[:2], "source")
        self.floor.require_free(self.target, "target")

    def __repr__(self) -> str:
        return f"<minigrid of {self.floor.width} by {self.floor.height}>"

    @property
    def description(self) -> str:
        return self.floor.description

    def arguments(self) -> dict[str, Any]:
        floor, ends = self.floor, {"source": list(self.source), "target": list(self.target)}
        return {"width": floor.width, "height": floor.height, "walls": floor.walls, **ends}

    def after(self, state: Any, action: Any) -> tuple[Any, ...]:
        return move(self.floor, *state, action)  # type: ignore[call-arg]

    def arrived(self, state: Any) -> bool:
        return bool(state[:2] == self.target)

    @classmethod
    def draw(cls, rng: Generator, nodes: int, density: float = 0.2) -> Self:
        """Draw about that many cells, each a wall with probability `density`, and two that are joined."""
        floor, source, target = random_floor(rng, nodes, density)
        return cls(floor.width, floor.height, [*source, rng.integers(4)], target, floor.walls)
