"""Earliest arrival by Dijkstra's algorithm on a time-expanded graph (Pyrga et al. 2008)."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from graphsolve.graphs.arrays import distinct, expand, way_between
from graphsolve.graphs.weights import Ints
from graphsolve.limits import MAX_EDGES, MAX_NODES, check_size
from graphsolve.tasks.transit.itinerary import Itinerary, Leg
from graphsolve.tasks.transit.joins import matches
from graphsolve.tasks.transit.problem import Transit
from graphsolve.tasks.transit.tables import NONE
from graphsolve.tasks.transit.verifier import HORIZON

START, FINISH = 0, 1
# The kinds of arc.
BOARD, STAY, WAIT, CHANGE, ARRIVE = range(5)
_ARCS_AT_ONCE = 2**18
_TIER = 2.0**18


class Events:
    """The time-expanded graph of the first `horizon` seconds.

    A hop is a vehicle's move between two stops, and has two nodes: waiting for it to leave, and arriving on
    it. `stops`, `times` and `trips` describe the nodes; `tails`, `heads`, `kinds`, `seconds` and
    `walking`, the seconds spent on foot, describe the arcs.
    """

    def __init__(self, problem: Transit, horizon: int = HORIZON) -> None:
        self.problem, self._horizon, feed = problem, horizon, problem.feed
        runs, calls = self._hops()
        trips, shifts = problem.runs.trips[runs], problem.runs.shifts[runs]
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
        self._hop_runs = runs
        self._arcs: list[tuple[Any, ...]] = []
        boards = feed.boards[calls]
        self._link(BOARD, waiting[boards], arriving[boards])
        self._link_stays(runs, calls, arriving)
        self._link_changes(arriving[feed.alights[calls + 1]], waiting[boards])
        columns = map(np.concatenate, zip(*self._arcs, strict=True))
        self.kinds, self.tails, self.heads, self.seconds, self.walking = columns
        del self._arcs

    def _hops(self) -> tuple[Ints, Ints]:
        """Return each hop's run and first call."""
        feed, runs = self.problem.feed, self.problem.runs
        in_reach = (runs.departures <= self._horizon) & (runs.arrivals >= 0)
        counts = (runs.last_calls - runs.first_calls) * in_reach
        check_size(2 * int(counts.sum()), MAX_NODES, "departures and arrivals in a day")
        hops, turns = expand(counts)
        calls, shifts = runs.first_calls[hops] + turns, runs.shifts[hops]
        kept = (feed.departures[calls] + shifts >= 0) & (feed.arrivals[calls + 1] + shifts <= self._horizon)
        return hops[kept], calls[kept]

    def _link(
        self, kind: int, tails: Ints, heads: Ints, seconds: Ints | None = None, walking: Any = 0
    ) -> None:
        seconds = self.times[heads] - self.times[tails] if seconds is None else seconds
        # Walks make several arcs for each arrival, so these are most of the memory.
        narrow = (column.astype(np.int32) for column in (tails, heads, seconds, np.full(len(tails), walking)))
        self._arcs.append((np.full(len(tails), kind, np.int8), *narrow))

    def _link_stays(self, hop_runs: Ints, calls: Ints, arriving: Ints) -> None:
        """Link each hop to the vehicle's next, in its own run or in one that continues it."""
        runs, same = self.problem.runs, hop_runs[:-1] == hop_runs[1:]
        self._link(STAY, arriving[:-1][same], arriving[1:][same])
        first, last = calls == runs.first_calls[hop_runs], calls + 1 == runs.last_calls[hop_runs]
        firsts, lasts = np.full((2, len(runs.trips)), NONE)
        firsts[hop_runs[first]], lasts[hop_runs[last]] = arriving[first], arriving[last]
        before, after = runs.continuations
        in_reach = (lasts[before] != NONE) & (firsts[after] != NONE)
        self._link(STAY, lasts[before[in_reach]], firsts[after[in_reach]])

    def _groups(self, nodes: Ints, arriving: bool) -> tuple[Ints, Ints, Ints]:
        """Sort nodes by group and time. A group shares a stop, and no transfer rule tells its trips apart.

        Return the nodes, the group of each, and where each group starts.
        """
        keys = self.problem.feed.transfers.classes(self.stops[nodes], self.trips[nodes], arriving)
        order = np.lexsort((self.times[nodes], keys))
        opens = np.diff(keys[order], prepend=NONE) != 0
        return nodes[order], opens.cumsum() - 1, np.append(np.flatnonzero(opens), len(nodes))

    def _link_changes(self, arrivals: Ints, departures: Ints) -> None:
        departures, queues, queue_starts = self._groups(departures, arriving=False)
        same = queues[:-1] == queues[1:]
        self._link(WAIT, departures[:-1][same], departures[1:][same])
        arrivals, _, starts = self._groups(arrivals, arriving=True)
        groups, wanted, needed, walking = self._changes(arrivals[starts[:-1]], departures[queue_starts[:-1]])
        # The start is one more group, of a traveller who has come on no trip.
        arrivals, starts = np.append(arrivals, START), np.append(starts, len(arrivals) + 1)
        counts = np.diff(starts)[groups]
        check_size(int(counts.sum()), MAX_EDGES, "changes in a day, which a lower walk_metres makes fewer,")
        span = self._horizon + 1
        keys = queues * span + self.times[departures]
        for batch in np.array_split(np.arange(len(counts)), 1 + counts.sum() // _ARCS_AT_ONCE):
            repeats, turns = expand(counts[batch])
            rows = batch[repeats]
            tails, queue = arrivals[starts[groups[rows]] + turns], wanted[rows]
            ready = self.times[tails] + needed[rows]
            in_time = ready <= self._horizon
            ends = in_time & (queue == NONE)
            self._link(
                ARRIVE, tails[ends], np.full(ends.sum(), FINISH), needed[rows[ends]], walking[rows[ends]]
            )
            found = keys.searchsorted(queue * span + ready)
            caught = in_time & (queue != NONE) & (found < queue_starts[queue + 1])
            self._link(CHANGE, tails[caught], departures[found[caught]], walking=walking[rows[caught]])

    def _changes(self, arrivals: Ints, departures: Ints) -> tuple[Ints, ...]:
        """List each change's group, queue (NONE for the end), seconds and walking, from one node a group."""
        groups, starts, from_trips = self._sides(arrivals, self.problem.sources, len(arrivals))
        queues, ends, to_trips = self._sides(departures, self.problem.targets, NONE)
        near_starts, near_ends = self.problem.changes.pairs(starts, ends)
        leaving, pairs = matches(starts, near_starts)
        turns, reaching = matches(near_ends[pairs], ends)
        leaving = leaving[turns]
        starts, ends, groups, queues = starts[leaving], ends[reaching], groups[leaving], queues[reaching]
        seconds = self.problem.changes.seconds(starts, from_trips[leaving], ends, to_trips[reaching])
        # The source and the target may each be several stops, of which the quickest counts.
        kept = seconds <= self._horizon
        several = np.flatnonzero((groups == len(arrivals)) | (queues == NONE))
        several = several[np.lexsort((seconds[several], queues[several], groups[several]))]
        kept[several[1:][(np.diff(groups[several]) == 0) & (np.diff(queues[several]) == 0)]] = False
        needed = seconds[kept].astype(np.int64)
        return groups[kept], queues[kept], needed, needed * (starts != ends)[kept]

    def _sides(self, nodes: Ints, stops: list[int], number: int) -> tuple[Ints, Ints, Ints]:
        """Return the numbers, stops and trips of some nodes, then of stops on foot that share one number."""
        numbers = np.append(np.arange(len(nodes)), [number] * len(stops))
        return numbers, np.append(self.stops[nodes], stops), np.append(self.trips[nodes], [NONE] * len(stops))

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
        legs: list[Leg] = []
        previous = START
        for aboard, nodes in groupby(path, self.is_aboard):
            rides = groupby(nodes, lambda node: self._hop_runs[node - self._first_arrival]) if aboard else ()
            for turn, (_, hops) in enumerate(rides):
                arrivals = list(hops)
                boarding = arrivals[0] - self._first_arrival + 2
                if not turn:
                    legs += self._walk(previous, boarding)
                previous = arrivals[-1]
                ends = self.stops[boarding], self.times[boarding], self.stops[previous], self.times[previous]
                legs.append(self.problem.leg(*ends, self.trips[boarding])._replace(in_seat=turn > 0))
        return Itinerary(legs + self._walk(previous, FINISH) if path[-1] == FINISH else legs)

    def _walk(self, arrival: int, departure: int) -> list[Leg]:
        """Return the quickest walk between two events, or nothing if they are at one stop."""
        changes, now = self.problem.changes, self.times[arrival]
        here, there = self._whereabouts(arrival), self._whereabouts(departure)
        if set(here) & set(there):
            return []
        starts, ends = np.repeat(here, len(there)), np.tile(there, len(here))
        times = changes.seconds(starts, self.trips[arrival], ends, self.trips[departure])
        start, end, seconds = starts[times.argmin()], ends[times.argmin()], float(times.min())
        if not seconds and arrival != START and departure != FINISH:
            # A vehicle that waits does not make the walk to it any shorter.
            seconds = min(changes.seconds(start, NONE, end, NONE).item(), self.times[departure] - now)
        return [self.problem.leg(start, now, end, now + seconds)]


def most_choices(problem: Transit) -> int:
    """Bound the arcs that leave one event, for any journey with the problem's feed and walks."""
    feed, size = problem.feed, len(problem.feed.stop_ids)
    keys = feed.transfers.classes(feed.stops, expand(np.diff(feed.offsets))[0], arriving=False)
    queues = np.bincount(feed.stops[np.unique(keys, return_index=True)[1]], minlength=size)
    starts, ends = problem.changes.pairs(np.arange(size), feed.stops)
    # A journey may start at all the stops of a station at once.
    stations, ends = np.divmod(distinct(feed.stations[starts] * size + ends), size)
    stays = max(Counter(before for before, _ in feed.transfers.in_seat).values(), default=1)
    return int(np.bincount(stations, queues[ends]).max(initial=0)) + stays + 1


def best_journey(events: Events, start: int = START) -> list[int] | None:
    """Return the events of the earliest arrival, with the fewest rides and then the least walking, if any."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    # A second outweighs all the rides, and a ride a day's walking. A float still holds a day's total exactly.
    weights = (events.seconds * _TIER + (events.kinds == BOARD)) * _TIER + events.walking
    graph = csr_array((weights, (events.tails, events.heads)), (len(events.times), len(events.times)))
    parents = dijkstra(graph, indices=start, return_predecessors=True)[1]
    return None if parents[FINISH] < 0 else way_between(start, FINISH, parents.item)
