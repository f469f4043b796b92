"""The tables and sentences of a report, whatever they are then written as."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graphsolve.bench.comparison import FACETS, Case, Comparison, variant_meanings
from graphsolve.bench.runs import Row
from graphsolve.bench.scores import FAILURES, Attempt, Summary
from graphsolve.bench.text import Cell, cause, cell_text, outcome, printable, statistics
from graphsolve.wording import counted

_RUN_KEYS = ("stopped_by", "objective", "bound", "gap", "seconds", "found_by", "bound_by", "peak_memory")


class Table(NamedTuple):
    """A header and rows of cells."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def answer(summary: Summary) -> str:
    """Say how many runs ended with a proof, and how many with a solution."""
    kinds = f" ({summary.optimal} optimal, {summary.infeasible} infeasible)" if summary.infeasible else ""
    rest = {"with an error": summary.errors, "WRONG": summary.wrong}
    counts = [f"{summary.proved} of {summary.runs} proved{kinds}", f"{summary.solved} with a solution"]
    return ", ".join([*counts, *(f"{count} {what}" for what, count in rest.items() if count)])


def checked(comparison: Comparison) -> str:
    """Say how many instances were checked against a table of optima."""
    listed = [each for each in comparison.known if each.infeasible or (each.best, each.bound) != (None, None)]
    ranges = sum(each.best != each.bound for each in listed)
    sentence = (
        f"Checked against known optima: {len(listed):,} of {counted(len(comparison.known), 'instance')}"
    )
    if ranges:
        sentence += f", {ranges:,} of them only against a range"
    if not listed:
        sentence += " (give a table with --optima)"
    return f"{sentence}. Runs on the same instance are checked against each other."


def summary_table(summaries: Mapping[str, Summary]) -> Table:
    """Return the scores, rounded for reading. Outcomes that never happened get no column."""
    counts = [
        name
        for name in ("runs", "solved", "proved", "optimal", "infeasible", "unknown", "errors", "wrong")
        if name in ("solved", "proved", "optimal")
        or any(getattr(summary, name) for summary in summaries.values())
    ]
    rows = [
        [
            label,
            *(getattr(summary, name) for name in counts),
            f"{summary.par2:.2f}",
            f"{summary.quality:.2f}",
            None if summary.gap is None else f"{summary.gap:.2%}",
        ]
        for label, summary in summaries.items()
    ]
    return Table(["configuration", *counts, "PAR2", "IPC", "gap"], rows)


def task_table(comparison: Comparison) -> Table:
    """Return how many runs of each task were solved and proved, or no rows if there is only one task."""
    tasks = sorted({case.task for case in comparison.cases if case.task})
    rows: list[list[Cell]] = []
    for task in tasks if len(tasks) > 1 else ():
        cases = [case for case in comparison.cases if case.task == task]
        rows.append([task, len(cases)])
        for label in comparison.configurations:
            runs = [case.attempts[label] for case in cases if label in case.attempts]
            rows[-1].append(f"{sum(each.solved for each in runs)} / {sum(each.proved for each in runs)}")
    return Table(["task (solved / proved)", "runs", *comparison.configurations], rows)


def case_table(comparison: Comparison) -> Table:
    """Return one line for each case, and one cell in it for each configuration."""
    labels = comparison.configurations
    rows = [
        [case_name(case, comparison), case.best, *(_brief(case.attempts.get(label)) for label in labels)]
        for case in comparison.cases
    ]
    return Table(["instance", "best", *labels], rows)


def case_name(case: Case, comparison: Comparison) -> str:
    """Name a case, with its seed if seeds vary."""
    return f"{case.name}, seed {case.seed}" if comparison.many_seeds else case.name


def run_table(comparison: Comparison) -> Table:
    """Return one line for each run, unrounded, with a column for each figure of any run's statistics."""
    figures = sorted({name for row in comparison.rows for name in statistics(row)})
    header = [
        "instance",
        "task",
        "seed",
        "configuration",
        "status",
        *_RUN_KEYS,
        "best",
        "par2",
        "quality",
        "cause",
        *figures,
    ]
    rows = [
        [
            *(case.name, case.task, case.seed, label, attempt.status),
            *(attempt.row.get(key) for key in _RUN_KEYS),
            *(case.best, attempt.par2, attempt.quality, attempt.fault or cause(attempt.row)),
            *map(statistics(attempt.row).get, figures),
        ]
        for case in comparison.cases
        for label in comparison.configurations
        if (attempt := case.attempts.get(label))
    ]
    return Table(header, rows)


def failure_table(comparison: Comparison) -> Table:
    """Return the runs that ended without a proof and outside the gap, with the reason."""
    rows = [
        [case_name(case, comparison), label, attempt.outcome, printable(reason(attempt))]
        for case in comparison.cases
        for label, attempt in case.attempts.items()
        if attempt.outcome in FAILURES
    ]
    return Table(["instance", "configuration", "outcome", "reason"], rows)


def reason(attempt: Attempt) -> str:
    """Say why a run ended as it did."""
    row, limit = attempt.row, None
    if attempt.outcome.startswith("timeout"):
        limit = f"no proof within {row['settings']['time_limit']:g} s"
    gap = f"gap {attempt.gap:.2%}" if attempt.gap else None
    return "; ".join(filter(None, [attempt.fault, limit, gap, cause(row)]))


def conditions(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Return the settings, machines and versions behind the rows."""
    settings = [dict.fromkeys(spell(row["settings"][name]) for row in rows) for name, spell in FACETS.items()]
    versions = dict.fromkeys(item for row in rows for item in row["versions"].items())
    variants = [f"{name} = {label}" for name, labels in variant_meanings(rows).items() for label in labels]
    return {
        **({"Variants": variants} if variants else {}),
        "Settings": [text for values in settings for text in values if text],
        "Machines": list(
            dict.fromkeys(
                "{processor} ({usable_cores} cores, {memory} MB, {system})".format_map(row["machine"])
                for row in rows
                if row["machine"]
            )
        ),
        "Versions": [f"{name} {version}" for name, version in versions],
    }


def caveats(comparison: Comparison) -> Iterator[str]:
    """Yield what a reader must know before comparing the scores."""
    if any(len(attempts) < len(comparison.cases) for attempts in comparison.attempts.values()):
        yield "The configurations have not all run on the same instances: each is scored on its own runs."
    overruns = [row["seconds"] - row["settings"]["time_limit"] for row in comparison.rows]
    if late := sum(overrun > 0 for overrun in overruns):
        yield f"Runs that ended past their time limit: {late}, by up to {max(overruns):.2f} s."


def _brief(attempt: Attempt | None) -> str | None:
    if attempt is None:
        return None
    ending = "WRONG" if attempt.fault else outcome(attempt.row)
    objective = "" if attempt.row["objective"] is None else f"{cell_text(attempt.row['objective'])} "
    return f"{objective}{ending}, {attempt.seconds:.2f} s"
