"""A painter problem and its rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from operator import index
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphsolve.collector import collector_paused
from graphsolve.errors import InputError
from graphsolve.graphs.arrays import distinct
from graphsolve.lazy import load
from graphsolve.tasks.base import Problem, Violation
from graphsolve.tasks.painter.plan import COLOURS, CONTAINERS, FILL, MOVE, Plan
from graphsolve.wording import counted

if TYPE_CHECKING:
    from graphsolve.encodings.base import ConstraintEncoding, Impossible, Request

MAX_ROOMS = 2_000_000
_STEPS_AT_ONCE = 65_536


class Painter(Problem[Plan]):
    """Paint rooms 0 to `rooms` - 1 in four colours, neighbours differently, in the fewest actions.

    Parameters
    ----------
    rooms
        How many rooms there are.
    edges
        Pairs of adjacent rooms. Repeats and self loops are ignored.
    start
        The room in which the painter stands, with two empty containers.
    sources
        The rooms in which containers can be filled.
    positions
        Where to draw each room, as (x, y) with y pointing down.

    Examples
    --------
    >>> from graphsolve import Painter, solve
    >>> corridor = Painter(rooms=3, edges=[(0, 1), (1, 2)], start=0, sources=[0])
    >>> solve(corridor).objective
    8
    """

    task = "painter"
    family = "painter"
    solution_type = Plan
    parameters: ClassVar[Mapping[str, str]] = {
        "start": "the room in which the painter begins",
        "sources": "the rooms in which containers are filled",
    }

    def __init__(
        self,
        rooms: int,
        edges: ArrayLike,
        start: int,
        sources: Iterable[int],
        positions: Mapping[int, tuple[float, float]] | None = None,
    ) -> None:
        try:
            self.rooms, self.start = index(rooms), index(start)
            self.sources = tuple(sorted(set(map(index, sources))))
        except TypeError:
            raise InputError("rooms and start must be whole numbers, and sources a list of them") from None
        if not 1 <= rooms <= MAX_ROOMS:
            raise InputError(f"a painter problem has 1 to {MAX_ROOMS:,} rooms, not {rooms:,}")
        pairs = _sorted_pairs(edges)
        self.positions = dict(positions or {})
        if not self.sources:
            raise InputError("a painter problem needs at least one source room")
        for room in (
            self.start,
            *self.sources,
            *self.positions,
            int(pairs.min(initial=0)),
            int(pairs.max(initial=0)),
        ):
            if not 0 <= room < rooms:
                raise InputError(f"there is no room {room}: the rooms are 0 to {rooms - 1}")
        codes = distinct(pairs[:, 0] * rooms + pairs[:, 1])
        pairs = np.column_stack(np.divmod(codes, rooms))
        # Each edge once, the smaller room first, in order.
        self.edges = pairs[pairs[:, 0] != pairs[:, 1]]
        self._self_loops = len(pairs) - len(self.edges)

    @cached_property
    @collector_paused()
    def neighbours(self) -> list[list[int]]:
        """The rooms next to each room, in ascending order."""
        neighbours: list[list[int]] = [[] for _ in range(self.rooms)]
        for room, other in self.edges.tolist():
            neighbours[room].append(other)
            neighbours[other].append(room)
        return neighbours

    @cached_property
    def is_source(self) -> list[bool]:
        """For each room, whether containers can be filled there."""
        sources = set(self.sources)
        return [room in sources for room in range(self.rooms)]

    @property
    def description(self) -> str:
        counts = {"room": self.rooms, "edge": len(self.edges), "source": len(self.sources)}
        return ", ".join(counted(count, noun) for noun, count in counts.items())

    @property
    def notes(self) -> tuple[str, ...]:
        count = self._self_loops
        return (f"{counted(count, 'self loop')} ignored",) if count else ()

    def anonymous(self) -> Self:
        return type(self)(self.rooms, self.edges, self.start, self.sources)

    def evaluate(self, solution: Plan) -> int:
        painting = Painting(self)
        apply = painting.apply
        for first in range(0, len(solution), _STEPS_AT_ONCE):
            for fields in zip(*solution.steps[first : first + _STEPS_AT_ONCE].T.tolist(), strict=True):
                apply(*fields)
        painting.finish()
        return painting.steps

    def constraint_model(self, request: Request) -> ConstraintEncoding[Plan] | Impossible:
        # The stronger model needs the exact search's enumeration and cuts.
        return load("graphsolve.strategies.painter.model_choice:constraint_model")(self, request)  # type: ignore[no-any-return]

    @classmethod
    def generate(cls, nodes: int, seed: int = 0, **options: Any) -> Self:
        from graphsolve.tasks.painter.generator import random_rooms

        return cls(nodes, *random_rooms(nodes, seed, options))

    def __repr__(self) -> str:
        return f"<Painter: {self.rooms} rooms, {len(self.edges)} edges, {len(self.sources)} sources>"


def _sorted_pairs(edges: ArrayLike) -> NDArray[np.int64]:
    with suppress(ValueError):
        pairs = np.asarray(edges)
        if not pairs.size or (pairs.shape[1:] == (2,) and pairs.dtype.kind in "iu"):
            return np.sort(pairs.astype(np.int64).reshape(-1, 2), axis=1)
    raise InputError("edges must be pairs of room numbers")


class Painting:
    """The state of the rooms, the painter and his containers. It holds the verifier's rules."""

    def __init__(self, problem: Painter) -> None:
        self.problem = problem
        self.room = problem.start
        self.containers: list[int | None] = [None] * CONTAINERS
        self.colours: list[int | None] = [None] * problem.rooms
        self.unpainted = problem.rooms
        self.steps = 0
        self._neighbours = problem.neighbours

    def objection(self, kind: int, room: int, target: int, colour: int = 0, painter: int = 0) -> str | None:
        """Return why an action, given by the fields of Action, is not allowed now, or None if it is."""
        if painter != 0:
            return f"there is no PAINTER{painter}, only PAINTER0"
        if room != self.room:
            return f"the painter is in ROOM{self.room}, not in ROOM{room}"
        if kind == MOVE:
            # Search the shorter list, or a hub would make long plans quadratic.
            here = self._neighbours[room]
            there = self._neighbours[target] if 0 <= target < len(self._neighbours) else []
            if not (target in here if len(here) < len(there) else room in there):
                return f"no edge joins ROOM{room} to ROOM{target}"
            return None if self.colours[target] is None else f"ROOM{target} is painted and cannot be entered"
        if not 0 <= target < CONTAINERS:
            return f"there is no CONTAINER{target}, only CONTAINER0 and CONTAINER1"
        if not 0 <= colour < COLOURS:
            return f"there is no COLOR{colour}, only COLOR0 to COLOR{COLOURS - 1}"
        if kind == FILL:
            return None if self.problem.is_source[room] else f"ROOM{room} is not a source"
        if self.colours[room] is not None:
            return f"ROOM{room} is already painted"
        held = self.containers[target]
        if held != colour:
            content = "is empty" if held is None else f"holds COLOR{held}, not COLOR{colour}"
            return f"CONTAINER{target} {content}"
        for other in self._neighbours[room]:
            if self.colours[other] == colour:
                return f"ROOM{room} is next to ROOM{other}, which already has COLOR{colour}"
        return None

    def apply(self, kind: int, room: int, target: int, colour: int = 0, painter: int = 0) -> None:
        """Take an action, or raise Violation and change nothing."""
        reason = self.objection(kind, room, target, colour, painter)
        if reason is not None:
            raise Violation(reason, self.steps + 1)
        self.steps += 1
        if kind == MOVE:
            self.room = target
        elif kind == FILL:
            self.containers[target] = colour
        else:
            self.containers[target] = None
            self.colours[room] = colour
            self.unpainted -= 1

    def finish(self) -> None:
        """Raise Violation unless every room is painted."""
        if self.unpainted:
            others = f" and {self.unpainted - 1} more" if self.unpainted > 1 else ""
            ending = f"the plan ends after step {self.steps}" if self.steps else "the plan is empty"
            raise Violation(f"{ending}, leaving ROOM{self.colours.index(None)}{others} unpainted")
