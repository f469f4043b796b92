"""An agent crosses a grid, a field or a transit network."""

from __future__ import annotations

import math
from functools import singledispatch
from itertools import pairwise
from typing import Any

import numpy as np

from graphsolve.tasks.base import Verdict
from graphsolve.tasks.gridworld import Gridworld
from graphsolve.tasks.minigrid import MiniGrid
from graphsolve.tasks.nav2d import REACH, SIDE, Nav2D
from graphsolve.tasks.navigation import ActionProblem, Actions, place
from graphsolve.tasks.scenes import layout, palette
from graphsolve.tasks.scenes.types import BadStep, Carried, Grid, Labels, Lines, Marks, Readout, Scene, Style
from graphsolve.tasks.scenes.words import counted, figure, shortened
from graphsolve.tasks.solutions import Path
from graphsolve.tasks.subgridworld import SubGridWorld
from graphsolve.tasks.transit import Itinerary, Leg, Timetable, Transit
from graphsolve.tasks.weights import Floats, Mask

_FIELD_SPACING = 9
_WALKER = Carried(palette.WALKER, legend="agent")


@singledispatch
def scene(problem: Any, solution: Any, verdict: Verdict) -> Scene:
    raise NotImplementedError(problem.task)


def _kept(steps: Any, verdict: Verdict) -> Any:
    return steps if verdict.step is None else steps[: verdict.step - 1]


def _trail(track: Any, source: Any, target: Any, agent: Carried = _WALKER) -> list[Any]:
    """Return the layers of a walk that is at `track[n]` in state `n`."""
    points = np.asarray(track, np.float64)
    return [
        Lines(points[:-1], points[1:], palette.BLUE, 3, since=np.arange(1, len(points)), legend="path"),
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
    actions = _kept(solution.steps, verdict)
    return list(problem.states(Actions(actions))), actions


def _ending(drawn: Scene, solution: Actions, verdict: Verdict) -> Scene:
    if verdict.step is not None:
        tried = shortened(solution.steps[verdict.step - 1])
        drawn.bad_step = BadStep(f"Take the action {tried}", np.asarray(drawn.track)[-1])
    return drawn


@scene.register
def _gridworld(problem: Gridworld, solution: Path, verdict: Verdict) -> Scene:
    cells, lengths = problem.follow(Path(_kept(solution.steps, verdict)))
    track = np.concatenate(([problem.source], cells))
    moves = [f"{'Go to' if step else 'Start at'} {place(cell)}" for step, cell in enumerate(cells.tolist())]
    walked = Readout(
        "Length", [figure(length) for length in [0, 0, *lengths.cumsum().tolist()][: len(track)]]
    )
    layers = _trail(track, problem.source, problem.target)
    drawn = _on_grid("Gridworld", problem.floor.free, ["Start", *moves], track, layers, walked)
    drawn.subtitle += f", {len(problem.directions)} neighbours"
    if verdict.step is not None:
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
    return _ending(drawn, solution, verdict)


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
    return _ending(drawn, solution, verdict)


@scene.register
def _nav2d(problem: Nav2D, solution: Actions, verdict: Verdict) -> Scene:
    states, _ = _play(problem, solution, verdict)
    captions = [f"{'Step to' if n else 'Start at'} ({x:.1f}, {y:.1f})" for n, (x, y) in enumerate(states)]
    distance = Readout("Distance", [f"{math.dist(state, problem.target):.1f}" for state in states])
    dots = Marks(states, Style("circle", palette.BLUE, size=0.4), since=np.arange(len(states)))
    trail, start, _, agent = _trail(states, problem.source, problem.target)
    goal = Marks(
        problem.target, Style("circle", palette.PALE_ORANGE, palette.ORANGE, radius=REACH), legend="goal"
    )
    drawn = Scene(
        "Nav2D", f"A field of {SIDE:g} by {SIDE:g}", captions, [goal, trail, dots, start, agent], [distance]
    )
    drawn.spacing, drawn.track, drawn.bounds = _FIELD_SPACING, states, [(0, 0), (SIDE, SIDE)]
    return _ending(drawn, solution, verdict)


@scene.register
def _transit(problem: Transit, solution: Itinerary, verdict: Verdict) -> Scene:
    feed, legs = problem.feed, _kept(solution.legs, verdict)
    links = _links(feed)
    points = _stop_points(feed, links)
    ends = [(problem.source, 0), *problem.follow(Itinerary(legs))]
    stops, served = [stop for stop, _ in ends], np.unique(np.append(links, [problem.source, problem.target]))
    layers: list[Any] = [Lines(points[links[:, 0]], points[links[:, 1]], palette.GREY)]
    journey = [points[[problem.source, problem.target]]]
    for state, leg in enumerate(legs, 1):
        way, walks = points[_stops_of(feed, leg)], leg.trip is None
        journey.append(way)
        colour, legend = (palette.SLATE, "walk") if walks else (palette.BLUE, "ride")
        layers.append(Lines(way[:-1], way[1:], colour, 3, dashed=walks, since=state, legend=legend))
    named = list({int(feed.stations[stop]): stop for stop in (*stops, problem.target)}.values())
    names = [shortened(feed.stop_names[stop] or feed.stop_ids[stop]) for stop in named]
    layers += [
        Marks(points[served], Style("circle", palette.PAPER, palette.GREY, size=0.5)),
        Marks(points[stops[1:-1]], palette.VISITED, since=np.arange(1, len(stops) - 1), legend="change"),
        Marks(points[problem.source], palette.START, legend="start"),
        Marks(points[problem.target], palette.GOAL, legend="goal"),
        Carried(palette.WALKER, legend="traveller"),
        Labels(points[named], names, palette.INK, "above", always=True),
    ]
    readouts = [
        Readout("Time", [f"{problem.moment(seconds):%a %H:%M:%S}" for _, seconds in ends]),
        Readout("Seconds", [f"{seconds:,}" for _, seconds in ends]),
        Readout("Rides", [str(Itinerary(legs[:count]).rides) for count in range(len(ends))]),
    ]
    subtitle = f"{counted(len(served), 'stop')}, {problem.departure:%Y-%m-%d}"
    captions = [f"Start at {names[0]}", *map(_caption, legs)]
    drawn = Scene("Transit", subtitle, captions, layers, readouts)
    drawn.track, focus = points[stops], np.concatenate(journey)
    drawn.focus, drawn.spacing = focus, layout.spacing_of(points[served])
    drawn.spacing = min(drawn.spacing, np.ptp(focus, axis=0).max() / 8) or drawn.spacing
    if verdict.step is not None:
        bad = solution.legs[verdict.step - 1]
        drawn.bad_step = BadStep(
            _caption(bad), points[feed.stop_numbers.get(bad.end, stops[-1])], points[stops[-1]]
        )
    return drawn


def _caption(leg: Leg) -> str:
    means = "walk" if leg.trip is None else f"take route {shortened(leg.route or leg.trip)}"
    return f"At {leg.departure:%H:%M} {means} to {shortened(leg.end_name or leg.end)}"


def _links(feed: Timetable) -> Any:
    """Return each pair of stations that some trip calls at in turn."""
    stations, count = feed.stations[feed.stops], len(feed.stop_ids)
    trips = np.repeat(np.arange(len(feed.trip_ids)), np.diff(feed.offsets))
    keys = np.minimum(stations[:-1], stations[1:]) * count + np.maximum(stations[:-1], stations[1:])
    return np.column_stack(np.divmod(np.unique(keys[trips[:-1] == trips[1:]]), count))


def _stop_points(feed: Timetable, links: Any) -> Floats:
    """Place every stop at its station: on the map if the feed says where that is."""
    degrees = feed.positions[feed.stations]
    if not np.isfinite(degrees).all():
        return layout.arrange(len(degrees), links[:, 0], links[:, 1])[feed.stations]
    points: Floats = degrees * (math.cos(math.radians(degrees[:, 1].mean())), 1)
    return points


def _stops_of(feed: Timetable, leg: Leg) -> list[int]:
    start, end = feed.stop_numbers[leg.start], feed.stop_numbers[leg.end]
    if leg.trip is None:
        return [start, end]
    calls = feed.calls(feed.trip_numbers[leg.trip])
    stops, took = (
        feed.stops[calls],
        (leg.arrival.replace(tzinfo=None) - leg.departure.replace(tzinfo=None)).seconds,
    )
    # A loop calls at a stop twice, and the time taken tells which calls are meant.
    _, first, last = min(
        (abs(feed.arrivals[calls][last] - feed.departures[calls][first] - took), first, last)
        for first in np.flatnonzero(stops == start)
        for last in np.flatnonzero(stops == end)
        if first < last
    )
    return list(stops[first : last + 1])
