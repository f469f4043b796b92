"""The tables of a GTFS feed. A column holds each distinct text once, so each is parsed once."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, islice, zip_longest
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from graphsolve.errors import InputError
from graphsolve.tasks.limits import check_size
from graphsolve.tasks.weights import Mask

MAX_ROWS = 20_000_000
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# For each table that matters: the columns that it must have, and those that it may have.
COLUMNS: Mapping[str, tuple[Sequence[str], Sequence[str]]] = {
    "agency": (["agency_timezone"], []),
    "stops": (["stop_id"], ["stop_name", "stop_lat", "stop_lon", "parent_station"]),
    "routes": (["route_id"], ["route_short_name", "route_long_name"]),
    "trips": (["trip_id", "route_id", "service_id"], ["trip_headsign"]),
    "stop_times": (
        ["trip_id", "stop_id", "stop_sequence", "arrival_time", "departure_time"],
        ["pickup_type", "drop_off_type", "shape_dist_traveled"],
    ),
    "calendar": (["service_id", *WEEKDAYS, "start_date", "end_date"], []),
    "calendar_dates": (["service_id", "date", "exception_type"], []),
    "frequencies": (["trip_id", "start_time", "end_time", "headway_secs"], []),
    "transfers": (
        ["transfer_type"],
        [f"{end}_{kind}_id" for kind in ("stop", "route", "trip") for end in ("from", "to")]
        + ["min_transfer_time"],
    ),
}
_ROWS_AT_ONCE = 512


class Table:
    """The known columns of one table. Short rows are filled with blanks, and blank rows are dropped."""

    def __init__(
        self,
        name: str,
        header: Sequence[str] | None = None,
        rows: Iterable[Sequence[str]] = (),
        file: str | None = None,
        first_line: int = 1,
    ) -> None:
        required, optional = COLUMNS[name]
        self.name, self.file = name, file or name
        titles = list(required) if header is None else [title.strip().lower() for title in header]
        if missing := [column for column in required if column not in titles]:
            raise InputError(f"expected a column named {missing[0]}", self.file)
        places = {column: titles.index(column) for column in (*required, *optional) if column in titles}
        known: dict[str, dict[str, int]] = {column: defaultdict(count().__next__) for column in places}
        codes = {column: array("i") for column in places}
        remaining, size = iter(rows), 0
        while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
            size += len(chunk)
            check_size(size, MAX_ROWS, f"rows of {name}")
            fields = list(zip_longest(*chunk, fillvalue=""))
            for column, at in places.items():
                texts = fields[at] if at < len(fields) else [""] * len(chunk)
                codes[column].extend(map(known[column].__getitem__, texts))
        self._texts = {column: [text.strip() for text in known[column]] for column in places}
        self._codes = {column: np.asarray(codes[column]) for column in places}
        self._lines = np.arange(first_line, first_line + size, dtype=np.int32)
        self.keep(np.logical_or.reduce([self.given(column) for column in places]))

    @classmethod
    def from_records(cls, name: str, records: Any) -> Table:
        """Return the table whose rows are JSON objects."""
        if not isinstance(records, list) or not all(isinstance(record, Mapping) for record in records):
            raise InputError(f"the feed's {name} must be a list of objects, one for each row")
        header = list(dict.fromkeys(key for record in records for key in record))
        rows = [["" if record.get(key) is None else str(record[key]) for key in header] for record in records]
        return cls(name, header or None, rows)

    def to_records(self) -> list[dict[str, str]]:
        """Invert `from_records`."""
        rows = zip(*map(self.texts, self._codes), strict=True)
        return [dict(zip(self._codes, row, strict=True)) for row in rows]

    def __len__(self) -> int:
        return len(self._lines)

    def keep(self, rows: Mask) -> None:
        """Drop every other row."""
        if not rows.all():
            self._lines = self._lines[rows]
            self._codes = {column: codes[rows] for column, codes in self._codes.items()}

    def given(self, column: str) -> Mask:
        """Mark the rows in which a column is not blank."""
        return self.parse(column, bool, "", bool)

    def texts(self, column: str) -> list[str]:
        """Return a column as it was written."""
        texts: list[str] = self.parse(column, str, "", object).tolist()
        return texts

    def parse(
        self, column: str, parser: Callable[[str], Any], expected: str, dtype: type = np.int64
    ) -> NDArray[Any]:
        """Convert a column, and refuse the first row on which the parser fails."""
        if column not in self._codes:
            return np.full(len(self), parser("") if len(self) else 0, dtype)
        texts, codes = self._texts[column], self._codes[column]
        values: NDArray[Any] = np.zeros(len(texts), dtype)
        failed = np.zeros(len(texts), bool)
        for code, text in enumerate(texts):
            try:
                values[code] = parser(text)
            except (ValueError, KeyError, OverflowError):
                failed[code] = True
        if failed.any():
            self.require(~failed[codes], column, f"{column} must be {expected}")
        return values.take(codes)

    def require(self, holds: Mask, column: str, message: str) -> None:
        """Refuse the first row on which a rule does not hold."""
        if not holds.all():
            self.refuse(int(holds.argmin()), column, message)

    def refuse(self, row: int, column: str, message: str) -> NoReturn:
        """Raise InputError with a row's line and its text in a column."""
        text = self._texts[column][self._codes[column][row]] if column in self._codes else None
        raise InputError(message, self.file, int(self._lines[row]), text)

    def numbering(self, column: str) -> dict[str, int]:
        """Return the row of each id."""
        numbers: dict[str, int] = {}
        for row, name in enumerate(self.texts(column)):
            if numbers.setdefault(name, row) != row or not name:
                self.refuse(row, column, f"each row needs a {column} of its own")
        return numbers

    def references(
        self, column: str, ids: Mapping[str, int], table: str, blank: bool = False
    ) -> NDArray[Any]:
        """Return the row of another table that each row names, with -1 for a blank if that is allowed."""
        return self.parse(column, lambda text: -1 if blank and not text else ids[text], f"an id from {table}")
