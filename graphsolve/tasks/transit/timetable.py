"""A GTFS feed as arrays, with the reference's rules for service days and changes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from os import PathLike
from typing import Any, NamedTuple, Self
from zoneinfo import ZoneInfo

import numpy as np

from graphsolve.errors import InputError
from graphsolve.tasks.arrays import expand, offsets_of
from graphsolve.tasks.limits import check_size
from graphsolve.tasks.transit.calendar import Calendar
from graphsolve.tasks.transit.cells import as_decimal, as_kind, as_seconds, as_wait, as_whole, as_zone
from graphsolve.tasks.transit.tables import COLUMNS, MAX_ROWS, Table
from graphsolve.tasks.weights import Ints

DAY = 86_400
# In place of a stop, trip or route.
NONE = -1
_BLANK = -1
_TIME = "a time such as 25:10:00"
_TIMED, _FORBIDDEN, _IN_SEAT, _NOT_IN_SEAT = 1, 3, 4, 5


class Transfer(NamedTuple):
    """A rule for changing between two stops. `seconds` is None for the default, and infinite if forbidden."""

    rank: tuple[int, int, float]
    seconds: float | None
    from_trip: int
    from_route: int
    to_trip: int
    to_route: int


class Timetable:
    """Stops, trips and routes are numbered by their row in the feed.

    The calls of trip `t` stand in order at `offsets[t]:offsets[t + 1]` of `stops`, `arrivals`, `departures`,
    `boards` and `alights`. Their times count from the start of a service day.
    """

    def __init__(self, tables: Mapping[str, Table]) -> None:
        for name in ("agency", "stops", "routes", "trips", "stop_times"):
            if not len(tables.get(name, ())):
                raise InputError(f"the feed has no {name}.txt, or it has no rows")
        if not {"calendar", "calendar_dates"} & tables.keys():
            raise InputError("the feed needs calendar.txt or calendar_dates.txt")
        self._tables = {name: tables[name] if name in tables else Table(name) for name in COLUMNS}
        self.zone: ZoneInfo = tables["agency"].parse(
            "agency_timezone", as_zone, "a time zone such as Europe/Prague", object
        )[0]
        self._set_stops(tables["stops"])
        self._set_trips(tables["trips"], tables["routes"])
        self._set_calls(tables["stop_times"])
        self.calendar = Calendar(tables["trips"], self._tables["calendar"], self._tables["calendar_dates"])
        self._set_runs(self._tables["frequencies"])
        self._set_transfers(self._tables["transfers"])

    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Read an object that holds each table, by name, as a list of rows."""
        if isinstance(data, str | PathLike):
            raise InputError("the feed must be its tables, not a path; graphsolve.read opens a GTFS file")
        if not isinstance(data, Mapping):
            raise InputError('the feed must be an object of GTFS tables, such as {"stops": [...], ...}')
        return cls({name: Table.from_records(name, data[name]) for name in COLUMNS if name in data})

    def to_json(self) -> dict[str, Any]:
        """Invert `from_json`."""
        return {name: table.to_records() for name, table in self._tables.items() if len(table)}

    def _set_stops(self, table: Table) -> None:
        self.stop_numbers = table.numbering("stop_id")
        self.stop_ids, self.stop_names = list(self.stop_numbers), table.texts("stop_name")
        degrees = [table.parse(column, as_decimal, "a number", float) for column in ("stop_lon", "stop_lat")]
        self.positions = np.column_stack(degrees)
        self._parents = parents = table.references("parent_station", self.stop_numbers, "stops", blank=True)
        self._members: dict[int, list[int]] = defaultdict(list)
        self.stations = np.arange(len(table))
        # A boarding area lies in a platform, which lies in a station.
        for _ in range(2):
            inner = np.flatnonzero(parents[self.stations] != NONE)
            self.stations[inner] = parents[self.stations[inner]]
            for stop in inner.tolist():
                self._members[int(self.stations[stop])].append(stop)
        table.require(parents[self.stations] == NONE, "parent_station", "a station cannot lie in a station")

    def _set_trips(self, trips: Table, routes: Table) -> None:
        self._route_numbers = routes.numbering("route_id")
        names = routes.texts("route_short_name"), routes.texts("route_long_name"), self._route_numbers
        self.route_names = [short or long or own for short, long, own in zip(*names, strict=True)]
        self.trip_numbers = trips.numbering("trip_id")
        self.trip_ids, self.headsigns = list(self.trip_numbers), trips.texts("trip_headsign")
        self.routes = trips.references("route_id", self._route_numbers, "routes")

    def _set_calls(self, table: Table) -> None:
        # Trips on demand serve areas at no fixed time, so they have no place in a timetable.
        table.keep(table.given("stop_id") | table.given("arrival_time") | table.given("departure_time"))
        trips = table.references("trip_id", self.trip_numbers, "trips")
        arrivals, departures = (
            table.parse(column, lambda text: as_seconds(text) if text else _BLANK, _TIME)
            for column in ("arrival_time", "departure_time")
        )
        timed = np.bincount(trips, np.maximum(arrivals, departures) != _BLANK, len(self.trip_ids)) > 0
        order = np.lexsort((table.parse("stop_sequence", as_whole, "a whole number"), trips))
        order = order[timed[trips[order]]]
        trips, arrivals, departures = trips[order], arrivals[order], departures[order]
        self.offsets = offsets_of(trips, len(self.trip_ids))
        self.stops = table.references("stop_id", self.stop_numbers, "stops")[order]
        self.boards, self.alights = (
            table.parse(column, as_kind, "blank or a number from 0 to 5")[order] != 1
            for column in ("pickup_type", "drop_off_type")
        )
        self.arrivals = np.where(arrivals == _BLANK, departures, arrivals)
        self.departures = np.where(departures == _BLANK, arrivals, departures)
        first, last = np.diff(trips, prepend=NONE) != 0, np.diff(trips, append=NONE) != 0
        for call in np.flatnonzero((first | last) & (self.arrivals == _BLANK)):
            table.refuse(order[call], "trip_id", "a trip needs times at its first and last stop")
        if (self.arrivals == _BLANK).any():
            self._interpolate(table.parse("shape_dist_traveled", as_decimal, "a number", float)[order])
        backwards = (self.departures < self.arrivals) | (
            ~first & (self.arrivals < np.roll(self.departures, 1))
        )
        for call in np.flatnonzero(backwards):
            message = "the times of a trip must not go back; after midnight write 24:00:00 and later"
            table.refuse(order[call], "arrival_time", message)

    def _interpolate(self, distances: Any) -> None:
        """Time blank calls by distance where the feed gives it for a whole stretch, and else evenly."""
        blank, known = np.flatnonzero(self.arrivals == _BLANK), np.flatnonzero(self.arrivals != _BLANK)
        before, after = known[known.searchsorted(blank) - 1], known[known.searchsorted(blank)]
        flaws = np.concatenate(([0], np.cumsum(~(np.diff(distances) > 0))))
        measured = flaws[before] == flaws[after]
        part = np.where(measured, distances[blank] - distances[before], blank - before)
        whole = np.where(measured, distances[after] - distances[before], after - before)
        start = self.departures[before]
        self.arrivals[blank] = self.departures[blank] = start + (self.arrivals[after] - start) * part // whole

    def _set_runs(self, table: Table) -> None:
        """List each trip once, or once for each start if it has frequencies, with the shift of its times."""
        trips = table.references("trip_id", self.trip_numbers, "trips")
        starts, ends = (table.parse(column, as_seconds, _TIME) for column in ("start_time", "end_time"))
        headways = table.parse("headway_secs", as_whole, "a whole number")
        table.require(headways > 0, "headway_secs", "headway_secs must be 1 or more")
        served = np.diff(self.offsets) > 0
        counts = np.maximum(0, -((starts - ends) // headways)) * served[trips]
        check_size(int(counts.sum()), MAX_ROWS, "runs from frequencies")
        rows, turns = expand(counts)
        shifts = starts[rows] + turns * headways[rows] - self.departures[self.offsets[trips[rows]]]
        served[trips] = False
        self._run_trips = np.concatenate((np.flatnonzero(served), trips[rows]))
        self._run_shifts = np.concatenate((np.zeros(served.sum(), np.int64), shifts))

    def _set_transfers(self, table: Table) -> None:
        ids = {"stop": self.stop_numbers, "trip": self.trip_numbers, "route": self._route_numbers}
        columns = [
            table.references(f"{end}_{kind}_id", ids[kind], f"{kind}s", blank=True).tolist()
            for end in ("from", "to")
            for kind in ids
        ]
        kinds = table.parse("transfer_type", as_kind, "blank or a number from 0 to 5").tolist()
        waits = table.parse("min_transfer_time", as_wait, "blank or a number of seconds", object).tolist()
        self.transfers: dict[int, dict[int, list[Transfer]]] = {}
        for row, fields in enumerate(zip(kinds, waits, *columns, strict=True)):
            kind, wait, start, from_trip, from_route, end, to_trip, to_route = fields
            if kind == _NOT_IN_SEAT:
                continue
            if kind == _IN_SEAT and NONE not in (from_trip, to_trip):
                before, after = self.stops[self.calls(from_trip)], self.stops[self.calls(to_trip)]
                if not (len(before) and len(after)):
                    continue
                start, end = int(before[-1]), int(after[0])
            if NONE in (start, end):
                table.refuse(row, "transfer_type", "this transfer needs from_stop_id and to_stop_id")
            seconds = {_TIMED: 0, _IN_SEAT: 0, _FORBIDDEN: math.inf}.get(kind, wait)
            # By the reference a trip outranks two routes. Ties go to the stop, then to the longer wait.
            sides = (from_trip, from_route), (to_trip, to_route)
            detail = sum(3 if trip != NONE else route != NONE for trip, route in sides)
            for here in self.within(start):
                for there in self.within(end):
                    rank = detail, (here == start) + (there == end), seconds or 0
                    rules = self.transfers.setdefault(here, {}).setdefault(there, [])
                    rules.append(Transfer(rank, seconds, from_trip, from_route, to_trip, to_route))

    def calls(self, trip: int) -> slice:
        """Return where a trip's calls stand."""
        return slice(self.offsets[trip], self.offsets[trip + 1])

    def within(self, stop: int) -> list[int]:
        """Return a stop and the stops that lie in it."""
        return [stop, *self._members.get(stop, ())]

    def near(self, stop: int) -> list[int]:
        """Return every stop at which a change from this one may end."""
        return sorted({*self.within(int(self.stations[stop])), *self.transfers.get(stop, ())})

    def change_seconds(self, start: int, from_trip: int, end: int, to_trip: int, default: int) -> float:
        """Return how long a change takes, or infinity. A trip is NONE at either end of a journey."""
        rules = [
            rule
            for rule in self.transfers.get(start, {}).get(end, ())
            if self._applies(rule.from_trip, rule.from_route, from_trip)
            and self._applies(rule.to_trip, rule.to_route, to_trip)
        ]
        seconds = max(rules, key=lambda rule: rule.rank).seconds if rules else None
        if seconds is not None:
            return seconds
        return (
            0
            if start == end
            else default
            if rules or self.stations[start] == self.stations[end]
            else math.inf
        )

    def _applies(self, named_trip: int, named_route: int, trip: int) -> bool:
        if named_trip != NONE:
            return trip == named_trip
        return named_route == NONE or (trip != NONE and bool(self.routes[trip] == named_route))

    def runs(self, earliest: int, latest: int) -> Iterator[tuple[Ints, Ints]]:
        """Yield by service day the trips that may run between two Unix times, and their shifts in time."""
        longest = int(self.arrivals.max(initial=0) + self._run_shifts.max(initial=0))
        first, last = (datetime.fromtimestamp(t, self.zone).toordinal() for t in (earliest - longest, latest))
        for number in range(first - 1, last + 2):
            day = date.fromordinal(number)
            # On the days when clocks change, this is not midnight.
            start = int(datetime.combine(day, time(12), self.zone).timestamp()) - DAY // 2
            if earliest - longest <= start <= latest:
                running = self.calendar.running(day)[self._run_trips]
                yield self._run_trips[running], self._run_shifts[running] + start

    def find_stop(self, name: Any, role: str) -> int:
        """Return the stop with an id or an unambiguous name. A station stands for its namesakes."""
        text = str(name).strip()
        if text in self.stop_numbers:
            return self.stop_numbers[text]
        wanted, labels = text.casefold(), list(zip(self.stop_ids, self.stop_names, strict=True))
        named = {stop for stop, pair in enumerate(labels) if wanted and wanted in map(str.casefold, pair)}
        found = sorted(
            stop for stop in named if not {self._parents[stop], self.stations[stop]} & named - {stop}
        )
        if len(found) == 1:
            return found[0]
        if found:
            ids = ", ".join(self.stop_ids[stop] for stop in found[:10])
            raise InputError(f"the {role} {text!r:.80} names {len(found)} stops; give one of the ids {ids}")
        tops = np.flatnonzero(self._parents == NONE).tolist()
        similar = [stop for stop in tops if wanted in self.stop_names[stop].casefold()] or tops
        examples = ", ".join(map(self.describe, similar[:3]))
        raise InputError(f"the {role} {text!r:.80} is no stop's id or name; its stops include {examples}")

    def describe(self, stop: int) -> str:
        """Return a stop as messages show it."""
        name = self.stop_names[stop]
        return f"{self.stop_ids[stop]!r:.80}" + (f" ({name:.80})" if name else "")
