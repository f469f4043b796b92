"""The report's files, the page in a browser, and the two commands."""
# ruff: noqa: F811

import csv

import pytest

from graphsolve import InputError, bench
from graphsolve.bench.text import csv_table
from tests.bench.helpers import graphsolve, make_row, store, write_paths
from tests.browser import browser, open_page, screen, windows  # noqa: F401

NAMES = [
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    "=1+1",
    "@SUM(A1)",
    "a|b*c* $x$ {{7}}",
    "bad\udcffbyte\x1b[2J",
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [make_row(f"p{size}", "ilp", "optimal", size / 100, size, size) for size in range(1, 601)]
    rows += [make_row(name, "ilp", "error", error=f"</script><i>{name}") for name in NAMES]
    again = [
        make_row("p9", "ilp", "optimal", 10.5, 10, 10),
        make_row("p10", "ilp", "feasible", 10, 2**60 + 1),
    ]
    return bench.report([store(folder / "old", rows), store(folder / "-$\\new<b>$", again)], folder / "both")


@pytest.mark.slow
def test_the_page_answers_the_two_questions_and_shows_its_plots(report, open_page):
    page = open_page(report.page)
    answers = [" ".join(text.split()) for text in page.locator(".answer").all_inner_texts()]
    assert answers == [
        "ilp (-$\\new<b>$) 0 of 2 proved 1 with a solution 2 failures",
        "ilp (old) 600 of 606 proved 600 with a solution 6 failures",
        "virtual best 600 of 606 proved 600 with a solution the best run on each instance",
    ]
    assert "p9: ilp (-$\\new<b>$) claims the optimum 10, but ilp (old) has 9" in page.inner_text(".alarm")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert page.locator(".caveat").count() == 2
    assert (report.page.parent / "plots/cactus.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_the_table_sorts_and_filters(report, open_page):
    page = open_page(report.page)
    names = page.locator("#cases tbody td:first-child")
    best = page.get_by_role("button", name="best")
    best.click()
    assert names.all_inner_texts()[8:11] == ["p9", "p10", "p11"]
    best.click()
    assert names.all_inner_texts()[:2] == ["p600", "p599"]
    assert names.count() == 500
    page.click("#cases-more")
    assert names.count() == 606
    page.select_option("#outcome", "timeout with a solution")
    assert page.locator("#cases tbody td").all_inner_texts()[:4] == [
        "p10",
        "shortest-path",
        "10",
        str(2**60 + 1),
    ]


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """`asp` proves 596 of 600 instances, and fails in four ways on the last ones."""
    folder = tmp_path_factory.mktemp("contest")
    rows = [make_row("p0", each, "infeasible", 1, bound_by=each) for each in ("ilp", "asp")]
    for size in range(1, 600):
        rows.append(make_row(f"p{size}", "ilp", "optimal", 1, size, size, found_by="asp"))
        rows += [make_row(f"p{size}", "asp", "optimal", 2, size, size, found_by="asp")] * (size < 596)
    rows += [
        make_row("p596", "asp", "unknown"),
        make_row("p597", "asp", "feasible", 10, 600, 300),
        make_row("p598", "asp", "unknown", 3, stopped_by="memory_limit"),
        make_row("p599", "asp", "error", 1, error="the weights do not fit in 32 bits"),
    ]
    optima = folder / "optima.csv"
    optima.write_text("file,optimum,best_known\np0,infeasible,\np1,1,\np2,,5\np3,,\n")
    return bench.report(store(folder / "runs", rows), optima=optima)


def column(page, table, number):
    return page.locator(f"{table} tbody td:nth-child({number})").all_inner_texts()


def test_filters_pick_out_a_back_ends_failures_past_the_first_rows(contest, open_page):
    page = open_page(contest.page)
    assert column(page, "#cases", 1)[-1] == "p499"
    page.select_option("#configuration", label="asp")
    page.select_option("#outcome", label="any failure")
    assert column(page, "#cases", 1) == column(page, "#failures", 1) == ["p596", "p597", "p598", "p599"]
    assert column(page, "#failures", 3) == [
        "timeout without a solution",
        "timeout with a solution",
        "out of memory",
        "error",
    ]
    page.select_option("#configuration", label="ilp")
    assert column(page, "#cases", 1) == []
    # The text filter sees only what the rows show.
    page.select_option("#outcome", label="all")
    page.fill("#filter", "asp")
    assert column(page, "#cases", 1) == []
    page.get_by_role("link", name="4 failures").click()
    assert len(column(page, "#cases", 1)) == 4


def test_reasons_are_in_sight_without_a_mouse(contest, open_page):
    page = open_page(contest.page)
    for text in ("the weights do not fit in 32 bits", "no proof within 10 s; gap 50.00%"):
        box = page.locator("#failures").get_by_text(text).bounding_box()
        assert box["x"] + box["width"] <= page.viewport_size["width"]
    page.fill("#filter", "p599")
    page.get_by_role("button", name="p599").press("Enter")
    assert page.locator(".details p").all_inner_texts() == [
        "ilp: optimal; found by asp; bound by dijkstra",
        "asp: error; the weights do not fit in 32 bits; found by dijkstra; bound by dijkstra",
    ]
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_infeasibility_counts_as_a_proof_and_the_page_explains_itself(contest, open_page):
    page = open_page(contest.page)
    ilp = page.locator(".answer").first
    assert " ".join(ilp.inner_text().split()).startswith("ilp 600 of 600 proved 599 optimal, 1 infeasible")
    assert ilp.locator(".bar .optimal").bounding_box() == ilp.locator(".bar").bounding_box()
    assert column(page, ".scores", 4) == ["600", "596", "600"]
    page.select_option("#outcome", label="any proof")
    assert column(page, "#cases", 1)[0] == "p0"
    assert "the best run on each instance" in page.inner_text("dt:text('virtual best') + dd")
    assert "3 of 600 instances, 1 of them only against a range" in page.inner_text("#checked")


@pytest.mark.parametrize("screen", ["desktop"])
def test_names_stay_text_in_the_page(report, open_page):
    page = open_page(report.page)
    page.select_option("#outcome", "error")
    shown = [*NAMES[:-1], "bad\ufffdbyte\ufffd[2J"]
    for table in ("#cases", "#failures"):
        assert sorted(page.locator(f"{table} tbody td:first-child").all_inner_texts()) == sorted(shown)
    assert page.locator("td :not(button)").count() == 0


def test_names_stay_text_in_csv_and_markdown(report):
    for name, rows in (("runs.csv", 608), ("summary.csv", 3)):
        with (report.page.parent / name).open(newline="", encoding="utf-8") as stream:
            table = list(csv.reader(stream))
        assert len(table) == 1 + rows
        assert not [cell for row in table for cell in row if cell.startswith(("=", "+", "-", "@"))]
    markdown = (report.page.parent / "report.md").read_text(encoding="utf-8")
    assert r"| a\|b\*c\* \$x\$ {{7}} |" in markdown
    assert r"| \<img src=x onerror=alert(1)\> |" in markdown


def test_csv_guards_every_start_of_a_cell_and_leaves_numbers():
    assert csv_table(["=a"], [[" +1"], ["x;@y"], ["a-b"], [-1.5]]) == "'=a\n' +1\nx;'@y\na-b\n-1.5\n"


def test_runs_that_all_failed_still_make_a_report(tmp_path):
    rows = [make_row("a", backend, "error", 0.0, task=None, machine=None) for backend in ("ilp", "sat")]
    assert bench.report(store(tmp_path, rows)).summaries["virtual best"].errors == 1


def test_configurations_with_no_instance_in_common_are_reported_with_a_caveat(tmp_path):
    report = bench.report(store(tmp_path, [make_row("a", "ilp", "unknown"), make_row("b", "sat", "unknown")]))
    assert "not all run on the same instances" in report.caveats[0]


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(InputError, match="there is no results"):
        bench.report(tmp_path)
    with pytest.raises(InputError, match="no finished run"):
        bench.report(store(tmp_path, []))


@pytest.mark.slow
def test_a_contradicted_optimum_fails_the_batch_and_every_later_report(tmp_path):
    problems, out, optima = write_paths(tmp_path / "in", 2), tmp_path / "out", tmp_path / "optima.csv"
    optima.write_text("file,optimum\np001.json,1\np002.json,1\n")
    batch = graphsolve("bench", problems, "--seeds", "0-1", "--optima", optima, "--out", out)
    assert batch.returncode == 1
    assert batch.stdout.startswith("auto: 2 of 4 proved, 2 with a solution, 2 WRONG\n")
    assert "[4/4, 0:00:00 left]" in batch.stderr
    assert (
        "CONTRADICTION: p002.json: auto claims the optimum 2, but the table of optima has 1" in batch.stderr
    )
    assert len(bench.report(out).contradictions) == 2
    optima.write_text("file,optimum\nother.json,2\n")
    for command in (["report", out], ["bench", problems, "--out", out]):
        refused = graphsolve(*command, "--optima", optima)
        assert refused.returncode == 2 and "lists none" in refused.stderr
    optima.write_text("file,optimum\np002.json,2\n")
    corrected = graphsolve("report", out, "--optima", optima)
    assert (corrected.returncode, corrected.stdout.split("\n")[0]) == (
        0,
        "auto: 4 of 4 proved, 4 with a solution",
    )
