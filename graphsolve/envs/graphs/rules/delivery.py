"""Products that spoil. `load` holds the stage of each, and `ages` the units that it has been carried."""

from graphsolve.envs.graphs.records import MOST_PRODUCTS, SOLVED
from graphsolve.envs.graphs.rules.episodes import Episode, arc_between, fail, kernel, set_column, set_mask
from graphsolve.jit import internal

WAITING, CARRIED, DELIVERED = range(3)
_HERE, _STATUS, _DROPOFF, _TIME_LEFT = 0, 1, 1 + MOST_PRODUCTS, 1 + 2 * MOST_PRODUCTS
_BONUS = 2
_STEPS_PER_NODE_AND_PRODUCT = 50


@internal
def _enter(episode: Episode, node: int) -> None:
    state = episode.state
    episode.shown[state.here, _HERE] = 0
    state.here, episode.shown[node, _HERE] = node, 1
    set_mask(episode, state.nodes, False)
    for arc in range(episode.offsets[node], episode.offsets[node + 1]):
        episode.mask[episode.heads[arc]] = True
    for product in range(state.sites // 2):
        episode.mask[node] |= state.load[product] == WAITING and episode.sites[2 * product] == node


@internal
def _begin_delivery(episode: Episode) -> None:
    state = episode.state
    state.left = state.sites // 2
    state.penalty *= state.left
    for product in range(state.left):
        state.load[product], state.ages[product] = WAITING, 0
        episode.shown[episode.sites[2 * product], _STATUS + product] = 1
        episode.shown[episode.sites[2 * product + 1], _DROPOFF + product] = 1
        set_column(episode, _TIME_LEFT + product, state.max_distance)
    _enter(episode, state.source)


@internal
def _take_delivery(episode: Episode, node: int) -> float:
    state, products = episode.state, episode.state.sites // 2
    stays = node == state.here
    units = 0.0 if stays else episode.units[arc_between(episode, state.here, node)]
    state.spent += units
    episode.outcome.cost = state.spent / state.per_weight
    reward, spoilt = -units / state.per_weight, False
    for product in range(products):
        if state.load[product] == CARRIED:
            state.ages[product] += units
            set_column(
                episode, _TIME_LEFT + product, state.max_distance - state.ages[product] / state.per_weight
            )
            spoilt |= state.ages[product] > state.limit
    if spoilt:
        _enter(episode, node)
        return fail(episode)
    for product in range(products):
        if stays and state.load[product] == WAITING and episode.sites[2 * product] == node:
            state.load[product], reward = CARRIED, reward + _BONUS
            set_column(episode, _STATUS + product, -1)
        if state.load[product] == CARRIED and episode.sites[2 * product + 1] == node:
            state.load[product], reward, state.left = DELIVERED, reward + _BONUS, state.left - 1
            set_column(episode, _STATUS + product, 0)
            set_column(episode, _TIME_LEFT + product, 0)
            episode.shown[node, _DROPOFF + product] = 0
    _enter(episode, node)
    if not state.left:
        episode.outcome.status = SOLVED
        return float(reward + 2 * state.nodes)
    if state.steps >= _STEPS_PER_NODE_AND_PRODUCT * state.nodes * products:
        return fail(episode)
    return float(reward)


delivery = kernel(_begin_delivery, _take_delivery)
