"""The arrays that hold the episodes of the graph environments."""

from typing import Any, NamedTuple

import numpy as np

from graphsolve.graphs.weights import Floats, Ints, Mask

# An episode is FRESH from when its problem is loaded until the rules have begun it.
FRESH, RUNNING, SOLVED, FAILED = range(4)
STRUCTURAL_COLUMNS = 5
MOST_PRODUCTS = 5
AXES = 3
# What the log holds for an action that is out of range, and a field for no node, arc or action.
NONE = -1


def _record(**fields: Any) -> np.dtype[Any]:
    # As np.record, the fields are attributes in plain Python too.
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


STATE = _record(
    # The environment: how many of the node features are the task's, and the level of masks.
    task_columns=int,
    parenting=int,
    # The problem, as in `ArrayProblem`.
    nodes=int,
    arcs=int,
    implied=bool,
    source=int,
    sites=int,
    per_weight=float,
    per_cost=float,
    max_distance=float,
    limit=float,
    # The episode. `steps` counts the logged actions, and `taken` those that are part of the solution.
    steps=int,
    taken=int,
    earned=float,
    penalty=float,
    most_steps=int,
    # A masked action that the rules take all the same.
    unmasked=int,
    # For the rules: the agent's node and point, the units spent, what is left to reach, and what is carried.
    here=int,
    point=(float, (AXES,)),
    spent=float,
    left=int,
    load=(int, (MOST_PRODUCTS,)),
    ages=(float, (MOST_PRODUCTS,)),
)
# What a step reports.
OUTCOME = _record(reward=float, cost=float, status=int, truncated=bool, invalid=bool)
# The last three fields are for the rules.
NODE = _record(cost=float, marked=bool, count=int, depth=float)


class Episodes(NamedTuple):
    """The arrays have a row for each agent, padded to the largest problem, but `log` has a column for each.

    `ends` holds the arcs' tails and then their heads, and `entering` the arcs into each node in the order of
    `offsets`. All agents share `scratch` and `distances`.
    """

    state: Any
    outcome: Any
    nodes: Any
    points: Floats
    offsets: Ints
    ends: Ints
    units: Floats
    entering: Ints
    sites: Ints
    node_features: Any
    edge_features: Any
    mask: Mask
    log: Any
    scratch: Ints
    distances: Floats


class Shown(NamedTuple):
    """What only the observation needs, for a whole episode: `links` if it is flat, or else the others."""

    links: Any
    coordinates: Any
    node_mask: Any
    edge_mask: Any
