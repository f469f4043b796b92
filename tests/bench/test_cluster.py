"""Batches on a real Dask scheduler and workers, all on the loopback interface."""

import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import graphsolve
from graphsolve import InputError, bench
from graphsolve.envs import write_demonstrations
from tests.bench.helpers import busy_solvers, is_gone, started, wait_for, write_hard, write_paths

dask = pytest.importorskip("dask")

PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SAME = ("id", "instance", "sha256", "settings", "task", "status", "stopped_by", "objective", "bound", "error")


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address and its two workers."""
    contact = tmp_path / "scheduler.json"
    program = [sys.executable, "-m", "dask"]
    with ExitStack() as stack:
        stack.enter_context(
            started(*program, "scheduler", *PRIVATE, "--port", 0, "--scheduler-file", contact)
        )
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        options = [*PRIVATE, "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path / "workers"]
        yield address, [stack.enter_context(started(*program, "worker", address, *options)) for _ in range(2)]


@pytest.mark.slow
def test_a_cluster_gives_the_local_results_although_a_worker_is_killed(tmp_path, cluster):
    address, workers = cluster
    problems = write_paths(tmp_path / "in", 6)
    (problems / "broken.json").write_text("{")
    options = {"backends": "sat", "pure": True, "threads": 1, "time_limit": 60}
    local = bench.run(problems, tmp_path / "local", **options)
    assert [row["objective"] for row in local] == [None, 1, 2, 3, 4, 5, 6]
    hard = write_hard(problems / "slow.json")
    stored = []

    def solving_hard():
        return len(stored) == len(local) and [worker for worker in workers if busy_solvers(worker)]

    with ThreadPoolExecutor(1) as thread:
        batch = thread.submit(
            bench.run,
            problems,
            tmp_path / "remote",
            scheduler=address,
            jobs=2,
            on_progress=lambda progress: progress.row and stored.append(progress.row),
            **options,
        )
        (victim,) = wait_for(solving_hard)
        (survivor,) = set(workers) - {victim}
        # The run moves on without the file, as it must where no file system is shared.
        hard.unlink()
        family = victim.children(recursive=True)
        victim.kill()
        wait_for(lambda: all(map(is_gone, family)), 20)
        # The search would take its whole limit. Without its solver it ends at once, with what it has.
        # The solver's first seconds go into preloading.
        wait_for(lambda: busy_solvers(survivor, 6))[0].kill()
        remote = batch.result()

    moved = remote.pop()
    assert (moved["task"], moved["status"], moved["error"]) == ("coloring", "feasible", None)
    assert [[row[key] for key in SAME] for row in remote] == [[row[key] for key in SAME] for row in local]
    for name in filter(None, (row["solution"] for row in local)):
        assert (tmp_path / "remote" / name).read_text() == (tmp_path / "local" / name).read_text()


def test_a_scheduler_that_does_not_answer_is_a_clear_error(tmp_path):
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            bench.run(write_paths(tmp_path / "in", 1), tmp_path / "out", scheduler=address)


@pytest.mark.slow
def test_labels_come_from_a_cluster_in_order(tmp_path, cluster):
    problems = [graphsolve.generate("tsp", 9, seed) for seed in range(6)]
    results = list(graphsolve.solve_many([*problems, None], scheduler=cluster[0]))
    assert [result.objective for result in results] == [
        *(graphsolve.solve(each).objective for each in problems),
        None,
    ]
    saved = write_demonstrations("SteinerTree-v0", tmp_path / "trees.npz", 3, scheduler=cluster[0])
    assert saved["optimal"].tolist() == [True] * 3
