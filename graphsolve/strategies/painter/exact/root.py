"""The bound from all trips, by generating columns and cuts in turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from graphsolve.encodings.painter.trips.columns import CLOSING, LENGTH, NOWHERE, SECOND, Rows, Trips
from graphsolve.encodings.painter.trips.cuts import broken_cuts
from graphsolve.encodings.painter.trips.model import TripModel
from graphsolve.encodings.painter.trips.pricing import TOLERANCE, Priced, list_trips, price
from graphsolve.strategies.painter.exact.relaxation import Point, Relaxation

_FEW_RIVALS = 2
# Cuts are given up when so many rounds together gain less than this.
_PATIENCE, _LEAST_GAIN = 5, 0.03


class Root:
    """The LP at the root of the search. `bound` is the best proved so far, in moves."""

    def __init__(self, model: TripModel, walk: Sequence[int]) -> None:
        self.model, self.bound = model, 0.0
        self.rows, self.trips = model.rows.take(np.arange(0)), model.ends.take(np.arange(0))
        # No plan worth finding has more trips than this one has steps, besides the opening and the final one.
        self._most_trips = len(walk) + 1
        self._lp = Relaxation(2.0 * len(walk))
        self._proof: tuple[Rows, np.ndarray] | None = None
        self._add_rows(model.rows)
        self._add_trips(model.ends.plus(model.trips_of(walk)))
        # These hold a plan, so the LP stays feasible under any cut.
        self._lasting = self.trips.size

    def rounds(self) -> Iterator[float]:
        """Yield the bound after each LP, until neither columns nor cuts raise it."""
        model, values, cap, exact = self.model, [], K["cap"], False
        for round_number in count():
            point = self._lp.solve()
            # A quick search will do while there is much to gain.
            priced = price(model, self.rows, point.duals, _FEW_RIVALS) if not exact else None
            nearly = K["early"] * model.rooms
            if priced is None or (not priced.complete and priced.costs.sum() > -nearly):
                priced = price(model, self.rows, point.duals)
            exact = priced.costs.sum() > -4 * nearly
            self._update_bound(point, priced)
            yield self.bound
            cuts = self.rows.take(np.arange(0))
            stalled = len(values) > _PATIENCE and values[-1] - values[-1 - _PATIENCE] < _LEAST_GAIN
            hardened = False
            if priced.costs.sum() > -nearly:
                cap = cap * K["grow"]
                hardened = self._lp.harden(cap) if cap < self._most_trips else False
                if not stalled:
                    chosen = point.used > 1e-6
                    cuts = broken_cuts(self.trips.take(chosen), point.used[chosen], model.is_source, int(K["most"] * model.rooms)+20, round_number)
                    values.append(point.value)
            if DEBUG: print(round_number, round(point.value,2), round(self.bound,2), round(priced.costs.sum(),2), priced.complete, self.trips.size, self.rows.size, priced.trips.size, cuts.size, round(time.process_time(),2))
            if cuts.size == 0 and not hardened and (priced.trips.size == 0 or self.bound > point.value - 1e-4):
                return
            if cuts.size:
                self._forget(point)
            self._add_trips(priced.trips)
            if cuts.size:
                self._lp.optimum()
                self._add_rows(cuts, K["cap"])
                exact = False

    def trips_within(self, moves: int, most: int) -> Trips | None:
        """Return enough trips for every plan of at most so many moves, or None if they are too many."""
        if self._proof is None:
            return None
        rows, duals = self._proof
        return list_trips(self.model, rows, duals, moves - self.bound + 1e-6, most)

    def _update_bound(self, point: Point, priced: Priced) -> None:
        """Each room is painted last by one trip at most, so the best reduced costs bound what trips can save."""
        if not priced.complete:
            return
        ends = self.model.ends
        end_costs = ends.fields[:, LENGTH] - self.rows.over(ends) @ point.duals
        fields = priced.trips.fields
        repeats = np.where((fields[:, SECOND] == NOWHERE) & (fields[:, CLOSING] == 0), self._most_trips, 1)
        savings = priced.costs @ repeats + 2 * min(0, end_costs.min()) - TOLERANCE * self._most_trips
        if point.dual_value + savings > self.bound:
            self.bound, self._proof = point.dual_value + savings, (self.rows, point.duals)

    def _forget(self, point: Point) -> None:
        columns = (point.reduced_costs > K["purge"]) & (np.arange(self.trips.size) >= self._lasting)
        self._lp.remove(point.slack, columns)
        self.rows, self.trips = self.rows.take(~point.slack), self.trips.take(~columns)

    def _add_rows(self, rows: Rows, cap: float | None = None) -> None:
        self._lp.add_rows(rows.lower, rows.upper, rows.over(self.trips), cap)
        self.rows = self.rows.plus(rows)

    def _add_trips(self, trips: Trips) -> None:
        self._lp.add_columns(trips.fields[:, LENGTH], self.rows.over(trips))
        self.trips = self.trips.plus(trips)

import os, time
DEBUG = os.environ.get("DEBUG")
K = dict(early=0.02, purge=2.0, cap=2.0, grow=1.3, most=0.3)
K.update(eval("dict(%s)" % os.environ.get("K", "")))
