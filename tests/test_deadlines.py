"""Wherever the deadline falls, what has been claimed by then is true, and what was found is kept."""

import math
import time
from functools import cache

import pytest

import graphsolve
from graphsolve.search import Incumbent, Search
from graphsolve.settings import BACKENDS, SOLVERS, Settings
from graphsolve.strategies import solve_here
from tests.searching import new_search, solved

# One task of each kind, just too large for the quick paths.
PROBLEMS = {
    "longest-path": (20, {"edges": 50}),
    "steiner-tree": (30, {"edges": 90, "targets": 16, "weighted": False}),
    "multicast": (20, {"targets": 8}),
    "tsp": (24, {"edges": 70}),
    "hamiltonian-cycle": (20, {}),
    "perishable-delivery": (14, {"products": 4}),
    "independent-set": (40, {"edges": 250}),
    "dominating-set": (30, {"edges": 90}),
    "coloring": (16, {"edges": 60}),
    "densest-subgraph": (16, {"edges": 50, "max_nodes": 7}),
}


class Clock:
    """It jumps past every deadline after so many looks, so a solver may be started with no time left."""

    looks = math.inf

    def monotonic(self):
        self.looks -= 1
        return time.monotonic() + 1000 * (self.looks < 0)


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr("graphsolve.search.time", clock := Clock())
    return clock


@cache
def case(task):
    nodes, options = PROBLEMS[task]
    problem = graphsolve.generate(task, nodes, 1, **options)
    return problem, solved(problem).objective


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_run_that_is_cut_short_claims_nothing_false(backend, clock):
    without_solution = 0
    for task in ["hamiltonian-cycle"] if backend == "pddl" else PROBLEMS:
        for looks in (0, 2, 3, 4, 6, 9, 20, 50) if backend == "auto" else (2, 3, 4, 6):
            clock.looks = math.inf
            problem, best = case(task)
            search = new_search(problem, backend=backend, pure=backend != "auto")
            clock.looks = looks
            solve_here(search)
            assert search.infeasible is None, (task, looks)
            assert search.bound is None or not problem.better(best, search.bound), (task, looks)
            without_solution += search.best is None
    assert without_solution


@pytest.mark.parametrize("backend", SOLVERS)
def test_a_solvers_own_first_solution_is_in_hand_before_its_proof(backend, clock):
    def time_is_up(finding):
        if isinstance(finding, Incumbent):
            clock.looks = 0

    problem = graphsolve.generate("independent-set", 70, edges=350).anonymous()
    search = Search(problem, Settings(backend, True, 300, threads=1), publish=time_is_up)
    solve_here(search)
    assert search.incumbent.by == backend and not search.settled
