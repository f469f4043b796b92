"""An agent crosses a grid, a field or a transit network."""

import math
from functools import singledispatch
from itertools import pairwise
from typing import Any

import numpy as np

from graphsolve.graphs.weights import Mask
from graphsolve.scenes import palette
from graphsolve.scenes.transit import transit_scene
from graphsolve.scenes.types import (
    BadStep,
    Carried,
    Grid,
    Lines,
    Marks,
    Readout,
    Scene,
    Style,
    kept_steps,
)
from graphsolve.scenes.words import figure, shortened, visits
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.gridworld import Gridworld
from graphsolve.tasks.minigrid import MiniGrid
from graphsolve.tasks.nav2d import REACH, SIDE, Nav2D
from graphsolve.tasks.navigation import ActionProblem, Actions, place
from graphsolve.tasks.solutions import Path
from graphsolve.tasks.subgridworld import SubGridWorld
from graphsolve.tasks.transit import Transit

_FIELD_SPACING = 9
_WALKER = Carried(palette.WALKER, legend="agent")


@singledispatch
def scene(problem: Any, solution: Any, verdict: Verdict) -> Scene:
    raise NotImplementedError(problem.task)


def _trail(track: Any, source: Any, target: Any, agent: Carried = _WALKER) -> list[Any]:
    """Return the layers of a walk that is at `track[n]` in state `n`."""
    points = np.asarray(track, np.float64)
    return [
        Lines(
            points[:-1],
            points[1:],
            palette.BLUE,
            3,
            arrows=True,
            since=np.arange(1, len(points)),
            legend="path",
        ),
        Marks(source, palette.START, legend="start"),
        Marks(target, palette.GOAL, legend="goal"),
        agent,
    ]


def _on_grid(
    title: str, free: Mask, captions: list[str], track: Any, layers: Any, *readouts: Readout
) -> Scene:
    grid = Grid((~free.T).astype(np.uint8), [palette.MIST, palette.SLATE], [None, "wall"])
    size = f"{free.shape[0]} by {free.shape[1]} cells"
    return Scene(title, size, captions, layers, list(readouts), y_down=True, grid=grid, track=track)


def _play(problem: ActionProblem, solution: Actions, verdict: Verdict) -> tuple[list[Any], Any]:
    """Return the states, and the actions between them."""
    actions = kept_steps(solution.steps, verdict)
    return list(problem.states(Actions(actions))), actions


def _ending(drawn: Scene, solution: Actions, verdict: Verdict, goal: Any) -> Scene:
    if verdict.step is None:
        drawn.at_fault = [goal, np.asarray(drawn.track)[-1]]
    else:
        tried = shortened(solution.steps[verdict.step - 1])
        drawn.bad_step = BadStep(f"Take the action {tried}", np.asarray(drawn.track)[-1])
    return drawn


@scene.register
def _gridworld(problem: Gridworld, solution: Path, verdict: Verdict) -> Scene:
    cells, lengths = problem.follow(Path(kept_steps(solution.steps, verdict)))
    track = np.concatenate(([problem.source], cells))
    moves = visits(map(place, cells.tolist()))
    walked = Readout(
        "Length", [figure(length) for length in [0, 0, *lengths.cumsum().tolist()][: len(track)]]
    )
    layers = _trail(track, problem.source, problem.target)
    drawn = _on_grid("Gridworld", problem.floor.free, ["Start", *moves], track, layers, walked)
    drawn.subtitle += f", {len(problem.directions)} neighbours"
    if verdict.step is None:
        drawn.at_fault = [problem.target, track[-1]]
    else:
        tried = solution.to_json()["path"][verdict.step - 1]
        on_map = isinstance(tried, list) and [type(value) for value in tried] == [int, int]
        on_map = on_map and 0 <= tried[0] < problem.floor.width and 0 <= tried[1] < problem.floor.height
        caption = f"Go to {place(tried) if on_map else shortened(tried)}"
        drawn.bad_step = BadStep(caption, tried if on_map else track[-1], track[-1])
    return drawn


@scene.register
def _minigrid(problem: MiniGrid, solution: Actions, verdict: Verdict) -> Scene:
    states, actions = _play(problem, solution, verdict)
    captions = [f"Start at {place(problem.source[:2])}"]
    for action, (before, after) in zip(actions, pairwise(states), strict=True):
        turn = f"Turn {problem.action_names[action]}"
        step = "A wall blocks the way" if before == after else f"Forward to {place(after[:2])}"
        captions.append(turn if before[2] != after[2] else step)
    # The outer wall is drawn, so every cell stands one further right and down.
    array, turns = np.array(states), np.arange(len(states))
    track, target = array[:, :2] + 1, np.add(problem.target, 1)
    agent = Carried(
        palette.FACING, angles=array[:, 2] * math.pi / 2, since=turns, until=turns + 1, legend="agent"
    )
    layers = _trail(track, track[0], target, agent)
    drawn = _on_grid("MiniGrid", np.pad(problem.floor.free, 1), captions, track, layers)
    drawn.subtitle = f"{problem.floor.width} by {problem.floor.height} cells"
    return _ending(drawn, solution, verdict, target)


@scene.register
def _subgridworld(problem: SubGridWorld, solution: Actions, verdict: Verdict) -> Scene:
    block, (states, actions) = problem.block, _play(problem, solution, verdict)
    captions = [f"Start at {place(problem.source)}"] + [
        f"Move {problem.action_names[action]}" + (": blocked" if before == after else f" to {place(after)}")
        for action, (before, after) in zip(actions, pairwise(states), strict=True)
    ]
    track, axis = [block.in_plane(state) for state in states], "xyz"[block.normal]
    depths = np.array(states)[:, block.normal]
    values = [f"{axis} = {depth}, goal at {problem.target[block.normal]}" for depth in depths.tolist()]
    layer = Readout("Layer", values, levels=depths / (block.layers - 1))
    layers = _trail(track, track[0], block.in_plane(problem.target))
    drawn = _on_grid("Subgridworld", block.floor.free, captions, track, layers, layer)
    drawn.subtitle = f"{' by '.join(map(str, block.size))} cells, seen along {axis}"
    return _ending(drawn, solution, verdict, block.in_plane(problem.target))


@scene.register
def _nav2d(problem: Nav2D, solution: Actions, verdict: Verdict) -> Scene:
    states, _ = _play(problem, solution, verdict)
    captions = [f"{'Step to' if n else 'Start at'} ({x:.1f}, {y:.1f})" for n, (x, y) in enumerate(states)]
    distance = Readout("Distance", [f"{math.dist(state, problem.target):.1f}" for state in states])
    dots = Marks(
        states, Style("circle", palette.BLUE, size=0.4), since=np.arange(len(states)), legend="end of a step"
    )
    trail, start, _, agent = _trail(states, problem.source, problem.target)
    goal = Marks(
        problem.target, Style("circle", palette.PALE_ORANGE, palette.ORANGE, radius=REACH), legend="goal"
    )
    drawn = Scene(
        "Nav2D", f"A field of {SIDE:g} by {SIDE:g}", captions, [goal, trail, dots, start, agent], [distance]
    )
    drawn.spacing, drawn.track, drawn.bounds = _FIELD_SPACING, states, [(0, 0), (SIDE, SIDE)]
    return _ending(drawn, solution, verdict, problem.target)


scene.register(Transit, transit_scene)
