"""The LP over the trips and rows at hand, in HiGHS."""

from __future__ import annotations

from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_DUAL_SIMPLEX, _PRIMAL_SIMPLEX, _DEVEX = 1, 4, 1
_OPTIONS = {"presolve": "off", "simplex_scale_strategy": 0, "simplex_dual_edge_weight_strategy": _DEVEX}
_TRIP, _CEILING = -1, -2


class Point(NamedTuple):
    """An optimum. Each dual has the sign that its row allows, so that any bound made from them is valid."""

    value: float
    used: Floats
    duals: Floats
    # The duals times the rows' limits. Add the reduced costs of a plan's trips, and its length is no less.
    dual_value: float
    slack: NDArray[np.bool_]
    reduced_costs: Floats


class Relaxation:
    """Minimise the moves.

    One hidden column satisfies every row at the cost `ceiling`, so the LP is always feasible. A soft row has a
    hidden column of its own, whose cost caps the row's dual.
    """

    def __init__(self, ceiling: float) -> None:
        self._highs = highspy.Highs()
        self._highs.silent()
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        self._highs.addCol(ceiling, 0, np.inf, 0, np.empty(0, np.int32), np.empty(0))
        self._lower, self._upper = np.empty(0), np.empty(0)
        # For each of HiGHS's columns: _TRIP, _CEILING, or the soft row that it belongs to.
        self._roles = np.array([_CEILING])
        self._method = _DUAL_SIMPLEX

    def add_rows(
        self, lower: Floats, upper: Floats, coefficients: NDArray[np.int8], cap: float | None = None
    ) -> None:
        """Add rows, given a line of coefficients for each trip. With a cap they are soft, and have one limit."""
        count, first = len(lower), len(self._lower)
        lines = np.zeros((count, len(self._roles)), np.int16)
        lines[:, 0], lines[:, self._roles == _TRIP] = np.where(np.isfinite(lower), lower, upper), coefficients.T
        self._highs.addRows(count, lower, upper, *_sparse(lines))
        self._lower, self._upper = np.append(self._lower, lower), np.append(self._upper, upper)
        if cap is not None:
            each = np.arange(count, dtype=np.int32)
            entries = count, each, each + first, np.where(np.isfinite(lower), 1.0, -1.0)
            self._add(np.full(count, cap), entries, each + first)
        self._method = _DUAL_SIMPLEX

    def add_columns(self, lengths: NDArray[np.int64], coefficients: NDArray[np.int8]) -> None:
        """Add trips, given a line of coefficients for each."""
        self._add(lengths.astype(float), _sparse(coefficients), np.full(len(lengths), _TRIP))
        self._method = _PRIMAL_SIMPLEX

    def harden(self, cap: float) -> bool:
        """Raise the cap of the soft rows that the last optimum breaks, and tell whether there were any."""
        broken = _places((self._roles >= 0) & (np.array(self._highs.getSolution().col_value) > 1e-6))
        self._highs.changeColsCost(len(broken), broken, np.full(len(broken), cap))
        return len(broken) > 0

    def forbid(self, columns: Mask) -> None:
        """Hold trips at 0."""
        places = _places(self._roles == _TRIP)[columns]
        self._highs.changeColsBounds(len(places), places, np.zeros(len(places)), np.zeros(len(places)))
        self._method = _DUAL_SIMPLEX

    def remove(self, rows: Mask, columns: Mask) -> None:
        """Delete slack rows and trips with a reduced cost, which leaves the basis whole."""
        soft, gone = self._roles >= 0, np.zeros(len(self._roles), bool)
        gone[self._roles == _TRIP], gone[soft] = columns, rows[self._roles[soft]]
        self._highs.deleteRows(int(rows.sum()), _places(rows))
        self._highs.deleteCols(int(gone.sum()), _places(gone))
        self._roles = np.where(soft, np.cumsum(~rows)[self._roles.clip(0)] - 1, self._roles)[~gone]
        self._lower, self._upper = self._lower[~rows], self._upper[~rows]

    def save(self) -> tuple[Any, ...]:
        """Return all that `restore` needs."""
        return self._highs.getLp(), self._highs.getBasis(), self._lower, self._upper, self._roles

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Go back to an LP and its basis."""
        model, basis, self._lower, self._upper, self._roles = saved
        self._highs.passModel(model)
        self._highs.setBasis(basis)

    def optimum(self) -> float:
        """Solve, and return the value alone."""
        self._highs.setOptionValue("simplex_strategy", self._method)
        self._highs.run()
        return float(self._highs.getObjectiveValue())

    def solve(self) -> Point:
        """Solve, and return everything."""
        value, solution, trips = self.optimum(), self._highs.getSolution(), self._roles == _TRIP
        duals, activity = np.array(solution.row_dual), np.array(solution.row_value)
        limits = np.where(duals > 0, self._lower, self._upper)
        binding = np.isfinite(limits) & (np.abs(duals) > 1e-9)
        duals[~binding] = 0
        slack = (activity > self._lower + 1e-6) & (activity < self._upper - 1e-6)
        used, reduced_costs = np.array(solution.col_value)[trips], np.array(solution.col_dual)[trips]
        return Point(value, used, duals, float(duals[binding] @ limits[binding]), slack, reduced_costs)

    def _add(self, costs: Floats, entries: tuple[Any, ...], roles: NDArray[Any]) -> None:
        self._highs.addCols(len(costs), costs, np.zeros(len(costs)), np.full(len(costs), np.inf), *entries)
        self._roles = np.append(self._roles, roles)


def _places(mask: Mask) -> NDArray[np.int32]:
    return np.flatnonzero(mask).astype(np.int32)


def _sparse(lines: NDArray[Any]) -> tuple[int, NDArray[np.int32], NDArray[np.int32], Floats]:
    flat = np.flatnonzero(lines != 0)
    starts = np.searchsorted(flat, np.arange(len(lines)) * lines.shape[1]).astype(np.int32)
    return len(flat), starts, (flat % lines.shape[1]).astype(np.int32), lines.ravel()[flat].astype(float)
