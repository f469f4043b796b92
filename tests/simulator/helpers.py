"""Small solved problems, and ways to read a drawing."""

import json
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import ImageColor

import graphsolve
from graphsolve.simulator import simulate
from graphsolve.simulator.drawing import Tags, Texts
from graphsolve.tasks.painter import Painter, Plan
from graphsolve.tasks.registry import TASKS

ROOT = Path(__file__).parents[2]
GRAPH_TASKS = [name for name, task in TASKS.items() if task.on_graph]
AWKWARD_NAMES = ["</script><b>", "$x^$", "<!--", "\"'&amp;\\", "{{7*7}}", "two\nlines", "東京", " "]
LONG_NAME = "Regional Distribution Centre North-East, Loading Bay 12"

# Three rooms in a row, painted from the far end.
CORRIDOR = Painter(3, [(0, 1), (1, 2)], 0, [0], {0: (0, 0), 1: (1, 0.5), 2: (2, 1)})
CORRIDOR_PLAN = """\
FILLCONTAINER PAINTER0 ROOM0 CONTAINER0 COLOR2
FILLCONTAINER PAINTER0 ROOM0 CONTAINER1 COLOR1
MOVE PAINTER0 ROOM0 ROOM1
MOVE PAINTER0 ROOM1 ROOM2
PAINT PAINTER0 ROOM2 COLOR2 CONTAINER0
MOVE PAINTER0 ROOM2 ROOM1
PAINT PAINTER0 ROOM1 COLOR1 CONTAINER1
MOVE PAINTER0 ROOM1 ROOM0
FILLCONTAINER PAINTER0 ROOM0 CONTAINER0 COLOR0
PAINT PAINTER0 ROOM0 COLOR0 CONTAINER0
""".splitlines()
# Step 8 goes back into a painted room.
BAD_PLAN = [*CORRIDOR_PLAN[:7], "MOVE PAINTER0 ROOM1 ROOM2", *CORRIDOR_PLAN[8:]]


def corridor(lines=CORRIDOR_PLAN):
    return simulate(CORRIDOR, Plan.parse(lines))


@cache
def solved(task):
    problem = graphsolve.generate(task, 8, seed=1)
    # CP-SAT alone has nothing to compile.
    options = {"backend": "cpsat", "pure": True} if task in GRAPH_TASKS else {}
    solution = graphsolve.solve(problem, **options, threads=1, time_limit=120).solution
    assert solution is not None
    return problem, solution


def of_json(problem, **solution):
    return simulate(problem, problem.solution_type.from_json(json.loads(json.dumps(solution))))


def awkward_path():
    edges = list(pairwise(AWKWARD_NAMES))
    return of_json(graphsolve.ShortestPath(edges, AWKWARD_NAMES[0], AWKWARD_NAMES[-1]), path=AWKWARD_NAMES)


def sites(count=60, seed=1):
    """A tour of named places, half of them in four towns."""
    rng = np.random.default_rng(seed)
    kinds = ["Harbour", "Mill", "Depot", "Bridge", "Clinic", "Market"]
    parts = ["North", "South", "East", "West", "Upper", "Lower", "Old", "New", "Great", "Little"]
    names = [LONG_NAME, *(f"{part} {kind}" for part in parts for kind in kinds)][:count]
    towns = rng.random((4, 2))[rng.integers(0, 4, count // 2)] + rng.normal(0, 0.04, (count // 2, 2))
    points = np.vstack([rng.random((count - count // 2, 2)), towns])
    order = np.argsort(np.arctan2(*(points - 0.5).T))
    problem = graphsolve.TSP(coordinates=dict(zip(names, map(tuple, points), strict=True)))
    return of_json(problem, tour=[names[place] for place in order])


def words(layers, state):
    """The texts that a state shows."""
    return [items.texts[i] for items in layers if isinstance(items, Texts | Tags) for i in items.shown(state)]


def readout(simulation, label, state):
    texts = words(simulation.drawing.panel, state)
    return texts[texts.index(label) + 1]


def has_colour(image, drawing, point, colour, offset=(0, 15), tolerance=6):
    """Whether a picture has a colour at a point of the scene, by default below the label of a node there."""
    x, y = (np.multiply(point, drawing.scale) + drawing.shift + offset) * image.width / drawing.width
    found = image.convert("RGB").getpixel((int(x), int(y)))
    return np.abs(np.subtract(found, ImageColor.getrgb(colour))).max() <= tolerance
