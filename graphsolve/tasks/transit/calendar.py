"""The days on which the trips of a GTFS feed run."""

from __future__ import annotations

from datetime import date

import numpy as np

from graphsolve.tasks.transit.cells import as_day, as_whole
from graphsolve.tasks.transit.tables import WEEKDAYS, Table
from graphsolve.tasks.weights import Mask

_DATE = "a date such as 20240131"


class Calendar:
    """Each trip's service, with its days of the week and its exceptions."""

    def __init__(self, trips: Table, weekly: Table, exceptions: Table) -> None:
        self._service_numbers = {name: n for n, name in enumerate(dict.fromkeys(trips.texts("service_id")))}
        self._services = trips.references("service_id", self._service_numbers, "trips")

        # Services that no trip uses share one spare number.
        def service(name: str) -> int:
            return self._service_numbers.get(name, len(self._service_numbers))

        self._weekly = weekly.parse("service_id", service, "")
        self._weekdays = [
            weekly.parse(day, lambda text: (0, 1).index(as_whole(text)), "0 or 1", bool) for day in WEEKDAYS
        ]
        self._first_days, self._last_days = (
            weekly.parse(c, as_day, _DATE) for c in ("start_date", "end_date")
        )
        self._excepted = exceptions.parse("service_id", service, "")
        folded = set(map(str.casefold, self._service_numbers))
        named = {*weekly.texts("service_id"), *exceptions.texts("service_id")} - self._service_numbers.keys()
        # Those that no trip uses, though one would if letter case did not count.
        self.miscased = sorted(name for name in named if name.casefold() in folded)
        self._excepted_days = exceptions.parse("date", as_day, _DATE)
        self._added = exceptions.parse(
            "exception_type", lambda text: (2, 1).index(as_whole(text)), "1 or 2", bool
        )

    def running(self, day: date) -> Mask:
        """Mark the trips that run on a service day."""
        running, number = np.zeros(len(self._service_numbers) + 1, bool), day.toordinal()
        in_season = (self._first_days <= number) & (number <= self._last_days)
        running[self._weekly[in_season & self._weekdays[day.weekday()]]] = True
        today = self._excepted_days == number
        running[self._excepted[today]] = self._added[today]
        trips: Mask = running[self._services]
        return trips

    def undated_trips(self) -> int:
        """Count the trips whose service is in neither calendar."""
        return int(np.isin(self._services, np.append(self._weekly, self._excepted), invert=True).sum())

    def season(self) -> tuple[date, date] | None:
        """Return the first and last date of the calendars, if they name any."""
        days = np.concatenate((self._first_days, self._last_days, self._excepted_days[self._added]))
        return (date.fromordinal(days.min()), date.fromordinal(days.max())) if len(days) else None
