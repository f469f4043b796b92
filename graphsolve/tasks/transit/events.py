"""Every choice that a traveller has, as a graph of events."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from graphsolve.tasks.arrays import expand
from graphsolve.tasks.limits import MAX_NODES, check_size
from graphsolve.tasks.transit.itinerary import Itinerary
from graphsolve.tasks.transit.problem import HORIZON, Transit
from graphsolve.tasks.transit.timetable import NONE
from graphsolve.tasks.weights import Ints

START, FINISH = 0, 1
# The kinds of arc.
BOARD, STAY, WAIT, CHANGE, ARRIVE = range(5)


class Events:
    """The time-expanded graph of the first `horizon` seconds.

    A hop is a vehicle's move between two stops, and has two nodes: waiting for it to leave, and arriving on
    it. `stops`, `times` and `trips` describe the nodes; `tails`, `heads`, `kinds` and `seconds` the arcs.
    """

    def __init__(self, problem: Transit, horizon: int = HORIZON) -> None:
        self.problem, self._horizon, feed = problem, horizon, problem.feed
        trips, calls, shifts, continues = self._hops()
        waiting = 2 + np.arange(len(calls))
        arriving = waiting + len(calls)
        self._first_arrival = 2 + len(calls)
        self.stops = np.concatenate(
            ([problem.source, problem.target], feed.stops[calls], feed.stops[calls + 1])
        )
        self.times = np.concatenate(
            ([0, 0], feed.departures[calls] + shifts, feed.arrivals[calls + 1] + shifts)
        )
        self.trips = np.concatenate(([NONE, NONE], trips, trips))
        self._arcs: list[tuple[Ints, ...]] = []
        boards = feed.boards[calls]
        self._link(BOARD, waiting[boards], arriving[boards])
        self._link(STAY, arriving[:-1][continues], arriving[1:][continues])
        self._link_changes(arriving[feed.alights[calls + 1]], waiting[boards])
        self.tails, self.heads, self.kinds, self.seconds = map(np.concatenate, zip(*self._arcs, strict=True))
        del self._arcs

    def _hops(self) -> tuple[Ints, ...]:
        """Return each hop's trip, first call and shift in time, and whether the next hop continues it."""
        feed, (trips, shifts) = self.problem.feed, self.problem.runs
        firsts, lasts = feed.offsets[trips], feed.offsets[trips + 1] - 1
        in_reach = (feed.departures[firsts] + shifts <= self._horizon) & (feed.arrivals[lasts] + shifts >= 0)
        counts = (lasts - firsts) * in_reach
        check_size(2 * int(counts.sum()), MAX_NODES, "departures and arrivals in a day")
        runs, turns = expand(counts)
        calls, shifts = firsts[runs] + turns, shifts[runs]
        kept = (feed.departures[calls] + shifts >= 0) & (feed.arrivals[calls + 1] + shifts <= self._horizon)
        runs = runs[kept]
        return trips[runs], calls[kept], shifts[kept], runs[:-1] == runs[1:]

    def _link(self, kind: int, tails: Ints, heads: Ints, seconds: Ints | None = None) -> None:
        seconds = self.times[heads] - self.times[tails] if seconds is None else seconds
        self._arcs.append((tails, heads, np.full(len(tails), kind, np.int8), seconds))

    def _groups(self, nodes: Ints, side: str) -> tuple[Ints, Ints, Ints]:
        """Sort nodes by group and time. A group shares a stop, and no transfer rule tells its trips apart.

        Return the nodes, the group of each, and where each group starts.
        """
        feed, stops, trips = self.problem.feed, self.stops[nodes], self.trips[nodes]
        size = len(feed.trip_ids) + len(feed.route_names) + 1
        named = [
            (start if side == "from" else end) * size + 1 + offset + number
            for start, ends in feed.transfers.items()
            for end, rules in ends.items()
            for rule in rules
            for field, offset in (("trip", 0), ("route", len(feed.trip_ids)))
            if (number := getattr(rule, f"{side}_{field}")) != NONE
        ]
        keys = stops * size
        for label in (len(feed.trip_ids) + feed.routes[trips], trips) if named else ():
            own = stops * size + 1 + label
            keys = np.where(np.isin(own, named), own, keys)
        order = np.lexsort((self.times[nodes], keys))
        opens = np.diff(keys[order], prepend=NONE) != 0
        return nodes[order], opens.cumsum() - 1, np.append(np.flatnonzero(opens), len(nodes))

    def _link_changes(self, arrivals: Ints, departures: Ints) -> None:
        departures, queues, queue_starts = self._groups(departures, "to")
        same = queues[:-1] == queues[1:]
        self._link(WAIT, departures[:-1][same], departures[1:][same])
        arrivals, _, starts = self._groups(arrivals, "from")
        # The start is one more group, of a traveller who has come on no trip.
        arrivals, starts = np.append(arrivals, START), np.append(starts, len(arrivals) + 1)
        groups, wanted, needed = self._changes(arrivals[starts[:-1]], departures[queue_starts[:-1]]).T
        rows, turns = expand(np.diff(starts)[groups])
        tails, wanted, needed = arrivals[starts[groups[rows]] + turns], wanted[rows], needed[rows]
        ready = self.times[tails] + needed
        in_time = ready <= self._horizon
        ends = in_time & (wanted == NONE)
        self._link(ARRIVE, tails[ends], np.full(ends.sum(), FINISH), needed[ends])
        span = self._horizon + 1
        found = (queues * span + self.times[departures]).searchsorted(wanted * span + ready)
        caught = in_time & (wanted != NONE) & (found < queue_starts[wanted + 1])
        self._link(CHANGE, tails[caught], departures[found[caught]])

    def _changes(self, arrivals: Ints, departures: Ints) -> Ints:
        """From one node of each group, list each change's group, queue (NONE for the end) and seconds."""
        problem, feed = self.problem, self.problem.feed
        queues_at: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for queue, node in enumerate(departures.tolist()):
            queues_at[int(self.stops[node])].append((queue, int(self.trips[node])))
        for target in problem.targets:
            queues_at[target].append((NONE, NONE))
        least: dict[tuple[int, int], float] = {}
        for group, node in enumerate(arrivals.tolist()):
            trip = int(self.trips[node])
            for start in self._whereabouts(node):
                for end in feed.near(start):
                    for queue, onward in queues_at.get(end, ()):
                        seconds = problem.change_seconds(start, trip, end, onward)
                        if seconds < least.get((group, queue), self._horizon + 1):
                            least[group, queue] = seconds
        return np.array([(*pair, seconds) for pair, seconds in least.items()], np.int64).reshape(-1, 3)

    def _whereabouts(self, node: int) -> list[int]:
        if node in (START, FINISH):
            return self.problem.sources if node == START else self.problem.targets
        return [int(self.stops[node])]

    def is_aboard(self, nodes: Any) -> Any:
        """Tell whether nodes are arrivals on a vehicle."""
        return nodes >= self._first_arrival

    def next_stops(self) -> Ints:
        """Return where the vehicle of each node goes next, or NONE."""
        stops = np.full(len(self.stops), NONE)
        stops[2 : self._first_arrival] = self.stops[self._first_arrival :]
        stays = self.kinds == STAY
        stops[self.tails[stays]] = self.stops[self.heads[stays]]
        return stops

    def itinerary(self, path: Sequence[int]) -> Itinerary:
        """Return the legs of a path from START. A path that stops short gives its rides so far."""
        legs, previous = [], START
        rides = [list(nodes) for aboard, nodes in groupby(path, self.is_aboard) if aboard]
        ends = [(nodes[0] - self._first_arrival + 2, nodes[-1]) for nodes in rides]
        for boarding, alighting in [*ends, *[(FINISH, FINISH)] * int(path[-1] == FINISH)]:
            trip, now = int(self.trips[boarding]), self.times[previous]
            seconds, walks, start, end = min(
                (
                    self.problem.change_seconds(here, int(self.trips[previous]), there, trip),
                    here != there,
                    here,
                    there,
                )
                for here in self._whereabouts(previous)
                for there in self._whereabouts(boarding)
            )
            if walks:
                legs.append(self.problem.leg(start, now, end, now + seconds))
            if boarding != FINISH:
                last_stop = int(self.stops[alighting])
                legs.append(
                    self.problem.leg(end, self.times[boarding], last_stop, self.times[alighting], trip)
                )
            previous = alighting
        return Itinerary(legs)
