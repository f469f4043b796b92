import json
import os
import pty
import re
from contextlib import suppress

import pytest

from graphsolve.cli import COMMANDS
from graphsolve.lazy import load
from tests.runner.jobs import PROBLEM
from tests.runner.sandbox import EXAMPLES, ROOT

PATH = EXAMPLES / "shortest-path.json"
PATIENT = "--time-limit", 100


def test_a_solution_goes_to_standard_output_and_verifies(sandbox):
    solved = sandbox.run("solve", PATH, *PATIENT)
    assert (solved.returncode, solved.stderr.split(" (")[0]) == (0, "optimal: objective 1.4")
    assert sandbox.run("verify", PATH, "-", given=solved.stdout).returncode == 0
    assert sandbox.run("verify", PATH, "-", given='{"path": [11, 8]}').returncode == 1


def test_json_has_the_documented_keys_and_the_file_has_the_solution(sandbox):
    record = json.loads(sandbox.run("solve", PATH, "--json", "-o", "answer", *PATIENT).stdout)
    section = (ROOT / "docs/usage.md").read_text().partition("## The result")[2].partition("\n## ")[0]
    documented = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", section, re.MULTILINE)))
    assert sorted(record) == sorted(documented)
    assert (record["status"], record["objective"], record["bound"], record["gap"]) == ("optimal", 1.4, 1.4, 0)
    assert json.loads((sandbox.folder / "answer").read_text()) == record["solution"]


@pytest.mark.parametrize(
    ("script", "options", "status", "words"),
    [
        ("find bound hang", ["--gap", 0.5], 0, "gap reached"),
        ("find die", [], 0, "signal 9"),
        ("deny", [], 1, "infeasible"),
        ("refuse", ["--backend", "asp"], 2, "too large"),
        ("hang", ["--time-limit", 1], 3, "time limit reached"),
        ("swell", ["--memory-limit", 200], 3, "memory limit reached"),
        ("die", [], 4, "signal 9"),
        ("find deny", [], 4, "internal error"),
    ],
)
def test_exit_statuses(sandbox, script, options, status, words):
    ended = sandbox.run(
        "solve", "-", *PATIENT, *options, scripts=[script], given=PROBLEM, crash="die" in script
    )
    assert (ended.returncode, bool(ended.stdout)) == (status, status == 0)
    assert words in ended.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", "missing.txt"], "cannot read"),
        (["solve", PATH, "--gap", 5], "fraction"),
        (["solve", PATH, "--set", "source"], "KEY=VALUE"),
        (["solve", PATH, "-o", "nowhere/answer"], "no folder"),
        (["solve", "own.json", "-o", "./own.json"], "overwrite"),
        (["generate", "chess", "--nodes", 3], "unknown task"),
        (["warm", "chess"], "nothing to compile"),
        (["dance"], "No such command"),
    ],
)
def test_bad_input_has_status_2(sandbox, arguments, words):
    (sandbox.folder / "own.json").write_text(PROBLEM)
    ended = sandbox.run(*arguments)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert words in ended.stderr


def test_a_terminal_shows_the_live_line(sandbox):
    screen, terminal = pty.openpty()
    sandbox.environment["TERM"] = "xterm"
    (sandbox.folder / "p.json").write_text(PROBLEM)
    process = sandbox.start("solve", "p.json", *PATIENT, scripts=["find bound pause solve"], stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    assert json.loads(sandbox.finish(process).stdout) == {"nodes": [0, 2]}
    assert re.search(r"objective 1  bound 2  gap 50.00%  [\d.]+ s left", shown.decode())
    assert "optimal: objective 2" in shown.decode().splitlines()[-1]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(name):
    assert f"graphsolve {name}" in load(f"graphsolve.cli.{name}:command").help.partition("Example")[2]


def test_help_imports_no_large_library(sandbox):
    ended = sandbox.run("solve", "--help", program=["-X", "importtime", "-m", "graphsolve"])
    assert "--time-limit" in ended.stdout
    assert not re.search("numpy|numba|scipy|ortools|rich", ended.stderr)
