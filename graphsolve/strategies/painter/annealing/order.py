"""The order in which sources are finished: a quick estimate of its cost, and moves that change it.

The annealer's own moves rarely change this order, because the rooms between two sources must then be painted
from the other side.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsolve.jit import compiled
from graphsolve.strategies.painter.annealing.state import FAR, NEAR_SOURCES, State, below, search_from

Order = NDArray[np.int64]

_NEIGHBOURS = 8
# Longer links may pay for themselves, but not when they add more than this.
_MOST_EXTRA_LENGTH = 6


class Atlas(NamedTuple):
    """Shortest ways to each source, through other sources too. Rows are in the order of `row`."""

    row: NDArray[np.int64]
    distance: NDArray[np.int16]
    toward: NDArray[np.int16]
    nearest: NDArray[np.int64]


def survey(state: State) -> Atlas:
    """Return the atlas of a state's floor plan."""
    sources = np.flatnonzero(state["is_source"])
    row = np.zeros(state["rooms"], np.int64)
    row[sources] = np.arange(len(sources))
    distance = np.full((len(sources), state["rooms"]), FAR, np.int16)
    for source, distances in zip(sources.tolist(), distance, strict=True):
        search_from(state, source, distances, True)
    nearest = sources[np.argsort(distance[:, sources], axis=1, kind="stable")[:, :_NEIGHBOURS]]
    atlas = Atlas(row, distance, np.zeros_like(distance), np.ascontiguousarray(nearest))
    choose_ways(state, atlas)
    return atlas


@compiled
def choose_ways(state: State, atlas: Atlas) -> None:
    """Choose afresh among ways of equal length."""
    for row in range(len(atlas.distance)):
        for room in range(state.rooms):
            choices = 0
            for arc in range(state.first_arc[room], state.first_arc[room + 1]):
                if atlas.distance[row, state.head[arc]] < atlas.distance[row, room]:
                    choices += 1
                    if below(state, choices) == 0:
                        atlas.toward[row, room] = state.head[arc]


@compiled
def _estimated_cost(state: State, atlas: Atlas, order: Order) -> int:
    """Estimate the moves that an order adds to painting each room from its nearest source.

    Going back in time, a room on a link must be painted from a source that has been met already, and each
    trip of a link paints its two dearest rooms for nothing.
    """
    state.visit += 1
    room, cost = order[-1], 0
    state.visited[room] = state.visit
    for index in range(len(order) - 1, -1, -1):
        goal = order[index - 1] if index else state.start
        # The opening link is walked from its far end, as only ways toward sources are known.
        row = atlas.row[goal if index else order[0]]
        if index == 0:
            room, goal = goal, room
        steps = dearest = second = 0
        while room != goal:
            room = atlas.toward[row, room]
            steps += 1
            if state.is_source[room]:
                cost += steps - dearest - second
                steps = dearest = second = 0
            else:
                depth = state.depth[room]
                # A side room can be painted instead, for a detour of two moves.
                worth = aside = depth - 1
                if state.visited[room] != state.visit and state.needs_paint[room]:
                    worth = steps
                    for rank in range(NEAR_SOURCES):
                        source = state.near_sources[room, rank]
                        if state.visited[source] == state.visit:
                            worth = min(worth, state.distance[source, room])
                            break
                    cost += worth - depth
                dearest, second = max(dearest, worth), max(second, min(dearest, worth), aside)
            state.visited[room] = state.visit
    return cost


@compiled
def _length(state: State, atlas: Atlas, order: Order) -> int:
    total, room = 0, state.start
    for source in order:
        total, room = total + atlas.distance[atlas.row[source], room], source
    return total


@compiled
def _shuffle(state: State, atlas: Atlas, order: Order, movable: int, result: Order) -> bool:
    """Cut the order at three nearby places, and swap the two pieces, each either way round."""
    low = below(state, movable)
    source = atlas.nearest[atlas.row[order[low]], below(state, atlas.nearest.shape[1])]
    other = atlas.nearest[atlas.row[source], below(state, atlas.nearest.shape[1])]
    middle = high = movable
    for index in range(movable):
        result[index] = order[index]
        middle, high = index if order[index] == source else middle, index if order[index] == other else high
    low, middle, high = low + below(state, 2), middle + below(state, 2), high + below(state, 2)
    high = movable if below(state, 8) == 0 else high
    low, middle, high = (
        min(low, middle, high),
        max(min(low, middle), min(max(low, middle), high)),
        max(low, middle, high),
    )
    if high > movable:
        return False
    turn_first, turn_second = below(state, 2), below(state, 2)
    for index in range(high - middle):
        result[low + index] = order[high - 1 - index if turn_second else middle + index]
    for index in range(middle - low):
        result[low + high - middle + index] = order[middle - 1 - index if turn_first else low + index]
    changed = False
    for index in range(low, high):
        changed |= result[index] != order[index]
    return changed


@compiled
def reorder(
    state: State,
    atlas: Atlas,
    order: Order,
    movable: int,
    proposals: int,
    changes: int,
    hot: float,
    cold: float,
) -> None:
    """Anneal the first `movable` places of an order by its estimated cost, stopping after so many changes."""
    trial = order.copy()
    cost, length = _estimated_cost(state, atlas, order), _length(state, atlas, order)
    for proposal in range(proposals if movable > 1 else 0):
        if not _shuffle(state, atlas, order, movable, trial):
            continue
        allowed = -(hot + (cold - hot) * proposal / proposals) * np.log(
            (1 + below(state, 1 << 20)) / (1 << 20)
        )
        trial_length = _length(state, atlas, trial)
        if trial_length > length + allowed + _MOST_EXTRA_LENGTH:
            continue
        trial_cost = _estimated_cost(state, atlas, trial)
        if trial_cost <= cost + allowed:
            cost, length, changes = trial_cost, trial_length, changes - 1
            for index in range(movable):
                order[index] = trial[index]
            if changes == 0:
                return
