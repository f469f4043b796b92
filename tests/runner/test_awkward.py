"""The inputs that users of other solvers report, through the whole runner on every back end."""

import pytest

import graphsolve
from graphsolve import TSP, Clique, Coloring, IndependentSet, Multicast, ShortestPath, SteinerTree
from graphsolve.graphs.convert import from_edges
from graphsolve.runner.pool import POOL
from graphsolve.settings import SOLVERS

WAYS = [{}, *({"backend": backend, "pure": True} for backend in SOLVERS)]
every_way = pytest.mark.parametrize("way", WAYS, ids=["auto", *SOLVERS])
BIG = 3_000_000_000
KEYWORDS = ["at", "AT", "not", "and", "object", "#show", "either", "1", "?x", "a.b"]
LINE = [("a", "b", 1), ("b", "c", 2), ("x", "y", 4)]

CASES = {
    "tenths": (Multicast([("a", "b", 0.1), ("b", "c", 0.2), ("a", "c", 0.4)], "a", ["c"], 0.3), 0.3),
    "no nodes": (IndependentSet(from_edges([], [])), 0),
    "no colours": (Coloring(from_edges([], [])), 0),
    "one node": (Clique(from_edges([], ["a"])), 1),
    "source is target": (ShortestPath(LINE, "a", "a"), 0),
    "target twice": (SteinerTree(LINE, ["a", "c", "c"]), 3),
    "unreachable": (ShortestPath(LINE, "a", "y"), None),
    "keywords": (ShortestPath([(*KEYWORDS[i : i + 2], 2) for i in range(9)], "at", "a.b"), 18),
}
LARGE = {
    "past 2^31": (ShortestPath([(0, 1, 2**30 + 1), (1, 2, 2**30), (0, 2, 2**31 + 2)], 0, 2), 2**31 + 1),
    "billions": (
        TSP([(0, 1, BIG), (1, 2, BIG + 1), (2, 3, 1), (3, 0, 1), (0, 2, BIG), (1, 3, BIG)]),
        2 * BIG + 3,
    ),
    "near 2^53": (ShortestPath([(0, 1, 2**51), (1, 2, 1), (0, 2, 2**51 + 2)], 0, 2), 2**51 + 1),
}


def solve(problem, way, **options):
    return graphsolve.solve(problem, **{"time_limit": 120, "threads": 1} | way | options)


@every_way
@pytest.mark.slow
def test_awkward_graphs(way):
    for name, (problem, best) in CASES.items():
        result = solve(problem, way)
        assert (result.status, result.objective) == ("infeasible" if best is None else "optimal", best), name
        assert best is None or graphsolve.verify(problem, result.solution), name


@every_way
def test_large_weights_are_right_or_rounded_to_a_valid_bound(way):
    for name, (problem, best) in LARGE.items():
        result = solve(problem, way)
        assert result.bound <= best <= result.objective, name
        assert (result.status == "optimal") == (result.bound == result.objective), name
        assert way or result.status == "optimal", name


@pytest.mark.parametrize("weight", [float("nan"), float("inf"), 2**53, 2**64])
def test_weights_that_no_back_end_could_hold_are_refused(weight):
    with pytest.raises(graphsolve.InputError):
        ShortestPath([(0, 1, weight), (1, 2, 1)], 0, 2)


@every_way
def test_a_time_limit_of_ages_overflows_no_solver(way):
    assert solve(CASES["keywords"][0], way, time_limit=1e18).status == "optimal"


@every_way
@pytest.mark.slow
def test_one_seed_and_one_thread_give_one_answer_in_new_and_used_processes(way):
    problems = [graphsolve.generate("painter", 9, 1), graphsolve.generate("independent-set", 12, 1)]
    if not way:
        problems += [
            graphsolve.generate("independent-set", 90, 1, edges=900),
            graphsolve.generate("tsp", 40, 1),
        ]
    rounds = []
    for order in (1, -1):
        POOL.close()
        results = [solve(problem, way, seed=5) for problem in problems[::order]][::order]
        assert all(result.status == "optimal" for result in results)
        rounds.append([result.solution.to_json() for result in results])
    assert rounds[0] == rounds[1]


@pytest.mark.parametrize("way", WAYS[1:], ids=SOLVERS)
@pytest.mark.sampled
def test_a_limit_that_passes_while_encoding_or_grounding_gives_unknown(way):
    # The planner takes, and quickly solves, far larger problems than the others.
    rooms = 2000 if "pddl" in str(way) else 110
    result = solve(graphsolve.generate("painter", rooms, 1), way, time_limit=1)
    assert (result.status, result.stopped_by) == ("unknown", "time_limit")
    assert result.seconds < 15


@pytest.mark.parametrize("backend", ["auto", *SOLVERS])
@pytest.mark.sampled
def test_a_timeout_returns_the_solution_in_hand(backend):
    problem = graphsolve.generate("painter", 250, 1)
    result = graphsolve.solve(problem, backend, time_limit=1, threads=1)
    assert (result.status, result.stopped_by) == ("feasible", "time_limit")
    assert result.bound < result.objective == graphsolve.verify(problem, result.solution).objective


@every_way
def test_a_delivery_over_billions_is_right_or_refused(way):
    roads = [(0, 1, BIG), (1, 2, BIG + 1)]
    try:
        kept, spoilt = (
            solve(graphsolve.PerishableDelivery(roads, 0, [(1, 2)], limit), way) for limit in (BIG + 1, BIG)
        )
    except graphsolve.UnsupportedError:
        assert way
    else:
        assert kept.bound <= kept.objective == 2 * BIG + 1
        assert spoilt.status == "infeasible"
