"""A reused process loads nothing while its clock runs."""

import json

import pytest

from tests.runner.sandbox import EXAMPLES

# Every Python process notes what it imports, and when.
SPY = """
import os, sys, time

def note(event, arguments):
    if event == "import" and arguments[0].split(".")[0] not in sys.stdlib_module_names:
        with open(os.environ["SANDBOX"] + "/imports", "a") as log:
            print(time.monotonic(), arguments[0], file=log)

sys.addaudithook(note)
"""
SCRIPT = """
import json, time
from contextlib import contextmanager
from graphsolve.runner import batch_child
from graphsolve.settings import Settings

for path in {paths!r}:
    for backend, pure in ("sat", False), ("auto", False), ("ilp", False), ("ilp", True), ("cpsat", True):
        marks = []
        settings = Settings(backend, pure, time_limit=100, threads=2)
        heartbeat = lambda: marks.append(time.monotonic())
        outcome = batch_child.solve_file(path, None, {{}}, settings, heartbeat, None)
        print(json.dumps([marks[-1], time.monotonic(), outcome["status"]]))
"""


@pytest.mark.slow
def test_no_module_is_imported_during_a_timed_run(sandbox):
    (sandbox.folder / "sitecustomize.py").write_text(SPY)
    sandbox.environment["PYTHONPATH"] += f":{sandbox.folder}"
    paths = [str(EXAMPLES / name) for name in ("tsp.json", "drill.tsp", "multicast.json", "clique.json")]
    runs = list(map(json.loads, sandbox.python(SCRIPT.format(paths=paths)).splitlines()))
    imports = [line.split() for line in (sandbox.folder / "imports").read_text().splitlines()]
    assert {status for _, _, status in runs} == {"optimal"}
    assert "highspy" in {name for _, name in imports}
    assert not {name for when, name in imports for start, end, _ in runs if start < float(when) < end}
