"""One class after another takes its colour and its shape."""

from typing import Any

import numpy as np

from graphsolve.graphs.names import UNKNOWN
from graphsolve.scenes.diagram import Diagram
from graphsolve.scenes.palette import CATEGORIES, FIXED, SLATE, category
from graphsolve.scenes.types import FOREVER, AnyLayer, BadStep, Labels, Marks, Scene
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.coloring import Coloring
from graphsolve.tasks.graph_problem import GraphProblem
from graphsolve.tasks.solutions import ColorClasses
from graphsolve.wording import counted

_MOST_IN_KEY = 15


def scene(problem: GraphProblem[Any], solution: ColorClasses, verdict: Verdict) -> Scene:
    diagram = Diagram(problem, solution, verdict)
    points, count = diagram.points, diagram.step_count
    nodes, colours = diagram.numbered[diagram.numbered[:, 1] < count].T
    since = np.full(len(points), FOREVER)
    since[nodes] = colours + 1
    over: list[AnyLayer] = []
    # The colours that the user gives count from 0.
    first = 0 if problem.is_variant else 1
    for kind in range(min(count, CATEGORIES)):
        members = nodes[colours % CATEGORIES == kind]
        legend = f"colour {kind + first}" if count <= _MOST_IN_KEY else "a colour, with its #number"
        over.append(Marks(points[members], category(kind), since=since[members], legend=legend))
    if count > _MOST_IN_KEY:
        numbers = [f"#{colour + first}" for colour in colours.tolist()]
        over.append(Labels(points[nodes], numbers, SLATE, "beside", since=since[nodes]))
    if isinstance(problem, Coloring) and problem.is_variant:
        over.append(Marks(points[problem.precolored[:, 0]], FIXED, legend="colour given"))
    sizes = np.bincount(colours, minlength=count).tolist()
    return diagram.scene(
        [f"Give colour {colour} to {counted(size, 'node')}" for colour, size in enumerate(sizes, first)],
        [diagram.objective("Colours"), diagram.share("Coloured", since)],
        under=[],
        over=over,
        bad_step=None if verdict.step is None else _bad_step(diagram, verdict.step, first),
        replaced=since,
    )


def _bad_step(diagram: Diagram, step: int, first: int) -> BadStep:
    members = diagram.numbered[diagram.numbered[:, 1] == step - 1, 0]
    caption = f"Give colour {step - 1 + first} to {counted(len(members), 'node')}"
    return BadStep(caption, diagram.points[members[members != UNKNOWN]])
