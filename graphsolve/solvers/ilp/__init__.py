"""Integer linear programming: HiGHS, and SCIP for what is left when cuts are needed beyond the root."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import highspy

from graphsolve.encodings.base import ConstraintEncoding
from graphsolve.solvers.ilp import highs
from graphsolve.solvers.ilp.matrix import Program
from graphsolve.solvers.networks import add_flow, with_degrees
from graphsolve.solvers.report import Report


def solve(encoding: ConstraintEncoding[Any], report: Report) -> None:
    """Solve by branch and bound, with circuits, trees and lazy constraints as cuts."""
    model = with_degrees(encoding.model)
    program = Program(model)
    if not (model.circuits or model.trees or model.lazy):
        highs.branch(program, encoding, report)
        return
    rows = highs.cut_root(program, encoding, report)
    if not report.done:
        from graphsolve.solvers.ilp.scip import branch_and_cut

        branch_and_cut(program, rows, encoding, report)


def write(encoding: ConstraintEncoding[Any], path: Path) -> None:
    """Write an MPS or LP file, as the name says. Flows stand in for the cuts."""
    model = with_degrees(encoding.model)
    for network in model.circuits + model.trees:
        add_flow(model, network)
    if highs.load(Program(model), whole=True).writeModel(str(path)) == highspy.HighsStatus.kError:
        raise OSError("HiGHS could not write its model")
