"""The strong model: choose trips so that each room is painted once and they can be walked in one order."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from graphsolve.encodings.base import ConstraintEncoding
from graphsolve.encodings.model import Constraints, Model, Values, grouped, join
from graphsolve.encodings.painter.layers import source_distances
from graphsolve.encodings.painter.sequencing import broken_clusters, walking_order
from graphsolve.encodings.painter.trips import Trip, Trips
from graphsolve.encodings.painter.walks import plan_from_walk
from graphsolve.encodings.scale import Scale
from graphsolve.tasks.painter import Painter, Plan

# CP-SAT presolves again in every round of lazy rows, and these steps find little among the trips.
_OPTIONS = {
    "cpsat": {
        "cp_model_probing_level": 0,
        "symmetry_level": 0,
        "max_presolve_iterations": 1,
        "find_big_linear_overlap": False,
    }
}


class TripCover:
    """One Boolean per trip. A trip that leaves a source for good paints it too."""

    def __init__(self, problem: Painter, listing: Trips) -> None:
        self._problem, self.model = problem, Model()
        between = listing.between_sources()
        closing = [
            Trip(walk, paints | 1 << walk[0], needs & ~(1 << walk[0]))
            for walk, paints, needs in between
            if walk[0] != walk[-1]
        ]
        # Only a trip that paints nothing can be repeated. Its columns are the binary digits of how often.
        powers = [2**place for place in range(1, problem.rooms.bit_length())]
        repeated = [(trip, times) for trip in between if not trip.paints for times in powers]
        final, opening = list(listing.final()), self._openings(listing)
        self._trips = [*final, *opening, *between, *closing, *(trip for trip, _ in repeated)]
        count = len(self._trips)
        self._times = join([np.ones(count - len(repeated), int), [times for _, times in repeated]])
        self._chosen = self.model.booleans(count)
        self._paints = self._unpack([trip.paints for trip in self._trips])
        self._needs = self._unpack([trip.needs for trip in self._trips])
        origins, destinations, lengths = np.array(
            [(walk[0], walk[-1], len(walk) - 1) for walk, *_ in self._trips]
        ).T
        self._final = np.arange(count) < len(final)
        self._moving = (origins != destinations) | self._final

        self._add_painting()
        self._add_balance(origins, destinations)
        self.model.add_lazy(self._add_order, fractional=True)
        # Each room's distance from a source must be walked in any case.
        distance = source_distances(problem)
        self.model.minimise(self._chosen, self._times * lengths - self._paints @ distance)
        self._scale = Scale(offset=2 * problem.rooms + int(distance.sum()))

    def encoding(self) -> ConstraintEncoding[Plan]:
        """Return the model with the way back to a plan."""
        return ConstraintEncoding(model=self.model, decode=self._decode, scale=self._scale, options=_OPTIONS)

    def _openings(self, listing: Trips) -> list[Trip]:
        """If the start is no source, the first trip is a shortest leg to one: all rooms are open."""
        start = self._problem.start
        legs = [] if self._problem.is_source[start] else listing.to_source[start]
        shortest = {walk[-1]: Trip(walk, 0, rooms) for walk, rooms in reversed(legs)}
        return list(shortest.values())

    def _unpack(self, masks: list[int]) -> NDArray[np.bool_]:
        rooms = self._problem.rooms
        packed = np.frombuffer(b"".join(mask.to_bytes(rooms // 8 + 1, "little") for mask in masks), np.uint8)
        return np.unpackbits(packed.reshape(len(masks), -1), axis=1, count=rooms, bitorder="little") > 0

    def _add_painting(self) -> None:
        trips, rooms = np.nonzero(self._paints)
        self.model.add_exactly_one(grouped(rooms, self._chosen[trips], self._problem.rooms))
        self.model.add_exactly_one([self._chosen[self._final]])

    def _add_balance(self, origins: NDArray[np.int64], destinations: NDArray[np.int64]) -> None:
        """The painter leaves each place as often as he arrives, and the start once more."""
        arriving = self._moving & ~self._final
        ends = join([origins[self._moving], destinations[arriving]])
        terms = grouped(ends, join([self._chosen[self._moving], self._chosen[arriving]]), self._problem.rooms)
        surplus = np.arange(self._problem.rooms) == self._problem.start
        self.model.add_linear(
            terms, join([self._times[self._moving], -self._times[arriving]]), surplus, surplus
        )

    def _add_order(self, values: Values, cuts: Constraints) -> None:
        used = np.flatnonzero(values[self._chosen] > 1e-6)
        clusters = broken_clusters(
            self._paints[used], self._needs[used], values[self._chosen[used]].astype(float)
        )
        for cluster in clusters:
            cuts.add_clauses(
                [self._chosen[self._paints[:, cluster].any(1) & ~self._needs[:, cluster].any(1)]]
            )
        if values.dtype.kind == "i" and not len(clusters) and self._walk(used) is None:
            # With these moves between sources and no others, the round trips that remain cannot all be made.
            for trip in used[~self._moving[used]]:
                if self._walk(used[used != trip]) is None:
                    used = used[used != trip]
            others = np.setdiff1d(np.flatnonzero(self._moving & ~self._final), used)
            cuts.add_clauses([join([-self._chosen[used], self._chosen[others]])])

    def _walk(self, columns: NDArray[np.intp]) -> list[int] | None:
        """Join the trips into a walk, if they allow one. The final trip has the lowest column."""
        final, *trips = (self._trips[column] for column in np.repeat(columns, self._times[columns]))
        sources = sum(1 << source for source in self._problem.sources)
        # A source is painted on its last visit, whenever that is.
        order = walking_order(
            [trip._replace(paints=trip.paints & ~sources) for trip in trips], self._problem.start
        )
        if order is None:
            return None
        return [
            self._problem.start,
            *(room for trip in [*(trips[at] for at in order), final] for room in trip.walk[1:]),
        ]

    def _decode(self, values: Values) -> Plan:
        walk = self._walk(np.flatnonzero(values[self._chosen]))
        assert walk is not None
        return plan_from_walk(self._problem, walk)
