"""Each export, read by the solver's own reader."""

import json
import re
import subprocess
import sys
from pathlib import Path

import clingo
import highspy
import pytest
import up_fast_downward
from click.testing import CliRunner
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model_helper as cp
from pysat.examples.rc2 import RC2Stratified
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver
from unified_planning.engines import SequentialPlanValidator
from unified_planning.io import PDDLReader

import graphsolve
from graphsolve.cli import group
from graphsolve.settings import SOLVERS
from graphsolve.tasks.registry import TASKS
from tests.painter.reference import infeasible_problems, optimum, small_problem
from tests.solvers.test_painter import solved

PAINTER = small_problem(2, 5, "sparse")


def by_highs(path):
    highs = highspy.Highs()
    highs.silent()
    highs.resetGlobalScheduler(True)
    highs.readModel(str(path))
    highs.run()
    return highs.getObjectiveValue()


def by_cpsat(path):
    text = (
        path.read_text()
        if path.suffix == ".txt"
        else str(cp_model_pb2.CpModelProto.FromString(path.read_bytes()))
    )
    proto, solver, parameters = cp.CpModelProto(), cp.SolveWrapper(), cp.SatParameters()
    assert proto.parse_text_format(text)
    parameters.num_workers, parameters.catch_sigint_signal = 1, False
    solver.set_parameters(parameters)
    return solver.solve(proto).objective_value


def by_rc2(path):
    with RC2Stratified(WCNF(from_file=str(path))) as solver:
        assert solver.compute()
        return solver.cost


def by_clingo(path):
    control, costs = clingo.Control(["--warn=none"]), []
    control.load(str(path))
    control.ground([("base", [])])
    control.solve(on_model=lambda answer: costs.append(sum(answer.cost)))
    return costs[-1]


def by_downward(folder):
    driver = Path(up_fast_downward.__file__).parent / "downward" / "fast-downward.py"
    command = [sys.executable, driver, "domain.pddl", "problem.pddl", "--search", "astar(blind())"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return int(re.search(r"cost = (\d+)", (folder / "sas_plan").read_text())[1])


FORMATS = [
    ("ilp", "model.mps", by_highs),
    ("ilp", "model.LP", by_highs),
    ("cpsat", "model.txt", by_cpsat),
    ("cpsat", "model.pb", by_cpsat),
    ("sat", "model.wcnf", by_rc2),
    ("asp", "model.lp", by_clingo),
    ("pddl", "model", by_downward),
]


@pytest.mark.parametrize(("backend", "name", "read"), FORMATS)
@pytest.mark.parametrize("task", ["painter", "tsp", "steiner-tree", "longest-path", "independent-set"])
@pytest.mark.sampled
def test_an_export_has_the_same_optimum(tmp_path, task, backend, name, read):
    problem = PAINTER if task == "painter" else graphsolve.generate(task, 6, seed=1)
    scale = graphsolve.export(problem, backend, tmp_path / name)
    best = solved(problem.anonymous(), "cpsat").objective
    assert float(scale.objective(read((tmp_path / name).rename(tmp_path / name.lower())))) == pytest.approx(
        float(best)
    )


def test_cnf_is_satisfiable_exactly_when_there_is_a_solution(tmp_path):
    triangles = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (0, 3), (1, 4)]
    petersen = [(at, (at + 1) % 5) for at in range(5)] + [(at, at + 5) for at in range(5)]
    petersen += [(5 + at, 5 + (at + 2) % 5) for at in range(5)]
    for edges, has_cycle in ((triangles, True), (petersen, False)):
        assert graphsolve.export(graphsolve.HamiltonianCycle(edges), "sat", tmp_path / "model.cnf") is None
        with Solver(bootstrap_with=CNF(from_file=str(tmp_path / "model.cnf"))) as solver:
            assert solver.solve() == has_cycle


def test_a_planners_plan_for_the_literal_domain_is_accepted(tmp_path):
    problem = small_problem(2, 4, "sparse")
    graphsolve.export(problem, "pddl", tmp_path, literal=True)
    assert by_downward(tmp_path) == optimum(problem)
    assert "(move painter0 room" in (tmp_path / "sas_plan").read_text()
    assert graphsolve.verify(problem, graphsolve.read_solution(tmp_path / "sas_plan", problem))


def test_the_validator_judges_our_plans_on_the_literal_domain(tmp_path):
    graphsolve.export(PAINTER, "pddl", tmp_path, literal=True)
    reader = PDDLReader()
    task = reader.parse_problem(str(tmp_path / "domain.pddl"), str(tmp_path / "problem.pddl"))
    text = "\n".join(f"({line})" for line in str(solved(PAINTER, "ilp").best).lower().splitlines())
    for plan, status in ((text, "VALID"), (re.sub(r"color\d", "color0", text), "INVALID")):
        assert (
            SequentialPlanValidator().validate(task, reader.parse_plan_string(task, plan)).status.name
            == status
        )


@pytest.mark.parametrize(
    ("problem", "backend", "name", "literal", "message"),
    [
        (PAINTER, "auto", "model", False, "the back ends are"),
        (PAINTER, "sat", "model", True, "no literal model for back end sat"),
        (PAINTER, "sat", "missing/model", False, "cannot write"),
        (PAINTER, "pddl", "missing/model", False, "cannot make a folder"),
        (infeasible_problems()[0], "ilp", "model", False, "disconnected"),
    ],
)
def test_a_refused_export_writes_nothing(tmp_path, problem, backend, name, literal, message):
    with pytest.raises(graphsolve.InputError, match=message):
        graphsolve.export(problem, backend, tmp_path / name, literal=literal)
    assert not list(tmp_path.iterdir())


def test_the_command_says_what_the_cost_means(tmp_path):
    (tmp_path / "rooms.txt").write_text("nodes 2\nstart-node 0\nsource-node 0\ne 0 1\n")
    arguments = ["export", str(tmp_path / "rooms.txt"), "--backend", "asp", "-o", str(tmp_path / "model.lp")]
    formula = CliRunner().invoke(group, arguments).stderr.split(": ")[-1]
    assert formula == "objective = 4.5 + 0.5 * cost\n"
    assert (tmp_path / "model.lp").read_text().startswith(f"% {formula}")
    assert by_clingo(tmp_path / "model.lp") == 1


def test_tasks_lists_every_task_and_back_end():
    listing = json.loads(CliRunner().invoke(group, ["tasks", "--json"]).stdout)
    assert (list(listing["tasks"])[: len(TASKS)], tuple(listing["backends"])) == (list(TASKS), SOLVERS)
    assert "tsplib" in listing["tasks"]["tsp"]["formats"]
    text = CliRunner().invoke(group, ["tasks"]).stdout
    assert f"clingo {clingo.__version__}" in text
    assert "--set max_distance" in text
