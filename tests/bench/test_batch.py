"""What a batch runs, stores and repeats."""

import hashlib
import json
import shutil

import pytest

import graphsolve
from graphsolve import InputError, bench, parallel
from tests.bench.helpers import STORED, lines, write_hard, write_path, write_paths


def test_a_row_holds_the_json_record_and_names_a_solution_that_verifies(tmp_path):
    file = write_path(tmp_path / "a.json", 7)
    (row,) = bench.run(file, tmp_path / "out", threads=1)
    problem = graphsolve.read(file)
    record = graphsolve.solve(problem).to_json()
    assert [row] == lines(tmp_path / "out")
    assert row.keys() >= record.keys()
    assert all(row[key] == record[key] for key in record.keys() - {"seconds", "solution"})
    assert (row["format_version"], row["status"], row["objective"]) == (1, "optimal", 7)
    assert row["sha256"] == hashlib.sha256(file.read_bytes()).hexdigest()
    assert row["trace"][-1][1:3] == [7, 7]
    assert row["peak_memory"] > 1
    assert row["versions"]["graphsolve"] == graphsolve.__version__
    solution = graphsolve.read_solution(tmp_path / "out" / row["solution"], problem)
    assert graphsolve.verify(problem, solution).objective == 7


@pytest.mark.slow
def test_only_a_changed_file_or_setting_is_a_new_run(tmp_path):
    problems, out = write_paths(tmp_path / "in", 2), tmp_path / "out"

    def added(**options):
        before = len(lines(out))
        bench.run(problems, out, **{"time_limit": 30} | options)
        return len(lines(out)) - before

    assert added() == 2
    assert added() == added(time_limit=30.0) == added(task="Shortest Path") == 0
    assert added(seeds=[0, 1]) == added(time_limit=31) == added(parameters={"target": "b"}) == 2
    write_path(problems / "p001.json", 50)
    assert added() == 1
    assert [row["objective"] for row in bench.load(out) if row["instance"].endswith("1.json")] == [50]
    write_path(problems / "p001.json", 1)
    assert [row["objective"] for row in bench.run(problems, out, time_limit=30)] == [1, 2]
    problems = problems.rename(tmp_path / "moved")
    assert added() == 0


def test_files_with_one_name_or_one_content_are_separate_runs(tmp_path):
    for name, length in (("a/x.json", 3), ("a/y.json", 3), ("b/x.json", 3), ("c/x.json", 4)):
        write_path(tmp_path / "in" / name, length)
    rows = bench.run([tmp_path / "in", tmp_path / "in/a/x.json"], tmp_path / "out")
    assert [row["objective"] for row in rows] == [3, 3, 3, 4]
    assert len({row["solution"] for row in rows}) == len(bench.load(tmp_path / "out")) == 4


def test_stored_results_of_version_1_are_resumed_and_reported(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    rows = bench.run(out / "problems", out, threads=1, seeds=[0, 1])
    assert (out / "results.jsonl").read_bytes() == (STORED / "results.jsonl").read_bytes()
    assert [(row["status"], row["objective"]) for row in rows[::2]] == [
        ("error", None),
        ("infeasible", None),
        ("optimal", 7),
    ]
    problem = graphsolve.read(out / "problems/seven.json")
    assert graphsolve.verify(problem, graphsolve.read_solution(out / rows[-1]["solution"], problem))
    report = bench.report(out)
    assert report.summaries["auto"][:7] == (6, 2, 2, 2, 0, 2, 0)
    assert not report.contradictions


def test_todays_rows_have_every_key_of_version_1(tmp_path):
    for row in bench.run(STORED / "problems", tmp_path):
        assert row.keys() >= lines(STORED)[0].keys()


def test_results_of_a_later_version_are_refused_and_left_alone(tmp_path):
    (tmp_path / "results.jsonl").write_text(text := '{"format_version": 2}\n')
    with pytest.raises(InputError, match="line 1: results of format 2 need a newer graphsolve"):
        bench.run(STORED / "problems", tmp_path)
    assert (tmp_path / "results.jsonl").read_text() == text


@pytest.mark.parametrize("cut", [1, 40])
@pytest.mark.slow
def test_a_half_written_last_line_does_no_harm(tmp_path, cut):
    problems, out = write_paths(tmp_path / "in", 2), tmp_path / "out"
    first = bench.run(problems, out)
    results = out / "results.jsonl"
    results.write_bytes(results.read_bytes()[:-cut])
    kept = first if cut == 1 else first[:1]
    assert bench.load(out) == kept
    bench.run(write_paths(problems, 3), out)
    assert lines(out)[: len(kept)] == kept
    assert [row["objective"] for row in lines(out)] == [1, 2, 3]


def test_a_damaged_line_is_named_and_costs_only_its_own_run(tmp_path):
    first, *rest = (STORED / "results.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "results.jsonl").write_bytes(b"".join([first, b"\0\xff{\n", b"[1]\n", b"\n", *rest]))
    remarks = []
    assert bench.load(tmp_path, remarks.append) == lines(STORED)
    assert [remark.split(", ")[1][:6] for remark in remarks] == ["line 2", "line 3"]


def test_a_broken_file_and_a_timeout_are_rows_and_the_batch_goes_on(tmp_path):
    write_hard(tmp_path / "in/hard.json")
    (tmp_path / "in/broken.json").write_text('{"task": ')
    (tmp_path / "in/dangling.json").symlink_to("nowhere")
    broken, dangling, hard = bench.run(tmp_path / "in", tmp_path / "out", "sat", pure=True, time_limit=1)
    assert (broken["status"], broken["stopped_by"]) == ("error", "bad_input")
    assert "broken.json, line 1" in broken["error"]
    assert "No such file" in dangling["error"]
    assert hard["stopped_by"] == "time_limit"
    assert hard["status"] in ("feasible", "unknown")


def test_a_memory_out_is_a_row(tmp_path):
    file = write_hard(tmp_path / "hard.json")
    (row,) = bench.run(file, tmp_path / "out", "sat", pure=True, time_limit=100, memory_limit=5)
    assert (row["status"], row["stopped_by"]) == ("unknown", "memory_limit")
    assert row["peak_memory"] > 5


def test_retry_repeats_only_the_failures(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "out")
    bench.run(out / "problems", out, threads=1, retry=True)
    assert [row["status"] for row in lines(out)[6:]] == ["error"]
    assert len(bench.load(out)) == 6


def test_a_fresh_run_is_timed_from_before_its_process_starts(tmp_path):
    rows = bench.run(write_paths(tmp_path / "in", 2), tmp_path / "out", fresh=True)
    assert [row["objective"] for row in rows] == [1, 2]
    assert all(0 < row["trace"][0][0] <= row["seconds"] and row["settings"]["fresh"] for row in rows)


def test_pure_applies_to_the_named_back_ends(tmp_path):
    file = write_path(tmp_path / "a.json", 7)
    rows = bench.run(file, tmp_path / "out", ["auto", "asp"], pure=True, time_limit=100)
    assert [(row["settings"]["pure"], row["objective"]) for row in rows] == [(False, 7), (True, 7)]
    assert rows[1]["found_by"] == "asp"


def test_the_table_of_optima_gives_the_task(tmp_path):
    (tmp_path / "a.edges").write_text("a b 2\nb c 3\na c 9\n")
    (tmp_path / "optima.csv").write_text("task,file,optimum\nshortest-path,a.edges,5\n")
    ends = {"source": "a", "target": "c"}
    (row,) = bench.run(tmp_path, tmp_path / "out", optima=tmp_path / "optima.csv", parameters=ends)
    assert (row["task"], row["objective"]) == ("shortest-path", 5)
    (known,) = json.loads((tmp_path / "out/known.json").read_text())["instances"][row["instance_id"]]
    assert known["best"] == known["bound"] == 5


@pytest.mark.parametrize(
    ("given", "shared", "warned"),
    [
        ((None, None), (1, 8), False),
        ((3, None), (3, 2), False),
        ((None, 3), (2, 3), False),
        ((16, None), (16, 1), True),
        ((4, 4), (4, 4), True),
    ],
)
def test_cores_are_oversubscribed_only_on_request(monkeypatch, given, shared, warned):
    monkeypatch.setattr(parallel, "usable_cores", lambda: 8)
    remarks = []
    assert parallel.share_cores(*given, False, remarks.append) == shared
    assert bool(remarks) == warned


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"backends": "gurobi"}, "unknown back end"),
        ({"pure": True}, "pure needs a named back end"),
        ({"planner": "symk"}, "only with back end pddl"),
        ({"jobs": 0}, "1 or more"),
        ({"seeds": []}, "at least one"),
        ({"task": "knapsack"}, "unknown task"),
        ({"time_limit": float("nan")}, "time limit"),
        ({"parameters": {"source": object()}}, "JSON values"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        bench.run(STORED / "problems", tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
