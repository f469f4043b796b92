"""HiGHS: whole programs, and the root relaxation of those that need cuts."""

from __future__ import annotations

from typing import Any

import highspy
import numpy as np

from graphsolve.encodings.base import ConstraintEncoding
from graphsolve.solvers.highs_calls import NO_SOLUTION, STATUS, add_rows, configure, run, with_columns
from graphsolve.solvers.ilp.matrix import Matrix, Program, Root
from graphsolve.solvers.linear import hinted
from graphsolve.solvers.report import Report

# Cutting ends once this many rounds in a row have raised the bound by next to nothing.
_STALLED_ROUNDS = 15


def load(program: Program, *, whole: bool) -> Any:
    """Return a silent solver that holds the program, or its relaxation."""
    highs, size = with_columns(program.costs, program.lower, program.upper), len(program.costs)
    highs.changeObjectiveOffset(program.constant)
    if whole:
        highs.changeColsIntegrality(size, np.arange(size, dtype=np.int32), np.ones(size, np.uint8))
    _add_rows(highs, program.matrix)
    return highs


def branch(program: Program, encoding: ConstraintEncoding[Any], report: Report) -> None:
    """Solve a program that needs no cuts of ours."""
    highs = load(program, whole=True)
    variables, values = hinted(encoding, report.search.best)
    options: dict[str, Any] = {"mip_rel_gap": 0.0, "mip_feasibility_tolerance": program.tolerance}
    if report.cutoff is not None:
        # The hint stays feasible, so that HiGHS's neighbourhood searches can start from it.
        options["objective_bound"] = report.cutoff + bool(len(variables)) + 0.5
    _configure(highs, report, {**options, **report.options})
    if len(variables):
        highs.setSolution(len(variables), variables.astype(np.int32), values.astype(float))

    def consider(point: Any) -> None:
        program.examine(np.rint(point), encoding, report)

    def poll(event: Any) -> None:
        # An infinite bound is HiGHS's way to say that it has none yet, or that the search is over.
        report.float_bound(event.data_out.mip_dual_bound)
        event.interrupt(report.done)

    highs.cbMipImprovingSolution.subscribe(lambda event: consider(event.data_out.mip_solution))
    highs.cbMipInterrupt.subscribe(poll)
    status = run(highs, report.search.time_left)
    if highs.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible:
        consider(highs.getSolution().col_value)
    if status == STATUS.kOptimal or status in NO_SOLUTION:
        report.exhausted()


def cut_root(program: Program, encoding: ConstraintEncoding[Any], report: Report) -> Root:
    """Tighten the relaxation with cuts, and keep those that bind."""
    highs = load(program, whole=False)
    _configure(highs, report, {})
    highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(report.done))
    own_rows, best, stalled = len(program.matrix), -np.inf, 0
    value, reduced_costs = 0.0, np.zeros(len(program.costs))
    while not report.done:
        status = run(highs, report.search.time_left)
        if status in NO_SOLUTION:
            report.exhausted()
        if status != STATUS.kOptimal:
            break
        value, solution = highs.getObjectiveValue(), highs.getSolution()
        reduced_costs = np.array(solution.col_dual)
        report.float_bound(value)
        cuts = program.examine(np.array(solution.col_value), encoding, report)
        stalled = 0 if value > best + 1e-5 * abs(value) else stalled + 1
        best = max(best, value)
        finished = not len(cuts) or stalled >= _STALLED_ROUNDS
        if finished or (not stalled and highs.getNumRow() > 2 * own_rows):
            statuses = highs.getBasis().row_status[own_rows:]
            slack = own_rows + np.flatnonzero([each == highspy.HighsBasisStatus.kBasic for each in statuses])
            highs.deleteRows(len(slack), slack.astype(np.int32))
        _add_rows(highs, cuts)
        if finished:
            break
    highs.ensureRowwise()
    lp = highs.getLp()
    parts = lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_, lp.row_lower_, lp.row_upper_
    return Root(Matrix(*map(np.array, parts)), value, reduced_costs)


def _configure(highs: Any, report: Report, options: dict[str, Any]) -> None:
    configure(highs, report.settings.threads, {"random_seed": report.settings.seed, **options})


def _add_rows(highs: Any, rows: Matrix) -> None:
    add_rows(highs, rows.lower, rows.upper, rows.starts[:-1], rows.columns, rows.coefficients)
