"""Shortest ways for a trip through the rooms that are open at its time."""

from __future__ import annotations

from graphsolve.jit import compiled
from graphsolve.strategies.painter.annealing.state import CLOSED, END, NONE, START, State, below
from graphsolve.strategies.painter.annealing.trips import new_trip


@compiled
def _walk_leg(state: State, trip: int, here: int, goal: int, shut: int, also_shut: int, time: float) -> bool:
    """Extend a trip by a shortest way through rooms still open after `time`, by A*, if the slack allows."""
    remaining = state.distance[goal]
    least = remaining[here]
    state.visit += 1
    state.visited[here], state.reached_in[here], state.stacks[0, 0] = state.visit, 0, here
    # A step adds 0, 1 or 2 to the estimate, so three stacks in rotation serve as the queue.
    level, now, soon, later = 0, 1, 0, 0
    backwards = below(state, 2)
    while level <= state.slack and now + soon + later > 0:
        if now == 0:
            level, now, soon, later = level + 1, soon, later, 0
            continue
        now -= 1
        room = state.stacks[level % 3, now]
        steps = state.reached_in[room]
        if steps + remaining[room] != least + level:
            continue
        if room == goal:
            for step in range(state.steps[trip] + steps - 1, state.steps[trip] - 1, -1):
                state.path[step, trip] = room
                room = state.came_from[room]
            state.steps[trip] += steps
            state.slack -= level
            return True
        low, high = state.first_arc[room], state.first_arc[room + 1]
        for arc in range(low, high):
            other = state.head[low + high - 1 - arc if backwards else arc]
            extra = steps + 1 + remaining[other] - least
            # Only another door of a source can add more than 2, and such a detour hardly ever pays.
            if extra > min(state.slack, level + 2) or (
                state.visited[other] == state.visit and state.reached_in[other] <= steps + 1
            ):
                continue
            if other != goal and (state.time[state.owner[other]] <= time or other in (shut, also_shut)):
                continue
            state.visited[other], state.reached_in[other], state.came_from[other] = (
                state.visit,
                steps + 1,
                room,
            )
            if extra == level:
                state.stacks[extra % 3, now] = other
                now += 1
            elif extra == level + 1:
                state.stacks[extra % 3, soon] = other
                soon += 1
            else:
                state.stacks[extra % 3, later] = other
                later += 1
    return False


@compiled
def route(state: State, before: int, origin: int, destination: int, one: int, other: int) -> int:
    """Return a new, unlinked trip that could come just before another, or CLOSED if none fits."""
    if state.spares == 0 or state.slack < 0:
        return CLOSED
    distance = state.distance
    first, second = min(one, other), max(one, other)
    if second != NONE:
        forwards = distance[origin, first] + distance[second, destination]
        backwards = distance[origin, second] + distance[first, destination]
        # Of equal orders, paint the room farther from the destination first: the other may be the way there.
        nearer = distance[first, destination] - distance[second, destination]
        if backwards < forwards or (backwards == forwards and 2 * nearer < 2 * below(state, 2) - 1):
            first, second = second, first
    trip = new_trip(state, origin, destination)
    state.first[trip], state.second[trip] = first, second
    time = state.time[state.previous[before]]
    here, shut, also_shut, found = origin, NONE, NONE, True
    while found and origin != START:
        goal = first if shut == NONE else second if also_shut == NONE else destination
        goal = destination if goal == NONE else goal
        found = goal == END or _walk_leg(state, trip, here, goal, shut, also_shut, time)
        here, shut, also_shut = goal, goal, shut
        if goal == destination:
            break
    if not found:
        state.spares += 1
        return CLOSED
    state.length[trip] = distance[START, destination] if origin == START else state.steps[trip]
    return trip
