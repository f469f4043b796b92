"""The awkward inputs of `runner/test_awkward.py`, for every task whose code they reach, helped too."""

from fractions import Fraction
from itertools import pairwise

import pytest

import graphsolve
from benchmarks import textbook_arguments
from graphsolve.graphs.convert import from_edges
from graphsolve.settings import BACKENDS, SOLVERS
from graphsolve.tasks.registry import problem_type
from tests.graphs.reference import GRAPH_TASKS, optimum
from tests.searching import assert_proves, solved

WAYS = {name: {"backend": name} for name in BACKENDS}
WAYS |= {f"pure {name}": {"backend": name, "pure": True} for name in SOLVERS}
# Help leaves a planner the same models, and each start of one takes a while.
del WAYS["pddl"]
every_way = pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)

TENTHS = [("a", "b", 0.1), ("b", "c", 0.2), ("a", "c", 0.4)]
APART = [("a", "b", 1), ("x", "y", 4)]
NAMES = ["at", "AT", "not", "#show", "?x"]


def posed(task, edges, source, target, max_distance=9, **more):
    kind = problem_type(task)
    values = {"source": source, "target": target, "targets": [target, target], "max_distance": max_distance}
    values |= {"products": [(source, target)] * 2, **more}
    return kind(edges, **textbook_arguments(kind, values))


def with_parameter(*names):
    return [task for task in GRAPH_TASKS if textbook_arguments(problem_type(task), dict.fromkeys(names))]


@every_way
@pytest.mark.sampled
def test_a_single_node(way):
    for task in GRAPH_TASKS[:: 3 if way["backend"] == "pddl" else 1]:
        problem = posed(task, from_edges([], ["a"]), "a", "a")
        assert_proves(solved(problem, **way), optimum(problem))


@every_way
@pytest.mark.sampled
def test_a_source_that_is_the_target(way):
    for task in with_parameter("target", "products"):
        assert_proves(solved(posed(task, TENTHS, "a", "a"), **way), 0)
    grids = [
        graphsolve.Gridworld([".."], (1, 0), (1, 0)),
        graphsolve.MiniGrid(2, 2, (1, 0, 2), (1, 0)),
        graphsolve.SubGridWorld((2, 2, 2), (1, 0, 1), (1, 0, 1)),
    ]
    for problem in grids:
        assert_proves(solved(problem, **way), 0)


@every_way
def test_a_target_out_of_reach(way):
    for task in [*with_parameter("source"), "tsp"]:
        assert_proves(solved(posed(task, APART, "a", "y"), **way), None)


@every_way
def test_tenths_add_up_exactly_for_a_target_that_is_listed_twice(way):
    for task in ("shortest-path", "steiner-tree", "multicast", "perishable-delivery"):
        assert_proves(solved(posed(task, TENTHS, "a", "c", 0.3), **way), Fraction(3, 10))
    centres = posed("distribution-centers", TENTHS, "a", "c", 0.3, costs={"a": 1, "b": 2, "c": 3})
    assert_proves(solved(centres, **way), 1)


@pytest.mark.parametrize("backend", ["asp", "pddl"])
@pytest.mark.parametrize("task", ["multicast", "tsp", "perishable-delivery"])
def test_keywords_and_names_that_differ_in_case(task, backend):
    problem = posed(task, list(pairwise([*NAMES, "at"])), "at", "AT")
    result = graphsolve.solve(problem, backend, pure=True, time_limit=300, threads=1)
    assert result.objective == graphsolve.verify(problem, result.solution).objective == optimum(problem)


@pytest.mark.parametrize("numbers", [[float("nan"), 1], [float("inf"), 1], [2**52, 2**52]])
def test_weights_and_costs_that_cannot_be_added_up_are_refused(numbers):
    for task in GRAPH_TASKS:
        if "costs" in problem_type(task).parameters:
            with pytest.raises(graphsolve.InputError, match=r"finite|2\^53|has no cost"):
                posed(task, [(0, 1)], 0, 1, costs=numbers)
        with pytest.raises(graphsolve.InputError, match=r"finite|2\^53"):
            posed(task, [(0, 1, numbers[0]), (1, 2, numbers[1])], 0, 1)


@every_way
@pytest.mark.slow
def test_one_seed_gives_one_route_among_many_equal_ones(way):
    tasks = ["longest-path", "steiner-tree", "multicast", "tsp"]
    for task in tasks[1:2] if way["backend"] == "pddl" else tasks:
        problem = graphsolve.generate(task, 14, 2, edges=36, weighted=False)
        first, second = (solved(problem, seed=3, **way) for _ in range(2))
        assert first.gap == 0 and first.best == second.best, task
