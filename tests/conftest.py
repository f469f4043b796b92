import os
from pathlib import Path

import pytest

from graphsolve.runner.team import Team
from tests.runner.sandbox import Sandbox


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark instances."""
    folder = os.environ.get("GRAPHSOLVE_DATA")
    if not folder:
        pytest.skip("GRAPHSOLVE_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def crashes():
    """A run survives a crashed job, so a test could too. One that expects a crash takes it off this list."""
    seen, note = [], Team._note

    def record(team, job, setback, what_happened):
        if setback == "crash":
            seen.append(f"{job.name} {what_happened}")
        note(team, job, setback, what_happened)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Team, "_note", record)
        yield seen
    assert not seen


@pytest.fixture
def sandbox(tmp_path):
    """A place to run commands in, which fails the test if they leave a process or a temporary file."""
    box = Sandbox(tmp_path)
    yield box
    box.close()
