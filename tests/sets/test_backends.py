"""Every back end, pure and helped, against brute force."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from graphsolve import solvers
from graphsolve.backends import BUILT_IN
from graphsolve.encodings import Request, encode
from graphsolve.graphs.convert import from_edges
from graphsolve.graphs.graph import Graph
from graphsolve.tasks.registry import problem_type
from tests.graphs.reference import AWKWARD_NAMES, optimum, small_problems
from tests.searching import assert_proves, new_search, solved
from tests.sets.helpers import TASKS, left_to_jobs, random_graph, random_problem

# A planner is a separate program, which takes far longer to start than the others take to finish.
CASES = {"ilp": 8, "cpsat": 8, "sat": 12, "asp": 12, "pddl": 1}


@pytest.mark.parametrize("backend", CASES)
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.sampled
def test_a_pure_back_end_equals_brute_force(task, backend):
    for problem in small_problems(task, CASES[backend], seed=1):
        search = solved(problem, backend=backend, pure=True)
        assert_proves(search, optimum(problem))
        assert search.incumbent.by == search.best_bound.by == backend
        assert problem.verify(problem.with_names(search.best))


@pytest.mark.parametrize("backend", ["auto", *CASES])
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.sampled
def test_a_helped_back_end_equals_brute_force(task, backend):
    for problem in small_problems(task, 2 * CASES.get(backend, 60), seed=2, most_nodes=7):
        assert_proves(solved(problem, backend=backend), optimum(problem))


@pytest.mark.parametrize("backend", CASES)
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.slow
def test_a_helped_back_end_finishes_what_the_reductions_leave(task, backend):
    problems = (random_problem(task, seed, nodes=10) for seed in range(200))
    problem = next(each for each in problems if left_to_jobs(each, backend=backend))
    search = solved(problem, backend=backend)
    assert_proves(search, optimum(problem))


@pytest.mark.parametrize("backend", ["asp", "pddl"])
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.slow
def test_node_names_are_data(task, backend):
    edges = [*pairwise(AWKWARD_NAMES[:7]), ("at", 'say "hi"'), ("A", "at")]
    edges += [("né", "not"), ("not", "%"), ("%", "A")]
    problem = problem_type(task)(from_edges(edges), **({"max_distance": 1} if "centers" in task else {}))
    search = solved(problem, backend=backend, pure=True)
    assert problem.verify(problem.with_names(search.best)).objective == float(optimum(problem))


@pytest.mark.parametrize("backend", ["auto", *CASES])
@pytest.mark.parametrize(
    "task", [task for task in TASKS if task not in ("densest-subgraph", "distribution-centers")]
)
@pytest.mark.sampled
def test_an_empty_graph_scores_nothing(task, backend):
    assert_proves(solved(problem_type(task)(Graph(0)), backend=backend, pure=backend != "auto"), 0)


@pytest.mark.parametrize("backend", ["auto", *CASES])
@pytest.mark.parametrize("task", ["independent-set", "vertex-cover", "clique", "dominating-set"])
@pytest.mark.parametrize("kind", ["floats", "huge"])
@pytest.mark.sampled
def test_costs_that_a_back_end_must_round_give_a_valid_bound(task, backend, kind):
    rng = np.random.default_rng(3)
    costs = rng.random(8) + 0.5 if kind == "floats" else rng.integers(3 * 10**9, 9 * 10**9, 8)
    problem = problem_type(task)(random_graph(rng, 8, 0.5), costs)
    search, best = solved(problem, backend=backend, pure=backend != "auto"), optimum(problem)
    assert search.objective == pytest.approx(best, rel=1e-6)
    assert search.gap < 1e-6
    assert not problem.better(best, search.bound * (1 + (1e-12 if problem.maximise else -1e-12)))


@pytest.mark.parametrize("backend", ["cpsat", "sat", "ilp", "asp", "pddl"])
def test_the_exported_densest_model_finds_the_optimum_in_one_round(backend):
    for problem in small_problems("densest-subgraph", CASES[backend] // 2, seed=4):
        search = new_search(problem)
        encoding = encode(search.problem, Request(BUILT_IN[backend], static=True))
        assert solvers.solve(replace(encoding, scale=None), search, BUILT_IN[backend])
        assert search.objective == optimum(problem)
