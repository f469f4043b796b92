import os
import zlib
from pathlib import Path

import pytest

from graphsolve.parallel.processes import SPARES
from graphsolve.runner.supervisor import Supervisor
from tests.runner.sandbox import Sandbox


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A checksum picks the cases of a sampled test, as a stride could miss a whole back end."""
    for item in items:
        if item.get_closest_marker("sampled") and zlib.crc32(item.name.encode()) % 3:
            item.add_marker(pytest.mark.slow)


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
    seen, note = [], Supervisor._note

    def record(supervisor, job, failure, what_happened):
        if failure == "crash":
            seen.append(f"{job.name} {what_happened}")
        note(supervisor, job, failure, what_happened)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Supervisor, "_note", record)
        yield seen
    assert not seen


@pytest.fixture(autouse=True)
def no_spare_processes():
    """Tests that look for a batch's processes must not find those of an earlier test."""
    yield
    SPARES.close()


@pytest.fixture
def sandbox(tmp_path):
    """A place to run commands in, which fails the test if they leave a process or a temporary file."""
    box = Sandbox(tmp_path)
    yield box
    box.close()
