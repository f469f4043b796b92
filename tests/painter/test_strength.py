"""How far the painter's methods get with a counted amount of work."""

import os
import subprocess
import sys
from itertools import islice, pairwise
from pathlib import Path

import pytest

from graphsolve.encodings.painter.set_partitioning import SetPartitioning
from graphsolve.strategies.painter.annealing.annealer import Annealer
from graphsolve.strategies.painter.exact.column_generation import ColumnGeneration
from graphsolve.strategies.painter.exact.node import Node
from graphsolve.strategies.painter.exact.pricing import price
from graphsolve.strategies.painter.first_plan import Districts
from graphsolve.strategies.painter.improving import best_walk, improving_steps, whole_area
from graphsolve.strategies.painter.lp_guidance import LP_FLOW
from graphsolve.strategies.painter.proving import proving_steps
from graphsolve.tasks.painter import Painter
from tests.painter.reference import begun


def take(steps, count):
    assert len(list(islice(steps, count))) == count


@pytest.mark.parametrize(
    ("rooms", "sources", "density", "seed", "root_bound", "optimum", "most_nodes"),
    [(90, 12, 0.15, 2, 404, 404, 20), (120, 14, 0.2, 1, 560, 561, 45), (150, 20, 0.05, 2, 799, 802, 30)],
)
def test_root_bound_and_nodes_to_a_proof(
    monkeypatch, rooms, sources, density, seed, root_bound, optimum, most_nodes
):
    problem = Painter.generate(rooms, seed, sources=sources, density=density)
    search, solve, bound_at_node = begun(problem), Node.solve, []

    def counted(*arguments):
        bound_at_node.append(search.bound)
        return solve(*arguments)

    monkeypatch.setattr(Node, "solve", counted)
    for _ in islice(proving_steps(problem, search), 150):
        if search.done:
            break
    assert search.objective == search.bound == optimum
    assert bound_at_node[0] >= root_bound and len(bound_at_node) <= most_nodes


@pytest.mark.slow
def test_the_work_of_pricing_grows_with_the_rooms_and_the_bound_leaves_the_depths_behind():
    work = []
    for rooms in (700, 2800):
        problem = Painter.generate(rooms, 1)
        districts = Districts(problem)
        root = ColumnGeneration(SetPartitioning(problem), districts.first_walk())
        take(root.rounds(), 7)
        assert root.bound > 1.14 * districts.fewest_moves()
        work.append(price(root.model, root.rows, root.duals, 0).work)
    assert work[1] < 7 * work[0]


@pytest.mark.slow
def test_plan_lengths_after_so_many_steps_of_annealing():
    """The first plan has 649 actions, and the shortest 561. Two steps are the fresh starts alone."""
    problem, early, late = Painter.generate(120, 1, sources=14, density=0.2), 0, 0
    for seed in range(4):
        search = begun(problem)
        steps = improving_steps(problem, search, seed)
        take(steps, 2)
        early += search.objective - 561
        take(steps, 98)
        late += search.objective - 561
    assert early <= 45 and late <= 14


def test_refinements_alone_come_close_to_the_shortest_plan():
    """The first walk has 409 moves, and the shortest 321."""
    problem = Painter.generate(120, 1, sources=14, density=0.2)
    first = best_walk(begun(problem))
    walks = [
        next(islice(Annealer(whole_area(problem), seed).refinements(first), 29, None)) for seed in range(4)
    ]
    assert sum(len(walk) - 1 - 321 for walk in walks) <= 30


@pytest.mark.slow
def test_the_annealer_moves_between_sources_as_the_lp_does():
    problem = Painter.generate(150, 1, sources=25, density=0.5)
    proving = begun(problem)
    take(proving_steps(problem, proving), 40)
    used = {(origin, destination) for origin, destination, *_ in proving.shared[LP_FLOW].fields.tolist()}

    def hops_outside_the_lp(shared):
        count = 0
        for seed in range(12):
            search = begun(problem)
            search.shared.update(shared)
            take(improving_steps(problem, search, seed), 2)
            stops = [room for room in best_walk(search).tolist() if problem.is_source[room]]
            count += sum(hop[0] != hop[1] and hop not in used for hop in pairwise(stops))
        return count

    assert hops_outside_the_lp(proving.shared) < 0.7 * hops_outside_the_lp({})


@pytest.mark.slow
def test_plain_python_finds_the_same_plans():
    script = """
from graphsolve.strategies.painter.annealing.annealer import Annealer
from graphsolve.strategies.painter.improving import best_walk, whole_area
from graphsolve.strategies.painter.proving import proving_steps
from tests.painter.reference import Painter, begun

problem = Painter.generate(14, 1, sources=3)
search = begun(problem)
print(Annealer(whole_area(problem), 0).afresh(best_walk(search), 30))
next(None for _ in proving_steps(problem, search) if search.done)
print(search.bound, best_walk(search))
"""
    machine_code, plain_python = (
        subprocess.check_output(
            [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"NUMBA_DISABLE_JIT": flag},
        )
        for flag in "01"
    )
    assert plain_python == machine_code and b"\n54 [" in machine_code
