"""A transit problem and its rules."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from graphsolve.tasks.arguments import whole_number
from graphsolve.tasks.base import Violation
from graphsolve.tasks.navigation import NavigationProblem
from graphsolve.tasks.transit.generator import random_feed, random_query
from graphsolve.tasks.transit.itinerary import Itinerary, Leg, as_moment
from graphsolve.tasks.transit.timetable import DAY, NONE, Timetable
from graphsolve.tasks.weights import Ints

HORIZON = DAY


class Transit(NavigationProblem[Itinerary]):
    """The earliest arrival within 24 hours, in seconds after `departure`.

    `feed` is a Timetable or its JSON. `source` and `target` are stop ids or unambiguous names, and a station
    stands for all its stops. There is at most one walk before, between and after the rides. Times in the
    methods are seconds after the departure.
    """

    task = "transit"
    solution_type = Itinerary
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the id or name of the first stop",
        "target": "the id or name of the last stop",
        "departure": "the feed's local date and time, such as 2024-01-31T07:30",
        "transfer_seconds": "how long a change between the stops of one station takes, 120 by default",
    }

    def __init__(
        self, feed: Any, source: Any, target: Any, departure: Any, transfer_seconds: Any = 120
    ) -> None:
        self.feed = feed = feed if isinstance(feed, Timetable) else Timetable.from_json(feed)
        self.source, self.target = feed.find_stop(source, "source"), feed.find_stop(target, "target")
        self.sources: list[int] = feed.within(self.source)
        self.targets: list[int] = feed.within(self.target)
        self._epoch = self._unix(as_moment(departure, "departure"))
        self.departure = self.moment(0)
        with suppress(ValueError):
            transfer_seconds = int(str(transfer_seconds))
        self.transfer_seconds = whole_number(transfer_seconds, "transfer_seconds", 0)

    def __repr__(self) -> str:
        return f"<transit from {self.feed.describe(self.source)} to {self.feed.describe(self.target)}>"

    def arguments(self) -> dict[str, Any]:
        return {
            "source": self.feed.stop_ids[self.source],
            "target": self.feed.stop_ids[self.target],
            "departure": self.departure.isoformat(),
            "transfer_seconds": self.transfer_seconds,
            "feed": self.feed.to_json(),
        }

    @property
    def notes(self) -> tuple[str, ...]:
        season, notes = self.feed.calendar.season(), []
        if season is not None and not season[0] <= self.departure.date() <= season[1]:
            notes.append(f"the feed covers only {season[0]} to {season[1]}")
        if undated := self.feed.calendar.undated_trips():
            notes.append(f"no calendar has the service_id of {undated:,} of the trips, so they never run")
        for name in self.feed.calendar.miscased[:1]:
            notes.append(f"no trip has the calendars' service_id {name!r:.60}, as letter case counts")
        return tuple(notes)

    def _unix(self, moment: datetime) -> int:
        return math.ceil((moment if moment.tzinfo else moment.replace(tzinfo=self.feed.zone)).timestamp())

    def seconds(self, moment: datetime) -> int:
        """Return the seconds from the departure to a moment."""
        return self._unix(moment) - self._epoch

    def moment(self, seconds: float) -> datetime:
        """Invert `seconds`. The local time has an offset only in an hour that the clocks repeat."""
        local = datetime.fromtimestamp(self._epoch + int(seconds), self.feed.zone)
        if local.utcoffset() == local.replace(fold=1 - local.fold).utcoffset():
            return local.replace(tzinfo=None)
        return datetime.fromisoformat(local.isoformat())

    @cached_property
    def runs(self) -> tuple[Ints, Ints]:
        """The trips of the service days in reach, once for each run, and what to add to their times."""
        trips, shifts = map(
            np.concatenate, zip(*self.feed.runs(self._epoch, self._epoch + HORIZON), strict=True)
        )
        return trips, shifts - self._epoch

    def change_seconds(self, start: int, from_trip: int, end: int, to_trip: int) -> float:
        """Return how long a change takes, or infinity. Staying put at either end of a journey is free."""
        if start == end and NONE in (from_trip, to_trip):
            return 0
        return self.feed.change_seconds(start, from_trip, end, to_trip, self.transfer_seconds)

    def evaluate(self, solution: Itinerary) -> int:
        ends = list(self.follow(solution))
        if not ends and not set(self.sources) & set(self.targets):
            raise Violation("the itinerary is empty")
        if ends and ends[-1][0] not in self.targets:
            describe = self.feed.describe
            raise Violation(f"it ends at {describe(ends[-1][0])}, not at the target {describe(self.target)}")
        return ends[-1][1] if ends else 0

    def follow(self, solution: Itinerary) -> Iterator[tuple[int, int]]:
        """Yield the stop and time at the end of each leg, and raise Violation at the first bad one."""
        feed, legs = self.feed, solution.legs
        trips = [NONE, *(feed.trip_numbers.get(leg.trip or "", NONE) for leg in legs), NONE]
        here, now = NONE, 0
        for step, leg in enumerate(legs, 1):
            for name in (leg.start, leg.end):
                if name not in feed.stop_numbers:
                    raise Violation(f"{name!r:.80} is not a stop of the feed", step)
            start, end = feed.stop_numbers[leg.start], feed.stop_numbers[leg.end]
            leaves, arrives = self.seconds(leg.departure), self.seconds(leg.arrival)
            before, trip, after = trips[step - 1 : step + 2]
            if start not in (self.sources if step == 1 else [here]):
                expected = feed.describe(self.source if step == 1 else here)
                fault = f"it leaves from {feed.describe(start)}, but the traveller is at {expected}"
            elif leaves < now:
                fault = f"it leaves at {leg.departure}, but the traveller is there only at {self.moment(now)}"
            elif arrives > HORIZON:
                fault = "it arrives more than 24 hours after the departure"
            elif leg.trip is None and step > 1 and before == NONE:
                fault = "two walks follow each other"
            elif leg.trip is None:
                fault = self._change_fault(start, before, end, after, arrives - leaves)
            elif trip == NONE:
                fault = f"{leg.trip!r:.80} is not a trip of the feed"
            else:
                fault = self._ride_fault(trip, start, leaves, end, arrives)
                fault = fault or self._change_fault(start, before, start, trip, leaves - now)
            if fault:
                raise Violation(fault, step)
            here, now = end, arrives
            yield here, now

    def _change_fault(self, start: int, before: int, end: int, after: int, allowed: int) -> str:
        needed, describe = self.change_seconds(start, before, end, after), self.feed.describe
        where = f"at {describe(start)}" if start == end else f"from {describe(start)} to {describe(end)}"
        if needed == math.inf:
            return f"the feed allows no such change {where}"
        return f"the change {where} takes {needed} seconds, not {allowed}" if allowed < needed else ""

    def _ride_fault(self, trip: int, start: int, leaves: int, end: int, arrives: int) -> str:
        feed, (trips, shifts) = self.feed, self.runs
        calls, own_shifts = feed.calls(trip), shifts[trips == trip]
        stops, arrivals = feed.stops[calls], feed.arrivals[calls]
        name = f"trip {feed.trip_ids[trip]!r:.80}"
        fault = f"{name} takes no one on at {feed.describe(start)} at {self.moment(leaves)}"
        for call in np.flatnonzero((stops == start) & feed.boards[calls]):
            shift = leaves - feed.departures[calls][call]
            if shift in own_shifts:
                if ((stops == end) & (arrivals + shift == arrives) & feed.alights[calls])[call + 1 :].any():
                    return ""
                fault = f"{name} lets no one off at {feed.describe(end)} at {self.moment(arrives)}"
        return fault

    def leg(self, start: int, leaves: float, end: int, arrives: float, trip: int = NONE) -> Leg:
        """Return a ride or a walk with the feed's ids and names."""
        feed = self.feed
        leg = Leg(feed.stop_ids[start], self.moment(leaves), feed.stop_ids[end], self.moment(arrives))
        leg = leg._replace(start_name=feed.stop_names[start], end_name=feed.stop_names[end])
        if trip == NONE:
            return leg
        route = feed.route_names[feed.routes[trip]]
        return leg._replace(trip=feed.trip_ids[trip], route=route, headsign=feed.headsigns[trip])

    @classmethod
    def draw(cls, rng: Generator, nodes: int) -> Self:
        """Draw a network of that many stops, two of them, and a time of day."""
        feed = Timetable.from_json(random_feed(rng, nodes))
        return cls(feed, *random_query(rng, feed))
