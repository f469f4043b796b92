"""The shortest way to finish a painting that has been begun.

The painter's solver starts with empty containers and is free to choose every colour, so it settles only
such a state. For any other it gives a plan to beat, and A* looks for a shorter one. Both treat a fill as
part of the painting that uses it, and choose its colour at the end.
"""

import math
import time
from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import combinations, count
from typing import Any, NamedTuple

import numpy as np
from pysat.solvers import Solver

from graphsolve.envs.remainder import LOST, Effort, Remainder, unlinked
from graphsolve.tasks.painter import COLOURS, FILL, MOVE, PAINT, Action, Painter, Painting

_MOST_ROOMS_WITHOUT_SOLVER, _MOST_ROOMS_TO_SEARCH = 10, 40
_MOST_STATES = 300_000
_EMPTY = -1


class _Move(NamedTuple):
    """Paint the room from a container, if any, and go on to a room, if any is left."""

    container: int | None
    # The paint that the container has held from the start, or _EMPTY if it is to be filled.
    colour: int
    onward: int | None


class _State(NamedTuple):
    """`unpainted` has a bit for each room. `precoloured` has the room and colour of each held paint now used.

    A container is the paint that it has held from the start, and whether a source came after its last use.
    """

    room: int
    unpainted: int
    containers: tuple[tuple[int, bool], ...]
    precoloured: tuple[tuple[int, int], ...]


def finish(painting: Painting, effort: Effort) -> Remainder:
    """Return the actions that are left, each as an `Action`."""
    with Solver(name="cadical195") as solver:
        search = _Search(painting, solver)
        if search.colouring(()) is None or not any(
            search.least_left(state) < math.inf for state in search.starts()
        ):
            return LOST
        moves, proved = None, False
        if painting.unpainted > _MOST_ROOMS_WITHOUT_SOLVER:
            moves, proved = search.by_solver(effort)
        if not proved and painting.unpainted <= _MOST_ROOMS_TO_SEARCH:
            moves, proved = search.shortest(moves, time.monotonic() + effort.seconds_left)
        if moves is None:
            return LOST if proved else Remainder((), "unknown")
        return Remainder(search.actions(moves), "optimal" if proved else "feasible")


class _Search:
    def __init__(self, painting: Painting, solver: Any) -> None:
        self._painting, self._solver, problem = painting, solver, painting.problem
        self._neighbours, self._is_source = problem.neighbours, problem.is_source
        self._rooms = [room for room, colour in enumerate(painting.colours) if colour is None]
        self.colouring, self._depths = cache(self._colouring), cache(self._depths_among)
        for room in self._rooms:
            solver.add_clause([_literal(room, colour) for colour in range(COLOURS)])
            for pair in combinations(range(COLOURS), 2):
                solver.add_clause([-_literal(room, colour) for colour in pair])
            for other in self._neighbours[room]:
                if (theirs := painting.colours[other]) is not None:
                    solver.add_clause([-_literal(room, theirs)])
                elif other > room:
                    for colour in range(COLOURS):
                        solver.add_clause([-_literal(room, colour), -_literal(other, colour)])

    def _colouring(self, precoloured: tuple[tuple[int, int], ...]) -> dict[int, int] | None:
        """Colour the unpainted rooms, some of them as given, or return None if that cannot be done."""
        if not self._solver.solve([_literal(*pair) for pair in precoloured]):
            return None
        return dict(divmod(literal - 1, COLOURS) for literal in self._solver.get_model() if literal > 0)

    def _start(self) -> _State:
        painting = self._painting
        held = (_EMPTY if colour is None else colour for colour in painting.containers)
        containers = tuple((colour, self._is_source[painting.room]) for colour in held)
        return _State(painting.room, sum(1 << room for room in self._rooms), containers, ())

    def starts(self) -> list[_State]:
        """Return the state as it is or, if its room is painted, those one move later."""
        start = self._start()
        if start.unpainted >> start.room & 1:
            return [start]
        return [state for _, state in self._leaving(start, None, _EMPTY)]

    def by_solver(self, effort: Effort) -> tuple[list[_Move] | None, bool]:
        """Plan as if the containers were empty, and tell whether that is proved to be shortest."""
        problem, start = self._painting.problem, min(self.starts(), key=self.least_left)
        numbers = np.full(problem.rooms, -1)
        numbers[self._rooms] = np.arange(len(self._rooms))
        edges, sources = numbers[problem.edges], numbers[list(problem.sources)]
        rest = Painter(
            len(self._rooms), edges[edges.min(axis=1) >= 0], numbers[start.room], sources[sources >= 0]
        )
        result = effort.solve(rest)
        if result.solution is None:
            return None, False
        stays = start.room == self._painting.room
        moves, container = [] if stays else [_Move(None, _EMPTY, start.room)], None
        for kind, _, target, *_ in result.solution.steps.tolist():
            if kind == PAINT:
                container = target
            elif kind == MOVE:
                moves.append(_Move(container, _EMPTY, self._rooms[target]))
                container = None
        is_fresh = stays and all(colour is None for colour in self._painting.containers)
        return [*moves, _Move(container, _EMPTY, None)], is_fresh and result.status == "optimal"

    def shortest(self, known: list[_Move] | None, deadline: float) -> tuple[list[_Move] | None, bool]:
        """Run A* for something shorter than the known moves, and tell whether it came to an end."""
        cutoff, ties = math.inf if known is None else sum(map(_cost, known)), count()
        start = self._start()
        costs = {start: 0}
        # Among equal estimates the longer beginning comes first. Moves are a linked list, from the last.
        queue: list[tuple[float, int, int, _State, Any]] = [(0, 0, next(ties), start, None)]
        while queue:
            _, negated, _, state, way = heappop(queue)
            if not state.unpainted:
                return unlinked(way), True
            if len(costs) > _MOST_STATES or time.monotonic() > deadline:
                return known, False
            for move, following in self._moves(state) if costs[state] == -negated else ():
                cost = _cost(move) - negated
                if (
                    cost < costs.get(following, math.inf)
                    and (total := cost + self.least_left(following)) < cutoff
                ):
                    costs[following] = cost
                    heappush(queue, (total, -cost, next(ties), following, (move, way)))
        return known, True

    def _moves(self, state: _State) -> Iterator[tuple[_Move, _State]]:
        """A room is painted only on its last visit, as it cannot be entered again."""
        yield from self._leaving(state, None, _EMPTY)
        room, unpainted, containers, precoloured = state
        for container, (held, refillable) in enumerate(containers) if unpainted >> room & 1 else ():
            after = (*containers[:container], (_EMPTY, self._is_source[room]), *containers[container + 1 :])
            painted = _State(room, unpainted ^ 1 << room, after, precoloured)
            if refillable:
                yield from self._leaving(painted, container, _EMPTY)
            if held != _EMPTY and self.colouring(also := (*precoloured, (room, held))) is not None:
                yield from self._leaving(painted._replace(precoloured=also), container, held)

    def _leaving(self, state: _State, container: int | None, colour: int) -> Iterator[tuple[_Move, _State]]:
        room, unpainted, containers, precoloured = state
        if not unpainted:
            yield _Move(container, colour, None), state
        # With no such paint left, the rooms that got some no longer tell states apart.
        precoloured = precoloured if any(held != _EMPTY for held, _ in containers) else ()
        refilled = tuple((held, True) for held, _ in containers)
        for other in self._neighbours[room]:
            if unpainted >> other & 1:
                after = refilled if self._is_source[other] else containers
                yield _Move(container, colour, other), _State(other, unpainted, after, precoloured)

    def least_left(self, state: _State) -> float:
        """Bound the actions that are left, for a painter in an unpainted room."""
        if not state.unpainted:
            return 0
        if (known := self._depths(state.unpainted)) is None:
            return math.inf
        depths, deepest = known
        fills = len(deepest) - min(len(deepest), sum(held != _EMPTY for held, _ in state.containers))
        on_board = sum(held != _EMPTY or refillable for held, refillable in state.containers)
        later = deepest if self._is_source[state.room] else deepest[on_board:]
        # A trip serves two rooms and goes twice as far as the deeper, but the last trip at most 2 less.
        trips = depths[state.room] + 2 * sum(later[::2]) - min(2, later[0]) if later else 0
        return len(deepest) + fills + max(len(deepest) - 1, trips)

    def _depths_among(self, unpainted: int) -> tuple[dict[int, float], list[float]] | None:
        """Return each room's distance from a source, and those sorted downwards. None if rooms are apart."""
        rooms = [room for room in self._rooms if unpainted >> room & 1]
        if len(self._distances(rooms[:1], unpainted)) < len(rooms):
            return None
        sources = [room for room in rooms if self._is_source[room]]
        depths = dict.fromkeys(rooms, math.inf) | self._distances(sources, unpainted)
        return depths, sorted(depths.values(), reverse=True)

    def _distances(self, origins: list[int], unpainted: int) -> dict[int, int]:
        distances, queue = dict.fromkeys(origins, 0), origins.copy()
        for room in queue:
            for other in self._neighbours[room]:
                if other not in distances and unpainted >> other & 1:
                    distances[other] = distances[room] + 1
                    queue.append(other)
        return distances

    def actions(self, moves: list[_Move]) -> list[Action]:
        """Choose the colours, and put each fill at the last source before its use."""
        rooms = [self._painting.room, *(move.onward for move in moves if move.onward is not None)]
        precoloured = tuple(
            (room, move.colour) for room, move in zip(rooms, moves, strict=True) if move.colour != _EMPTY
        )
        colours, actions = self.colouring(precoloured), list[Action]()
        assert colours is not None
        source = place = 0
        for room, (container, held, onward) in zip(rooms, moves, strict=True):
            if self._is_source[room]:
                source, place = room, len(actions)
            if container is not None:
                if held == _EMPTY:
                    actions.insert(place, Action(FILL, source, container, colours[room]))
                actions.append(Action(PAINT, room, container, colours[room]))
                place = len(actions) if self._is_source[room] else place
            if onward is not None:
                actions.append(Action(MOVE, room, onward))
        return actions


def _literal(room: int, colour: int) -> int:
    return 1 + COLOURS * room + colour


def _cost(move: _Move) -> int:
    paints = move.container is not None
    fills = paints and move.colour == _EMPTY
    return sum((fills, paints, move.onward is not None))
