"""Counted work that each method saves. Every limit lies between the results with and without the method."""

import networkx as nx
import numpy as np
import pytest

from graphsolve.algorithms.branch_and_cut import _StrongBranching
from graphsolve.graphs.graph import Graph
from graphsolve.strategies.tour import branch_and_cut, chained_lk, formulation
from graphsolve.strategies.tree.steiner import Reducer
from graphsolve.tasks.tour import TSP
from graphsolve.tasks.tree import SteinerTree
from tests.searching import new_search, solved


def tour_search(cities, seed=0):
    points = np.random.default_rng(seed).integers(10_000, size=(cities, 2))
    return new_search(TSP(coordinates=points, metric="EUC_2D"))


def test_five_kicks_per_city_shorten_a_lin_kernighan_tour():
    search = tour_search(1000)
    chained_lk.improve(search.problem, search, kicks_per_node=5)
    # About 234,500, and 237,600 without kicks.
    assert search.objective < 236_200


def test_domino_parity_cuts_lift_the_root_bound_and_reduced_costs_then_rule_out_most_edges():
    search = tour_search(300)
    pricing = branch_and_cut.Pricing(search.problem, search)
    pricing.relax()
    # The optimum is 130,342. Subtour cuts alone give 129,200, and combs under 130,100.
    assert search.bound > 130_250
    # Of 44,850.
    assert len(pricing.edges.tails) < 1_000


def test_path_inequalities_close_the_gap_of_points_along_a_lattice():
    points = [(100 * x, 100 * y) for x in range(16) for y in range(16) if not x % 5 or not y % 5]
    search = new_search(TSP(coordinates=np.array(points), metric="EUC_2D"))
    branch_and_cut.Pricing(search.problem, search).relax()
    # It is 2% without them.
    assert search.gap < 0.005


@pytest.fixture(scope="module")
def free_shares():
    """The share of variables left free at each branching of some proofs that have only subtour cuts."""
    shares, choose = [], _StrongBranching.choose

    def counted(branching, relaxation, free, best):
        shares.append(free.mean())
        return choose(branching, relaxation, free, best)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_StrongBranching, "choose", counted)
        patch.setattr(formulation, "domino_parity_cuts", lambda *_: [])
        for seed in range(8):
            search = tour_search(70, seed)
            branch_and_cut.solve(search.problem, search)
            assert search.gap == 0
    return shares


@pytest.mark.slow
def test_strong_branching_keeps_the_tree_small(free_shares):
    # About 230, and 400 or more with a single candidate.
    assert 0 < len(free_shares) < 320


@pytest.mark.slow
def test_reduced_cost_fixing_leaves_few_variables_free(free_shares):
    # About 0.45, and 0.98 without it.
    assert np.mean(free_shares) < 0.7


@pytest.fixture
def reducer():
    """A Steiner problem on a grid of 1,200 edges."""
    rng = np.random.default_rng(0)
    tails, heads = np.array(nx.convert_node_labels_to_integers(nx.grid_2d_graph(25, 25)).edges).T
    graph = Graph(625, tails, heads, rng.integers(1, 100, len(tails)))
    problem = SteinerTree(graph, rng.choice(625, 60, replace=False))
    return Reducer(problem, new_search(problem))


def test_dual_ascent_comes_within_a_percent_and_rules_out_many_edges(reducer):
    reducer.reduced_cost_test()
    search = reducer.goal.search
    assert search.bound > 0.99 * solved(search.problem).objective
    # About 500.
    assert len(reducer.reduced.edges.tails) < 800


def test_the_tests_that_need_no_bound_shrink_a_steiner_problem_together(reducer):
    reducer.simplify()
    # About 1,021. It is 1,183 without bottleneck distances, 1,083 without degrees, 1,038 without short links.
    assert len(reducer.reduced.edges.tails) < 1_030


def test_local_search_comes_close_to_the_lightest_tree(reducer):
    reducer.local_search().run(500)
    search = reducer.goal.search
    # The first tree is 2% too heavy.
    assert search.objective < 1.005 * solved(search.problem).objective
