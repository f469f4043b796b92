"""The list of trips, and the records of which trip paints and which cross each room."""

from __future__ import annotations

import numpy as np

from graphsolve.jit import compiled, inlined, lowest_bit
from graphsolve.strategies.painter.annealing.state import CLOSED, END, NONE, OPEN, State, below

_CLOSEST_TIMES = 1e-9


@inlined
def direct_length(state: State, origin: int, destination: int, one: int, other: int) -> int:
    """Return the length of a trip that paints up to two rooms, were every room open."""
    distance = state.distance
    if one == NONE or other == NONE:
        room = min(one, other)
        if room == NONE:
            return int(distance[origin, destination])
        return int(distance[origin, room] + distance[room, destination])
    forwards = distance[origin, one] + distance[other, destination]
    return int(distance[one, other] + min(forwards, distance[origin, other] + distance[one, destination]))


@inlined
def estimate(state: State, origin: int, destination: int, one: int, other: int) -> int:
    """Return a lower bound on a trip's length. A round trip is free to choose another source."""
    if origin != destination:
        return direct_length(state, origin, destination, one, other)
    if one == NONE or other == NONE:
        return int(2 * state.depth[min(one, other)])
    return int(state.depth[one] + state.depth[other] + state.distance[one, other])


@compiled
def set_alive(state: State, trip: int, alive: bool) -> None:
    """Enter a trip in the rooms' records, or strike it from them."""
    first, second, origin = state.first[trip], state.second[trip], state.origin[trip]
    word, bit = trip >> 6, np.uint64(1) << np.uint64(trip & 63)
    mark = bit if alive else np.uint64(0)
    for step in range(state.steps[trip] - (state.destination[trip] != END)):
        room = state.path[step, trip]
        if room != first and room != second:
            state.users[room, word] = state.users[room, word] & ~bit | mark
    state.users[origin, word] = state.users[origin, word] & ~bit | mark
    state.departures[origin] += 1 if alive else -1
    state.moves += state.length[trip] if alive else -state.length[trip]
    state.owner[first] = state.owner[second] = trip if alive else OPEN


@inlined
def new_trip(state: State, origin: int, destination: int) -> int:
    """Return a spare trip with no steps yet."""
    state.spares -= 1
    trip = state.spare[state.spares]
    state.words = max(state.words, (trip >> 6) + 1)
    state.origin[trip], state.destination[trip], state.steps[trip] = origin, destination, 0
    return int(trip)


@compiled
def link(state: State, trip: int, before: int) -> None:
    """Put a trip into the list, and give it a time between its neighbours'."""
    after = state.previous[before]
    state.previous[trip], state.next[trip], state.next[after], state.previous[before] = (
        after,
        before,
        trip,
        trip,
    )
    late = state.time[after] + 2 if before == OPEN else state.time[before]
    state.time[trip] = (state.time[after] + late) / 2
    if late - state.time[after] < _CLOSEST_TIMES:
        trip = state.next[CLOSED]
        while trip != OPEN:
            state.time[trip] = state.time[state.previous[trip]] + 1
            trip = state.next[trip]


@inlined
def unlink(state: State, trip: int) -> None:
    state.next[state.previous[trip]], state.previous[state.next[trip]] = (
        state.next[trip],
        state.previous[trip],
    )
    state.spare[state.spares] = trip
    state.spares += 1


@compiled
def last_user(state: State, room: int) -> int:
    """Return the last trip that crosses a room, or CLOSED."""
    last, latest = CLOSED, 0.0
    for word in range(state.words):
        bits = state.users[room, word]
        while bits:
            trip = 64 * word + lowest_bit(bits)
            bits &= bits - np.uint64(1)
            if state.time[trip] > latest:
                last, latest = trip, state.time[trip]
    return last


@compiled
def some_user(state: State, room: int, after: float, until: float, earliest: bool) -> int:
    """Return the first, or a random one, of a room's users in a span of time, or else CLOSED."""
    chosen, count = CLOSED, 0
    for word in range(state.words):
        bits = state.users[room, word]
        while bits:
            trip = 64 * word + lowest_bit(bits)
            bits &= bits - np.uint64(1)
            if after < state.time[trip] <= until:
                count += 1
                if earliest:
                    chosen, until = trip, state.time[trip]
                elif below(state, count) == 0:
                    chosen = trip
    return chosen
