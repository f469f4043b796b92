"""Batches that compare options, formulations and back ends from outside."""

import csv

import pytest

from graphsolve import InputError, bench
from graphsolve.bench import Variant
from tests.bench.helpers import lines, make_row, store
from tests.runner.jobs import PROBLEM
from tests.runner.sandbox import EXAMPLES
from tests.solvers.test_options import Enumeration

PLUGIN = """
import graphsolve
from tests.solvers.test_options import Enumeration

class Guests(graphsolve.IndependentSet):
    task = "guests"
"""


@pytest.mark.slow
def test_variants_from_an_installed_package_are_named_in_the_report_and_resume(sandbox):
    (sandbox.folder / "party.py").write_text(PLUGIN)
    (info := sandbox.folder / "party-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: party\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[graphsolve.tasks]\nguests = party:Guests\n[graphsolve.backends]\nenumeration = party:Enumeration\n"
    )
    (sandbox.folder / "feuds.json").write_text('{"task": "guests", "edges": [[0, 1], [1, 2]]}')
    arguments = [
        "bench",
        "feuds.json",
        "--out",
        "out",
        "--pure",
        "--threads",
        1,
        "--jobs",
        1,
        "--time-limit",
        100,
    ]
    arguments += [
        "--backend",
        "enumeration",
        "--variant",
        "hasty: --backend enumeration --solver-option limit=2",
    ]
    ended = sandbox.run(*arguments, "--verbose")
    assert ended.stdout.splitlines()[:2] == [
        "enumeration pure: 1 of 1 proved, 1 with a solution",
        "hasty: 0 of 1 proved, 1 with a solution",
    ]
    assert "[enumeration] enumerating" in ended.stderr
    out = sandbox.folder / "out"
    runs = csv.DictReader((out / "runs.csv").read_text().splitlines())
    assert [run["enumeration.assignments"] for run in runs] == ["8", "2"]
    assert "hasty = enumeration pure limit=2" in (out / "report.md").read_text()
    plain, hasty = (row["settings"] for row in lines(out))
    assert hasty == plain | {"variant": "hasty", "solver_options": {"limit": "2"}}
    assert not plain.keys() & {"variant", "solver_options", "without"}


@pytest.mark.slow
def test_a_batch_takes_a_back_end_object_and_knows_an_option_however_it_is_typed(tmp_path):
    file, settings = tmp_path / "a.json", {"pure": True, "threads": 1, "time_limit": 100}
    file.write_text(PROBLEM)
    rows = bench.run(file, tmp_path, Enumeration(), solver_options={"backwards": True}, **settings)
    assert [(row["backend"], row["status"]) for row in rows] == [("enumeration", "optimal")]
    assert bench.run(file, tmp_path, Enumeration(), solver_options={"backwards": "true"}, **settings) == rows


@pytest.mark.parametrize(
    ("backends", "options", "message"),
    [
        ("auto", {"solver_options": {"phase": 1}}, "named back end"),
        (["sat", "asp"], {"solver_options": {"phase": 1}}, "clingo has no option"),
        ([Variant("a", "sat"), Variant("a", "asp")], {}, "two different configurations"),
        ([Variant("a", "sat", without="cuts")], {}, "without takes a capability"),
    ],
)
def test_a_bad_variant_is_refused_before_anything_runs(tmp_path, backends, options, message):
    with pytest.raises(InputError, match=message):
        bench.run(EXAMPLES / "tsp.json", tmp_path / "out", backends, **options)
    assert not list(tmp_path.iterdir())


def test_a_name_that_has_changed_its_meaning_stays_two_configurations(tmp_path):
    choices = [{"variant": "mine", "without": ["cuts"]}, {"variant": "mine"}, {"solver_options": {"a": "1"}}]
    rows = [make_row("p", "ilp", "optimal", 1, 5, 5, settings) for settings in choices]
    labels = list(bench.report(store(tmp_path, rows)).summaries)
    assert labels[:3] == ["ilp a=1", "mine (ilp without cuts)", "mine (ilp)"]
