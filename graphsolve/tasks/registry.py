"""The one list of tasks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from graphsolve.errors import InputError
from graphsolve.lazy import load

if TYPE_CHECKING:
    from graphsolve.tasks.base import Problem


class Task(NamedTuple):
    """Where a task's code is. The family names its package in `encodings` and in `strategies`."""

    module: str
    class_name: str
    family: str


TASKS = {
    "painter": Task("painter", "Painter", "painter"),
    "shortest-path": Task("path", "ShortestPath", "path"),
    "longest-path": Task("path", "LongestPath", "path"),
    "steiner-tree": Task("tree", "SteinerTree", "tree"),
    "mst": Task("tree", "MST", "tree"),
    "multicast": Task("tree", "Multicast", "tree"),
    "tsp": Task("tour", "TSP", "tour"),
    "hamiltonian-cycle": Task("tour", "HamiltonianCycle", "tour"),
    "independent-set": Task("stable", "IndependentSet", "stable"),
    "vertex-cover": Task("stable", "VertexCover", "stable"),
    "clique": Task("stable", "Clique", "stable"),
    "dominating-set": Task("cover", "DominatingSet", "cover"),
    "distribution-centers": Task("cover", "DistributionCenters", "cover"),
    "densest-subgraph": Task("densest", "DensestSubgraph", "densest"),
    "coloring": Task("coloring", "Coloring", "coloring"),
    "perishable-delivery": Task("delivery", "PerishableDelivery", "delivery"),
    "gridworld": Task("gridworld", "Gridworld", "navigation"),
    "minigrid": Task("minigrid", "MiniGrid", "navigation"),
    "subgridworld": Task("subgridworld", "SubGridWorld", "navigation"),
    "transit": Task("transit", "Transit", "navigation"),
    "nav2d": Task("nav2d", "Nav2D", "navigation"),
}


def problem_type(task: str) -> type[Problem[Any]]:
    """Return the problem class of a task, however its name is capitalised, joined or spelt."""
    name = str(task).strip().lower().replace("_", "-").replace(" ", "-")
    entry = TASKS.get(name.replace("colour", "color").replace("centre", "center"))
    if entry is None:
        raise InputError(f"unknown task {task!r}; the tasks are {', '.join(TASKS)}")
    found: type[Problem[Any]] = load(f"graphsolve.tasks.{entry.module}:{entry.class_name}")
    return found
