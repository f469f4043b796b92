"""What each task looks like, in terms that the simulator can draw without knowing the task.

Each family has a module here with a function `scene(problem, solution, verdict)`. It plays the steps before
`verdict.step`, or all of them if that is None, by the task's own rules.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from graphsolve.scenes.palette import FAULT, RED
from graphsolve.scenes.types import AnyLayer, BadStep, Lines, Marks, Scene, as_points
from graphsolve.scenes.words import figure
from graphsolve.tasks.base import Problem, Solution
from graphsolve.tasks.graph_problem import GraphProblem


def describe(problem: Problem[Any], solution: Solution, *, partial: bool = False) -> Scene:
    """Return the scene of a solution, valid or not. A `partial` one is not faulted for being unfinished."""
    verdict = problem.verify(solution)
    # A scene may be rearranged around a valid solution, but must hold still while one is being made.
    told = replace(verdict, valid=False) if partial else verdict
    scene = problem.scene(solution, told)
    if verdict.step is not None and scene.bad_step is None:
        scene.bad_step = BadStep("This step breaks a rule")
    if verdict.objective is not None:
        scene.verdict = f"Valid, with objective {figure(verdict.objective)}"
    elif verdict.step is not None or not partial:
        scene.verdict, scene.invalid = str(verdict).replace("invalid", "Invalid", 1), True
        if isinstance(problem, GraphProblem) and scene.nodes is not None:
            scene.at_fault = scene.nodes[problem.nodes_at_fault(solution)]
    return scene


def all_layers(scene: Scene) -> list[AnyLayer]:
    """Return a scene's layers, and over them those that show why its solution is invalid."""
    layers, step = list(scene.layers), scene.bad_step
    if step is not None and step.origin is not None:
        heads = as_points(step.points)
        tails = np.broadcast_to(as_points(step.origin), heads.shape)
        moves = (tails != heads).any(axis=1)
        layers.append(
            Lines(tails[moves], heads[moves], RED, 3, dashed=True, since=scene.last, legend="bad step")
        )
    return [*layers, Marks(scene.faults, FAULT, since=scene.last, legend="at fault")]
