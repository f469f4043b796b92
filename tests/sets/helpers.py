"""Runs without the runner, and random problems that are too large for reductions alone."""

from dataclasses import replace

import numpy as np
import pytest

from graphsolve.lazy import load
from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.strategies import plan_jobs
from graphsolve.tasks.graph import Graph
from graphsolve.tasks.registry import problem_type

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


def left_to_jobs(problem, **settings):
    search = new_search(problem, **settings)
    plan_jobs(search)
    return not search.done


def assert_proves(search, best):
    assert search.gap == 0
    assert search.objective == (pytest.approx(best, rel=1e-6) if isinstance(best, float) else best)


def random_graph(rng, nodes, density):
    return Graph(nodes, *np.nonzero(np.triu(rng.random((nodes, nodes)) < density, 1)))


def random_problem(task, seed, nodes, densities=(0.2, 0.3, 0.45, 0.6, 0.8)):
    """Half of those that take costs get them, from a narrow range or from a wide one with zeros."""
    rng = np.random.default_rng(seed)
    graph, kind = random_graph(rng, nodes, rng.choice(densities)), problem_type(task)
    values = {"max_nodes": int(rng.integers(2, nodes)), "max_distance": 1}
    values["costs"] = [None, None, rng.integers(3, 6, nodes), rng.integers(0, 30, nodes)][seed % 4]
    return kind(graph, **{name: value for name, value in values.items() if name in kind.parameters})


def reference(problem):
    """The optimum of a problem too large for brute force, from a back end that is checked against it."""
    search = solved(problem, backend="cpsat", pure=True)
    assert search.gap == 0
    return search.objective
