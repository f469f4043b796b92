"""Rearranging a walk so that it finishes its sources in another order."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from graphsolve.jit import compiled
from graphsolve.strategies.painter.annealing.order import Atlas, Order
from graphsolve.strategies.painter.annealing.state import State
from graphsolve.strategies.painter.annealing.walks import Walk


@compiled
def last_visits(rooms: int, walk: Walk) -> NDArray[np.int64]:
    """Return the step of each room's last visit, or -1."""
    last = np.full(rooms, -1)
    for step in range(len(walk)):
        last[walk[step]] = step
    return last


def finishing_order(state: State, walk: Walk) -> Order:
    """Return the sources in the order of their last visits."""
    last = last_visits(state["rooms"], walk)
    order: Order = walk[np.sort(last[(state["is_source"][: len(last)] > 0) & (last >= 0)])]
    return order


@compiled
def _fetch_orphans(
    state: State, walk: Walk, last: Walk, dropped: NDArray[np.bool_], source: int, result: list[int]
) -> None:
    """Add a round trip for each dropped trip from this source that painted something."""
    for begin in range(len(walk) - 1):
        if walk[begin] == source and dropped[begin + 1]:
            end, turn = begin + 1, begin
            while end < len(walk) and not state.is_source[walk[end]]:
                turn, end = end if last[walk[end]] == end else turn, end + 1
            whole = end < len(walk) and walk[end] == source
            for step in range(begin + 1, (end if whole else turn) + 1):
                result.append(walk[step])
            for step in range(begin - 1 if whole else turn - 1, begin - 1, -1):
                result.append(walk[step])


@compiled
def relink(
    state: State, atlas: Atlas, walk: Walk, old: Order, new: Order, touched: NDArray[np.bool_]
) -> Walk:
    """Return a walk in the new order that visits every room, but needs repair. Mark the links that changed.

    Each source keeps the round trips of its last visit, and the link from its predecessor if that is the
    same.
    """
    last = last_visits(state.rooms, walk)
    follows, begins = np.full(state.rooms, -1), np.zeros(state.rooms, np.int64)
    dropped = np.zeros(len(walk), np.bool_)
    for index in range(1, len(new)):
        follows[new[index]] = new[index - 1]
    for index in range(len(old)):
        source, link = old[index], last[old[index - 1]] if index else 0
        step = arrival = last[source]
        while step >= link and (walk[step] == source or not state.is_source[walk[step]]):
            step, arrival = step - 1, step if walk[step] == source else arrival
        kept = follows[source] == (old[index - 1] if index else -1)
        begins[source] = link if kept else arrival
        for step in range(link + 1, begins[source] + 1):
            dropped[step] = touched[walk[step]] = True
    for step in range(last[old[-1]] + 1, len(walk)):
        dropped[step] = old[-1] != new[-1]

    result, room = [walk[0]][:0], walk[0] if new[0] == old[0] else state.start
    for source in new:
        while room != walk[begins[source]]:
            if len(result) == 0 and state.is_source[room]:
                result.append(room)
            room = atlas.toward[atlas.row[source], room]
            touched[room] = True
            if len(result) > 0:
                result.append(room)
        if len(result) == 0:
            result.append(room)
        for step in range(begins[source] + 1, last[source] + 1):
            result.append(walk[step])
        _fetch_orphans(state, walk, last, dropped, source, result)
        room = source
    for step in range(last[old[-1]] + 1, len(walk) if old[-1] == new[-1] else 0):
        result.append(walk[step])
    return np.array(result)
