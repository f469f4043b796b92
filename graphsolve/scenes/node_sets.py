"""What the scenes of the tasks that choose nodes share."""

from collections.abc import Sequence

import numpy as np

from graphsolve.graphs.weights import Ints
from graphsolve.scenes.diagram import Diagram, first_states
from graphsolve.scenes.layout import MOST_NAMED_NODES
from graphsolve.scenes.palette import CHOSEN, SLATE
from graphsolve.scenes.types import FOREVER, AnyLayer, Labels, Readout, Scene
from graphsolve.scenes.words import figure
from graphsolve.tasks.node_sets import NodeSetProblem

_MOST_WITH_ALL_COSTS = 30


def inner_edges(diagram: Diagram) -> tuple[Ints, Ints, Ints]:
    """Return the edges between chosen nodes, from the earlier to the later, and the state of each."""
    graph = diagram.graph
    chosen = first_states(diagram.steps, graph.node_count)
    since = np.maximum(chosen[graph.tails], chosen[graph.heads])
    inner = np.flatnonzero(since < FOREVER)
    tails, heads = graph.tails[inner], graph.heads[inner]
    earlier = np.where(chosen[tails] < chosen[heads], tails, heads)
    return earlier, tails + heads - earlier, since[inner]


def first_neighbours(diagram: Diagram) -> Ints:
    """Return the first state in which each node is chosen, or at the end of an arc from a chosen node."""
    chosen, arcs = first_states(diagram.steps, diagram.graph.node_count), diagram.graph.adjacency
    since = chosen.copy()
    np.minimum.at(since, arcs.heads, chosen[arcs.tails])
    return since


def choice_scene(
    diagram: Diagram,
    readouts: Sequence[Readout] = (),
    *,
    under: Sequence[AnyLayer] = (),
    fills: Sequence[AnyLayer] = (),
    rings: Sequence[AnyLayer] = (),
    facts: Sequence[str] = (),
) -> Scene:
    """Choose one node after another. `fills` go beneath the chosen nodes, and `rings` over them."""
    problem, count = diagram.problem, diagram.step_count
    over = [*fills, diagram.chosen("chosen", CHOSEN), *rings]
    figures = [Readout("Chosen", [f"{number:,}" for number in range(count + 1)]), *readouts]
    if isinstance(problem, NodeSetProblem) and (problem.cost_units != problem.scale.denominator).any():
        figures.insert(0, diagram.objective("Total cost"))
        few = len(problem.cost_units) <= _MOST_WITH_ALL_COSTS
        nodes = np.arange(len(problem.cost_units)) if few else diagram.steps[:MOST_NAMED_NODES]
        costs = [f"cost {figure(problem.scale.value(units))}" for units in problem.cost_units[nodes].tolist()]
        since = 0 if few else diagram.states[: len(nodes)]
        over.append(Labels(diagram.points[nodes], costs, SLATE, "beside", since=since))
    return diagram.scene(
        [f"Choose {name}" for name in diagram.names(diagram.steps)],
        figures,
        under=under,
        over=over,
        facts=facts,
        bad_step=diagram.bad_node("Choose"),
    )
