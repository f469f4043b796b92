"""Whole runs, through the runner."""

import csv
import pickle
import subprocess
import sys

import pytest

import graphsolve
from tests.searching import solved
from tests.sets.helpers import TASKS, random_problem

PUBLISHED = [
    "brock200_2",
    "san200_0.9_3",
    "vc-exact_001",
    "vc-exact_033",
    "queen8_8",
    "myciel6",
    "subgraph_100",
]


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.slow
def test_auto_proves_a_published_optimum(data, name):
    rows = csv.DictReader((data / "optima.csv").read_text().splitlines())
    [row] = [row for row in rows if name in row["file"]]
    result = graphsolve.solve(graphsolve.read(data / row["file"], row["task"]), time_limit=300, threads=2)
    assert (result.status, result.objective) == ("optimal", int(row["optimum"]))


def test_planning_gives_a_solution_and_a_bound_with_nothing_compiled():
    problems = pickle.dumps([graphsolve.generate(task, 1000, edges=6000) for task in TASKS])
    script = """
import pickle, sys
from graphsolve.search import Search
from graphsolve.settings import Settings
from graphsolve.strategies import jobs_for
for problem in pickle.load(sys.stdin.buffer):
    search = Search(problem, Settings())
    jobs_for(search)
    assert search.gap is not None, problem
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], input=problems, check=True)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.slow
def test_one_thread_and_one_seed_give_one_answer(task):
    problem = random_problem(task, 0, 55, (0.12,))
    first, second = (solved(problem, seed=7) for _ in range(2))
    assert first.gap == 0 and first.best == second.best
