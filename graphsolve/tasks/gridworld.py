"""Shortest paths on a map of free and blocked cells."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from graphsolve.errors import InputError
from graphsolve.graphs.arguments import as_switch
from graphsolve.graphs.weights import Floats, Ints, Mask
from graphsolve.limits import check_size
from graphsolve.tasks.base import Violation
from graphsolve.tasks.graph_problem import enforce
from graphsolve.tasks.navigation import MAX_CELLS, Floor, NavigationProblem, place, point, random_floor
from graphsolve.tasks.solutions import Path, name_to_json

# Moving AI's ground and swamp, then its walls, trees and water.
FREE, BLOCKED = ".GS", "@OTW#"
# The four straight steps, then the diagonals. y points down.
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))
_KNOWN = str.maketrans("", "", FREE + BLOCKED + (FREE + BLOCKED).lower())


def step_length(dx: Any, dy: Any) -> Any:
    """Return the length of steps to neighbouring cells."""
    return 1 + (math.sqrt(2) - 1) * (dx * dy != 0)


def can_step(floor: Floor, x: Any, y: Any, dx: Any, dy: Any) -> Any:
    """Tell whether steps from free cells end on a free cell and cut no corner."""
    return floor.is_free(x + dx, y + dy) & floor.is_free(x + dx, y) & floor.is_free(x, y + dy)


def row_fault(row: str, width: int) -> str | None:
    """Say what is wrong with one row of a map, if anything."""
    if unknown := row.translate(_KNOWN):
        return f"expected free cells ({FREE}) and blocked cells ({BLOCKED}), not {unknown[0]!r}"
    return None if len(row) == width else f"expected a row of {width} cells, not {len(row)}"


class Gridworld(NavigationProblem[Path]):
    """The shortest path between two cells of a grid.

    Parameters
    ----------
    rows
        A string for each row, in which `.` is free and `#` blocked, or an array by row and column that is
        true where a cell is blocked.
    source
        The first cell, as (x, y) from the top left.
    target
        The last cell.
    diagonal
        Whether there are diagonal steps. One costs the square root of 2, and needs both cells beside it free.

    Examples
    --------
    >>> from graphsolve import Gridworld, solve
    >>> solve(Gridworld([".#.", "..."], (0, 0), (2, 0), diagonal=False)).objective
    4
    """

    task = "gridworld"
    family = "navigation"
    solution_type = Path
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the first cell, as X,Y",
        "target": "the last cell, as X,Y",
        "diagonal": "true for 8 neighbours (the default), false for 4",
    }

    def __init__(self, rows: Any, source: Any, target: Any, diagonal: Any = True) -> None:
        self.floor = rows if isinstance(rows, Floor) else Floor(_free_cells(rows).T)
        self.source, self.target = point(source, "source", "X,Y"), point(target, "target", "X,Y")
        self.diagonal = as_switch(diagonal, "diagonal")
        self.floor.require_free(self.source, "source")
        self.floor.require_free(self.target, "target")

    def __repr__(self) -> str:
        return f"<gridworld of {self.floor.width} by {self.floor.height}>"

    @property
    def directions(self) -> Sequence[tuple[int, int]]:
        """The steps that an agent may try."""
        return DIRECTIONS if self.diagonal else DIRECTIONS[:4]

    @property
    def objective_step(self) -> int | None:
        return None if self.diagonal else 1

    @property
    def description(self) -> str:
        return f"{self.floor.description}, {len(self.directions)} neighbours"

    def arguments(self) -> dict[str, Any]:
        letters = np.where(self.floor.free.T, b".", b"@")
        rows = [row.tobytes().decode() for row in letters]
        ends = {"source": list(self.source), "target": list(self.target)}
        return {"rows": rows, **ends, "diagonal": self.diagonal}

    def evaluate(self, solution: Path) -> int | float:
        cells, lengths = self.follow(solution)
        if not len(cells):
            raise Violation("the path is empty")
        if tuple(cells[-1]) != self.target:
            raise Violation(f"it ends at {place(cells[-1])}, not at the target {place(self.target)}")
        return float(lengths.sum()) if self.diagonal else len(lengths)

    def follow(self, solution: Path) -> tuple[Ints, Floats]:
        """Return the cells and the length of each step, or raise Violation at the first bad one."""
        floor, steps = self.floor, solution.steps
        cells = np.array([cell if _is_cell(cell) else (-1, -1) for cell in _rows(steps)]).reshape(-1, 2)
        outside: Any = ((cells < 0) | (cells >= floor.free.shape)).any(axis=1)
        cells = np.where(outside[:, None], 0, cells).astype(np.int64)
        before = np.concatenate((cells[:1], cells[:-1]))
        dx, dy = (cells - before).T
        apart = np.maximum(abs(dx), abs(dy)) if self.diagonal else abs(dx) + abs(dy)
        apart[:1] = 1

        def move(i: int) -> str:
            return f"from {place(before[i])} to {place(cells[i])}"

        enforce(
            (outside, lambda i: f"{name_to_json(steps[i])!r:.60} is not a cell [x, y] of the map"),
            (
                (cells[:1] != self.source).any(axis=1),
                lambda _: f"it starts at {place(cells[0])}, not at the source {place(self.source)}",
            ),
            (~floor.is_free(cells[:, 0], cells[:, 1]), lambda i: f"the cell {place(cells[i])} is blocked"),
            (apart != 1, lambda i: f"no single step leads {move(i)}"),
            (
                ~can_step(floor, before[:, 0], before[:, 1], dx, dy),
                lambda i: f"the step {move(i)} cuts a corner",
            ),
        )
        return cells, step_length(dx[1:], dy[1:])

    def with_names(self, solution: Path) -> Path:
        return Path(map(tuple, _rows(solution.steps)))

    @classmethod
    def draw(cls, rng: Generator, nodes: int, density: float = 0.2, diagonal: bool = True) -> Self:
        """Draw about that many cells, each blocked with probability `density`, and two that are joined."""
        return cls(*random_floor(rng, nodes, density), diagonal)


def _rows(steps: Any) -> list[Any]:
    rows: list[Any] = steps.tolist() if isinstance(steps, np.ndarray) else steps
    return rows


def _is_cell(cell: Any) -> bool:
    pair = isinstance(cell, tuple | list | np.ndarray) and len(cell) == 2
    return pair and isinstance(cell[0], int | np.integer) and isinstance(cell[1], int | np.integer)


def _free_cells(rows: Any) -> Mask:
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "biuf":
        check_size(rows.size, MAX_CELLS, "cells")
        free: Mask = rows == 0
        return free
    if not isinstance(rows, list | tuple) or not rows or not all(isinstance(row, str) for row in rows):
        raise InputError('rows must be a list of strings, such as ["..@", "..."]')
    check_size(len(rows) * len(rows[0]), MAX_CELLS, "cells")
    for y, row in enumerate(rows):
        if fault := row_fault(row, len(rows[0])):
            raise InputError(f"row {y}: {fault}")
    letters = np.frombuffer("".join(rows).upper().encode(), np.uint8).reshape(len(rows), -1)
    return np.isin(letters, list(FREE.encode()))
