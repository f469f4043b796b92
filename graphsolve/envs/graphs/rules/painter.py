"""The painter. `count` is a room's colour and `load` each container's, or NONE. `limit` is the most steps."""

from graphsolve.envs.graphs.records import NONE, SOLVED
from graphsolve.envs.graphs.rules.episodes import Episode, fail, is_stuck, kernel, set_column, set_mask
from graphsolve.jit import internal
from graphsolve.tasks.painter import COLOURS, CONTAINERS

_HERE, _SOURCE, _COLOUR, _HELD = 0, 1, 2, 2 + COLOURS
_FILLS = CONTAINERS * COLOURS


@internal
def _look_around(episode: Episode) -> None:
    state, nodes, first_fill = episode.state, episode.nodes, len(episode.shown)
    set_mask(episode, state.nodes, False)
    colours_around = 0
    for arc in range(episode.offsets[state.here], episode.offsets[state.here + 1]):
        colour = nodes[episode.heads[arc]].count
        if colour == NONE:
            episode.mask[episode.heads[arc]] = True
        else:
            colours_around |= 1 << colour
    for fill in range(_FILLS):
        episode.mask[first_fill + fill] = episode.shown[state.here, _SOURCE] > 0
    for container in range(CONTAINERS):
        colour = state.load[container]
        fits = colour != NONE and not colours_around >> colour & 1
        episode.mask[first_fill + _FILLS + container] = fits and nodes[state.here].count == NONE
    # Failing early must never pay, so it costs all the steps that are left.
    state.penalty = state.taken - state.most_steps


@internal
def _begin_painter(episode: Episode) -> None:
    state = episode.state
    for room in range(state.nodes):
        episode.nodes[room].count = NONE
    for room in episode.sites:
        episode.shown[room, _SOURCE] = 1
    for container in range(CONTAINERS):
        state.load[container] = NONE
    episode.shown[state.source, _HERE], state.left, state.most_steps = 1, state.nodes, int(state.limit)
    _look_around(episode)


@internal
def _hold(episode: Episode, container: int, colour: int) -> None:
    if episode.state.load[container] != NONE:
        set_column(episode, _HELD + COLOURS * container + episode.state.load[container], 0)
    if colour != NONE:
        set_column(episode, _HELD + COLOURS * container + colour, 1)
    episode.state.load[container] = colour


@internal
def _take_painter(episode: Episode, action: int) -> float:
    state, rooms = episode.state, len(episode.shown)
    paints = action >= rooms + _FILLS
    if action < rooms:
        episode.shown[state.here, _HERE], episode.shown[action, _HERE], state.here = 0, 1, action
    elif paints:
        colour = state.load[action - rooms - _FILLS]
        episode.nodes[state.here].count, episode.shown[state.here, _COLOUR + colour] = colour, 1
        state.left -= 1
        _hold(episode, action - rooms - _FILLS, NONE)
    else:
        _hold(episode, (action - rooms) // COLOURS, (action - rooms) % COLOURS)
    episode.outcome.cost = state.taken
    _look_around(episode)
    if not state.left:
        episode.outcome.status = SOLVED
    elif is_stuck(episode, rooms if paints else len(episode.mask)):
        return fail(episode) - 1
    return -1.0


painter = kernel(_begin_painter, _take_painter)
