"""Colouring the nodes in order. `count` is a node's colour, and `spent` the number in use."""

from graphsolve.envs.graphs.records import SOLVED
from graphsolve.envs.graphs.rules.episodes import Episode, kernel, set_mask
from graphsolve.jit import internal

_COLOR, _CURRENT = range(2)


@internal
def _begin_coloring(episode: Episode) -> None:
    episode.shown[0, _CURRENT], episode.mask[0] = 1, True


@internal
def _take_coloring(episode: Episode, color: int) -> float:
    state, node = episode.state, episode.state.here
    before, used = int(state.spent), max(int(state.spent), color + 1)
    episode.nodes[node].count = color
    episode.shown[node, _COLOR], episode.shown[node, _CURRENT] = color + 1, 0
    state.spent = episode.outcome.cost = used
    if node + 1 == state.nodes:
        set_mask(episode, state.nodes, False)
        episode.outcome.status = SOLVED
    else:
        state.here, episode.shown[node + 1, _CURRENT] = node + 1, 1
        set_mask(episode, used + 1, True)
        for arc in range(episode.offsets[node + 1], episode.offsets[node + 2]):
            if episode.heads[arc] <= node:
                episode.mask[episode.nodes[episode.heads[arc]].count] = False
    return float(before - used)


coloring = kernel(_begin_coloring, _take_coloring)
