import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from PIL import Image

import graphsolve
from graphsolve.cli import simulate, solve
from tests.simulator.helpers import BAD_PLAN, CORRIDOR, CORRIDOR_PLAN, ROOT

PROBLEM = "nodes 3\nstart-node 0\nsource-node 0\ne 0 1\n"
HEADLESS = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "MPLBACKEND"}


@pytest.fixture
def run(tmp_path):
    files = {
        "problem.txt": PROBLEM + "e 1 2\n",
        "apart.txt": PROBLEM,
        "plan.txt": "\n".join(CORRIDOR_PLAN),
        "bad.txt": "\n".join(BAD_PLAN),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def run_command(line, start=(ROOT / "simulate.py",), stderr=subprocess.PIPE):
        command = [sys.executable, *start, *line.split()]
        options = {"cwd": tmp_path, "env": HEADLESS | {"TERM": "xterm"}, "text": True, "timeout": 240}
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=stderr, **options)

    return run_command


def test_a_step_of_a_valid_plan(run, tmp_path):
    done = run("problem.txt plan.txt --step 5 --width 640 -o out.png")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "valid: objective 10\n")
    with Image.open(tmp_path / "out.png") as image:
        assert image.size == (640, 360)


def test_an_invalid_plan_is_drawn_and_exits_1(run, tmp_path):
    done = run("problem.txt bad.txt -o out.html")
    assert done.returncode == 1
    assert "step 8 (line 8): ROOM2 is painted" in done.stderr
    assert "step 8 (line 8): ROOM2 is painted" in (tmp_path / "out.html").read_text()


def test_without_a_solution_it_solves_first(run, tmp_path):
    assert run("problem.txt --time-limit 120 -o out.html").returncode == 0
    assert "Optimal: objective 8, bound 8" in (tmp_path / "out.html").read_text()


def test_it_takes_every_option_of_solve(run, tmp_path):
    flags = [
        {flag for option in each.params for flag in option.opts} for each in (solve.command, simulate.command)
    ]
    assert flags[0] <= flags[1]
    done = run("problem.txt --initial plan.txt --target-objective 10 --threads 1 --json -o out.html")
    assert json.loads(done.stdout)["target_reached"]
    assert f"objective {json.loads(done.stdout)['objective']}, " in (tmp_path / "out.html").read_text()
    assert "--gap has no effect" in run("problem.txt plan.txt --gap 0.1 -o out.html").stderr


def test_an_infeasible_problem_exits_1_and_writes_nothing(run, tmp_path):
    done = run("apart.txt --time-limit 120 -o out.html")
    assert done.returncode == 1
    assert "infeasible" in done.stderr
    assert not (tmp_path / "out.html").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_without_a_display_it_says_what_to_do(run):
    done = run("problem.txt plan.txt")
    assert done.returncode == 2
    assert "Write a file instead: -o plan.html" in done.stderr


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar(run):
    screen, terminal = pty.openpty()
    assert run("problem.txt bad.txt --width 160 -o out.gif", stderr=terminal).returncode == 1
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert b"100%" in shown


@pytest.mark.parametrize("line", ["solve problem.txt --time-limit 120", "verify problem.txt plan.txt"])
def test_solve_and_verify_never_import_matplotlib(run, line):
    done = run(line, start=("-X", "importtime", "-m", "graphsolve"))
    assert done.returncode == 0
    assert "numpy" in done.stderr
    assert "matplotlib" not in done.stderr


def test_the_python_call_solves_first_or_takes_a_dict():
    assert graphsolve.simulate(CORRIDOR, time_limit=120).steps == 8
    assert graphsolve.simulate(CORRIDOR, {"actions": BAD_PLAN}).verdict.step == 8


def test_a_bound_is_shown_only_for_the_problem_that_it_was_proved_for():
    edges = [("a", "b", 1), ("b", "c", 1)]
    problem, other = (graphsolve.ShortestPath(each, "a", "c") for each in (edges, [*edges, ("a", "c", 1)]))
    result = graphsolve.solve(problem)
    assert graphsolve.simulate(problem, result).scene.verdict == "Optimal: objective 2, bound 2"
    assert graphsolve.simulate(other, result).scene.verdict == "Valid, with objective 2"
