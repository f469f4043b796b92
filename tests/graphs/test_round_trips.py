"""Random graphs survive each format, and damaged files give a result or an InputError."""

import csv
import io
import json
import random
from contextlib import suppress
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from graphsolve import formats
from graphsolve.errors import InputError
from tests.graphs.damage import damaged, replaced
from tests.graphs.reference import GRAPH_TASKS, best_solution, small_problems
from tests.graphs.samples import EXAMPLES, PROBLEMS, SOLUTIONS, described, edges_of

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
NODES = 9
WEIGHTS = st.integers(0, 10**12) | st.integers(0, 10**6).map(lambda n: n / 100) | st.floats(0, 1e6)
PAIRS = st.tuples(st.integers(1, NODES), st.integers(1, NODES)).filter(lambda pair: pair[0] < pair[1])
EDGES = st.dictionaries(PAIRS, WEIGHTS, min_size=1)


def lines(form, edges):
    return "".join(form.format(*pair, weight) + "\n" for pair, weight in edges.items())


def network(edges):
    return nx.Graph([(*pair, {"weight": weight}) for pair, weight in edges.items()])


def tsplib(edges):
    rows = (" ".join(str(edges.get((u, v), 0)) for v in range(u + 1, NODES + 1)) for u in range(1, NODES))
    head = f"DIMENSION: {NODES}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
    head += "EDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n"
    return head + "\n".join(rows) + "\nEDGE_DATA_SECTION\n" + lines("{} {}", edges) + "-1\n"


WRITERS = {
    "dimacs": lambda edges: f"p edge {NODES} {len(edges)}\n" + lines("e {} {} {}", edges),
    "pace": lambda edges: f"p td {NODES} {len(edges)}\n" + lines("{} {}", edges),
    "pace-2018": lambda edges: f"SECTION Graph\nNodes {NODES}\n" + lines("E {} {} {}", edges) + "END\n",
    "tsplib": tsplib,
    "edge-list": lambda edges: "\n".join(nx.generate_edgelist(network(edges))),
    "graphml": lambda edges: "\n".join(nx.generate_graphml(network(edges))),
    "node-link": lambda edges: json.dumps(nx.node_link_data(network(edges), edges="edges")),
}


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(edges=EDGES)
def test_weighted_graphs_survive_each_format(read, name, edges):
    problem = read(WRITERS[name](edges), "problem", "mst")
    found = {tuple(sorted(map(int, pair))): weight for pair, weight in edges_of(problem).items()}
    assert problem.file_format.startswith(name)
    assert found == (dict.fromkeys(edges, 1) if name == "pace" else edges)


@seeded
@given(
    names=st.lists(
        st.text("abAé\"', ;|#1", max_size=6).map("<{}>".format), min_size=2, max_size=5, unique=True
    ),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_names_survive_csv(read, names, separator, quoting):
    rows = [(names[0], name, 2) for name in names[1:]]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("from", "to", "weight"), *rows])
    assert edges_of(read(text.getvalue(), "g.csv", "mst")) == {row[:2]: 2 for row in rows}


@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_problems_and_solutions_survive_json(read, read_solution, task):
    for problem in small_problems(task, 12, most_nodes=5):
        copy = read(formats.problem_text(problem))
        assert described(copy) == described(problem)
        if (solution := best_solution(problem)) is not None:
            written = formats.solution_text(problem, solution)
            assert copy.evaluate(read_solution(written, copy)) == problem.evaluate(solution)


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("drill.tsp", "tsp"),
        ("pace-2018", "steiner-tree"),
        ("p td", "vertex-cover"),
        ("p ds", "dominating-set"),
    ],
)
@seeded
@given(order=st.permutations(range(1, 9)), size=st.integers(1, 8))
def test_solutions_survive_each_convention(read, read_solution, name, task, order, size):
    if task == "tsp":
        problem, steps = formats.read_problem(EXAMPLES / name), order
    elif task == "steiner-tree":
        steps = list(pairwise(order))
        edges = "".join(f"E {tail} {head} {size}\n" for tail, head in steps)
        problem = read(f"SECTION Graph\nNodes 8\n{edges}END\nSECTION Terminals\nT 1\nT 2\nEND\n")
    else:
        problem, steps = read(f"{name} 8 0\n"), order[:size]
    solution = problem.solution_type(steps)
    written = formats.solution_text(problem, solution)
    assert "{" not in written
    assert read_solution(written, problem) == solution


def fuzz_problem(read, name, task, text, rounds):
    rng, results = random.Random(name), set()
    for _ in range(rounds):
        keep_syntax = name.endswith(".json") and rng.random() < 0.7
        broken = json.dumps(replaced(rng, json.loads(text))) if keep_syntax else damaged(rng, text)
        try:
            results.add(bool(formats.problem_text(read(broken, name, task))))
        except InputError as error:
            results.add(not str(error))
    return results


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "task", "text"), PROBLEMS, ids=[sample[0] for sample in PROBLEMS])
@pytest.mark.slow
def test_damaged_problems_give_no_traceback(read, name, task, text):
    assert fuzz_problem(read, name, task, text, 150) == {True, False}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "text", "objective"), SOLUTIONS)
@pytest.mark.sampled
def test_damaged_solutions_give_no_traceback(read_solution, name, text, objective):
    problem, rng, verdicts = formats.read_problem(EXAMPLES / name), random.Random(text), set()
    for _ in range(150):
        with suppress(InputError):
            verdicts.add(problem.verify(read_solution(damaged(rng, text), problem)).valid)
    assert False in verdicts


@pytest.mark.parametrize("key", ["source", "targets", "costs", "products", "max_distance", "fixed_edges"])
def test_any_typed_parameter_gives_no_traceback(key):
    task = {"costs": "clique", "products": "perishable-delivery", "fixed_edges": "tsp"}.get(key, "multicast")
    rng, refused = random.Random(key), 0
    for _ in range(100):
        text = damaged(rng, rng.choice(["1", "1,2", "1:2,3:4", "[[1, 2]]", '{"1": 2}']))
        try:
            formats.read_problem(EXAMPLES / f"{task}.json", None, {key: text})
        except InputError:
            refused += 1
    assert 0 < refused < 100
