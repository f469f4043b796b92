"""Finding trips of low reduced cost: the best for each room, or all up to a threshold.

Labels grow backwards in time from the destination, so that a trip meets each room that it paints before it
crosses it. A label's marks are the rows whose reward it has lost by crossing their rooms. One label dominates
another at the same place if it is shorter by at least the rewards that only it has lost.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsolve.encodings.painter.trips.columns import (
    LENGTH,
    NOWHERE,
    Bits,
    Rows,
    Trips,
)
from graphsolve.encodings.painter.trips.model import TripModel
from graphsolve.encodings.painter.trips.prices import Prices, optimistic_costs, prices_of, worth
from graphsolve.jit import compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

TOLERANCE = 1e-7
_MAX_LABELS = 60_000
_WORK = 200_000_000
_ROOM, _STEPS, _PARENT, _RIVAL = range(4)


class Priced(NamedTuple):
    """Trips with their reduced costs. Unless `complete`, better or further ones may have been missed."""

    trips: Trips
    costs: Floats
    complete: bool


def price(model: TripModel, rows: Rows, duals: Floats, rivals: int = _MAX_LABELS) -> Priced:
    """Return, for each room, the best trip that paints it last, if its reduced cost is negative.

    `rivals` limits the labels kept at one place. Trips that paint nothing count as one more room.
    """
    return _search(model, rows, duals, -TOLERANCE, 0, rivals)


def list_trips(model: TripModel, rows: Rows, duals: Floats, threshold: float, most: int) -> Trips | None:
    """Return every irreplaceable trip up to a reduced cost, or None if they are too many."""
    trips, _, complete = _search(model, rows, duals, threshold + TOLERANCE, most, _MAX_LABELS)
    if not complete:
        return None
    fields = trips.fields
    ends = (fields[:, 0] * model.rooms + fields[:, 1]) * 2 + fields[:, 4]
    groups = (
        (ends * (model.rooms + 1) + fields[:, 2:4].min(1) + 1) * (model.rooms + 1) + fields[:, 2:4].max(1) + 1
    )
    order = np.lexsort([np.bitwise_count(trips.needs).sum(1), fields[:, LENGTH], groups])
    return trips.take(order[_undominated(groups[order], trips.needs[order])])


def _search(model: TripModel, rows: Rows, duals: Floats, threshold: float, most: int, rivals: int) -> Priced:
    rooms, prices = model.rooms, prices_of(model, rows, duals, mark_rooms=most > 0)
    ahead = optimistic_costs(model, prices)
    slots = most or rooms + 1
    found = Trips(np.zeros((slots, 6), np.int64), np.zeros((slots, rows.sets.shape[1]), np.uint64))
    costs = np.full(slots, threshold)
    complete = _label(
        model.first_arc, model.head, model.is_source, prices, ahead, found, costs, most > 0, rivals, _WORK
    )
    kept = costs < threshold
    return Priced(found.take(kept), costs[kept], complete)


@compiled
def _label(
    first_arc: Ints,
    head: Ints,
    is_source: NDArray[np.bool_],
    prices: Prices,
    ahead: Floats,
    found: Trips,
    costs: Floats,
    listing: bool,
    rivals: int,
    work: int,
) -> bool:
    """Fill `found` and lower `costs`, which start as the threshold. Return whether nothing was skipped."""
    paint, balance, member, rewards, odd, penalties = prices
    rooms, words = len(is_source), member.shape[1]
    labels, marks = np.empty((_MAX_LABELS, 4), np.int64), np.empty((_MAX_LABELS, words), np.uint64)
    # Per stage, which is the number of rooms painted: each room's newest label, and where the stage's
    # labels lie.
    newest, begin, cursor = np.full((3, rooms), -1), np.zeros(4, np.int64), np.zeros(3, np.int64)
    painted = np.full(3, NOWHERE)
    pending, crossed = np.zeros(words, np.uint64), np.zeros(words, np.uint64)
    relevant, of_sources = np.zeros(words, np.uint64), np.zeros(words, np.uint64)
    for room in range(rooms):
        for word in range(words if is_source[room] else 0):
            of_sources[word] |= member[room, word]
    threshold, listed, complete = costs[0], 0, True
    for rank, destination in enumerate(np.flatnonzero(is_source)):
        labels[0, _ROOM], labels[0, _STEPS], labels[0, _PARENT], labels[0, _RIVAL] = destination, 0, -1, -1
        for word in range(words):
            marks[0, word] = 0
        stage, size = 0, 1
        while stage >= 0:
            # Spread the labels of this stage, which start at the room just painted.
            second, first = painted[1] if stage > 0 else NOWHERE, painted[2] if stage > 1 else NOWHERE
            fixed = (
                balance[destination]
                - (paint[second] if stage > 0 else 0)
                - (paint[first] if stage > 1 else 0)
            )
            for word in range(odd.shape[1]):
                fixed += worth(odd[first, word] & odd[second, word], word, penalties)
            for word in range(words):
                # With both rooms chosen, only their rewards and the origin's are still at stake.
                at_stake = member[first, word] | member[second, word] | of_sources[word]
                relevant[word] = at_stake if stage == 2 and not listing else ~np.uint64(0)
            label = begin[stage]
            while label < size:
                room, steps = labels[label, _ROOM], labels[label, _STEPS] + 1
                cost = fixed + steps - 1
                for word in range(words):
                    own = room in (first, second)
                    crossed[word] = marks[label, word] if own else marks[label, word] | member[room, word]
                    pending[word] = (member[first, word] | member[second, word]) & ~crossed[word]
                    cost -= worth(pending[word], word, rewards)
                limit = threshold if listing or stage == 0 else costs[second]
                arcs = first_arc[room + 1] - first_arc[room]
                if cost + ahead[rank, 2 - stage, room] >= limit or (is_source[room] and label > 0):
                    arcs = 0
                work -= 1 + arcs
                for arc in range(first_arc[room], first_arc[room] + arcs):
                    other = head[arc]
                    if size == _MAX_LABELS or work < 0:
                        return False
                    rival, count, dominated = newest[stage, other], 0, False
                    while rival >= 0 and not dominated:
                        lead = float(steps - labels[rival, _STEPS])
                        for word in range(words):
                            lost = marks[rival, word] & ~crossed[word] & relevant[word]
                            if lost and lead >= 0:
                                lead = -1.0 if listing else lead - worth(lost, word, rewards)
                        dominated = lead >= 0
                        rival, count = labels[rival, _RIVAL], count + 1
                    work -= count
                    if dominated or (stage == 0 and other == destination):
                        continue
                    if count >= rivals:
                        complete = False
                        continue
                    labels[size, _ROOM], labels[size, _STEPS], labels[size, _PARENT] = other, steps, label
                    labels[size, _RIVAL], newest[stage, other] = newest[stage, other], size
                    for word in range(words):
                        marks[size, word] = crossed[word]
                    size += 1
                    for closing in range(2 - (other == destination) if is_source[other] else 0):
                        total = cost + 1 - balance[other] - closing * paint[other]
                        for word in range(words):
                            if closing:
                                total -= worth(
                                    member[other, word] & ~crossed[word] & ~pending[word], word, rewards
                                )
                            else:
                                total += worth(member[other, word] & pending[word], word, rewards)
                        slot = listed if listing else second if stage else other if closing else rooms
                        if slot == len(costs):
                            return False
                        if total < costs[slot]:
                            costs[slot], listed = total, listed + 1
                            _record(found, slot, labels, size - 1, first, second, closing)
                label += 1
            begin[stage + 1], cursor[stage] = size, begin[stage] if stage < 2 else size

            # Go on to the next room that can be painted, backing up from each stage that has none left.
            while stage >= 0:
                size = begin[stage + 1]
                if cursor[stage] == size:
                    for label in range(begin[stage], size):
                        newest[stage, labels[label, _ROOM]] = -1
                    stage -= 1
                    continue
                label = cursor[stage]
                room = labels[label, _ROOM]
                cursor[stage] += 1
                if (
                    newest[stage, room] == label
                    and not is_source[room]
                    and (stage == 0 or room != painted[1])
                ):
                    stage += 1
                    painted[stage] = room
                    while label >= 0:
                        if size == _MAX_LABELS:
                            return False
                        labels[size, _ROOM], labels[size, _STEPS] = room, labels[label, _STEPS]
                        labels[size, _PARENT], labels[size, _RIVAL] = label, newest[stage, room]
                        for word in range(words):
                            marks[size, word] = marks[label, word]
                        newest[stage, room], size, label = size, size + 1, labels[label, _RIVAL]
                    break
    return complete


@compiled
def _record(found: Trips, slot: int, labels: Ints, label: int, first: int, second: int, closing: int) -> None:
    """Write down the trip that ends, going backwards, with a label at its origin."""
    fields, needs = found.fields[slot], found.needs[slot]
    fields[0], fields[2], fields[3] = labels[label, _ROOM], first, second
    fields[4], fields[5] = closing, labels[label, _STEPS]
    for word in range(len(needs)):
        needs[word] = 0
    label = labels[label, _PARENT] if closing else label
    while label >= 0:
        room = fields[1] = labels[label, _ROOM]
        if room != first and room != second:
            needs[room >> 6] |= np.uint64(1) << np.uint64(room & 63)
        label = labels[label, _PARENT]


@compiled
def _undominated(groups: Ints, needs: Bits) -> NDArray[np.bool_]:
    """Of trips that differ only in their way, shortest first, drop those that an earlier can replace."""
    kept, begin = np.ones(len(groups), np.bool_), 0
    for trip in range(len(groups)):
        begin = begin if groups[trip] == groups[begin] else trip
        for rival in range(begin, trip):
            if kept[rival] and kept[trip]:
                kept[trip] = False
                for word in range(needs.shape[1]):
                    if needs[rival, word] & ~needs[trip, word]:
                        kept[trip] = True
    return kept
