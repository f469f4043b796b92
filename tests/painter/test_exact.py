"""The trip model's proofs, against exhaustive search."""

import os
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations, islice, product
from pathlib import Path

import numpy as np
import pytest

from graphsolve.algorithms import highs
from graphsolve.encodings.painter.coefficients import Coefficients
from graphsolve.encodings.painter.lists import Lists
from graphsolve.encodings.painter.set_partitioning import SetPartitioning
from graphsolve.encodings.painter.trips import CLUSTER, LENGTH, NOWHERE, ODD_SET, Trips
from graphsolve.encodings.painter.walks import plan_from_walk
from graphsolve.errors import InternalError
from graphsolve.strategies.painter.exact import (
    branch_and_cut,
    column_generation,
    completion_bounds,
    labelling,
    node,
    precedence_cuts,
    pricing,
    set_cuts,
)
from graphsolve.strategies.painter.exact.column_generation import ColumnGeneration
from graphsolve.strategies.painter.exact.master_lp import MasterLp
from graphsolve.strategies.painter.exact.pricing import enumerate_trips, price
from graphsolve.strategies.painter.exact.sequencing import in_walking_order
from graphsolve.strategies.painter.first_plan import Districts
from graphsolve.strategies.painter.proving import proving_steps
from graphsolve.strategies.painter.repair import repair
from graphsolve.tasks.painter import Painter
from tests.painter.reference import begun, optimum, small_problems


def prove(problem, backend="auto"):
    search = begun(problem, backend)
    if not search.done:
        for _ in proving_steps(problem, search):
            if search.done:
                break
    return search


def crowded_problem(seed, rooms):
    """Many sources and few circles, so that the order of walking matters."""
    return Painter.generate(rooms, seed, sources=3 + seed % 4, density=0.15)


def random_feasible_walk(problem, chance):
    walk, unseen = [problem.start], set(range(problem.rooms)) - {problem.start}
    while unseen or not problem.is_source[walk[-1]]:
        others = problem.neighbours[walk[-1]]
        walk.append(chance.choice([room for room in others if room in unseen] or others))
        unseen.discard(walk[-1])
    return repair(walk, problem.is_source, [False] * problem.rooms)


@pytest.fixture
def fired(monkeypatch):
    """The rules that have come into play since it was last cleared."""
    rules = set()

    def watch(module, name, rules_of):
        function = getattr(module, name)

        def watched(*arguments, **options):
            rules.update(rules_of(result := function(*arguments, **options)))
            return result

        monkeypatch.setattr(module, name, watched)

    for module in (column_generation, node):
        watch(
            module,
            "separate_set_cuts",
            lambda rows: ("odd set" if kind == ODD_SET else "cluster" for kind in rows.kinds),
        )
    watch(node, "separate_precedence_cuts", lambda found: (type(cut).__name__ for cut in found))
    watch(branch_and_cut, "explain", lambda _: ["conflict"])
    watch(branch_and_cut, "fractional_features", lambda _: ["branching"])
    watch(column_generation, "enumerate_trips", lambda _: ["enumeration"])
    watch(pricing, "_irreplaceable", lambda kept: ["replaceable"] * (not kept.all()))
    watch(node.Node, "solve", lambda choice: ["pruning"] * (choice is None))
    return rules


def prove_each(cases, fired):
    """Hold each proof against the optimum, and count the problems on which each rule fired."""
    seen = Counter()
    for problem, expected in cases:
        fired.clear()
        search = prove(problem)
        assert (search.objective, search.bound) == (expected, expected)
        assert (search.infeasible is not None) == (expected is None)
        seen.update(fired)
    return seen


@pytest.mark.parametrize(("seed", "count"), [(0, 150), pytest.param(1, 550, marks=pytest.mark.slow)])
def test_every_shape_is_proved_at_the_exhaustive_optimum(seed, count, fired):
    seen = prove_each(((problem, optimum(problem)) for problem in small_problems(count, 10, seed)), fired)
    assert min(seen[rule] for rule in ("cluster", "odd set", "enumeration", "replaceable")) >= count / 15


@pytest.mark.parametrize("backend", ["ilp", "cpsat", "sat"])
@pytest.mark.slow
def test_named_back_ends_finish_the_list_of_trips(backend):
    finished_by_solver = 0
    for seed in range(25):
        problem = crowded_problem(seed, 11)
        search = prove(problem, backend)
        assert search.objective == search.bound == optimum(problem)
        finished_by_solver += search.incumbent.by == backend
    assert finished_by_solver > 10


@pytest.mark.slow
def test_each_rule_on_walking_order_keeps_the_optimum(monkeypatch, fired):
    """Each rule is the last resort of the one before it, and must do its work when that is switched off."""
    problems = [crowded_problem(seed, 9 + seed % 3) for seed in range(300)]
    cases = []
    for problem in problems:
        fired.clear()
        prove(problem)
        # Exhaustive search is slow, and would test these rules only where one of them fires.
        if fired & {"FirstEntry", "Precedence", "conflict", "pruning"}:
            cases.append((problem, optimum(problem)))
    seen = prove_each(cases, fired)
    assert seen["FirstEntry"] >= 18 and seen["pruning"] >= 6
    monkeypatch.setattr(precedence_cuts, "separate_first_entry_cuts", lambda *_: [])
    assert prove_each(cases, fired)["Precedence"] >= 7
    monkeypatch.setattr(node, "separate_precedence_cuts", lambda *_: [])
    assert prove_each(cases, fired)["conflict"] >= 2


def test_no_cut_removes_a_plan(monkeypatch):
    """Cuts are collected on problems too large to search, and held against random plans and the best one."""
    seen, chance = Counter(), random.Random(0)
    for seed in range(25):
        problem, sets, orders = crowded_problem(seed, 36), [], []

        def keep_sets(*arguments, sets=sets, **options):
            sets.append(set_cuts.separate_set_cuts(*arguments, **options))
            return sets[-1]

        def keep_orders(*arguments, orders=orders):
            with monkeypatch.context() as patch:
                patch.setattr(precedence_cuts, "separate_first_entry_cuts", lambda *_: [])
                orders += precedence_cuts.separate_precedence_cuts(*arguments)
            orders += (found := precedence_cuts.separate_precedence_cuts(*arguments))
            return found

        monkeypatch.setattr(column_generation, "separate_set_cuts", keep_sets)
        monkeypatch.setattr(node, "separate_precedence_cuts", keep_orders)
        prove(problem)
        model = SetPartitioning(problem)
        seen.update(kind for rows in sets for kind in rows.kinds.tolist())
        seen.update(type(cut).__name__ for cut in orders)
        for _ in range(12):
            walk = random_feasible_walk(problem, chance)
            trips = model.ends_of(walk).plus(model.trips_of(walk))
            for rows in (model.rows, *sets):
                totals = rows.over(trips).totals(np.ones(trips.size))
                assert (rows.lower <= totals).all() and (totals <= rows.upper).all()
            for coefficients, lower in (cut.over(trips) for cut in orders):
                assert coefficients.sum() >= lower
    assert min(seen[kind] for kind in (CLUSTER, ODD_SET, "FirstEntry", "Precedence")) >= 3


def every_trip(problem, longest):
    """All walks from a source to the next, with each choice of what they paint."""
    trips, walks = {}, [[source] for source in problem.sources]
    for walk in walks:
        if len(walk) == 1 or not problem.is_source[walk[-1]]:
            # A leg is a path, so no room comes up more than three times.
            onwards = problem.neighbours[walk[-1]] if len(walk) <= longest else []
            walks += [[*walk, room] for room in onwards if walk.count(room) < 3]
            continue
        inner = list(dict.fromkeys(walk[-2:0:-1]))[::-1]
        choices = [(NOWHERE, NOWHERE), *((NOWHERE, room) for room in inner), *combinations(inner, 2)]
        for painted, closing in product(choices, range(1 + (walk[0] != walk[-1]))):
            if walk[0] != walk[-1] or painted[1] != NOWHERE:
                needs = frozenset(walk[closing:]).difference(painted)
                trips.setdefault((walk[0], walk[-1], *painted, closing, needs), len(walk) - 1)
    fields = np.array([[*key[:5], length] for key, length in trips.items()])
    owners, needs = np.array([(trip, room) for trip, key in enumerate(trips) for room in key[5]]).T
    return Trips(fields, Lists.grouped(owners, needs, len(trips)))


def rounds_of_duals(seed, rooms, count):
    """Yield a problem's rows with the duals of each round, the cuts' magnified to make the ways matter."""
    problem, noise = (
        Painter.generate(rooms, seed, sources=2 + seed % 3, density=0.4),
        np.random.default_rng(seed),
    )
    root = ColumnGeneration(SetPartitioning(problem), Districts(problem).first_walk())
    for _ in islice(root.rounds(), count):
        is_cut = np.arange(root.rows.size) >= root.model.rows.size
        yield root.model, root.rows, root.duals * np.where(is_cut, noise.uniform(1, 4, len(is_cut)), 1)


def reduced_costs(trips, rows, duals):
    return trips.fields[:, LENGTH] - rows.over(trips).earnings(duals)


def least_by_last_room(trips, costs, rooms):
    origin, _, _, second, closing, _ = trips.fields.T
    least = np.full(2 * rooms, 0.3)
    np.minimum.at(least, np.where(second == NOWHERE, origin + rooms * (1 - closing), second), costs)
    return least


def test_pricing_finds_each_rooms_best_trip():
    for seed in range(12):
        every = None
        for model, rows, duals in rounds_of_duals(seed, 12, 10):
            every, priced = every or every_trip(model.problem, 8), price(model, rows, duals, 0.3)
            assert priced.complete and priced.costs == pytest.approx(reduced_costs(priced.trips, rows, duals))
            found = least_by_last_room(priced.trips, priced.costs, model.rooms)
            wanted = least_by_last_room(every, reduced_costs(every, rows, duals), model.rooms)
            assert (found <= wanted + 1e-9).all()


@pytest.mark.slow
def test_enumeration_misses_no_trip_that_another_cannot_replace():
    def by_stops(trips):
        groups = {}
        for (*ends, first, second, closing, length), needs in zip(
            trips.fields.tolist(), trips.needs.masks(12), strict=True
        ):
            groups.setdefault((*ends, *sorted([first, second]), closing), []).append((length, needs))
        return groups

    def missing(listed, trips):
        found = by_stops(listed)
        return sum(
            not any(shorter <= length and (fewer <= needs).all() for shorter, fewer in found.get(stops, []))
            for stops, ways in by_stops(trips).items()
            for length, needs in ways
        )

    long_ways_dropped = 0
    for seed in range(24):
        *_, (model, rows, duals) = rounds_of_duals(seed, 12, 8)
        every = every_trip(model.problem, 8)
        costs = reduced_costs(every, rows, duals)
        # The threshold counts from the cheapest trip with the same stops, where that is negative.
        stops = np.column_stack([every.fields[:, :2], np.sort(every.fields[:, 2:4]), every.fields[:, 4]])
        group, least = np.unique(stops, axis=0, return_inverse=True)[1], np.zeros(every.size)
        np.minimum.at(least, group, costs)
        for threshold in (0.07, 1.37):
            listed = enumerate_trips(model, rows, duals, threshold, 10**5)
            assert (reduced_costs(listed, rows, duals) <= threshold + 1e-6).all()
            assert missing(listed, every.take(costs <= threshold + least[group])) == 0
            usual, without = (
                pricing._search(model, rows, duals, threshold, margin, 10**5, 10**9)
                for margin in (threshold, np.inf)
            )
            long_ways_dropped += usual.work < without.work
    assert long_ways_dropped >= 5, long_ways_dropped


def weakened_rules():
    """Print the work without each rule over that with it. The answer must be the same."""
    *_, (model, rows, duals) = rounds_of_duals(1, 20, 5)

    def prices():
        found = price(model, rows, duals, 0.3)
        return found.work, least_by_last_room(found.trips, found.costs, model.rooms).round(6).tolist()

    (work, answer), gain = prices(), completion_bounds.gain
    for module, name, weaker in [
        (labelling, "_dominated", lambda *_: False),
        (completion_bounds, "gain", lambda *given: gain(*given) + 1),
    ]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(module, name, weaker)
            more, same = prices()
        assert same == answer
        print(more / work)


@pytest.mark.slow
def test_each_rule_of_pricing_saves_work_and_changes_no_answer():
    """Only plain Python lets a rule be switched off."""
    command = [sys.executable, "-c", "from tests.painter.test_exact import weakened_rules; weakened_rules()"]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], env=environment)
    dominance, completion = map(float, output.split())
    assert dominance > 1.05 and completion > 1.3


def test_a_master_lp_that_highs_leaves_unsolved_is_tried_again_and_then_an_error(monkeypatch):
    lp = MasterLp(7)
    lp.add_rows(np.ones(1), np.ones(1), Coefficients.of(np.zeros((0, 1), np.int8)))
    run, statuses = highs.run, [highs.STATUS.kUnknown]
    monkeypatch.setattr(highs, "run", lambda *arguments: statuses.pop() if statuses else run(*arguments))
    assert lp.solve().value == 7 and not statuses
    statuses += [highs.STATUS.kUnknown] * 2
    with pytest.raises(InternalError, match="kUnknown"):
        lp.solve()


def test_renumbering_the_rooms_keeps_the_optimum():
    for seed in range(6):
        problem = Painter.generate(45, seed)
        names = np.random.default_rng(seed).permutation(45)
        twin = Painter(45, names[problem.edges], names[problem.start], names[list(problem.sources)])
        first, second = prove(problem), prove(twin)
        assert first.gap == second.gap == 0 and first.objective == second.objective


def test_trips_that_need_each_others_rooms_have_no_order():
    """Room 2 is painted on the way out, and the only way back needs it."""
    needs = Lists.grouped(np.array([1, 1, 2, 2, 2]), np.array([0, 1, 0, 1, 2]), 4)
    none = NOWHERE

    def trips(start):
        fields = [[none, start, none, none], [0, 1, none, 2], [1, 0, none, none], [start, none, none, none]]
        return Trips(np.column_stack([fields, np.zeros((4, 2), int)]), needs)

    assert in_walking_order(trips(0)) is None
    assert in_walking_order(trips(1)).fields[:, 0].tolist() == [none, 1, 0, 1]


def test_repair_makes_any_covering_walk_a_plan():
    chance = random.Random(1)
    for problem in small_problems(200, 9, seed=1):
        if problem.rooms > 1 and (best := optimum(problem)) is not None:
            assert problem.evaluate(plan_from_walk(problem, random_feasible_walk(problem, chance))) >= best
