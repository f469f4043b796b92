"""The stops of a feed: where they lie, their stations and their names."""

import unicodedata
from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from graphsolve.errors import InputError
from graphsolve.graphs.arrays import distinct
from graphsolve.graphs.globe import unit_vectors
from graphsolve.graphs.weights import Floats, Ints, Mask
from graphsolve.tasks.transit.cells import as_decimal, as_whole
from graphsolve.tasks.transit.faults import Faults
from graphsolve.tasks.transit.tables import NONE, UNKNOWN, Table

_EARTH_METRES = 6_371_008.8
_TOGETHER_METRES = 500
_ADJOINING_METRES = 200
_MOST_AT_ONE_POINT = 100
_ENTRANCE = 2


class Stops:
    """Stops are numbered in the feed's order. `positions` has latitudes and longitudes, or NaN.

    `stations` has the outermost parent of each stop, which may be the stop itself.
    """

    def __init__(self, table: Table, faults: Faults) -> None:
        self.stop_numbers, rows, spare = table.numbering("stop_id")
        faults.note(table, spare, "stop_id", "left out {} with a blank or repeated stop_id")
        self.stop_names, self.listed_stops = table.texts("stop_name", rows), len(rows)
        self.positions = _positions(table, faults)[rows]
        self.parents = table.lookup("parent_station", self.stop_numbers)[rows]
        self._mend_parents(table, rows, faults)
        self.stop_ids = list(self.stop_numbers)
        self._members: dict[int, list[int]] = defaultdict(list)
        self.stations = np.arange(len(self.parents))
        # A boarding area lies in a platform, which lies in a station.
        for _ in range(2):
            inner = np.flatnonzero(self.parents[self.stations] != NONE)
            self.stations[inner] = self.parents[self.stations[inner]]
            for stop in inner.tolist():
                self._members[int(self.stations[stop])].append(stop)
            unplaced = inner[np.isnan(self.positions[inner, 0])]
            self.positions[unplaced] = self.positions[self.stations[unplaced]]
        self.entrances = np.zeros(len(self.parents), bool)
        self.entrances[: len(rows)] = table.parse("location_type", as_whole)[rows] == _ENTRANCE

    def _mend_parents(self, table: Table, rows: Ints, faults: Faults) -> None:
        """Supply a missing station if its stops lie together, as they do not if its id is a placeholder."""
        orphans = np.flatnonzero(self.parents == UNKNOWN)
        faults.note(table, rows[orphans], "parent_station", "mended {} whose station is missing", "stop")
        families = defaultdict(list)
        for stop, name in zip(orphans.tolist(), table.texts("parent_station", rows[orphans]), strict=True):
            families[name].append(stop)
        self.parents[orphans] = NONE
        points, eldest = _EARTH_METRES * unit_vectors(self.positions), []
        for name, family in families.items():
            if _lie_together(points[family]):
                self.parents[family] = self.stop_numbers[name] = len(self.stop_numbers)
                self.stop_names.append("")
                eldest.append(family[0])
        self.positions = np.concatenate((self.positions, self.positions[eldest]))
        self.parents = np.append(self.parents, np.full(len(eldest), NONE))
        above = np.append(self.parents, NONE)
        circular = np.flatnonzero(above[above[self.parents]] != NONE)
        message = "ignored the parent_station of {}, as it is circular or too deep"
        faults.note(table, rows[circular], "parent_station", message, "stop")
        self.parents[circular] = NONE

    @cached_property
    def points(self) -> Floats:
        """Each stop's place in space, in metres from the centre of the earth."""
        points: Floats = _EARTH_METRES * unit_vectors(self.positions)
        return points

    def metres(self, starts: Any, ends: Any) -> Floats:
        """Return great-circle distances, which are NaN where a stop has no position."""
        chords = np.sqrt(sum((axis[starts] - axis[ends]) ** 2 for axis in self.points.T))
        metres: Floats = 2 * _EARTH_METRES * np.arcsin(np.minimum(chords / (2 * _EARTH_METRES), 1))
        return metres

    def adjoin(self, starts: Any, ends: Any) -> Mask:
        """Tell whether stops are sides of one place, such as a terminus or an interchange."""
        near: Mask = self.stations[starts] == self.stations[ends]
        return near | (self.metres(starts, ends) <= _ADJOINING_METRES)

    def within(self, stop: int) -> list[int]:
        """Return a stop and the stops that lie in it."""
        return [stop, *self._members.get(stop, ())]

    def around(self, stop: int) -> set[int]:
        """Return a stop and the stops that it lies in."""
        return {stop, self.parents.item(stop), self.stations.item(stop)} - {NONE}

    def find_stops(self, name: Any, role: str) -> list[int]:
        """Return the stop with an id, or those with a name. A station stands for its namesakes."""
        text = str(name).strip()
        if text in self.stop_numbers:
            return [self.stop_numbers[text]]
        wanted, labels = _folded(text), zip(self.stop_ids, self.stop_names, strict=True)
        named = {stop for stop, pair in enumerate(labels) if wanted and wanted in map(_folded, pair)}
        found = sorted(stop for stop in named if self.around(stop) & named == {stop})
        if not found:
            tops = np.flatnonzero(self.parents == NONE).tolist()
            similar = [stop for stop in tops if wanted in _folded(self.stop_names[stop])] or tops
            examples = ", ".join(map(self.describe, similar[:3]))
            raise InputError(f"the {role} {text!r:.80} is no stop's id or name; its stops include {examples}")
        if len(distinct(self.stations[found])) > 1 and not _lie_together(self.points[found]):
            ids = ", ".join(self.stop_ids[stop] for stop in found[:10])
            raise InputError(
                f"the {role} {text!r:.80} names {len(found)} stops; give one of the ids {ids},"
                f" as they are not known to lie within {_TOGETHER_METRES} m of each other"
            )
        return found

    def name_of(self, stop: int) -> str:
        """Return a stop's name, or its id if it has none."""
        return str(self.stop_names[stop] or self.stop_ids[stop])

    def describe(self, stop: int) -> str:
        """Return a stop as messages show it."""
        name = self.stop_names[stop]
        return f"{self.stop_ids[stop]!r:.80}" + (f" ({name:.80})" if name else "")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _positions(table: Table, faults: Faults) -> Floats:
    """Read each row's position. One that cannot be true is dropped, as it would give false walks."""
    east, bad_east = table.screen("stop_lon", as_decimal, "a number", float)
    north, bad_north = table.screen("stop_lat", as_decimal, "a number", float)
    positions = np.column_stack((north, east))
    sound = ~bad_east & ~bad_north & (abs(east) <= 180) & (abs(north) <= 90)
    # Publishers put the stops that they cannot place at 0, 0, or all at some other point.
    sound &= (east != 0) | (north != 0)
    alone = np.flatnonzero(sound & ~table.given("parent_station"))
    _, points, crowds = np.unique(east[alone] + 1j * north[alone], return_inverse=True, return_counts=True)
    sound[alone[crowds[points] > _MOST_AT_ONE_POINT]] = False
    faulty = np.flatnonzero(~sound & (table.given("stop_lon") | table.given("stop_lat")))
    faults.note(table, faulty, "stop_lat", "ignored the impossible position of {}", "stop")
    positions[~sound] = np.nan
    return positions


def _lie_together(points: Floats) -> bool:
    return all(np.linalg.norm(points - point, axis=1).max() <= _TOGETHER_METRES for point in points[1:])
