"""`solve_many`."""

import itertools
import os
import time

import networkx as nx
import psutil
import pytest

import graphsolve as gs
from tests.bench.helpers import descendants

PATHS = [gs.generate("shortest-path", 30, seed) for seed in range(12)]


class Crashes(gs.ShortestPath):
    def portfolio(self, search):
        os._exit(3)


class Raises(gs.ShortestPath):
    def portfolio(self, search):
        raise KeyError("a slip")


class Dawdles(gs.ShortestPath):
    def portfolio(self, search):
        time.sleep(0.5)
        return super().portfolio(search)


def test_results_come_in_order_and_a_failure_costs_only_its_own():
    named = gs.ShortestPath(nx.path_graph("abc"), "a", "c")
    unpicklable = gs.ShortestPath([(0, 1)], 0, 1).changed(extra=(each for each in ()))
    odd = [kind([(0, 1)], 0, 1) for kind in (Dawdles, Crashes, Raises)]
    results = list(gs.solve_many([*odd, "a file name", unpicklable, named, *PATHS], jobs=2))
    endings = [(result.status, result.stopped_by) for result in results[:5]]
    assert endings == [("optimal", "proof"), *[("error", "crash")] * 2, *[("error", "bad_input")] * 2]
    assert str(results[2]) == "error: KeyError: 'a slip'" and "pickle" in results[4].reason
    assert results[5].problem is named and list(results[5].to_networkx()) == ["a", "b", "c"]
    assert [result.objective for result in results[6:]] == [gs.solve(problem).objective for problem in PATHS]


@pytest.mark.slow
def test_a_crash_among_quick_problems_that_travel_together_costs_only_its_own():
    problems = [*PATHS * 10, Crashes([(0, 1)], 0, 1), *PATHS]
    statuses = [result.status for result in gs.solve_many(problems, jobs=1)]
    assert statuses == ["optimal"] * 120 + ["error"] + ["optimal"] * 12


def test_an_endless_supply_is_read_a_little_ahead_and_the_processes_serve_the_next_call():
    def running():
        return {each.pid for each in descendants(psutil.Process(), "batch_child")}

    list(gs.solve_many(PATHS, jobs=1))
    before, taken = running(), itertools.count()
    results = gs.solve_many((PATHS[number % 12] for number in taken), jobs=1, target_objective=99)
    assert all(result.target_reached for result in itertools.islice(results, 5))
    assert next(taken) < 200 and running() == before != set()
    results.close()


def test_a_supply_that_fails_loses_none_of_the_results_before():
    results = []
    with pytest.raises(IndexError):
        results.extend(gs.solve_many((PATHS[number] for number in range(99)), jobs=1))
    assert [result.problem for result in results] == PATHS


def test_a_script_that_leaves_results_unread_ends_cleanly(sandbox):
    script = """
import graphsolve as gs
hard = gs.generate("coloring", 300, edges=20_000)
results = gs.solve_many([gs.generate("mst", 5), *[hard] * 9])
print(next(results).status)
"""
    ended = sandbox.finish(sandbox.start(program=["-c", script]))
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "optimal\n", "")


@pytest.mark.parametrize(
    ("problems", "options", "message"),
    [
        (PATHS[0], {}, "iterable"),
        (PATHS, {"jobs": 0}, "1 or more"),
        (PATHS, {"backend": "gurobi"}, "back end"),
    ],
)
def test_bad_arguments_are_refused_by_the_call_itself(problems, options, message):
    with pytest.raises(gs.InputError, match=message):
        gs.solve_many(problems, **options)
