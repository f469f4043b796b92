"""A transit problem and its rules."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Self

from numpy.random import Generator

from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.arrays import distinct
from graphsolve.tasks.base import Violation
from graphsolve.tasks.navigation import NavigationProblem
from graphsolve.tasks.transit.changes import Changes
from graphsolve.tasks.transit.generator import random_feed, random_query
from graphsolve.tasks.transit.itinerary import Itinerary, Leg, as_moment
from graphsolve.tasks.transit.runs import Runs
from graphsolve.tasks.transit.tables import NONE
from graphsolve.tasks.transit.timetable import Timetable
from graphsolve.tasks.transit.verifier import HORIZON, follow
from graphsolve.wording import counted

WALK_METRES, WALK_SPEED = 200, 1.3


class Transit(NavigationProblem[Itinerary]):
    """The earliest arrival within 24 hours, in seconds after `departure`.

    There is at most one walk before, between and after the rides. Times in the methods are seconds after the
    departure.

    Parameters
    ----------
    feed
        A timetable from `graphsolve.formats.gtfs.read_feed`, or its JSON.
    source
        A stop's id or name. A name stands for all the stops that bear it, if they lie together, and a station
        for all its stops.
    target
        Where to arrive, given likewise.
    departure
        The feed's local date and time.
    transfer_seconds
        How long a change between the stops of one station takes.
    walk_metres
        The longest walk between stops that the feed does not link.
    walk_speed
        Metres a second, in a straight line.

    Examples
    --------
    >>> from graphsolve import Transit, solve
    >>> from graphsolve.formats.gtfs import read_feed
    >>> feed = read_feed("examples/transit")
    >>> solve(Transit(feed, "Harbour", "Airport", "2030-03-04T07:30")).objective
    2400
    """

    task = "transit"
    family = "navigation"
    solution_type = Itinerary
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the id or name of the first stop",
        "target": "the id or name of the last stop",
        "departure": "the feed's local date and time, such as 2024-01-31T07:30",
        "transfer_seconds": "how long a change between the stops of one station takes, 120 by default",
        "walk_metres": "the longest walk between stops that the feed does not link, 200 by default",
        "walk_speed": "metres a second in a straight line, 1.3 by default",
    }

    def __init__(
        self,
        feed: Any,
        source: Any,
        target: Any,
        departure: Any,
        transfer_seconds: Any = 120,
        walk_metres: Any = WALK_METRES,
        walk_speed: Any = WALK_SPEED,
    ) -> None:
        self.feed = feed = feed if isinstance(feed, Timetable) else Timetable.from_json(feed)
        self._source_name, self.sources = self._find(source, "source")
        self._target_name, self.targets = self._find(target, "target")
        self.source, self.target = self.sources[0], self.targets[0]
        self._epoch = self._unix(as_moment(departure, "departure"))
        self.departure = self.moment(0)
        with suppress(ValueError):
            transfer_seconds = int(str(transfer_seconds))
        self.transfer_seconds = whole_number(transfer_seconds, "transfer_seconds", 0)
        self.walk_metres = _measure(walk_metres, "walk_metres", 0)
        self.walk_speed = _measure(walk_speed, "walk_speed", 0.01)
        self.changes = Changes(feed, self.transfer_seconds, self.walk_metres, self.walk_speed)

    def _find(self, name: Any, role: str) -> tuple[str, list[int]]:
        """Return the id that a name stands for, or the name if there are several, and all its stops."""
        found = self.feed.find_stops(name, role)
        stops = [inner for stop in found for inner in self.feed.within(stop)]
        return self.feed.stop_ids[found[0]] if len(found) == 1 else str(name).strip(), stops

    def __repr__(self) -> str:
        return f"<transit from {self.feed.describe(self.source)} to {self.feed.describe(self.target)}>"

    def arguments(self) -> dict[str, Any]:
        return {
            "source": self._source_name,
            "target": self._target_name,
            "departure": self.departure.isoformat(),
            "transfer_seconds": self.transfer_seconds,
            "walk_metres": self.walk_metres,
            "walk_speed": self.walk_speed,
            "feed": self.feed.to_json(),
        }

    @property
    def description(self) -> str:
        trips = len(distinct(self.feed.run_trips))
        return f"{counted(self.feed.listed_stops, 'stop')}, {counted(trips, 'trip')}"

    @property
    def infeasible_reason(self) -> str:
        """What it means that there is no journey. The proof covers only the trips that could be read."""
        reason, lost = "no service reaches the target within 24 hours", len(self.feed.faults.lost_trips)
        if not lost:
            return reason
        verb = "was" if lost == 1 else "were"
        return f"{reason}, but {counted(lost, 'trip')} {verb} left out, wholly or in part"

    @property
    def notes(self) -> tuple[str, ...]:
        season, notes = self.feed.calendar.season(), list(self.feed.faults.notes)
        if season is not None and not season[0] <= self.departure.date() <= season[1]:
            notes.append(f"the feed covers only {season[0]} to {season[1]}")
        if undated := self.feed.calendar.undated_trips:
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
    def runs(self) -> Runs:
        """The runs of the service days in reach."""
        return Runs(self.feed, self._epoch, HORIZON)

    def evaluate(self, solution: Itinerary) -> int:
        places = list(follow(self, solution.legs))
        if not places:
            if not set(self.sources) & set(self.targets):
                raise Violation("the itinerary is empty")
            return 0
        last, describe = places[-1], self.feed.describe
        if last.stop not in self.targets:
            raise Violation(f"it ends at {describe(last.stop)}, not at the target {describe(self.target)}")
        if last.shut_in:
            raise Violation(last.shut_in, len(places))
        return last.seconds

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


def _measure(value: Any, what: str, least: float) -> float:
    """Return a parameter that must be a finite number of at least `least`."""
    with suppress(ValueError):
        if least <= (number := float(str(value))) < math.inf:
            return int(number) if number.is_integer() and number < 2**53 else number
    raise InputError(f"{what} must be a number of {least} or more, not {value!r:.60}")
