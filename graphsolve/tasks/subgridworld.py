"""A grid in three dimensions whose walls are drawn in one plane."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from numpy.random import Generator

from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.limits import check_size
from graphsolve.tasks.navigation import MAX_CELLS, ActionProblem, Floor, place, point, random_floor
from graphsolve.wording import counted


class Block:
    """The cells of a box. The walls of `floor` run through the whole `normal` axis; `axes` are the others."""

    def __init__(self, grid_size: Any, plane: Any, plane_walls: Any) -> None:
        self.size, self.plane = point(grid_size, "grid_size", "N,M,L"), point(plane, "plane", "A,B,C")
        if min(self.size) < 2:
            raise InputError(f"each side of grid_size must be 2 or more, not {list(self.size)}")
        if sorted(self.plane) != [0, 1, 1]:
            raise InputError(
                f"plane must hold two ones, and a zero for the normal axis, not {list(self.plane)}"
            )
        self.normal = self.plane.index(0)
        self.axes = tuple(axis for axis in range(3) if axis != self.normal)
        self.layers: int = self.size[self.normal]
        check_size(self.layers, MAX_CELLS, "layers")
        self.floor = Floor.with_walls(self.size[self.axes[0]], self.size[self.axes[1]], plane_walls)

    def in_plane(self, cell: Any) -> tuple[Any, Any]:
        """Return the plane coordinates of cells."""
        return cell[self.axes[0]], cell[self.axes[1]]

    def in_space(self, u: Any, v: Any, layer: Any) -> tuple[Any, ...]:
        """Return the cells at plane coordinates in given layers."""
        return (*(u, v)[: self.normal], layer, *(u, v)[self.normal :])

    def move(self, x: Any, y: Any, z: Any, action: Any) -> tuple[Any, Any, Any]:
        """Return the cells after actions: +x, -x, +y, -y, +z, -z. Walls and borders block."""
        axis, sign = action >> 1, 1 - 2 * (action & 1)
        dx, dy, dz = sign * (axis == 0), sign * (axis == 1), sign * (axis == 2)
        ahead = x + dx, y + dy, z + dz
        layer, (u, v) = ahead[self.normal], self.axes
        walks = self.floor.is_free(ahead[u], ahead[v]) & (layer >= 0) & (layer < self.layers)
        return x + dx * walks, y + dy * walks, z + dz * walks


class SubGridWorld(ActionProblem):
    """The fewest moves between two cells of a box.

    Parameters
    ----------
    grid_size
        The number of cells along x, y and z.
    source
        The first cell, as (x, y, z).
    target
        The last cell.
    plane
        Ones for the two axes of the walls' plane, and a zero for the axis through which they run.
    plane_walls
        The blocked cells of that plane.

    Examples
    --------
    >>> from graphsolve import SubGridWorld, solve
    >>> solve(SubGridWorld((3, 3, 3), (0, 0, 0), (2, 0, 1), plane_walls=[(1, 0)])).objective
    5
    """

    task = "subgridworld"
    family = "navigation"
    action_names = ("+x", "-x", "+y", "-y", "+z", "-z")
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the first cell, as X,Y,Z",
        "target": "the last cell, as X,Y,Z",
    }

    def __init__(
        self, grid_size: Any, source: Any, target: Any, plane: Any = (1, 1, 0), plane_walls: Any = ()
    ) -> None:
        self.block = block = Block(grid_size, plane, plane_walls)
        self.source, self.target = point(source, "source", "X,Y,Z"), point(target, "target", "X,Y,Z")
        for role, cell in ("source", self.source), ("target", self.target):
            if not all(0 <= value < side for value, side in zip(cell, block.size, strict=True)):
                raise InputError(f"the {role} {place(cell)} is outside the grid of {place(block.size)}")
            if not block.floor.free[block.in_plane(cell)]:
                raise InputError(f"the {role} {place(cell)} is in a wall")

    def __repr__(self) -> str:
        return f"<subgridworld of {' by '.join(map(str, self.block.size))}>"

    @property
    def description(self) -> str:
        return f"{counted(self.block.layers, 'layer')} of {self.block.floor.description}"

    def arguments(self) -> dict[str, Any]:
        block, ends = self.block, {"source": list(self.source), "target": list(self.target)}
        layout = {"grid_size": list(block.size), "plane": list(block.plane), "plane_walls": block.floor.walls}
        return layout | ends

    def after(self, state: Any, action: Any) -> tuple[Any, ...]:
        return self.block.move(*state, action)  # type: ignore[call-arg]

    def arrived(self, state: Any) -> bool:
        return bool(state == self.target)

    @classmethod
    def draw(cls, rng: Generator, nodes: int, density: float = 0.2, layers: int = 3) -> Self:
        """Draw about that many cells in `layers` layers, walls of that `density`, and two joined cells."""
        layers = whole_number(layers, "layers", 2)
        floor, source, target = random_floor(rng, nodes // layers, density)
        start, end = rng.integers(min(layers, MAX_CELLS), size=2)
        return cls([*floor.free.shape, layers], [*source, start], [*target, end], plane_walls=floor.walls)
