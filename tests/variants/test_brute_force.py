"""Variants and questions against brute force."""

import random
from fractions import Fraction

import numpy as np
import pytest

import graphsolve
from graphsolve.encodings.painter.walks import walk_of
from graphsolve.strategies.ranking import tours
from graphsolve.testing import brute_force
from tests.graphs.reference import GRAPH_TASKS, PALETTES
from tests.searching import assert_proves, solved
from tests.variants.cases import FLOATS, HUGE, cases
from tests.variants.checks import check_optimum, check_ranking, check_start, check_target, close, ranked

KITE = [(0, 1, 1), (1, 2, 1), (0, 2, 3), (2, 3, 2), (1, 3, 5)]
PURE = ("ilp", "cpsat", "sat", "asp")


def feasible(task, count, seed, **options):
    """Return cases that have several solutions, with their objectives."""
    listed = ((case, case.objectives) for case in cases(task, 100, seed, **options))
    return [next(pair for pair in listed if len(pair[1]) > 1) for _ in range(count)]


@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_auto_proves_the_optimum_of_every_variant(task):
    for palettes, count in ((PALETTES, 24), ([HUGE], 4), ([FLOATS], 4)):
        for case in cases(task, count, palettes=palettes, most_nodes=5):
            check_optimum(case, case.objectives)


@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_every_pure_back_end_proves_the_optimum(task):
    for case in cases(task, 8, seed=1, most_nodes=5):
        for backend in PURE:
            check_optimum(case, case.objectives, backend=backend, pure=True)


@pytest.mark.parametrize("task", GRAPH_TASKS)
@pytest.mark.sampled
def test_a_planner_proves_the_optimum(task):
    for case, objectives in feasible(task, 1, seed=2, most_nodes=4):
        check_optimum(case, objectives, backend="pddl", pure=True)


@pytest.mark.parametrize(
    "problem",
    [
        graphsolve.ShortestPath(KITE, 0, 1, fixed_edges=[(2, 3)]),
        graphsolve.LongestPath(KITE, 0, 3, fixed_edges=[(2, 3)], fixed_nodes=[1]),
        graphsolve.Multicast(KITE, 0, [1], 1, fixed_edges=[(1, 3)], fixed_nodes=[2]),
        graphsolve.DensestSubgraph([*KITE, (3, 4, 1)], 3, fixed_nodes=[4]),
    ],
    ids=lambda problem: problem.task,
)
def test_each_paradigm_holds_what_no_transformation_takes_away(problem):
    expected = brute_force(problem)
    assert expected != brute_force(problem.relaxation())
    for backend in ("cpsat", "asp", "pddl"):
        search = solved(problem, backend=backend, pure=True)
        assert (search.objective, search.gap) == (expected, 0)


@pytest.mark.parametrize("task", GRAPH_TASKS)
@pytest.mark.sampled
def test_the_best_solutions_and_a_start_from_the_last_of_them(task):
    for number, (case, objectives) in enumerate(feasible(task, 4, seed=3, most_nodes=5)):
        for settings in ({}, {"backend": PURE[number], "pure": True}):
            solutions = check_ranking(case.problem, objectives, 5, **settings)
            check_start(case.problem, objectives, solutions[-1].solution, **settings)


@pytest.mark.slow
@pytest.mark.parametrize("task", GRAPH_TASKS)
def test_a_planner_lists_the_best_solutions(task):
    for case, objectives in feasible(task, 1, seed=4, most_nodes=4):
        solutions = check_ranking(case.problem, objectives, 2, backend="pddl", pure=True)
        check_start(case.problem, objectives, solutions[-1].solution, backend="pddl", pure=True)


@pytest.mark.parametrize("task", GRAPH_TASKS)
@pytest.mark.sampled
def test_a_target_is_reached_or_ruled_out(task):
    for number, case in enumerate(cases(task, 8, seed=5, palettes=[[1, 2, 3], [0, 5, 7]], most_nodes=5)):
        objectives = case.objectives
        for target in (int(sum(objectives[:1])) + change for change in (-1, 0, 1)):
            check_target(case.problem, objectives, target)
            check_target(case.problem, objectives, target, backend=PURE[number % 4], pure=True)


@pytest.mark.parametrize(
    "task", ["tsp", "steiner-tree", "longest-path", "vertex-cover", "coloring", "painter"]
)
def test_a_target_at_the_optimum_divides_yes_from_no_on_problems_that_need_a_search(task):
    problem = graphsolve.generate(task, 12 if task == "painter" else 30, 1)
    best, step = solved(problem).objective, Fraction(problem.objective_step)
    for target in (best - step, best, best + step):
        check_target(problem, [best], target)


def test_a_target_among_full_precision_weights():
    problem = graphsolve.TSP(coordinates=np.random.default_rng(0).random((20, 2)))
    best = solved(problem).objective
    for target in (best * (1 - 1e-4), best, best * (1 + 1e-4)):
        check_target(problem, [best], target)


@pytest.mark.parametrize("seed", range(4))
def test_one_search_tree_lists_the_same_tours_as_partitioning(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    problem = [
        graphsolve.TSP(coordinates=rng.integers(6, size=(14, 2)), metric="MAN_2D"),
        graphsolve.TSP(coordinates=rng.random((14, 2)), open=True, source=0),
        graphsolve.TSP(matrix=rng.integers(30, size=(14, 14)), fixed_edges=[(0, 1)]),
        # It has only three tours.
        graphsolve.TSP(graphsolve.generate("hamiltonian-cycle", 15, 20, edges=21).graph),
    ][seed]
    from_one_tree = ranked(problem, 4)
    monkeypatch.setattr(tours, "rank", lambda *_: None)
    from_parts = ranked(problem, 4)
    assert [each.objective for each in from_one_tree.solutions] == [
        close(e.objective) for e in from_parts.solutions
    ]
    assert from_one_tree.proved == from_parts.proved == len(from_parts.solutions)


def test_partitioning_takes_over_where_the_one_tree_gives_up_on_near_ties(monkeypatch):
    def giving_up(problem, search):
        search.prove_bound(search.beat - 1, "branch-and-cut")

    problem = graphsolve.generate("tsp", 14)
    expected = [each.objective for each in ranked(problem, 3).solutions]
    monkeypatch.setattr(tours, "search_tours", giving_up)
    check_ranking(problem, expected, 3)


def test_a_part_that_is_past_a_limit_does_not_cost_the_best_solution(monkeypatch):
    monkeypatch.setattr("graphsolve.graphs.graph.MAX_LISTED_POINTS", 5)
    standing = ranked(graphsolve.generate("tsp", 6), 3)
    assert (len(standing.solutions), standing.proved, standing.complete) == (1, 1, False)


def painter_walks(problem, most_moves):
    """Yield each walk that paints every room on its last visit, from containers filled on the way."""

    def extend(walk, full, painted):
        room = walk[-1]
        full = 2 if room in problem.sources else full
        choices = [(full, painted)]
        if full:
            choices.append((full - (room not in problem.sources), painted | {room}))
        for left, done in choices:
            if len(done) == problem.rooms:
                yield tuple(walk)
            elif len(walk) <= most_moves:
                for other in set(problem.neighbours[room]) - done:
                    yield from extend([*walk, other], left, done)

    return extend([problem.start], 0, frozenset())


@pytest.mark.parametrize("seed", range(8))
def test_the_painters_best_walks(seed):
    rng = random.Random(seed)
    rooms = rng.choice([1, 3, 4, 4, 5, 5])
    edges = [(room, rng.randrange(room)) for room in range(1, rooms) for _ in range(rng.randint(1, 2))]
    problem = graphsolve.Painter(rooms, edges, rng.randrange(rooms), rng.choices(range(rooms), k=2))
    solutions = ranked(problem, 12, **({"backend": PURE[seed // 2], "pure": True} if seed % 2 else {}))
    walks = set(painter_walks(problem, solutions.solutions[-1].objective - 2 * rooms))
    listed = [tuple(walk_of(each.solution).tolist()) for each in solutions.solutions]
    assert len(set(listed)) == solutions.proved == (12 if rooms > 1 else 1)
    assert set(listed) <= walks
    assert sorted(map(len, walks))[:12] == list(map(len, listed))


@pytest.mark.parametrize(
    "task", ["tsp", "shortest-path", "longest-path", "steiner-tree", "clique", "dominating-set"]
)
def test_variants_go_with_side_constraints(task):
    rng = random.Random(task)
    for case in cases(task, 14, seed=6, most_nodes=5):
        takes_them = "prizes" not in case.parameters and not (task == "tsp" and "targets" in case.parameters)
        if takes_them and 0 < case.problem.graph.edge_count <= 8:
            problem = case.problem
            if "edge" in problem.choice_kinds:
                choices = [problem.edge(*pair) for pair in rng.choices(list(case.arcs), k=3)]
            else:
                choices = list(map(problem.node, rng.choices(case.names, k=3)))
            problem = problem.subject_to(sum(choices) == 1)
            assert_proves(solved(problem), brute_force(problem))
