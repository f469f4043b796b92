"""A tour visits one node after another, and closes with its last step."""

import numpy as np

from graphsolve.scenes.diagram import Diagram, first_states, legs
from graphsolve.scenes.palette import END, SOURCE, TARGET
from graphsolve.scenes.types import Marks, Scene
from graphsolve.scenes.words import visits
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.roads import stop_places
from graphsolve.tasks.solutions import Tour
from graphsolve.tasks.tour import TourProblem
from graphsolve.wording import counted


def scene(problem: TourProblem, solution: Tour, verdict: Verdict) -> Scene:
    on_roads = problem.stops is not None
    if on_roads and not verdict:
        # Its own walk may be the fault, so the stops are shown with shortest paths between them.
        solution = Tour(solution.steps)
    diagram = Diagram(
        problem, solution, verdict, None if on_roads else lambda nodes: legs(problem.traced(solution, nodes))
    )
    graph, nodes, points = problem.graph, diagram.steps, diagram.points
    names = diagram.names(nodes)
    captions = visits(names)
    walk = problem.traced(solution, nodes) if len(nodes) else nodes
    if not graph.weights_between(walk[-2:-1], walk[-1:])[1].all():
        walk = walk[:-1]
    if problem.closes(nodes) and len(walk) > 1 and walk[0] == walk[-1]:
        captions[-1] += f" and back to {names[0]}"
    # Each edge shows with the stop that it leads to, and the way back with the last.
    places = stop_places(nodes, walk, problem.target) if on_roads else np.arange(len(nodes))
    since = np.minimum(np.searchsorted(places, np.arange(1, len(walk))) + 1, len(nodes))
    over = [diagram.chosen("visited"), Marks(points[nodes[:1]], SOURCE, legend="start")]
    if problem.stops is not None and len(problem.stops) < graph.node_count:
        over.append(Marks(points[problem.stops], TARGET, legend="stop"))
    if problem.target is not None:
        over.append(Marks(points[problem.target], END, legend="end"))
    visited = diagram.share("Visited", first_states(nodes, graph.node_count))
    return diagram.scene(
        captions,
        [diagram.objective("Length") if problem.uses_weights else visited],
        under=[
            diagram.links(walk[:-1], walk[1:], since, "route" if problem.is_open else "tour", walked=True)
        ],
        over=[*over, *diagram.order()],
        facts=[counted(problem.stop_count, "stop")] * on_roads,
        bad_step=diagram.bad_node("Go to", points[nodes[-1]] if len(nodes) else None),
    )
