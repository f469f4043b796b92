"""Putting problems into the rows of `Episodes`."""

from graphsolve.envs.graphs.records import FRESH, Episodes, Shown
from graphsolve.graphs.weights import Ints
from graphsolve.jit import compiled, helper, internal
from graphsolve.tasks.random_problems import ArrayProblem, random_problem
from graphsolve.tasks.sampler import Recipe


@helper
def load(episodes: Episodes, shown: Shown, agent: int, problem: ArrayProblem, extra_nodes: int) -> None:
    """Make a problem the agent's next, with some isolated nodes after its own. It must fit the arrays."""
    graph, state, features = problem.graph, episodes.state[agent], episodes.node_features[agent]
    own, arcs = len(graph.offsets) - 1, len(graph.heads)
    # The padding is zero. What else the last problem has left is overwritten, here or by the rules.
    for node in range(own + extra_nodes, state.nodes):
        for column in range(features.shape[1]):
            features[node, column] = 0
    for arc in range(arcs, state.arcs):
        _set_arc(episodes, shown, agent, arc, 0, 0, 0.0)
    state.nodes, state.arcs, state.implied = own + extra_nodes, arcs, graph.implied
    state.source, state.sites = problem.source, len(problem.sites)
    state.per_weight, state.per_cost = graph.per_weight, problem.per_cost
    state.max_distance, state.limit = problem.max_distance, problem.limit
    episodes.outcome[agent].status = FRESH
    for node in range(state.nodes):
        episodes.offsets[agent, node + 1] = graph.offsets[min(node + 1, own)]
    for node in range(own):
        episodes.nodes[agent, node].cost = problem.costs[node] if len(problem.costs) else 1.0
        for axis in range(episodes.points.shape[2]):
            is_given = node < len(graph.points) and axis < graph.points.shape[1]
            episodes.points[agent, node, axis] = graph.points[node, axis] if is_given else 0.0
        for arc in range(graph.offsets[node], graph.offsets[node + 1]):
            _set_arc(episodes, shown, agent, arc, node, graph.heads[arc], graph.units[arc])
    for place in range(state.sites):
        episodes.sites[agent, place] = problem.sites[place]
    for node in range(shown.node_mask.shape[1]):
        shown.node_mask[agent, node] = node < state.nodes
        for axis in range(shown.coordinates.shape[2]):
            shown.coordinates[agent, node, axis] = graph.points[node, axis] if node < own else 0.0
    for arc in range(shown.edge_mask.shape[1]):
        shown.edge_mask[agent, arc] = arc < arcs


@internal
def _set_arc(
    episodes: Episodes, shown: Shown, agent: int, arc: int, tail: int, head: int, units: float
) -> None:
    episodes.ends[agent, 0, arc], episodes.ends[agent, 1, arc], episodes.units[agent, arc] = tail, head, units
    features = episodes.edge_features
    if features.shape[1]:
        features[agent, arc, features.shape[2] - 1] = 0
        features[agent, arc, 0] = units / episodes.state[agent].per_weight
    if shown.links.shape[1]:
        shown.links[agent, arc, 0], shown.links[agent, arc, 1] = tail, head


@compiled
def draw(
    episodes: Episodes,
    shown: Shown,
    agents: Ints,
    streams: Ints,
    recipe: Recipe,
    listed: bool,
    extra_nodes: int,
) -> None:
    """Load a random problem for some agents. Each has two streams: its own, and a copy from before."""
    for agent in agents:
        for word in range(streams.shape[2]):
            streams[agent, 1, word] = streams[agent, 0, word]
        problem = random_problem(streams[agent, 0], recipe, listed)
        load(episodes, shown, agent, problem, extra_nodes)
