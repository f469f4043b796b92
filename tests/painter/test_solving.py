"""The painter from problem to result: first plan, colouring, annealing and the whole run."""

import csv
import sys
from itertools import combinations, islice

import numpy as np
import pytest

import graphsolve
from graphsolve.encodings.painter import walks
from graphsolve.encodings.painter.set_partitioning import SetPartitioning
from graphsolve.encodings.painter.walks import plan_from_walk
from graphsolve.settings import SOLVERS
from graphsolve.strategies.painter.annealing.annealer import Annealer
from graphsolve.strategies.painter.annealing.stretches import Stretches
from graphsolve.strategies.painter.annealing.successive_halving import successive_halving
from graphsolve.strategies.painter.first_plan import Districts
from graphsolve.strategies.painter.improving import improving_steps, whole_area
from graphsolve.strategies.painter.lns import Lns
from graphsolve.strategies.painter.lp_guidance import LpFlow
from graphsolve.strategies.painter.warm import PARTS
from graphsolve.tasks.painter import Painter
from tests.painter.reference import (
    SHAPES,
    begun,
    infeasible_problems,
    literal_optimum,
    optimum,
    small_problem,
    small_problems,
)


def length(problem, walk):
    return problem.evaluate(plan_from_walk(problem, walk))


def test_auto_equals_search_over_the_literal_rules():
    for problem in small_problems(40, 5, seed=2):
        result = graphsolve.solve(problem, time_limit=120)
        assert result.objective == result.bound == literal_optimum(problem)
        assert result.notes == problem.notes


@pytest.mark.parametrize("backend", ["auto", *SOLVERS])
def test_infeasible_problems_say_why(backend):
    reasons = ["disconnected", "disconnected", "four colours", "four colours"]
    for problem, reason in zip(infeasible_problems(), reasons, strict=True):
        result = graphsolve.solve(problem, backend, time_limit=120)
        assert result.status == "infeasible" and reason in result.reason


def test_the_first_plan_and_bound_enclose_the_optimum():
    for problem in small_problems(400, 9, seed=3):
        if (best := optimum(problem)) is not None:
            search = begun(problem)
            assert search.bound <= best <= search.objective


def test_colourings_are_proper_with_and_without_sat(monkeypatch):
    problems = [Painter.generate(rooms, rooms, density=1) for rooms in (4, 50, 3000)]
    problems.append(Painter(9, [(a, b) for a, b in combinations(range(9), 2) if a % 4 != b % 4], 0, [0]))
    for problem in problems:
        quick = np.array(walks.quick_colouring(problem))
        assert (quick[problem.edges[:, 0]] != quick[problem.edges[:, 1]]).all() and set(quick) <= {0, 1, 2, 3}
    monkeypatch.setattr(walks, "quick_colouring", lambda _: None)
    for problem in (problems[1].anonymous(), problems[3].anonymous()):
        exact = np.array(walks.colouring(problem))
        assert (exact[problem.edges[:, 0]] != exact[problem.edges[:, 1]]).all() and set(exact) <= {0, 1, 2, 3}


def test_every_walk_of_the_annealer_is_a_plan_and_most_are_shortest():
    problems = [problem for problem in small_problems(70, 9, seed=4) if optimum(problem) is not None]
    shortest = 0
    for seed, problem in enumerate(problems):
        annealer = Annealer(whole_area(problem), seed)
        walk = annealer.afresh(np.array(Districts(problem).first_walk()), 300)
        lengths = [length(problem, trial) for trial in (walk, *islice(annealer.refinements(walk), 8))]
        shortest += min(lengths) == optimum(problem)
    assert shortest > 0.9 * len(problems)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.sampled
def test_every_walk_of_successive_halving_is_a_plan_with_or_without_lp_guidance(shape):
    problem = next(filter(walks.quick_colouring, (small_problem(seed, 40, shape) for seed in range(99))))
    first, annealer = Districts(problem).first_walk(), Annealer(whole_area(problem), 0)
    trials = successive_halving(annealer, np.array(first), problem.rooms)
    lengths = [length(problem, walk) for walk in islice(trials, 40)]
    trips = SetPartitioning(problem).trips_of(first)
    annealer.lp_flow = LpFlow.of(trips, np.ones(trips.size))
    lengths += [length(problem, walk) for walk in islice(trials, 60)]
    assert min(lengths) <= length(problem, first)


def test_a_hub_between_hundreds_of_sources_gets_a_bounded_search_for_an_order():
    problem = Painter(300, [(0, room) for room in range(1, 300)], 0, list(range(1, 300, 2)))
    first, annealer = Districts(problem).first_walk(), Annealer(whole_area(problem), 0)
    assert length(problem, annealer.afresh(np.array(first), 30)) <= length(problem, first)
    assert annealer._work < 1_000_000


def test_lp_flow_tells_hops_apart_by_direction_and_by_closing():
    lp_flow = LpFlow(
        np.array([[0, 5, 1, 2, 1, 3], [5, 7, 3, 4, 0, 3], [5, 7, 3, 6, 0, 3]]), np.array([1, 0.1, 0.1])
    )
    ever, for_good = lp_flow.disuse(np.array([0, 5, 5]), np.array([5, 0, 7]))
    assert ever.tolist() == [0, 1, 0.5] and for_good.tolist() == [0, 1, 1]


@pytest.mark.parametrize("shape", ["sparse", "tree", "path", "one source", "many sources"])
@pytest.mark.slow
def test_stretches_are_improved_apart_and_still_join(shape):
    problem = small_problem(5, 150, shape)
    walk = np.array(Districts(problem).first_walk())
    for sweep in range(4):
        stretches = Stretches(whole_area(problem), walk, 25 + sweep)
        for span in stretches.spans:
            stretches.improve(span, sweep, afresh=sweep < 2)
        assert length(problem, stretches.walk()) <= length(problem, walk)
        walk = stretches.walk()


def test_a_problem_too_large_for_the_annealer_is_still_improved():
    problem = Painter.generate(2600, 1)
    search = begun(problem)
    first = search.objective
    assert len(list(islice(improving_steps(problem, search, 0), 4))) == 4
    assert search.objective < first


@pytest.mark.parametrize("backend", ["ilp", "cpsat", "sat"])
@pytest.mark.slow
def test_a_named_solver_improves_neighbourhoods_and_claims_no_bound(backend):
    problem = Painter.generate(60, 2)
    search = begun(problem, backend)
    first, bound = search.objective, search.best_bound
    lns = Lns(problem, search, search.settings.named)
    for _ in range(40):
        if search.objective == first:
            lns.solve_one()
    assert search.objective < first and search.incumbent.by == backend
    assert search.best_bound == bound


def test_a_plan_past_the_limit_is_refused():
    corridor = Painter(10_000, [(room, room + 1) for room in range(9_999)], 0, [0])
    with pytest.raises(graphsolve.InputError, match="limit"):
        graphsolve.solve(corridor)


def test_published_optima_are_proved(data):
    with (data / "painter-extra/tiny/optima.csv").open() as table:
        known = {
            data / "painter-extra/tiny" / row["file"]: int(row["optimum"]) for row in csv.DictReader(table)
        }
    for path, expected in (known | {data / "painter/demo/problem.txt": 40}).items():
        result = graphsolve.solve(graphsolve.read(path), time_limit=120)
        assert (result.status, result.objective) == ("optimal", expected)


@pytest.mark.slow
def test_warming_reaches_every_compiled_function():
    for part in PARTS:
        part()
    modules = [
        module
        for name, module in sys.modules.items()
        if name.startswith("graphsolve.") and ".painter." in name
    ]
    functions = {value for module in modules for value in vars(module).values() if "py_func" in dir(value)}
    # A function that only others call is cached inside them.
    called = {name for function in functions for name in function.py_func.__code__.co_names}
    cold = {function.__name__ for function in functions if not function.signatures} - called - {"repair"}
    assert functions and not cold
