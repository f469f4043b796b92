"""A path grows from its source."""

import numpy as np

from graphsolve.scenes.diagram import Diagram, legs
from graphsolve.scenes.palette import SOURCE, TARGET
from graphsolve.scenes.types import Marks, Scene
from graphsolve.scenes.words import visits
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.path import FREE, PathProblem
from graphsolve.tasks.solutions import Path


def scene(problem: PathProblem, solution: Path, verdict: Verdict) -> Scene:
    diagram = Diagram(problem, solution, verdict, legs)
    nodes, points = diagram.steps, diagram.points
    ends = [(problem.source, SOURCE, "source"), (problem.target, TARGET, "target")]
    marks = [Marks(points[end], style, legend=legend) for end, style, legend in ends if end != FREE]
    last = np.append(problem.source, nodes)[-1]
    return diagram.scene(
        visits(diagram.names(nodes)),
        [diagram.objective("Length")],
        under=[diagram.links(nodes[:-1], nodes[1:], diagram.states[1:], "path", walked=True)],
        over=[diagram.chosen("visited"), *marks, *diagram.order()],
        bad_step=diagram.bad_node("Go to", None if last == FREE else points[last]),
    )
