"""The picture of a task that brings no scene of its own. It goes by the type of the solution."""

import json
import textwrap
from typing import Any

import numpy as np

from graphsolve.scenes import coloring
from graphsolve.scenes.diagram import Diagram
from graphsolve.scenes.node_sets import choice_scene
from graphsolve.scenes.palette import INK, SOURCE
from graphsolve.scenes.tree import bad_edge
from graphsolve.scenes.types import Labels, Marks, Scene
from graphsolve.scenes.words import title_of, visits
from graphsolve.tasks.base import Problem, Solution, Verdict
from graphsolve.tasks.graph_problem import GraphProblem
from graphsolve.tasks.solutions import ColorClasses, GraphSolution, NodeSet, Tour, Tree

_LINE_LENGTH, _MOST_LINES = 36, 14


def scene(problem: Problem[Any], solution: Solution, verdict: Verdict) -> Scene:
    if not isinstance(problem, GraphProblem) or not isinstance(solution, GraphSolution):
        return _text(problem, solution)
    if isinstance(solution, ColorClasses):
        return coloring.scene(problem, solution, verdict)
    diagram = Diagram(problem, solution, verdict)
    if isinstance(solution, NodeSet):
        return choice_scene(diagram)
    return (
        _edges(diagram) if isinstance(solution, Tree) else _route(diagram, closed=isinstance(solution, Tour))
    )


def _route(diagram: Diagram, closed: bool) -> Scene:
    nodes, points = diagram.steps, diagram.points
    under = [diagram.links(nodes[:-1], nodes[1:], diagram.states[1:], "route", walked=True)]
    if closed and len(nodes) > 1 and diagram.attempt is None:
        under.append(diagram.links(nodes[-1:], nodes[:1], len(nodes), "route", walked=True))
    return diagram.scene(
        visits(diagram.names(nodes)),
        [],
        under=under,
        over=[diagram.chosen("visited"), Marks(points[nodes[:1]], SOURCE, legend="start"), *diagram.order()],
        bad_step=diagram.bad_node("Go to", points[nodes[-1]] if len(nodes) else None),
    )


def _edges(diagram: Diagram) -> Scene:
    tails, heads = diagram.steps.T
    return diagram.scene(
        map("Join {} to {}".format, diagram.names(tails), diagram.names(heads), strict=True),
        [],
        under=[diagram.links(tails, heads, diagram.states, "chosen edge")],
        over=[diagram.chosen("end of a chosen edge")],
        bad_step=bad_edge(diagram),
    )


def _text(problem: Problem[Any], solution: Solution) -> Scene:
    """Spell the solution out, as there is nothing to draw it on."""
    lines = textwrap.wrap(
        json.dumps(solution.to_json(), ensure_ascii=False), _LINE_LENGTH, max_lines=_MOST_LINES
    )
    points = np.column_stack([np.zeros(len(lines)), np.arange(len(lines))])
    return Scene(
        title_of(problem),
        problem.description or "",
        ["The solution"],
        [Labels(points, lines, INK, "centred", urgent=True)],
        y_down=True,
        focus=[[-_MOST_LINES / 2, -1], [_MOST_LINES / 2, _MOST_LINES]],
    )
