"""Sets of nodes. Where self loops count, the `sites` are the nodes that have one."""

from graphsolve.envs.graphs.records import SOLVED
from graphsolve.envs.graphs.rules.episodes import Episode, is_stuck, kernel, set_column, set_mask
from graphsolve.graphs.balls import REACHED, ball
from graphsolve.jit import internal

_COST, _TAKEN, _DOMINATED = range(3)
_TARGET, _COVERED, _LIMIT = range(2, 5)


@internal
def _begin_set(episode: Episode) -> None:
    state = episode.state
    for node in range(state.nodes):
        episode.shown[node, _COST], episode.mask[node] = episode.nodes[node].cost / state.per_cost, True


@internal
def _choose(episode: Episode, node: int) -> float:
    """Add a node, and return its cost."""
    state, units = episode.state, episode.nodes[node].cost
    episode.shown[node, _TAKEN], episode.mask[node] = 1, False
    state.spent += units
    episode.outcome.cost = state.spent / state.per_cost
    cost: float = units / state.per_cost
    return cost


@internal
def _choose_until_stuck(episode: Episode, node: int) -> float:
    cost = _choose(episode, node)
    if is_stuck(episode, episode.state.nodes):
        episode.outcome.status = SOLVED
    return cost


@internal
def _begin_independent_set(episode: Episode) -> None:
    _begin_set(episode)
    for node in episode.sites:
        episode.mask[node] = False


@internal
def _take_independent_set(episode: Episode, node: int) -> float:
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        episode.mask[episode.heads[arc]] = False
    return _choose_until_stuck(episode, node)


@internal
def _take_clique(episode: Episode, node: int) -> float:
    """`count` is a node's number of neighbours in the clique."""
    set_mask(episode, episode.state.nodes, False)
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        head = episode.heads[arc]
        episode.nodes[head].count += 1
        episode.mask[head] = episode.nodes[head].count == episode.state.taken
    return _choose_until_stuck(episode, node)


@internal
def _begin_vertex_cover(episode: Episode) -> None:
    """`count` is a node's number of uncovered edges."""
    _begin_set(episode)
    for node in episode.sites:
        episode.nodes[node].count = 1
    for node in range(episode.state.nodes):
        episode.nodes[node].count += episode.offsets[node + 1] - episode.offsets[node]
        episode.mask[node] = episode.nodes[node].count > 0


@internal
def _take_vertex_cover(episode: Episode, node: int) -> float:
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        _count_down(episode, episode.heads[arc])
    return -_choose_until_stuck(episode, node)


@internal
def _count_down(episode: Episode, node: int) -> None:
    episode.nodes[node].count -= 1
    episode.mask[node] &= episode.nodes[node].count > 0


@internal
def _begin_dominating_set(episode: Episode) -> None:
    """`count` is how many more nodes one would dominate."""
    _begin_set(episode)
    for node in range(episode.state.nodes):
        episode.nodes[node].count = 1 + episode.offsets[node + 1] - episode.offsets[node]


@internal
def _dominate(episode: Episode, node: int) -> None:
    if not episode.shown[node, _DOMINATED]:
        episode.shown[node, _DOMINATED] = 1
        _count_down(episode, node)
        for arc in range(episode.offsets[node], episode.offsets[node + 1]):
            _count_down(episode, episode.heads[arc])


@internal
def _take_dominating_set(episode: Episode, node: int) -> float:
    _dominate(episode, node)
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        _dominate(episode, episode.heads[arc])
    return -_choose_until_stuck(episode, node)


@internal
def _in_range(episode: Episode, node: int) -> int:
    """List the nodes that one covers, which are also those that cover it."""
    limit = episode.state.limit
    return ball(
        episode.offsets, episode.heads, episode.units, node, limit, episode.scratch, episode.distances
    )


@internal
def _tally(episode: Episode, target: int, change: int) -> None:
    """At level 2, `count` is how many more targets a node would cover, and only such nodes are allowed."""
    if episode.state.parenting == 2:
        for place in range(_in_range(episode, target)):
            node = episode.scratch[REACHED, place]
            episode.nodes[node].count += change
            episode.mask[node] = episode.nodes[node].count > 0


@internal
def _begin_centres(episode: Episode) -> None:
    """A target is `marked` until it is covered."""
    state = episode.state
    _begin_set(episode)
    set_column(episode, _LIMIT, state.max_distance)
    set_mask(episode, state.nodes, state.parenting == 1)
    state.left = len(episode.sites)
    for target in episode.sites:
        episode.shown[target, _TARGET], episode.nodes[target].marked = 1, True
        _tally(episode, target, 1)


@internal
def _take_centres(episode: Episode, centre: int) -> float:
    served = 0
    for place in range(_in_range(episode, centre)):
        episode.shown[episode.scratch[REACHED, place], _COVERED] = 1
    for target in episode.sites:
        if episode.nodes[target].marked and episode.shown[target, _COVERED]:
            episode.nodes[target].marked = False
            _tally(episode, target, -1)
            served += 1
    episode.state.left -= served
    if not episode.state.left:
        episode.outcome.status = SOLVED
    return served - _choose(episode, centre)


@internal
def _begin_densest(episode: Episode) -> None:
    set_mask(episode, episode.state.nodes, True)


@internal
def _take_densest(episode: Episode, node: int) -> float:
    """The last node means stop, and `limit` is the most nodes. The only column marks those taken."""
    state, outcome = episode.state, episode.outcome
    if node == state.nodes - 1:
        state.taken -= 1
        outcome.status = SOLVED
        return 0.0
    if state.parenting and state.taken == 1:
        set_mask(episode, state.nodes - 1, False)
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        head = episode.heads[arc]
        episode.mask[head] = not episode.shown[head, 0]
        state.spent += episode.shown[head, 0]
    episode.shown[node, 0], episode.mask[node] = 1, False
    gain: float = state.spent / state.taken - outcome.cost
    outcome.cost = state.spent / state.taken
    if state.taken == state.limit:
        outcome.status = SOLVED
    return gain


independent_set = kernel(_begin_independent_set, _take_independent_set)
clique = kernel(_begin_set, _take_clique)
vertex_cover = kernel(_begin_vertex_cover, _take_vertex_cover)
dominating_set = kernel(_begin_dominating_set, _take_dominating_set)
centres = kernel(_begin_centres, _take_centres)
densest = kernel(_begin_densest, _take_densest)
