"""Trees that grow from a source. A node is `marked` once it is in the tree."""

from graphsolve.envs.graphs.records import NONE, SOLVED
from graphsolve.envs.graphs.rules.episodes import (
    Episode,
    fail,
    is_stuck,
    kernel,
    reject,
    set_column,
    set_mask,
)
from graphsolve.jit import internal

_IN_TREE, _TARGET, _LIMIT, _DEPTH = range(4)
_WEIGHT, _TAKEN = range(2)


@internal
def _plant(episode: Episode) -> None:
    state = episode.state
    for arc in range(state.arcs):
        episode.shown_arcs[arc, _TAKEN] = 0
    for target in episode.sites:
        episode.shown[target, _TARGET] = 1
    state.left = len(episode.sites)
    _join(episode, state.source)


@internal
def _join(episode: Episode, node: int) -> None:
    episode.nodes[node].marked, episode.shown[node, _IN_TREE] = True, 1


@internal
def _list_entering_arcs(episode: Episode) -> None:
    places = episode.scratch[0]
    for node in range(episode.state.nodes):
        places[node] = episode.offsets[node]
    for arc in range(episode.state.arcs):
        episode.entering[places[episode.heads[arc]]] = arc
        places[episode.heads[arc]] += 1


@internal
def _close_arcs_into(episode: Episode, node: int) -> None:
    for place in range(episode.offsets[node], episode.offsets[node + 1]):
        episode.mask[episode.entering[place]] = False


@internal
def _open_arcs_from(episode: Episode, node: int) -> None:
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        episode.mask[arc] = not episode.nodes[episode.heads[arc]].marked


@internal
def _grow(episode: Episode, arc: int) -> float:
    """Take an arc, and return its weight."""
    state, head = episode.state, episode.heads[arc]
    _join(episode, head)
    episode.shown_arcs[arc, _TAKEN] = 1
    state.spent += episode.units[arc]
    state.left -= int(episode.shown[head, _TARGET])
    weight: float = episode.units[arc] / state.per_weight
    return weight


@internal
def _begin_steiner_tree(episode: Episode) -> None:
    _plant(episode)
    _list_entering_arcs(episode)
    _open_arcs_from(episode, episode.state.source)


@internal
def _take_steiner_tree(episode: Episode, arc: int) -> float:
    state, weight = episode.state, _grow(episode, arc)
    _close_arcs_into(episode, episode.heads[arc])
    _open_arcs_from(episode, episode.heads[arc])
    episode.outcome.cost = state.spent / state.per_weight
    if not state.left:
        episode.outcome.status = SOLVED
    elif is_stuck(episode, state.arcs):
        return fail(episode)
    return -weight


@internal
def _depth_by(episode: Episode, tail: int, arc: int) -> float:
    # The masks compare depths as the observation shows them, and the rules compare exact ones.
    depth: float = episode.shown[tail, _DEPTH] + episode.shown_arcs[arc, _WEIGHT]
    return depth


@internal
def _offer_arcs_from(episode: Episode, node: int) -> None:
    """Update a multicast's mask. From level 3, `count` and `depth` are those of a node's one offer."""
    if episode.state.parenting == 2:
        _close_arcs_into(episode, node)
        _open_arcs_from(episode, node)
    elif episode.state.parenting > 2:
        for arc in range(episode.offsets[node], episode.offsets[node + 1]):
            head, depth = episode.nodes[episode.heads[arc]], _depth_by(episode, node, arc)
            if head.marked:
                continue
            if head.count != NONE:
                if depth > head.depth or (depth == head.depth and arc > head.count):
                    continue
                episode.mask[head.count] = False
            head.count, head.depth, episode.mask[arc] = arc, depth, True


@internal
def _begin_multicast(episode: Episode) -> None:
    state = episode.state
    _plant(episode)
    if state.parenting == 2:
        _list_entering_arcs(episode)
    for node in range(state.nodes):
        episode.nodes[node].count, episode.shown[node, _DEPTH] = NONE, -1
    set_column(episode, _LIMIT, state.max_distance)
    episode.shown[state.source, _DEPTH], episode.outcome.cost = 0, -1
    state.penalty *= len(episode.sites)
    set_mask(episode, state.arcs, state.parenting == 1)
    _offer_arcs_from(episode, state.source)


@internal
def _take_multicast(episode: Episode, arc: int) -> float:
    state, node = episode.state, episode.heads[arc]
    tail, head = episode.nodes[episode.tails[arc]], episode.nodes[node]
    if head.marked or not tail.marked:
        return reject(episode)
    head.depth = tail.depth + episode.units[arc]
    episode.shown[node, _DEPTH] = _depth_by(episode, episode.tails[arc], arc)
    weight, bonus = _grow(episode, arc), float(episode.shown[node, _TARGET])
    episode.mask[arc] = False
    _offer_arcs_from(episode, node)
    if (bonus and head.depth > state.limit) or (state.left and is_stuck(episode, state.arcs)):
        return fail(episode)
    if not state.left:
        episode.outcome.status, episode.outcome.cost = SOLVED, state.spent / state.per_weight
    return bonus - weight


steiner_tree = kernel(_begin_steiner_tree, _take_steiner_tree)
multicast = kernel(_begin_multicast, _take_multicast)
