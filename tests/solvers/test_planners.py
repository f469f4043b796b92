"""Choosing a planner, and what planners leave behind."""

import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
from unified_planning.engines import (
    Engine,
    PlanGenerationResult,
    PlanGenerationResultStatus as Status,
    UPSequentialSimulator,
)
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.environment import get_environment
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan

import graphsolve
from graphsolve import Painter, UnsupportedError, solvers
from graphsolve.backends import PDDL
from graphsolve.encodings import Request, encode
from graphsolve.encodings.base import Step
from graphsolve.solvers import installed
from graphsolve.solvers.pddl.task import WrittenTask
from tests.painter.reference import optimum, small_problem
from tests.solvers.test_painter import new_search, solved


class PythonEngine(Engine, OneshotPlannerMixin):
    """An engine that is no PDDL program: a random walk, which claims nothing about its plan."""

    name = "walker"

    def __init__(self):
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)

    supported_kind = staticmethod(ProblemKind)
    supports = staticmethod(lambda kind: True)

    def _solve(self, problem, *arguments, **options):
        simulator, chance = UPSequentialSimulator(problem, error_on_failed_checks=False), random.Random(0)
        state, actions = simulator.get_initial_state(), []
        while not simulator.is_goal(state):
            actions.append(ActionInstance(*chance.choice(list(simulator.get_applicable_actions(state)))))
            state = simulator.apply(state, actions[-1])
        return PlanGenerationResult(Status.SOLVED_SATISFICING, SequentialPlan(actions), self.name)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_engine_that_claims_no_optimum_gives_no_bound():
    get_environment().factory.add_engine("walker", __name__, "PythonEngine")
    search = solved(Painter(2, [(0, 1)], 0, [0, 1]), "pddl", planner="walker")
    assert search.objective >= 5
    assert search.bound is None


@pytest.mark.parametrize("planner", ["SymK", "symk-opt"])
def test_symk_proves_the_optimum(planner):
    pytest.importorskip("up_symk")
    problem = small_problem(1, 6, "sparse")
    search = solved(problem, "pddl", planner=planner)
    assert search.objective == search.bound == optimum(problem)


@pytest.mark.parametrize(
    ("planner", "advice"), [("enhsp", "pip install up-enhsp"), ("nonesuch", "use fast-downward")]
)
def test_a_missing_planner_is_explained(planner, advice):
    with pytest.raises(UnsupportedError, match=advice):
        solved(small_problem(1, 3), "pddl", planner=planner)


def test_a_missing_back_end_is_explained(monkeypatch):
    monkeypatch.setattr(installed, "find_spec", lambda module: None)
    with pytest.raises(UnsupportedError, match="back end asp needs clingo: pip install clingo"):
        solved(small_problem(1, 3), "asp")


@pytest.mark.slow
def test_parallel_runs_get_their_own_plans_and_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    problems = [small_problem(seed, 4 + seed, "tree") for seed in range(3)]
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(
            lambda each: graphsolve.solve(each, "pddl", pure=True, time_limit=120, threads=1), problems
        )
        assert [result.objective for result in results] == list(map(optimum, problems))
    assert not list(tmp_path.iterdir())


def test_a_stopped_planner_leaves_no_process_or_file(tmp_path, monkeypatch):
    """The search is cancelled at A*'s first bound, while LAMA runs too."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    problem = Painter.generate(80)
    search, before, planners = (
        new_search(problem, "pddl", threads=2),
        set(psutil.Process().children(True)),
        set(),
    )

    def cancel(value, by):
        planners.update(set(psutil.Process().children(True)) - before)
        search.cancel()

    monkeypatch.setattr(search, "prove_bound", cancel)
    assert not solvers.solve(encode(problem, Request(PDDL)), search, PDDL)
    assert planners
    _, alive = psutil.wait_procs(planners, timeout=10)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    assert not list(tmp_path.iterdir())


def test_two_searches_may_offer_their_plans_at_once(tmp_path):
    """LAMA and A* share one unified-planning environment, whose walkers are not safe in threads."""
    problem = graphsolve.ShortestPath([(node, node + 1, node + 1) for node in range(30)], 0, 30)
    task = WrittenTask(problem.planning_model(Request(PDDL)), tmp_path)
    steps, costs = [Step("move", (f"n{node}", f"n{node + 1}")) for node in range(30)], []
    report = SimpleNamespace(found=lambda solution, cost: costs.append(cost))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda _: task.offer(steps, report), range(40)))
    finally:
        sys.setswitchinterval(usual)
    assert costs == [465] * 40
