"""Branch and cut over a list of trips, for a plan of at most a given number of moves."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsolve.jit import compiled
from graphsolve.encodings.painter.trips.columns import DESTINATION, LENGTH, ORIGIN, Rows, Trips
from graphsolve.encodings.painter.trips.cuts import broken_cuts
from graphsolve.strategies.painter.exact.features import Feature, fractional_features
from graphsolve.encodings.painter.trips.model import TripModel
from graphsolve.encodings.painter.trips.ordering import broken_orders
from graphsolve.encodings.painter.trips.sequencing import culprits, in_walking_order
from graphsolve.strategies.painter.exact.root import Root
from graphsolve.strategies.painter.exact.relaxation import Point, Relaxation

Mask = NDArray[np.bool_]

_MARGIN = 1e-4
_NEGATIVE = -1e-7
_COLUMNS_PER_ROUND = 200
import os
K = dict(rounds=3, gain=0.03, strong=6, cuts=30, src=3.0, prec=1)
K.update(eval("dict(%s)" % os.environ.get("K", "")))


class Limit(NamedTuple):
    """So many of the chosen trips are made."""

    chosen: Mask
    lower: float
    upper: float


@dataclass
class _Node:
    """The trips that may still be used, a line of coefficients for each, and which of them the LP holds."""

    trips: Trips
    matrix: NDArray[np.int8]
    allowed: Mask
    in_lp: NDArray[np.intp]
    # The rows that must stay even while they are slack.
    is_branch: Mask


class TreeSearch:
    """Depth-first search. What it learns about branching carries over from one target to the next."""

    def __init__(self, root: Root) -> None:
        self._root, self._model, self.nodes = root, root.model, 0
        self._gains: dict[Feature, tuple[float, float]] = {}
        self.stats = dict(fail=0, lps=0, prec=0)

    def explore(self, trips: Trips, target: int) -> Iterator[list[int] | None]:
        """Yield None for each node, and stop after yielding a walk of at most `target` moves if there is one."""
        self._target, self._lp = target, Relaxation(target + 20.0)
        rows, start = self._root.rows, self._root.trips
        trips = start.plus(trips)
        root = _Node(trips, rows.over(trips), np.ones(trips.size, bool), np.arange(0), np.zeros(rows.size, bool))
        self._lp.add_rows(rows.lower, rows.upper, root.matrix[:0])
        self._add_columns(root, np.arange(start.size))
        self._lp.optimum()
        stack: list[tuple[_Node, Any, list[Limit]]] = [(root, self._lp.save(), [])]
        while stack:
            parent, saved, limits = stack.pop()
            self.nodes += 1
            node = self._child(parent, saved, limits)
            point = self._tighten(node)
            if point is not None:
                columns = np.flatnonzero(point.used > 1e-6)
                used, columns = point.used[columns], node.in_lp[columns]
                if np.abs(used - used.round()).max() < 1e-6:
                    columns = np.repeat(columns, used.round().astype(int))
                    if (ordered := in_walking_order(node.trips.take(columns))) is not None:
                        yield self._model.walk_of(ordered)
                        return
                    self.stats["fail"] += 1
                    saved, children = self._lp.save(), self._exclude(node, columns)
                else:
                    saved = self._lp.save()
                    children = self._divide(node, saved, columns, used, point.value)
                stack += [(node, saved, limits) for limits in reversed(children)]
            yield None

    def _child(self, parent: _Node, saved: Any, limits: list[Limit]) -> _Node:
        node = replace(parent, allowed=parent.allowed.copy())
        self._lp.restore(saved)
        for chosen, lower, upper in limits:
            if upper == 0:
                node.allowed &= ~chosen
                self._lp.forbid(chosen[node.in_lp])
            else:
                self._add_rows(node, chosen[:, None].view(np.int8), np.array([lower]), np.array([upper]), True)
        return node

    def _tighten(self, node: _Node) -> Point | None:
        """Add columns and cuts. Return the optimum and shrink the node, or return None if it holds no plan."""
        values: list[float] = []
        while True:
            point = self._lp.solve()
            self.stats["lps"] += 1
            costs = _reduced_costs(node.trips.fields[:, LENGTH].copy(), node.matrix, point.duals, node.allowed)
            # A plan within the target has at most this many trips.
            room = self._target + _MARGIN - point.dual_value - (self._target + 2) * min(0.0, costs.min())
            if room < 0:
                return None
            costs[node.in_lp] = np.maximum(costs[node.in_lp], 0)
            entering = np.flatnonzero(costs < _NEGATIVE)
            if len(entering):
                self._add_columns(node, entering[np.argsort(costs[entering])[:_COLUMNS_PER_ROUND]])
                continue
            if point.value > self._target + 1:
                raise AssertionError
            point = self._shrink(node, point, costs <= room)
            values.append(point.value)
            fading = len(values) > K["rounds"] and values[-1] - values[-1 - K["rounds"]] < K["gain"] * K["rounds"]
            whole = np.abs(point.used - point.used.round()).max() < 1e-6
            if (fading and not whole) or not self._add_cuts(node, point):
                return point

    def _shrink(self, node: _Node, point: Point, useful: Mask) -> Point:
        """Forget the trips whose reduced cost alone would pass the target, and the slack cuts."""
        idle = np.abs(point.reduced_costs) > np.where(useful[node.in_lp], 1.0, 1e-6)
        self._lp.forbid(~useful[node.in_lp])
        slack = point.slack & ~node.is_branch
        self._lp.remove(slack, idle)
        kept = useful.copy()
        kept[node.in_lp[~idle]] = True
        node.in_lp = (np.cumsum(kept) - 1)[node.in_lp[~idle]]
        node.trips, node.allowed, node.is_branch = node.trips.take(kept), useful[kept], node.is_branch[~slack]
        node.matrix = _submatrix(node.matrix, np.flatnonzero(kept), np.flatnonzero(~slack))
        return point._replace(used=point.used[~idle])

    def _add_cuts(self, node: _Node, point: Point) -> bool:
        chosen = point.used > 1e-6
        trips, used, is_source = node.trips.take(node.in_lp[chosen]), point.used[chosen], self._model.is_source
        cuts = broken_cuts(trips, used, is_source, K["cuts"], self.nodes)
        if cuts.size:
            self._add_rows(node, cuts.over(node.trips), cuts.lower, cuts.upper, False)
        precedences = broken_orders(trips, used, is_source) if K["prec"] and len(self._model.sources) > 1 else []
        if precedences:
            self.stats["prec"] += len(precedences)
            coefficients, lower = zip(*(precedence.over(node.trips) for precedence in precedences), strict=True)
            self._add_rows(node, np.column_stack(coefficients), np.array(lower), np.full(len(precedences), np.inf), False)
        return bool(cuts.size or precedences)

    def _divide(
        self, node: _Node, saved: Any, columns: NDArray[np.intp], used: NDArray[np.float64], value: float
    ) -> list[list[Limit]]:
        """Split on a fractional feature, trying the likeliest few on the LP as it stands."""
        totals = fractional_features(node.trips.take(columns), used)
        if not totals:
            place = np.argmax(np.abs(used - used.round()))
            return _either_side(np.arange(node.trips.size) == columns[place], used[place])

        def score(feature: Feature) -> float:
            below = totals[feature] % 1
            default = K["src"] if feature.is_about_sources else 0.5
            down, up = self._gains.get(feature, (default, default))
            return (down * below + 0.01) * (up * (1 - below) + 0.01)

        room = self._target + _MARGIN - value
        likeliest = sorted(totals, key=score, reverse=True)[: K["strong"]]
        best, best_gains = likeliest[0], (-1.0, 0.0)
        for feature in likeliest:
            chosen, gains = feature.of(node.trips.take(node.in_lp))[:, None].view(np.int8), []
            for ((_, lower, upper),) in _either_side(chosen, totals[feature]):
                self._lp.restore(saved)
                self._lp.add_rows(np.array([lower]), np.array([upper]), chosen)
                gains.append(min(max(0.0, self._lp.optimum() - value), 3.0))
            below = totals[feature] % 1
            self._gains[feature] = gains[0] / below, gains[1] / (1 - below)
            down, up = (min(gain, room + 0.3) + 0.01 for gain in gains)
            if down * up > best_gains[0] * best_gains[1]:
                best, best_gains = feature, (down, up)
            if min(gains) > room:
                break
        sides = _either_side(best.of(node.trips), totals[best])
        return sides if best_gains[0] < best_gains[1] else sides[::-1]

    def _exclude(self, node: _Node, columns: NDArray[np.intp]) -> list[list[Limit]]:
        """Any plan lacks one of these trips that cannot be ordered, or else changes source more often."""
        changes, columns = node.trips.changes_source, culprits(node.trips, columns)
        children, kept = [], []
        for column, times in zip(*np.unique(columns, return_counts=True), strict=True):
            chosen = np.arange(node.trips.size) == column
            children.append([*kept, Limit(chosen, -np.inf, times - 1)])
            kept.append(Limit(chosen, times, np.inf))
        return [*children, [*kept, Limit(changes, changes[columns].sum() + 1, np.inf)]]

    def _add_rows(
        self, node: _Node, matrix: NDArray[np.int8], lower: NDArray[Any], upper: NDArray[Any], is_branch: bool
    ) -> None:
        self._lp.add_rows(lower.astype(float), upper.astype(float), matrix[node.in_lp])
        node.matrix = np.concatenate([node.matrix, matrix], axis=1)
        node.is_branch = np.append(node.is_branch, np.full(len(lower), is_branch))

    def _add_columns(self, node: _Node, columns: NDArray[np.intp]) -> None:
        self._lp.add_columns(node.trips.fields[columns, LENGTH], node.matrix[columns])
        node.in_lp = np.append(node.in_lp, columns)


def _either_side(chosen: Mask, total: float) -> list[list[Limit]]:
    return [[Limit(chosen, -np.inf, math.floor(total))], [Limit(chosen, math.ceil(total), np.inf)]]


@compiled
def _reduced_costs(
    lengths: NDArray[np.int64], matrix: NDArray[np.int8], duals: NDArray[np.float64], allowed: Mask
) -> NDArray[np.float64]:
    costs, binding = np.full(len(lengths), np.inf), np.flatnonzero(duals)
    for trip in range(len(lengths)):
        if allowed[trip]:
            cost = float(lengths[trip])
            for row in binding:
                cost -= duals[row] * matrix[trip, row]
            costs[trip] = cost
    return costs


@compiled
def _submatrix(matrix: NDArray[np.int8], lines: NDArray[np.intp], rows: NDArray[np.intp]) -> NDArray[np.int8]:
    result = np.empty((len(lines), len(rows)), np.int8)
    for line in range(len(lines)):
        for row in range(len(rows)):
            result[line, row] = matrix[lines[line], rows[row]]
    return result
