"""The compiled code with bounds checks, and as plain Python. `make test-all` runs these.

They compile everything afresh, so the file's name keeps them out of a plain `pytest`.
"""

import json
import re

import pytest

import graphsolve
from graphsolve.formats import problem_text
from graphsolve.runner.compiler import families
from tests.runner.sandbox import ROOT

# Takes the painter's number of steps and some families. Prints each function that it compiles.
RUN_PARTS = """
import sys, warnings
import numpy as np, pytest
from graphsolve import code_cache
from graphsolve.algorithms.random_numbers import below
from graphsolve.lazy import load
from graphsolve.runner.compiler import families
from graphsolve.strategies.painter import warm

warnings.simplefilter("error", RuntimeWarning)
# Numba compiles sooner without optimisation, but then cannot cache.
warnings.filterwarnings("ignore", "Cannot cache")
code_cache.LISTENERS.append(lambda event, function: event == "missing" and print(function))
warm._STEPS = int(sys.argv[1])
for part in {part for name in sys.argv[2:] for part in load(families()[name] + ":PARTS")}:
    part()
with pytest.raises(IndexError):
    below(np.zeros(0, np.int64), 2)
"""
# These are just too large to be settled without compiled code.
PROBLEMS = {
    "tsp": (40, {}),
    "steiner-tree": (40, {}),
    "densest-subgraph": (25, {"edges": 80, "max_nodes": 8}),
    "painter": (7, {}),
}


def compiled_functions():
    for path in ROOT.glob("graphsolve/**/*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for name in re.findall(
            r"^@(?:compiled|inlined|helper|internal)\ndef (\w+)", path.read_text(), re.MULTILINE
        ):
            yield f"{module}.{name}"


def run_parts(sandbox, painter_steps):
    """Run the painter's parts beside all the others, and return the functions that were compiled."""
    groups = {"painter"}, families().keys() - {"painter"}
    processes = [sandbox.start(painter_steps, *names, program=["-c", RUN_PARTS]) for names in groups]
    ended = [sandbox.finish(process) for process in processes]
    assert [each.returncode for each in ended] == [0, 0]
    return {function for each in ended for function in each.stdout.split()}


def test_every_compiled_function_runs_within_bounds(sandbox):
    sandbox.environment |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "NUMBA_CACHE_DIR": "cache"}
    assert set(compiled_functions()) <= run_parts(sandbox, painter_steps=40)


def test_the_compiled_functions_run_as_plain_python(sandbox):
    sandbox.environment["NUMBA_DISABLE_JIT"] = "1"
    assert run_parts(sandbox, painter_steps=1) == set()


@pytest.mark.parametrize("task", PROBLEMS)
def test_plain_python_proves_the_same_optimum(sandbox, task):
    size, options = PROBLEMS[task]
    problem = graphsolve.generate(task, size, **options)
    (sandbox.folder / "problem.json").write_text(problem_text(problem))
    sandbox.environment["NUMBA_DISABLE_JIT"] = "1"
    plain = json.loads(sandbox.run("solve", "problem.json", "--json", "--time-limit", 100).stdout)
    compiled = graphsolve.solve(problem, time_limit=300, threads=1)
    assert (plain["status"], plain["objective"]) == ("optimal", pytest.approx(float(compiled.objective)))


def test_plain_python_searches_bit_sets_of_several_words_alike(sandbox):
    script = """
import numpy as np, graphsolve
from graphsolve.strategies.stable.clique_search import heaviest_clique
graph = graphsolve.generate("clique", 80, edges=3000).graph
print(heaviest_clique(graph, np.arange(80) % 3 + 1, np.zeros(1, np.int64), 10**6))

from graphsolve.graphs.arcs import Arcs
from graphsolve.strategies.tour.domino_parity import domino_parity_cuts
tails, ring = np.arange(75) % 50, np.roll(np.arange(25), 1)
prism = Arcs(50, tails, np.concatenate([ring, 25 + ring, 25 + tails[:25]]), np.repeat([0.5, 1], [50, 25]))
print(domino_parity_cuts(prism, np.arange(50), np.random.default_rng(1), 6)[0].labels)
"""
    machine_code = sandbox.python(script)
    sandbox.environment["NUMBA_DISABLE_JIT"] = "1"
    assert sandbox.python(script) == machine_code
