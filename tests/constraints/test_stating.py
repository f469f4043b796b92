"""Writing side constraints down, verifying them, and keeping them in files."""

import json
from decimal import Decimal

import numpy as np
import pytest

import graphsolve
from graphsolve import InputError
from graphsolve.envs.graphs.walks import ShortestPathEnv
from graphsolve.scenes import describe
from tests.constraints.cases import constrained_problems
from tests.graphs.reference import GRAPH_TASKS, best_solution

SQUARE = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")]
PATH = graphsolve.ShortestPath(SQUARE, "a", "c")
A, B, C, D = map(PATH.node, "abcd")
OVER_B = {"path": ["a", "b", "c"]}


def test_the_verifier_names_the_broken_constraint():
    limited = PATH.subject_to(A).subject_to(2.5 * B + PATH.edge("b", "a") <= 3, label="budget")
    assert graphsolve.verify(PATH, OVER_B)
    assert graphsolve.verify(limited, {"path": ["a", "d", "c"]})
    assert graphsolve.verify(limited, OVER_B).reason == (
        "side constraint 'budget' is broken: the sum is 3.5 in 2.5 * node('b') + edge('a', 'b') <= 3"
    )
    assert graphsolve.verify(PATH.subject_to(A, B.implies(~C)), OVER_B).reason == (
        "side constraint 2 is broken: the sum is 1 in if node('b'): node('c') == 0"
    )
    assert limited.description.endswith("2 side constraints")


@pytest.mark.parametrize("number", [float, np.float64, np.float32, Decimal])
def test_decimals_are_exact(number):
    total = number("0.1") * A + number("0.2") * B
    assert graphsolve.verify(PATH.subject_to(total == number("0.3")), OVER_B)
    assert not graphsolve.verify(PATH.subject_to(total >= 0.1 + 0.2), OVER_B)


def test_a_sum_is_not_copied_for_each_term_and_stays_as_it_was():
    start = A + B
    total = sum([C] * 1000, start)
    assert total._terms is start._terms
    assert repr(start + D) == "node('a') + node('b') + node('d')"
    assert repr(1 - total / 2 <= 0) == "0.5 * node('a') + 0.5 * node('b') + 500 * node('c') >= 1"
    assert (np.array([2, 3]) @ [A, ~B] <= 4).terms == {("node", "a"): 2, ("node", "b"): -3}


def test_an_empty_sum_is_a_constraint_too():
    assert graphsolve.verify(PATH.subject_to(sum([]) <= 1), OVER_B)
    assert not graphsolve.verify(PATH.subject_to(sum([]) >= 1), OVER_B)


def test_a_symmetric_matrix_of_arcs_keeps_its_directions():
    problem = graphsolve.TSP(matrix=np.ones((3, 3)), directed=True)
    limited = problem.subject_to(problem.edge(1, 0))
    assert [bool(graphsolve.verify(limited, {"tour": tour})) for tour in ([0, 1, 2], [0, 2, 1])] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: PATH.node("z"), "'z' is not a node"),
        (lambda: PATH.subject_to(PATH.edge("a", "c")), "edge from 'a' to 'c', but there is none"),
        (lambda: PATH.subject_to(PATH.edge("a", "a")), "but there is none"),
        (lambda: PATH.color("a", 1), r"no choice color\(\); its side constraints use node\(\) and edge\(\)"),
        (lambda: graphsolve.TSP(SQUARE).subject_to(A), r"tsp has no choice node\(\)"),
        (lambda: graphsolve.Clique([(1, 2)]).subject_to(A), "'a' is not a node"),
        (lambda: graphsolve.Coloring(SQUARE).color("a", 0), "1 or more"),
        (lambda: graphsolve.Coloring(SQUARE).color("a", 10**9), "more than the limit"),
        (lambda: A or B, "has no value before solving"),
        (lambda: 1 <= A + B <= 2, "two constraints"),
        (lambda: A + B < 2, "compares with <=, >= or =="),
        (lambda: A != B, "compares with <=, >= or =="),
        (lambda: A * B, "linear"),
        (lambda: A / 0, "other than 0"),
        (lambda: A & B, r"a \+ b"),
        (lambda: ~(A + B), r"a \+ b"),
        (lambda: (A + B <= 1).implies(C), "only a single choice"),
        (lambda: float("nan") * A, "finite number"),
        (lambda: A <= "1", "finite number"),
        (lambda: A.implies(B.implies(C)), "cannot be nested"),
        (lambda: PATH.subject_to(A + B), "expected a side constraint"),
        (lambda: PATH.subject_to("a"), "expected a side constraint"),
        (lambda: PATH.subject_to(A, label=3), "must be text"),
        (lambda: ShortestPathEnv(problem=PATH.subject_to(B)), "take no side constraints"),
    ],
)
def test_mistakes_get_a_clear_error(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


@pytest.mark.parametrize("task", GRAPH_TASKS)
@pytest.mark.sampled
def test_files_keep_them_and_the_simulator_draws_them(task, tmp_path):
    for problem, _ in constrained_problems(task, 3, seed=3):
        graphsolve.write(problem, tmp_path / "problem.json")
        again = graphsolve.read(tmp_path / "problem.json")
        assert [vars(each.stated(again)) for each in again.side_constraints] == [
            vars(each.stated(problem)) for each in problem.side_constraints
        ]
        if solution := best_solution(problem):
            assert describe(problem, solution).invalid != problem.verify(solution).valid


def read(tmp_path, entries, **others):
    data = {"task": "shortest-path", "edges": SQUARE, "source": "a", "target": "c", "subject_to": entries}
    (tmp_path / "problem.json").write_text(json.dumps(data | others))
    return graphsolve.read(tmp_path / "problem.json")


def test_a_file_states_a_range_under_a_condition(tmp_path):
    entry = {
        "label": "x",
        "unless": ["node", "d"],
        "sum": [["1/3", "edge", "b", "a"]],
        "at_least": 0,
        "at_most": 0.3,
    }
    assert graphsolve.verify(read(tmp_path, [entry]), OVER_B).reason == (
        "side constraint 'x' is broken: the sum is 1/3 in unless node('d'): 0 <= 1/3 * edge('a', 'b') <= 0.3"
    )


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({}, "must be a list"),
        ([3], "side constraint 1: expected an object"),
        ([{"sum": []}], 'expected "equals"'),
        ([{"sum": [], "atmost": 1}], "unknown key 'atmost'"),
        ([{"sum": [], "at_most": True}], "finite number"),
        ([{"sum": [], "at_most": "1/0"}], "finite number"),
        ([{"sum": [["node", "a"]], "equals": 1}], "expected a coefficient and a choice"),
        ([{"sum": [[1, "edge", "a"]], "equals": 1}], "a choice is"),
        ([{"sum": [[1, "node", {}]], "equals": 1}], "a node's name"),
        ([{"sum": [[1, "node", "z"]], "equals": 1}], "problem.json.*'z' is not a node"),
        ([{"sum": [], "equals": 1, "if": "a"}], "a choice is"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, entries, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, entries)


def test_a_misspelt_key_is_refused(tmp_path):
    with pytest.raises(InputError, match="did you mean 'subject_to'"):
        read(tmp_path, None, subjectto=[])


def test_dimacs_colours_keep_their_numbers(tmp_path):
    problem = graphsolve.Coloring([(1, 2)])
    limited = problem.subject_to(problem.color(1, 3))
    (tmp_path / "colours.sol").write_text("l 1 3\nl 2 1\n")
    assert limited.verify(graphsolve.read_solution(tmp_path / "colours.sol", limited)).objective == 2
