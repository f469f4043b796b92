"""Every trip that a shortest plan may need. A trip runs from a source to the next source, or to the end."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphsolve.tasks.painter import Painter


class Trip(NamedTuple):
    """A stretch of the walk. Sets of rooms are bit masks."""

    walk: tuple[int, ...]
    # The rooms that it paints, and the others on its way, which must be painted later.
    paints: int
    needs: int


class Leg(NamedTuple):
    """A walk with no source inside it, and the set of its rooms."""

    walk: tuple[int, ...]
    rooms: int


# For a destination and the rooms painted: the shortest walk over each set of rooms.
_Rivals = defaultdict[tuple[int, int], dict[int, tuple[int, ...]]]


class TooManyTrips(Exception):
    """The listing would take more work than was allowed."""


class Trips:
    """Lists the trips between sources, leaving out each that a shorter or equal one can always replace."""

    def __init__(self, problem: Painter, work: int) -> None:
        self._problem, self._work = problem, work
        self._around = [sum(1 << other for other in others) for others in problem.neighbours]
        # By first room: the legs that end at a source, and the others by last room. Shorter ones come first.
        self.to_source: list[list[Leg]] = [[] for _ in range(problem.rooms)]
        self._to_room: list[dict[int, list[Leg]]] = [{} for _ in range(problem.rooms)]
        for room in range(problem.rooms):
            self._list_legs(room)

    def between_sources(self) -> list[Trip]:
        """Return the trips that end at a source. None of them paints its origin."""
        trips = []
        for source in self._problem.sources:
            trips += [Trip(walk, 0, rooms) for walk, rooms in self.to_source[source]]
            rivals: _Rivals = defaultdict(dict)
            for first, outs in self._to_room[source].items():
                for out in outs:
                    self._add_returns(rivals, out, 1 << first)
                    for second, acrosses in self._to_room[first].items():
                        self._spend(len(acrosses))
                        for across in acrosses:
                            rooms = out.rooms | across.rooms
                            if _first_within(outs, rooms) is out and _first_within(acrosses, rooms) is across:
                                self._add_returns(
                                    rivals, Leg(out.walk + across.walk[1:], rooms), 1 << first | 1 << second
                                )
            for (_, paints), walks in rivals.items():
                kept: list[int] = []
                for rooms in sorted(walks, key=lambda rooms: (len(walks[rooms]), rooms.bit_count())):
                    if all(other & ~rooms for other in kept):
                        kept.append(rooms)
                        trips.append(Trip(walks[rooms], paints, rooms & ~paints))
        return trips

    def final(self) -> Iterator[Trip]:
        """Yield the trips that can end the plan. They paint every room on their way."""
        is_source = self._problem.is_source
        for source in self._problem.sources:
            yield Trip((source,), 1 << source, 0)
            for one in self._problem.neighbours[source]:
                if not is_source[one]:
                    yield Trip((source, one), 1 << source | 1 << one, 0)
                    for two in self._problem.neighbours[one]:
                        if not is_source[two]:
                            yield Trip((source, one, two), 1 << source | 1 << one | 1 << two, 0)

    def _list_legs(self, start: int) -> None:
        """A leg with a chord is never needed: the chord is shorter, and crosses fewer rooms."""
        queue = [(Leg((start,), 1 << start), 1 << start)]
        for (walk, rooms), barred in queue:
            self._spend(len(walk))
            for other in self._problem.neighbours[walk[-1]]:
                if not barred >> other & 1:
                    leg = Leg((*walk, other), rooms | 1 << other)
                    if self._problem.is_source[other]:
                        self.to_source[start].append(leg)
                    else:
                        self._to_room[start].setdefault(other, []).append(leg)
                        queue.append((leg, barred | self._around[walk[-1]]))

    def _add_returns(self, rivals: _Rivals, outward: Leg, paints: int) -> None:
        last = outward.walk[-1]
        self._spend(len(self.to_source[last]))
        for walk, rooms in self.to_source[last]:
            if rooms & paints == 1 << last:
                walks, rooms = rivals[walk[-1], paints], rooms | outward.rooms
                if rooms not in walks or len(outward.walk) + len(walk) <= len(walks[rooms]):
                    walks[rooms] = outward.walk + walk[1:]

    def _spend(self, work: int) -> None:
        self._work -= work
        if self._work < 0:
            raise TooManyTrips


def _first_within(legs: list[Leg], rooms: int) -> Leg:
    return next(leg for leg in legs if not leg.rooms & ~rooms)
