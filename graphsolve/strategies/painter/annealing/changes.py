"""Changing the walk, all or nothing.

A move names the trips to `drop` and those it would `want` instead, which settles `state.slack` by estimates.
`attempt` then spends from the slack whatever the real ways cost above that. A room whose trip was dropped
counts as open until another trip paints it.
"""

from __future__ import annotations

import numpy as np

from graphsolve.jit import compiled, inlined
from graphsolve.strategies.painter.annealing.routing import route
from graphsolve.strategies.painter.annealing.state import (
    CLOSED,
    MAX_EDITS,
    NEAR_SOURCES,
    NONE,
    PINNED,
    ROAMING,
    State,
    below,
)
from graphsolve.strategies.painter.annealing.trips import (
    direct_length,
    estimate,
    last_user,
    link,
    set_alive,
    some_user,
    unlink,
)


@inlined
def _log(state: State, trip: int, added: bool) -> None:
    state.edited[state.edits], state.was_added[state.edits] = trip, added
    state.edits += 1


@inlined
def _push(state: State, stack: int, before: int, origin: int, destination: int, one: int, other: int) -> None:
    entry = state.wanted[stack, state.wants[stack]]
    entry[0], entry[1], entry[2], entry[3], entry[4] = before, origin, destination, one, other
    state.wants[stack] += 1


@inlined
def drop(state: State, trip: int) -> None:
    """Name a trip to take out. It keeps its place in the list until the change is kept."""
    state.slack += state.length[trip]
    _log(state, trip, False)


@compiled
def want(state: State, before: int, origin: int, destination: int, one: int, other: int) -> None:
    """Name a trip to add. One between two different stops goes just before the trip `before`."""
    state.slack -= estimate(state, origin, destination, one, other)
    if origin != destination or min(one, other) != NONE:
        _push(state, ROAMING if origin == destination else PINNED, before, origin, destination, one, other)


@compiled
def _find_home(state: State, one: int, other: int, ready: float) -> int:
    """Return the first departure after `ready` from the best source for a round trip, or CLOSED."""
    least = estimate(state, 0, 0, one, other)
    departure, best, skipped = CLOSED, 2 * (least + state.slack + 1), below(state, 4 * NEAR_SOURCES)
    for index in range(NEAR_SOURCES):
        source = state.near_sources[min(one, other), index]
        score = 2 * direct_length(state, source, source, one, other) + below(state, 2)
        if score < best and index != skipped:
            candidate = some_user(state, source, ready, np.inf, ready >= 0)
            if candidate != CLOSED:
                departure, best = candidate, score
    state.slack -= best // 2 - least
    return departure


@compiled
def _divert_users(state: State, painter: int, room: int) -> bool:
    """Ask for new ways for the later trips that cross a room which is now painted."""
    while state.edits + 2 < MAX_EDITS:
        trip = last_user(state, room)
        if state.time[trip] < state.time[painter]:
            return True
        origin, destination = state.origin[trip], state.destination[trip]
        drop(state, trip)
        set_alive(state, trip, False)
        state.slack -= direct_length(state, origin, destination, state.first[trip], state.second[trip])
        _push(state, PINNED, trip, origin, destination, state.first[trip], state.second[trip])
    return False


@compiled
def _conclude(state: State, complete: bool) -> None:
    """Keep the change if it is complete and leaves no source unvisited. Otherwise undo it."""
    for edit in range(state.edits):
        source = state.origin[state.edited[edit]]
        if state.departures[source] == 0 and state.needs_paint[source]:
            complete = False
    for edit in range(state.edits - 1, -1, -1):
        if not complete:
            set_alive(state, state.edited[edit], not state.was_added[edit])
        if state.was_added[edit] != complete:
            unlink(state, state.edited[edit])


@inlined
def attempt(state: State) -> None:
    """Make the change that was named, if the slack covers it."""
    for edit in range(state.edits):
        set_alive(state, state.edited[edit], False)
    complete = True
    while complete and state.wants[PINNED] + state.wants[ROAMING] > 0:
        # Pinned trips go first, as they decide when each source is visited.
        stack = PINNED if state.wants[PINNED] else ROAMING
        state.wants[stack] -= 1
        entry = state.wanted[stack, state.wants[stack]]
        before, origin, destination, one, other = entry[0], entry[1], entry[2], entry[3], entry[4]
        ready = -1.0
        if stack == ROAMING:
            # Now and then take a source that is visited too early, and divert the trips that this blocks.
            if below(state, 16):
                ready = max(state.time[last_user(state, one)], state.time[last_user(state, other)])
            before = _find_home(state, one, other, ready)
            origin = destination = state.origin[before]
        trip = CLOSED
        if before != CLOSED and state.edits < MAX_EDITS:
            trip = route(state, before, origin, destination, one, other)
        complete = trip != CLOSED
        if complete:
            if ready >= 0:
                # The earliest time gave the most choice of ways. Any time at which this way is open will do.
                closing = np.inf
                for step in range(state.steps[trip] - 1):
                    closing = min(closing, state.time[state.owner[state.path[step, trip]]])
                before = some_user(state, origin, ready, closing, False)
            link(state, trip, before)
            set_alive(state, trip, True)
            _log(state, trip, True)
            complete = ready >= 0 or (_divert_users(state, trip, one) and _divert_users(state, trip, other))
    _conclude(state, complete)
