import pytest

import graphsolve
from graphsolve.settings import SOLVERS
from tests.graphs.reference import optimum, small_problems
from tests.searching import assert_proves, solved

ROUTE_TASKS = [
    "shortest-path",
    "longest-path",
    "steiner-tree",
    "mst",
    "multicast",
    "tsp",
    "hamiltonian-cycle",
    "perishable-delivery",
]


@pytest.mark.parametrize("pure", [True, False], ids=["pure", "helped"])
@pytest.mark.parametrize("backend", SOLVERS)
@pytest.mark.parametrize("task", ROUTE_TASKS)
@pytest.mark.sampled
def test_named_back_ends_equal_brute_force(task, backend, pure):
    for problem in small_problems(
        task, (2 if pure else 1) if backend == "pddl" else 10, seed=f"{backend} {pure}"
    ):
        assert_proves(solved(problem, backend=backend, pure=pure), optimum(problem))


@pytest.mark.parametrize("task", ROUTE_TASKS)
def test_auto_equals_brute_force(task):
    for problem in small_problems(task, 60):
        assert_proves(solved(problem), optimum(problem))


@pytest.mark.parametrize("task", ROUTE_TASKS)
def test_jobs_in_worker_processes_agree(task):
    problem = graphsolve.generate(task, 18, seed=1)
    auto, named = (
        graphsolve.solve(problem, backend, time_limit=300, threads=2) for backend in ("auto", "cpsat")
    )
    assert (auto.status, auto.objective, auto.notes) == (named.status, named.objective, ())
    assert auto.status == "optimal"
