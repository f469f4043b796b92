"""Batches whose processes are killed, hang or compete."""

import json
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from graphsolve import bench
from graphsolve.parallel import processes
from tests.bench.helpers import (
    COMMAND,
    busy_solvers,
    descendants,
    is_gone,
    lines,
    started,
    wait_for,
    write_hard,
    write_path,
    write_paths,
)


def batch_program(problems, out):
    script = "import sys; from graphsolve import bench; bench.run(*sys.argv[1:], jobs=2, threads=1)"
    return started(sys.executable, "-c", script, problems, out)


@pytest.mark.slow
def test_a_batch_killed_at_random_moments_loses_and_repeats_nothing(tmp_path):
    problems, out = write_paths(tmp_path / "in", 200), tmp_path / "out"
    snapshots = []
    for moment in sorted(random.Random(1).sample(range(150), 4)):
        with batch_program(problems, out):
            wait_for(lambda moment=moment: len(lines(out)) > moment)
        snapshots.append(lines(out))
    bench.run(problems, out, jobs=2, threads=1)
    rows = lines(out)
    assert all(rows[: len(snapshot)] == snapshot for snapshot in snapshots)
    assert sorted(row["objective"] for row in rows) == list(range(1, 201))
    assert all(json.loads((out / row["solution"]).read_text())["path"] == ["a", "b", "c"] for row in rows)


def test_two_batches_in_one_folder_do_each_run_once(tmp_path):
    problems, out = write_paths(tmp_path / "in", 60), tmp_path / "out"
    with batch_program(problems, out) as first, batch_program(problems, out) as second:
        assert first.wait(120) == second.wait(120) == 0
    assert sorted(row["objective"] for row in lines(out)) == list(range(1, 61))


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 130)])
@pytest.mark.slow
def test_a_stopped_batch_stores_no_unfinished_run_and_leaves_no_process(tmp_path, number, status):
    write_path(tmp_path / "in/a.json", 3)
    write_hard(tmp_path / "in/b.json")
    options = ["--backend", "sat", "--pure", "--time-limit", 500, "--jobs", 1, "--threads", 1]
    with started(*COMMAND, "bench", tmp_path / "in", "--out", tmp_path / "out", *options) as batch:
        wait_for(lambda: lines(tmp_path / "out") and busy_solvers(batch))
        family = batch.children(recursive=True)
        batch.send_signal(number)
        assert batch.wait(60) == status
    wait_for(lambda: all(map(is_gone, family)), 20)
    assert [row["objective"] for row in lines(tmp_path / "out")] == [3]


@pytest.mark.parametrize(
    ("number", "limit", "cause", "words"),
    [(signal.SIGKILL, 100, "crash", "ended by signal 9"), (signal.SIGSTOP, 3, "time_limit", "hung")],
)
@pytest.mark.slow
def test_a_run_that_dies_or_hangs_is_one_row(tmp_path, monkeypatch, number, limit, cause, words):
    monkeypatch.setattr(processes, "_GRACE_SECONDS", 0.1)
    write_hard(tmp_path / "in/a.json")
    write_path(tmp_path / "in/b.json", 3)

    def solving():
        runs = descendants(psutil.Process(), "batch_child")
        return [process for process in runs if process.ppid() == psutil.Process().pid and process.children()]

    with ThreadPoolExecutor(1) as thread:
        options = {"pure": True, "time_limit": limit, "jobs": 1, "threads": 1}
        batch = thread.submit(bench.run, tmp_path / "in", tmp_path / "out", "sat", **options)
        wait_for(solving)[0].send_signal(number)
        struck, following = batch.result()
    assert struck["stopped_by"] == cause
    assert words in struck["error"]
    assert following["task"] == "shortest-path"
