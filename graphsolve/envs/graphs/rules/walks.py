"""Paths and tours. A node is `marked` once it is visited."""

import math

from graphsolve.envs.graphs.records import NONE, SOLVED
from graphsolve.envs.graphs.rules.episodes import (
    Episode,
    arc_between,
    fail,
    is_stuck,
    kernel,
    reject,
    set_mask,
)
from graphsolve.jit import internal

_VISITED, _END, _X, _Y = range(4)


@internal
def _stand_at(episode: Episode, node: int) -> None:
    """Visit a node, and allow just its unvisited neighbours."""
    episode.state.here = node
    if episode.state.implied:
        # With many agents a step is mostly cache misses, so it touches no more than it must.
        episode.mask[node] = False
        for axis in range(episode.points.shape[1]):
            episode.state.point[axis] = episode.points[node, axis]
        return
    episode.nodes[node].marked = True
    set_mask(episode, episode.state.nodes, False)
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        episode.mask[episode.heads[arc]] = not episode.nodes[episode.heads[arc]].marked


@internal
def _pay(episode: Episode, node: int, sign: int) -> float:
    """Add the edge to a neighbour to the cost, and return its weight."""
    state = episode.state
    if state.implied:
        squared = 0.0
        for axis in range(episode.points.shape[1]):
            squared += (state.point[axis] - episode.points[node, axis]) ** 2
        units = math.sqrt(squared)
    else:
        units = episode.units[arc_between(episode, state.here, node)]
    state.spent += units
    episode.outcome.cost = sign * state.spent / state.per_weight
    weight: float = units / state.per_weight
    return weight


@internal
def _walk(episode: Episode, node: int, sign: int) -> float:
    weight = _pay(episode, node, sign)
    episode.shown[node, _VISITED] = 1
    _stand_at(episode, node)
    return weight


@internal
def _begin_path(episode: Episode) -> None:
    episode.shown[episode.state.source, _VISITED] = episode.shown[episode.sites[0], _END] = 1
    _stand_at(episode, episode.state.source)


@internal
def _begin_shortest_path(episode: Episode) -> None:
    _begin_path(episode)
    episode.state.penalty = -episode.state.nodes


@internal
def _take_shortest_path(episode: Episode, node: int) -> float:
    weight = _walk(episode, node, 1)
    if node == episode.sites[0]:
        episode.outcome.status = SOLVED
    elif is_stuck(episode, episode.state.nodes):
        return fail(episode)
    return -weight


@internal
def _narrow_to_target(episode: Episode) -> None:
    """Set a longest path's mask: at level 0 all nodes, and from level 2 only those that reach the target."""
    state, nodes, queue, target = episode.state, episode.nodes, episode.scratch[0], episode.sites[0]
    if state.parenting == 0:
        set_mask(episode, state.nodes, True)
    elif state.parenting >= 2 and state.here != target:
        # `count` tells at which step a flood from the target last reached a node.
        stamp, done, reached = state.steps + 1, 0, 1
        queue[0], nodes[target].count = target, stamp
        while done < reached:
            for arc in range(episode.offsets[queue[done]], episode.offsets[queue[done] + 1]):
                head = nodes[episode.heads[arc]]
                # It stays queued only if it is new and unvisited. An `if` here could not be predicted.
                queue[reached] = episode.heads[arc]
                reached += (head.count != stamp) & ~head.marked
                head.count = stamp
            done += 1
        for arc in range(episode.offsets[state.here], episode.offsets[state.here + 1]):
            episode.mask[episode.heads[arc]] &= nodes[episode.heads[arc]].count == stamp


@internal
def _begin_longest_path(episode: Episode) -> None:
    _begin_path(episode)
    _narrow_to_target(episode)
    if episode.state.parenting == 0:
        episode.shown[episode.state.source, _END] = 2


@internal
def _take_longest_path(episode: Episode, node: int) -> float:
    if arc_between(episode, episode.state.here, node) == NONE:
        return reject(episode)
    if episode.nodes[node].marked:
        _pay(episode, node, -1)
        return reject(episode)
    weight = _walk(episode, node, -1)
    _narrow_to_target(episode)
    if node == episode.sites[0]:
        episode.outcome.status = SOLVED
    elif is_stuck(episode, episode.state.nodes):
        return fail(episode)
    return weight


@internal
def _keep_rest_connected(episode: Episode) -> None:
    """Mask each neighbour without which the unvisited nodes fall apart (Hopcroft and Tarjan 1973)."""
    state, nodes, offsets, heads = episode.state, episode.nodes, episode.offsets, episode.heads
    stack, next_arcs, lows = episode.scratch[0], episode.scratch[1], episode.scratch[2]
    # `count` is a node's number in the depth-first search, and `depth` the pieces that hang on it.
    for node in range(state.nodes):
        nodes[node].count = state.nodes if nodes[node].marked else NONE
    number = components = 0
    for root in range(state.nodes):
        if nodes[root].count != NONE:
            continue
        components += 1
        stack[0], top = root, 0
        nodes[root].count, nodes[root].depth, lows[0], next_arcs[0] = number, 0, number, offsets[root]
        while top >= 0:
            arc, stop, low = next_arcs[top], offsets[stack[top] + 1], lows[top]
            while arc < stop and nodes[heads[arc]].count != NONE:
                arc, low = arc + 1, min(low, nodes[heads[arc]].count)
            if arc < stop:
                next_arcs[top], lows[top], top, number = arc + 1, low, top + 1, number + 1
                stack[top], next_arcs[top], lows[top] = heads[arc], offsets[heads[arc]], number
                nodes[heads[arc]].count, nodes[heads[arc]].depth = number, 1
            else:
                top -= 1
                if top >= 0:
                    lows[top] = min(lows[top], low)
                    nodes[stack[top]].depth += low >= nodes[stack[top]].count
    for arc in range(offsets[state.here], offsets[state.here + 1]):
        episode.mask[heads[arc]] &= components - 1 + nodes[heads[arc]].depth == 1


@internal
def _look_for_tour(episode: Episode) -> None:
    state = episode.state
    if state.left == 0:
        episode.mask[0] = state.implied or arc_between(episode, state.here, 0) != NONE
    elif state.left > 1 and state.parenting == 2 and not state.implied:
        _keep_rest_connected(episode)


@internal
def _begin_tour(episode: Episode) -> None:
    state = episode.state
    for node in range(state.nodes if state.task_columns > _X else 0):
        episode.shown[node, _X], episode.shown[node, _Y] = episode.points[node, 0], episode.points[node, 1]
    episode.shown[0, _END], state.left, state.unmasked = 1, state.nodes - 1, 0
    set_mask(episode, state.nodes, True)
    _stand_at(episode, 0)
    _look_for_tour(episode)
    episode.mask[0] = is_stuck(episode, state.nodes)


@internal
def _take_tour(episode: Episode, node: int) -> float:
    state = episode.state
    state.unmasked = NONE
    if node == state.here:
        # Node 0 as the first action gives up.
        episode.outcome.cost = -1
        return reject(episode) / 2
    weight = _walk(episode, node, 1)
    state.left -= 1
    if node == 0:
        episode.outcome.status = SOLVED
        return -weight
    _look_for_tour(episode)
    if not (state.implied and state.left) and is_stuck(episode, state.nodes):
        return fail(episode) - weight
    return -weight


shortest_path = kernel(_begin_shortest_path, _take_shortest_path)
longest_path = kernel(_begin_longest_path, _take_longest_path)
tour = kernel(_begin_tour, _take_tour)
