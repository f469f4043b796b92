"""What all rules have in common: one agent's view of the arrays, and the loop over the agents."""

from collections.abc import Callable
from typing import Any, NamedTuple

from graphsolve.envs.graphs.records import FAILED, FRESH, NONE, RUNNING, Episodes
from graphsolve.graphs.weights import Floats, Ints, Mask
from graphsolve.jit import helper, internal

Kernel = Callable[[Episodes, Ints], None]


class Episode(NamedTuple):
    """One agent's rows of `Episodes`. `shown` and `shown_arcs` are the features that it observes."""

    state: Any
    outcome: Any
    nodes: Any
    points: Floats
    offsets: Ints
    tails: Ints
    heads: Ints
    units: Floats
    entering: Ints
    sites: Ints
    shown: Any
    shown_arcs: Any
    mask: Mask
    scratch: Ints
    distances: Floats


def kernel(begin: Callable[[Episode], None], take: Callable[[Episode, int], float]) -> Kernel:
    """Return a function that begins the fresh episodes and, if it is given actions, steps the others."""

    def advance(episodes: Episodes, actions: Ints) -> None:
        for agent in range(len(episodes.state)):
            state = episodes.state[agent]
            episode = Episode(
                state,
                episodes.outcome[agent],
                episodes.nodes[agent, : state.nodes],
                episodes.points[agent],
                episodes.offsets[agent],
                episodes.ends[agent, 0],
                episodes.ends[agent, 1],
                episodes.units[agent],
                episodes.entering[agent],
                episodes.sites[agent, : state.sites],
                episodes.node_features[agent],
                episodes.edge_features[agent],
                episodes.mask[agent],
                episodes.scratch,
                episodes.distances,
            )
            if episode.outcome.status == FRESH:
                _clear(episode)
                begin(episode)
            elif len(actions):
                allowed = _admit(episode, actions[agent], episodes.log[:, agent])
                _settle(episode, take(episode, actions[agent]) if allowed else fail(episode))

    # The name tells the machine code of one environment from another's.
    advance.__name__ = advance.__qualname__ = f"advance_with{take.__name__}"
    return helper(advance)


@internal
def _clear(episode: Episode) -> None:
    state, outcome = episode.state, episode.outcome
    state.steps = state.taken = state.most_steps = state.left = 0
    state.earned = state.spent = outcome.reward = outcome.cost = 0.0
    state.here, state.unmasked, state.penalty = state.source, NONE, -2.0 * state.nodes
    outcome.status, outcome.truncated, outcome.invalid = RUNNING, False, False
    for node in range(state.nodes):
        record = episode.nodes[node]
        record.marked, record.count, record.depth = False, 0, 0.0
        for column in range(state.task_columns):
            episode.shown[node, column] = 0
    set_mask(episode, len(episode.mask), False)


@internal
def _admit(episode: Episode, action: int, log: Any) -> bool:
    """Log an action, and tell whether the rules are to take it."""
    state, running = episode.state, episode.outcome.status == RUNNING
    in_range = 0 <= action < len(episode.mask)
    if running:
        log[state.steps] = action if in_range else NONE
        state.steps += 1
    allowed: bool = running and in_range and (episode.mask[action] or action == state.unmasked)
    state.taken += allowed
    episode.outcome.invalid = not allowed
    return allowed


@internal
def _settle(episode: Episode, reward: float) -> None:
    state, outcome = episode.state, episode.outcome
    outcome.reward = reward
    outcome.truncated = outcome.status == RUNNING and 0 < state.most_steps <= state.steps
    state.earned += reward


@internal
def fail(episode: Episode) -> float:
    """End the episode unsolved, and return the penalty."""
    episode.outcome.status = FAILED
    penalty: float = episode.state.penalty
    return penalty


@internal
def reject(episode: Episode) -> float:
    """Fail on an action that the mask allowed, but that no solution can hold."""
    episode.state.taken -= 1
    return fail(episode)


@internal
def set_mask(episode: Episode, count: int, allowed: bool) -> None:
    """Allow or mask the first actions."""
    for action in range(count):
        episode.mask[action] = allowed


@internal
def is_stuck(episode: Episode, count: int) -> bool:
    """Tell whether the first actions are all masked."""
    action = 0
    while action < count and not episode.mask[action]:
        action += 1
    return action == count


@internal
def set_column(episode: Episode, column: int, value: float) -> None:
    """Show a value on every node."""
    for node in range(episode.state.nodes):
        episode.shown[node, column] = value


@internal
def arc_between(episode: Episode, tail: int, head: int) -> int:
    """Return the number of an arc, or NONE."""
    for arc in range(episode.offsets[tail], episode.offsets[tail + 1]):
        if episode.heads[arc] == head:
            return arc
    return NONE
