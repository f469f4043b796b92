"""Runs without the runner, and random problems that are too large for reductions alone."""

from dataclasses import replace

import numpy as np
import pytest

from graphsolve.lazy import load
from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.strategies import plan_jobs
from graphsolve.tasks.graph import Graph

TASKS = [
    "independent-set",
    "vertex-cover",
    "clique",
    "dominating-set",
    "distribution-centers",
    "coloring",
    "densest-subgraph",
]


def new_search(problem, **settings):
    return Search(problem.anonymous(), Settings(**{"threads": 1, "time_limit": 300, **settings}))


def solved(problem, **settings):
    """Plan, and run the jobs one after another in this process."""
    search = new_search(problem, **settings)
    for job in plan_jobs(search):
        if not search.done:
            search.settings = replace(search.settings, threads=job.threads)
            load(job.function)(search.problem, search, *job.arguments)
    return search


def assert_proves(search, best):
    assert search.gap == 0
    assert search.objective == (pytest.approx(best, rel=1e-6) if isinstance(best, float) else best)


def random_graph(rng, nodes, density):
    return Graph(nodes, *np.nonzero(np.triu(rng.random((nodes, nodes)) < density, 1)))
