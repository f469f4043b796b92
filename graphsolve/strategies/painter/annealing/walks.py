"""From a walk to the annealer's trips and back."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from graphsolve.jit import compiled
from graphsolve.strategies.painter.annealing.state import (
    CLOSED,
    END,
    MAX_TRIPS,
    NONE,
    OPEN,
    START,
    State,
)
from graphsolve.strategies.painter.annealing.trips import link, new_trip, set_alive

Walk = NDArray[np.int64]


@compiled
def load(state: State, walk: Walk) -> bool:
    """Take the trips of a feasible walk that begins at a source. Fail if they are too many or long."""
    state.users[: state.rooms, : state.words] = 0
    state.users[START] = 0
    state.departures[:] = 0
    state.moves, state.words, state.spares = 0, 1, MAX_TRIPS - 2
    for index in range(state.spares):
        state.spare[index] = MAX_TRIPS - 1 - index
    for room in range(state.rooms):
        state.owner[room] = CLOSED if state.is_source[room] else OPEN
    state.next[CLOSED], state.previous[OPEN], state.time[OPEN] = OPEN, CLOSED, np.inf
    end, destination, before = len(walk) - 1, END, OPEN
    while True:
        begin = end if destination == END else end - 1
        while begin >= 0 and not state.is_source[walk[begin]]:
            begin -= 1
        if state.spares == 0 or end - begin > len(state.path):
            return False
        trip = new_trip(state, START if begin < 0 else walk[begin], destination)
        state.first[trip] = state.second[trip] = NONE
        state.steps[trip] = 0 if begin < 0 else end - begin
        state.length[trip] = state.distance[START, destination] if begin < 0 else end - begin
        for step in range(state.steps[trip] - 1, -1, -1):
            room = state.path[step, trip] = walk[begin + 1 + step]
            if state.owner[room] == OPEN and state.needs_paint[room]:
                state.first[trip], state.second[trip], state.owner[room] = room, state.first[trip], trip
        link(state, trip, before)
        set_alive(state, trip, True)
        if begin < 0:
            return True
        end, destination, before = begin, walk[begin], trip


@compiled
def unload(state: State) -> Walk:
    """Return the walk from the start."""
    opening, walk = state.next[CLOSED], np.empty(1 + state.moves, np.int64)
    size, trip = state.length[opening] + 1, state.next[opening]
    walk[size - 1] = state.destination[opening]
    for step in range(size - 2, -1, -1):
        for arc in range(state.first_arc[walk[step + 1]], state.first_arc[walk[step + 1] + 1]):
            if state.from_start[state.head[arc]] == step:
                walk[step] = state.head[arc]
    while trip != OPEN:
        for step in range(state.steps[trip]):
            walk[size + step] = state.path[step, trip]
        size, trip = size + state.steps[trip], state.next[trip]
    return walk
