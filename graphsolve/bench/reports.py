"""From stored results to a summary, a page, tables and plots."""

from __future__ import annotations

import base64
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from graphsolve.bench import tables
from graphsolve.bench.batch import require_listed
from graphsolve.bench.comparison import Comparison
from graphsolve.bench.optima import Known, Optima
from graphsolve.bench.runs import Row
from graphsolve.bench.scores import (
    FAILURES,
    OUTCOMES,
    VIRTUAL_BEST,
    Attempt,
    Summary,
    summarise,
    virtual_best,
)
from graphsolve.bench.store import load, load_known
from graphsolve.bench.text import (
    cell_text,
    csv_table,
    markdown_table,
    markdown_text,
    statistics,
)
from graphsolve.errors import InputError
from graphsolve.files import FilePath, write_whole
from graphsolve.logs import listed

if TYPE_CHECKING:
    from graphsolve.bench.plots import Plot

_TERMS = {
    "solved": "The run has a verified solution.",
    "proved": "The run proved its solution optimal, or the instance infeasible.",
    "PAR2": "Mean seconds to a proof. A run without one counts twice its time limit. Lower is better.",
    "IPC": "The sum of each objective's ratio to the best one in these runs or the table of optima.",
    "gap": "The mean distance from objective to bound, over the runs that have both.",
    VIRTUAL_BEST: (
        "Not a solver, but the best run on each instance: the fastest proof, or else the best solution. "
        "Its lead over a configuration is the most that choosing for each instance could gain."
    ),
}


@dataclass(frozen=True)
class BatchReport:
    """The scores by configuration, the results that are contradicted, and where the page is."""

    summaries: dict[str, Summary]
    contradictions: list[str]
    caveats: list[str]
    page: Path


def report(
    folders: FilePath | Iterable[FilePath],
    out: FilePath | None = None,
    *,
    optima: FilePath | None = None,
    notify: Callable[[str], object] = lambda message: None,
) -> BatchReport:
    """Compare the results in the folders, and write the page, tables and plots to `out` or else the first.

    `optima` takes the place of the table that the batches were given.
    """
    from graphsolve.bench import plots

    given = [Path(folders)] if isinstance(folders, str | os.PathLike) else [Path(each) for each in folders]
    distinct = list({folder.resolve(): folder for folder in given}.values())
    short = len({folder.resolve().name for folder in distinct}) == len(distinct)
    rows = {folder.resolve().name if short else str(folder): load(folder, notify) for folder in distinct}
    if not any(rows.values()):
        raise InputError("there is no finished run to report on", ", ".join(map(str, distinct)))
    comparison = Comparison(rows, _known(distinct, [row for part in rows.values() for row in part], optima))
    groups = dict(comparison.attempts)
    if len(groups) > 1:
        groups[VIRTUAL_BEST] = [virtual_best(case.attempts.values()) for case in comparison.cases]
    target = distinct[0] if out is None else Path(out)
    summaries = {label: summarise(attempts) for label, attempts in groups.items()}
    result = BatchReport(
        summaries, comparison.contradictions, [*tables.caveats(comparison)], target / "report.html"
    )

    figures = plots.draw(comparison, groups)
    (target / "plots").mkdir(parents=True, exist_ok=True)
    for plot in figures:
        for extension, content in plot.files.items():
            write_whole(target / "plots" / f"{plot.name}.{extension}", content)
    scores = [[label, *summary] for label, summary in summaries.items()]
    write_whole(target / "summary.csv", csv_table(["configuration", *Summary._fields], scores))
    write_whole(target / "runs.csv", csv_table(*tables.run_table(comparison)))
    by_task = tables.task_table(comparison)
    write_whole(target / "report.md", _markdown(result, comparison, by_task))
    write_whole(result.page, _page(result, comparison, by_task, figures))
    return result


def _known(folders: list[Path], rows: list[Row], optima: FilePath | None) -> dict[str, list[Known]]:
    if optima is None:
        return {instance: known for folder in folders for instance, known in load_known(folder).items()}
    table = Optima(optima)
    paths = {row["instance_id"]: row["path"] for row in rows}
    known = {instance: table.about(Path(path)) for instance, path in paths.items()}
    require_listed(optima, known.values())
    return known


def _terms(result: BatchReport) -> dict[str, str]:
    return {term: text for term, text in _TERMS.items() if term != VIRTUAL_BEST or term in result.summaries}


def _markdown(result: BatchReport, comparison: Comparison, by_task: tables.Table) -> str:
    def bullets(lines: Iterable[str]) -> str:
        return "".join(f"- {markdown_text(line)}\n" for line in lines)

    def table(content: tables.Table) -> str:
        return markdown_table(*content) if content.rows else ""

    answers = bullets(f"{label}: {tables.answer(summary)}" for label, summary in result.summaries.items())
    remarks = bullets(
        [
            *(f"{term}: {meaning}" for term, meaning in _terms(result).items()),
            tables.checked(comparison),
            *result.caveats,
        ]
    )
    conditions = tables.conditions(comparison.rows)
    sections = {
        "Contradictions": bullets(result.contradictions),
        "Summary": f"{answers}\n{table(tables.summary_table(result.summaries))}\n{remarks}",
        "By task": table(by_task),
        "Failures": table(tables.failure_table(comparison)),
        "Instances": table(tables.case_table(comparison)),
        "Conditions": bullets(f"{name}: {', '.join(values)}" for name, values in conditions.items()),
    }
    return "\n".join(
        ["# Benchmark report\n", *(f"## {name}\n\n{text}" for name, text in sections.items() if text)]
    )


def _page(result: BatchReport, comparison: Comparison, by_task: tables.Table, figures: list[Plot]) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("graphsolve.bench"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": cell_text, "base64": lambda data: base64.b64encode(data).decode()}
    labels = comparison.configurations
    happened = {attempt.outcome for attempts in comparison.attempts.values() for attempt in attempts}
    return environment.get_template("report.html").render(
        report=result,
        labels=labels,
        terms=_terms(result),
        checked=tables.checked(comparison),
        outcomes=[outcome for outcome in OUTCOMES if outcome in happened],
        failures=FAILURES,
        failed={
            label: sum(each.outcome in FAILURES for each in comparison.attempts[label]) for label in labels
        },
        summary=tables.summary_table(result.summaries),
        by_task=by_task,
        figures=figures,
        conditions=tables.conditions(comparison.rows),
        cases=[
            [
                tables.case_name(case, comparison),
                case.task,
                cell_text(case.best),
                *map(_cells, map(case.attempts.get, labels)),
            ]
            for case in comparison.cases
        ],
    )


def _cells(attempt: Attempt | None) -> list[object] | None:
    """Return what the page's script shows of a run, in the order of `runOf` in report.js."""
    if attempt is None:
        return None
    row = attempt.row
    credits = [
        f"{what} by {row[key]}"
        for what, key in (("found", "found_by"), ("bound", "bound_by"))
        if row.get(key)
    ]
    work = "; ".join(filter(None, [*credits, listed(statistics(row))]))
    # As text, because a script would round integers past 2^53.
    texts = map(cell_text, (row["objective"], row["bound"], tables.reason(attempt), work))
    return [attempt.status, attempt.outcome, attempt.seconds, *texts]
