"""Claims hold where the numbers are too large or too nearly tied for floating point."""

import random
from itertools import combinations

import numpy as np
import pytest

import graphsolve
from benchmarks import precision
from graphsolve import solvers
from graphsolve.algorithms import relaxation
from graphsolve.backends import CPSAT
from graphsolve.errors import InternalError
from graphsolve.solvers import cpsat
from graphsolve.strategies.tree import branch_and_cut
from graphsolve.strategies.tree.steiner import Reducer
from tests.graphs import reference
from tests.routes.instances import steiner_optimum, tour_optimum
from tests.searching import new_search, solved

# Each of these got a false proof from HiGHS or SCIP with costs of up to 2^30, unscaled.
ONCE_WRONG = [25, 49, 53, 206, 289, 400, 441, 1029, 1555]


@pytest.mark.parametrize("first_seed", [0, pytest.param(50, marks=pytest.mark.slow)])
def test_a_slice_of_the_precision_run_has_no_false_claim(first_seed):
    assert not [fault for _, fault in map(precision.judge, precision.cases(50, first_seed)) if fault]


@pytest.mark.parametrize("seed", ONCE_WRONG)
def test_costs_at_the_edge_of_the_safe_range(seed):
    assert precision.judge(precision.cases(1, seed)[0])[1] == ""


def test_the_run_notices_a_false_claim(monkeypatch):
    monkeypatch.setattr("graphsolve.solvers.ilp.rounding.SAFE_MIP_COST", 2**53)
    monkeypatch.setattr("graphsolve.solvers.ilp.rounding.mip_unit", lambda largest: 2.0**-45)
    monkeypatch.setattr("graphsolve.runner.run.jobs_for", _run_here)
    cases = [case for case in precision.cases(400) if case.backend == "ilp" and case.task == "dominating-set"]
    assert any(precision.judge(case._replace(pure=True))[0] == "wrong" for case in cases)


def _run_here(search):
    graphsolve.strategies.solve_here(search)
    return []


def tied_edges(rng, nodes, density, base):
    pairs = [pair for pair in combinations(range(nodes), 2) if rng.random() < density]
    return [(*pair, base + rng.randint(0, 3)) for pair in pairs]


@pytest.fixture
def handovers(monkeypatch):
    calls, solve = [], cpsat.solve
    monkeypatch.setattr(cpsat, "solve", lambda *arguments: calls.append(1) or solve(*arguments))
    return calls


def test_tours_that_the_lp_cannot_tell_apart_go_to_the_exact_engine(handovers):
    for seed in range(3):
        problem = graphsolve.TSP(tied_edges(random.Random(seed), 14, 1, 9 * 10**13))
        search = solved(problem)
        assert (search.objective, search.gap) == (tour_optimum(problem), 0)
    assert handovers


def test_a_lone_optimum_among_huge_weights_needs_no_other_engine(handovers):
    rng = random.Random(0)
    problem = graphsolve.TSP([(*pair, rng.randrange(10**13)) for pair in combinations(range(30), 2)])
    assert solved(problem).gap == 0
    assert not handovers


def test_branch_and_cut_for_trees_gives_up_on_ties_with_a_true_bound():
    gave_up = 0
    for seed in range(6):
        edges = tied_edges(random.Random(seed), 22, 0.3, 10**14)
        problem = graphsolve.SteinerTree(edges, range(0, 22, 4)).anonymous()
        reducer = Reducer(problem, new_search(problem))
        gave_up += not branch_and_cut.solve(reducer.reduced, reducer.goal, reducer.rng)
        assert reducer.goal.search.bound <= steiner_optimum(problem)
    assert gave_up


def test_a_walk_may_cost_more_than_a_float_holds():
    edges = [(0, 1, 2**51 + 1), (0, 2, 2**51 + 4), (0, 3, 2**50 + 1)]
    problem = graphsolve.PerishableDelivery(edges, 0, [(1, 2), (2, 1), (3, 1)], 2**52 + 5)
    search = solved(problem)
    assert search.objective == reference.optimum(problem) > 2**53
    assert search.gap == 0


@pytest.mark.parametrize("task", ["tsp", "dominating-set", "steiner-tree"])
def test_ilp_still_proves_fine_weights_that_are_not_tied(task):
    rng = random.Random(task)
    edges = [(*pair, rng.randrange(10**12)) for pair in combinations(range(12), 2) if rng.random() < 0.7]
    kind = graphsolve.tasks.registry.problem_type(task)
    given = {"costs": [rng.randrange(10**12) for _ in range(12)], "targets": [0, 3, 7, 9]}
    problem = kind(edges, **{name: value for name, value in given.items() if name in kind.parameters})
    search = solved(problem, backend="ilp", pure=True)
    assert (search.objective, search.gap) == (solved(problem, backend="sat", pure=True).objective, 0)


def test_the_bound_on_full_precision_weights_covers_only_what_was_searched():
    rng = random.Random(1)
    problem = graphsolve.TSP([(*pair, 1 + 1e-9 * rng.random()) for pair in combinations(range(14), 2)])
    search = solved(problem)
    assert search.gap == 0
    assert search.bound <= tour_optimum(problem)


def test_an_lp_is_infeasible_only_with_a_certificate(monkeypatch):
    search = new_search(graphsolve.generate("tsp", 5))
    rows = [relaxation.Row(np.arange(2), np.ones(2), 3)]
    program = relaxation.Relaxation(np.ones(2), rows, search)
    assert (program.solve(), program.bound) == (False, np.inf)
    monkeypatch.setattr(relaxation, "dual_ray", lambda highs: np.zeros(1))
    with pytest.raises(InternalError, match="could not solve"):
        program.solve()


def test_presolve_alone_cannot_prove_infeasibility(monkeypatch):
    search_once = cpsat._search

    def faulty(proto, parameters, *rest):
        assert parameters.presolve_inclusion_work_limit == 0
        if not parameters.cp_model_presolve:
            return search_once(proto, parameters, *rest)
        response = cpsat.cp.CpSolverResponse()
        response.status = cpsat.cp.INFEASIBLE
        return response

    monkeypatch.setattr(cpsat, "_search", faulty)
    search = new_search(problem := graphsolve.generate("tsp", 6))
    solvers.run(search.problem, search, CPSAT)
    assert (search.objective, search.gap) == (reference.optimum(problem), 0)


def test_costs_that_round_to_one_large_number_keep_their_optimum():
    assert precision.judge(precision.Case("dominating-set", "ilp", True, 2, 18886))[0] != "wrong"


def test_an_optimum_just_past_scips_cutoff_is_no_crash():
    assert precision.judge(precision.Case("mst", "ilp", True, 2, 8439))[0] != "wrong"
