"""Shortest paths by Dijkstra's algorithm, and longest paths by search."""

from __future__ import annotations

from graphsolve.search import Job, Search
from graphsolve.strategies.path import longest, shortest
from graphsolve.tasks.path import PathProblem
from graphsolve.tasks.solutions import Path


def plan(problem: PathProblem, search: Search[Path]) -> list[Job]:
    """Do the quick work, and return the jobs that are left."""
    return (longest.plan if problem.maximise else shortest.plan)(problem, search)
