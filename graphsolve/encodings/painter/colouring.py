"""Colours are free: any proper 4-colouring serves a shortest plan. This module finds one."""

from __future__ import annotations

import random
from itertools import combinations, permutations
from weakref import WeakKeyDictionary

from graphsolve.tasks.painter import COLOURS, Painter

_UNCOLOURED = -1
_known: WeakKeyDictionary[Painter, list[int] | None] = WeakKeyDictionary()

NOT_COLOURABLE = "the rooms cannot be painted in four colours with neighbours different"


def obstacle(problem: Painter) -> str | None:
    """Return why the problem has no plan, or None if it has one."""
    return cut_off_room(problem) or (NOT_COLOURABLE if colouring(problem) is None else None)


def cut_off_room(problem: Painter) -> str | None:
    """Name a room that the painter cannot reach, if there is one."""
    reached = [False] * problem.rooms
    reached[problem.start] = True
    queue = [problem.start]
    for room in queue:
        for other in problem.neighbours[room]:
            if not reached[other]:
                reached[other] = True
                queue.append(other)
    if len(queue) == problem.rooms:
        return None
    return (
        f"the graph is disconnected: no path leads from room {problem.start} to room {reached.index(False)}"
    )


def colouring(problem: Painter) -> list[int] | None:
    """Return a colour for each room, or None if there is proved to be no proper choice. May take long."""
    if quick_colouring(problem) is None and problem not in _known:
        _known[problem] = _colour_with_sat(problem)
    return _known[problem]


def quick_colouring(problem: Painter) -> list[int] | None:
    """Colour greedily with Kempe chains, giving up after work in proportion to the problem's size."""
    if problem not in _known:
        colours = [_UNCOLOURED] * problem.rooms
        if not _Kempe(problem.neighbours, colours).extend(_smallest_last(problem.neighbours)[0][::-1]):
            return None
        _known[problem] = colours
    return _known[problem]


def _smallest_last(neighbours: list[list[int]]) -> tuple[list[int], int]:
    """Peel rooms of least degree. Return them in order, and how many went before any had degree 4."""
    degrees = [len(others) for others in neighbours]
    buckets: list[list[int]] = [[] for _ in range(max(degrees) + 1)]
    for room, degree in enumerate(degrees):
        buckets[degree].append(room)
    order: list[int] = []
    least, easy = 0, len(neighbours)
    while len(order) < len(neighbours):
        if not buckets[least]:
            least += 1
        elif degrees[room := buckets[least].pop()] == least:
            if least >= COLOURS:
                easy = min(easy, len(order))
            order.append(room)
            degrees[room] = -1
            for other in neighbours[room]:
                if degrees[other] > 0:
                    degrees[other] -= 1
                    buckets[degrees[other]].append(other)
            least = max(0, least - 1)
    return order, easy


class _Kempe:
    """Greedy colouring that frees a colour by swapping two colours along a chain."""

    def __init__(self, neighbours: list[list[int]], colours: list[int]) -> None:
        self.neighbours, self.colours = neighbours, colours
        self.budget = 5_000 + 60 * len(neighbours)
        self.random = random.Random(0)

    def extend(self, rooms: list[int]) -> bool:
        """Colour the rooms in order, and tell whether that worked."""
        colours, palette = self.colours, set(range(COLOURS))
        for room in rooms:
            longest = 8
            while not (free := palette.difference([colours[other] for other in self.neighbours[room]])):
                if self.budget < 0:
                    return False
                self._rearrange(room, longest)
                longest += longest // 2
            colours[room] = min(free)
        return True

    def _rearrange(self, room: int, longest: int) -> None:
        """Free a colour for the room if a short chain allows, or else shake its surroundings."""
        around = {other for other in self.neighbours[room] if self.colours[other] != _UNCOLOURED}
        pairs = list(permutations(range(COLOURS), 2))
        self.random.shuffle(pairs)
        for freed, swapped in pairs:
            seeds = [other for other in around if self.colours[other] == freed]
            if self._swap(seeds, freed + swapped, around, longest):
                return
        for other in self.random.sample(sorted(around), 2):
            colour = self.colours[other]
            self._swap(
                [other], colour + (colour + self.random.randrange(1, COLOURS)) % COLOURS, set(), longest
            )

    def _swap(self, seeds: list[int], pair_sum: int, barred: set[int], longest: int) -> bool:
        """Swap the two colours of sum `pair_sum` on the seeds' chains, unless those are long or barred."""
        colours, chain, seen = self.colours, list(seeds), set(seeds)
        for room in chain:
            self.budget -= len(self.neighbours[room])
            for other in self.neighbours[room]:
                if colours[other] == pair_sum - colours[room] and other not in seen:
                    if other in barred or len(chain) > longest:
                        return False
                    seen.add(other)
                    chain.append(other)
        for room in chain:
            colours[room] = pair_sum - colours[room]
        return True


def _colour_with_sat(problem: Painter) -> list[int] | None:
    from pysat.solvers import Solver

    order, easy = _smallest_last(problem.neighbours)
    core = {room: COLOURS * index + 1 for index, room in enumerate(order[easy:])}
    with Solver(name="cadical195") as solver:
        for room, first in core.items():
            solver.add_clause(range(first, first + COLOURS))
            for one, two in combinations(range(first, first + COLOURS), 2):
                solver.add_clause([-one, -two])
            for other in problem.neighbours[room]:
                if other > room and other in core:
                    for colour in range(COLOURS):
                        solver.add_clause([-first - colour, -core[other] - colour])
        if not solver.solve():
            return None
        chosen = [(literal - 1) % COLOURS for literal in solver.get_model() if literal > 0]
    colours = [_UNCOLOURED] * problem.rooms
    for room, colour in zip(core, chosen, strict=True):
        colours[room] = colour
    _Kempe(problem.neighbours, colours).extend(order[:easy][::-1])
    return colours
