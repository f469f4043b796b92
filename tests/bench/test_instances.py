"""Which files a path stands for, and what a table of optima says about them."""

import os

import pytest

from graphsolve import InputError
from graphsolve.bench.instances import find_instances, read_parts
from graphsolve.bench.optima import Known, Optima


@pytest.fixture
def tree(tmp_path, monkeypatch):
    files = {
        "set/a.txt": "",
        "set/b[1].csv": "source,target\n1,2\n",
        "set/reference.csv": "file,copies,lower_bound\na.txt,1,5\n",
        "set/README": "",
        "set/a.plan": "",
        "set/.hidden": "",
        "set/demo/c.txt": "",
        "set/feed/stop_times.txt": "",
        "out/results.jsonl": "",
        "out/runs.csv": "",
        "out/solutions/a.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("given", "found"),
    [
        ("set", ["a.txt", "b[1].csv", "feed"]),
        (".", ["a.txt", "b[1].csv", "feed"]),
        ("set/*.csv", ["b[1].csv"]),
        ("set/**/?.txt", ["a.txt", "c.txt"]),
        ("set/**", ["a.txt", "b[1].csv", "c.txt", "feed"]),
        ("set/b[1].csv", ["b[1].csv"]),
        ("set/README", ["README"]),
    ],
)
def test_paths_stand_for_problems_only(tree, given, found):
    assert [instance.path.name for instance in find_instances([given], print)] == found


def test_what_is_passed_over_is_named(tree):
    remarks = []
    find_instances(["set"], remarks.append)
    assert remarks == ["passed over set/README, set/a.plan, set/reference.csv, set/demo"]


@pytest.mark.parametrize(
    ("given", "message"), [("sett", "no such file"), ("out", "no problem file"), ("pipe", "more than once")]
)
def test_a_path_without_problems_is_refused(tree, given, message):
    os.mkfifo("pipe")
    with pytest.raises(InputError, match=message):
        find_instances(["set", given], print)


def optima(folder, text):
    (folder / "optima.csv").write_bytes(text.encode())
    return Optima(folder / "optima.csv")


@pytest.mark.parametrize(
    "text",
    [
        "file,optimum\nset/a.tsp,14\n",
        "\ufeffFile;Optimum;\r\n\r\nset\\a.tsp; 14.0;\r\n;;\r\n",
        'Known optima, 2026\n\n"optimum"\t"instance"\n"14"\t"a"',
        'file,optimum,source\na.tsp,99,far\n./set/a.tsp,1.4e1,"near, by"\n',
        "```csv\nfile,optimum\nset/a.tsp,14\n```\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert optima(tmp_path, text).about(tmp_path / "set/a.tsp") == [Known(None, 14, 14)]


def test_a_file_may_be_called_like_a_summary(tmp_path):
    assert optima(tmp_path, "file,optimum\n./sum,3\n").about(tmp_path / "sum.txt") == [Known(None, 3, 3)]


def test_a_feed_s_tables_travel_whole_past_the_limit_on_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr("graphsolve.bench.instances.MAX_FILE_BYTES", 3)
    (tmp_path / "stop_times.txt").write_text("long table")
    (tmp_path / "transfers.txt").touch()
    assert list(read_parts(tmp_path).values()) == [b"long table", b""]
    assert list(read_parts(tmp_path / "stop_times.txt").values()) == [b"long"]


def test_a_table_gives_tasks_ranges_and_infeasibility(tmp_path):
    rows = "clique,a,3\nColoring,a,,4,6\n,b,infeasible\n,c,2.25\n,x/d,1\n"
    table = optima(tmp_path, "task,file,optimum,lower_bound,best_known\n" + rows)
    assert table.about(tmp_path / "a") == [Known("clique", 3, 3), Known("coloring", 6, 4)]
    assert table.about(tmp_path / "b") == [Known(infeasible=True)]
    assert table.about(tmp_path / "c") == [Known(None, 2.25, 2.25, rounding=0.005)]
    assert table.about(tmp_path / "y/d") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.tsp,14\n", "expected a header"),
        ("file;optimum\n\na;1,234\n", "line 3: '1,234': expected a number"),
        ("file,optimum\na,1,234\n", "line 2: more fields than the header"),
        ("file,optimum\na,1\na,2\n", "line 3: 'a': this file is listed twice"),
        ("file,optimum\na,1\nb,2\nTotal,3\n", "line 4: 'Total': this looks like a summary"),
        ("optimum,file\n1,a\n1,Average:\n", "line 3: .*summary"),
        ("file,optimum\nse\0t/a,1\n", "line 2: expected a file name"),
        ("file,optimum\na,inf\n", "expected a number"),
        ("file,optimum,task\na,1,knapsack\n", "line 2: unknown task"),
        ("file,lower_bound,upper_bound\na,1,2\n", "two columns"),
    ],
)
def test_an_unclear_table_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        optima(tmp_path, text)


def test_the_public_tables_are_read(data):
    assert Optima(data / "optima.csv").about(data / "tsplib/burma14.tsp") == [Known("tsp", 3323, 3323)]
    tiny = data / "painter-extra/tiny"
    assert Optima(tiny / "optima.csv").about(tiny / "tiny-05.txt") == [Known(None, 14, 14)]
    painter = data / "painter"
    assert Optima(painter / "reference.csv").about(painter / "prob-010-18-4-4.txt") == [Known(None, 78, 77)]
    assert len(find_instances([painter], print)) == 107
