"""Scores against figures worked out on paper, and claims against each other."""

import numpy as np
import pytest

from graphsolve import bench
from graphsolve.bench.comparison import Comparison
from graphsolve.bench.optima import Known
from graphsolve.bench.plots import convergence
from graphsolve.bench.scores import Attempt, summarise
from tests.bench.helpers import make_row, store


def test_par2_ipc_and_the_virtual_best_match_the_paper(tmp_path):
    """At a limit of 10 s, a run without a proof costs 20. `big` is maximised, and `open` is known to have 40.

    instance  best   ilp             sat
    small     10     2 s, 1          20, 10/20
    big       8      20, 6/8         4 s, 1
    open      40     20, 40/50       20, 0
    zero      0      1 s, 1          20, 0 (error)
    none             3 s, 0          1 s, 0
    sum              46 s, 3.55      65 s, 1.5        best of each: 2 + 4 + 20 + 1 + 1 = 28 s, 3.8
    """
    rows = [
        make_row("small", "ilp", "optimal", 2, 10, 10),
        make_row("small", "sat", "feasible", 10, 20, 5),
        make_row("big", "ilp", "feasible", 10, 6, 12, maximise=True),
        make_row("big", "sat", "optimal", 4, 8, 8, maximise=True),
        make_row("open", "ilp", "feasible", 9, 50),
        make_row("open", "sat", "unknown"),
        make_row("zero", "ilp", "optimal", 1, 0, 0),
        make_row("zero", "sat", "error", 0.1),
        make_row("none", "ilp", "infeasible", 3),
        make_row("none", "sat", "infeasible", 1),
    ]
    (tmp_path / "optima.csv").write_text("file,optimum\nopen,40\n")
    report = bench.report(store(tmp_path, rows), optima=tmp_path / "optima.csv")
    assert report.summaries == {
        "ilp": pytest.approx((5, 4, 2, 1, 0, 0, 0, 46 / 5, 3.55, 0.5 / 3)),
        "sat": pytest.approx((5, 2, 1, 1, 1, 1, 0, 65 / 5, 1.5, 0.75 / 2)),
        "virtual best": pytest.approx((5, 4, 3, 1, 0, 0, 0, 28 / 5, 3.8, 0)),
    }
    assert report.contradictions == report.caveats == []
    assert (
        "| ilp | 5 | 4 | 3 | 2 | 1 | 0 | 0 | 9.20 | 3.55 | 16.67% |" in (tmp_path / "report.md").read_text()
    )


def test_convergence_averages_the_traces():
    trace = [[0.5, None, 2, "a"], [1, 20, 2, "a"], [3, 10, 5, "a"], [7, 10, 10, "a"]]
    attempts = [
        Attempt(make_row("a", "ilp", "optimal", 7, 10, 10, trace=trace), 10, None),
        Attempt(make_row("b", "ilp", "infeasible", 4), None, None),
    ]
    quality, gap = convergence(attempts, np.array([0.7, 1, 3.5, 5, 8]))
    assert quality == pytest.approx([0, 0.25, 0.5, 0.5, 0.5])
    assert gap == pytest.approx([1, 0.95, 0.75, 0.25, 0])


@pytest.mark.parametrize(
    ("runs", "known", "maximise", "wrong"),
    [
        ([("optimal", 10, 10), ("optimal", 9, 9)], Known(), False, [0]),
        ([("optimal", 10, 10), ("optimal", 9, 9)], Known(), True, [1]),
        ([("unknown", None, 10), ("feasible", 9, None)], Known(), False, [0]),
        ([("infeasible", None, None), ("feasible", 9, 2)], Known(), False, [0]),
        ([("feasible", 12, 9), ("feasible", 9, 2)], Known(None, 9, 9), False, []),
        ([("optimal", 10, 10), ("feasible", 10, 8)], Known(None, 9, 9), False, [0]),
        ([("feasible", 8, 1), ("feasible", 9, 1)], Known(None, 9, 9), False, [0]),
        ([("feasible", 10, 20), ("feasible", 8, 20)], Known(None, 9, 9), True, [0]),
        ([("optimal", 8, 8)], Known(None, 9, 7), False, []),
        ([("infeasible", None, None)], Known(None, 0, 0), False, [0]),
        ([("infeasible", None, None), ("feasible", 0, None)], Known(infeasible=True), False, [0, 1]),
        ([("optimal", 10**12 + 1, 10**12 + 1)], Known(None, 10**12, 10**12), False, [0]),
        ([("optimal", 0.3, 0.3), ("optimal", 0.1 + 0.2, 0.1 + 0.2)], Known(), False, []),
        ([("optimal", 1.41421, 1.41421)], Known(None, 1.41, 1.41, rounding=0.005), False, []),
    ],
)
def test_a_refuted_run_is_wrong_and_earns_nothing(runs, known, maximise, wrong):
    labels = ["ilp", "sat"][: len(runs)]
    rows = [
        make_row("a", label, status, 1, *figures, maximise=maximise)
        for label, (status, *figures) in zip(labels, runs, strict=True)
    ]
    comparison = Comparison({"out": rows}, {"a": [known]})
    assert [line.split()[1] for line in comparison.contradictions] == [labels[place] for place in wrong]
    for place in wrong:
        assert summarise(comparison.attempts[labels[place]]) == (1, 0, 0, 0, 0, 0, 1, 20, 0, None)


def test_a_run_that_contradicts_itself_is_flagged():
    row = make_row("a", "ilp", "error", stopped_by="contradiction", error="ilp claimed the bound 5")
    assert Comparison({"out": [row]}, {}).contradictions == [
        "a: ilp contradicts itself: ilp claimed the bound 5"
    ]


def test_one_file_under_two_tasks_is_two_problems():
    rows = [
        make_row("a", "ilp", "optimal", 1, size, size, task=task)
        for task, size in (("clique", 3), ("mst", 9))
    ]
    rows[0]["settings"]["task"] = "clique"
    unread = make_row("a", "sat", "unknown", task=None)
    comparison = Comparison({"out": [*rows, unread]}, {"a": [Known("mst", 9, 9)]})
    assert [(case.name, [*case.attempts]) for case in comparison.cases] == [
        ("a (clique)", ["ilp"]),
        ("a (mst)", ["ilp", "sat"]),
    ]
    assert not comparison.contradictions


def test_configurations_are_named_by_what_differs():
    def labels(**folders):
        return Comparison(folders, {}).configurations

    def row(name="a", **settings):
        return make_row(name, "sat", "unknown", settings=settings)

    assert labels(one=[row(), row(seed=1)], two=[row("b")]) == ["sat"]
    assert labels(one=[row(pure=True), row(time_limit=5.0), row()]) == [
        "sat, 5 s",
        "sat, 10 s",
        "sat pure, 10 s",
    ]
    assert labels(before=[row()], after=[row()]) == ["sat (after)", "sat (before)"]
