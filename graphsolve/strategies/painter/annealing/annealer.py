"""The annealer's schedules: a pass over the whole walk, and passes over small regions."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphsolve.jit import compiled
from graphsolve.strategies.painter.annealing.moves import anneal
from graphsolve.strategies.painter.annealing.order import choose_ways, reorder, survey
from graphsolve.strategies.painter.annealing.relink import finishing_order, relink
from graphsolve.strategies.painter.annealing.state import Floor, new_state
from graphsolve.strategies.painter.annealing.walks import Walk, load, unload
from graphsolve.strategies.painter.repair import repair

_repair = compiled(repair)


class _Schedule(NamedTuple):
    """Proposals for each room or source, and temperatures in moves."""

    effort: int
    hot: float
    cold: float


_FRESH_ORDER = _Schedule(3000, 3.0, 0.3)
_NEARBY_ORDER = _Schedule(200, 1.5, 1.5)
_WHOLE_WALK = _Schedule(0, 0.7, 0.15)
_AFTER_NEW_ORDER = _Schedule(200, 0.6, 0.15)
_REGION = _Schedule(400, 0.7, 0.15)
_REGION_ROOMS, _ROOMS_BESIDE_A_LINK = 50, 8
_SHARE_OF_NEW_ORDERS = 0.6
_REGION_TEMPERATURE = 0.3


class Annealer:
    """Improves the walks of one floor. Every walk begins at the floor's start."""

    def __init__(self, floor: Floor, seed: int) -> None:
        self._floor, self._state = floor, new_state(floor, seed)
        self._atlas = survey(self._state)
        self._paintable = floor.needs_paint & ~floor.is_source
        self._rooms = np.flatnonzero(self._paintable)
        self._random = np.random.default_rng(seed)

    def afresh(self, walk: Walk, effort: int) -> Walk:
        """Choose a new order of the sources, and anneal the whole walk with so many proposals a room."""
        choose_ways(self._state, self._atlas)
        proposals = min(_FRESH_ORDER.effort, 3 * effort) * len(self._atlas.distance)
        trial, _ = self._rearranged(walk, _FRESH_ORDER._replace(effort=proposals), -1)
        return self._annealed(trial, self._rooms, _WHOLE_WALK._replace(effort=effort), walk)

    def refinements(self, walk: Walk) -> Iterator[Walk]:
        """Yield, every few milliseconds and without end, the walk that the search has come to."""
        while True:
            if self._random.random() < _SHARE_OF_NEW_ORDERS or not len(self._rooms):
                trial, touched = self._rearranged(walk, _NEARBY_ORDER, 1)
                touched[self._state["near"][np.flatnonzero(touched), :_ROOMS_BESIDE_A_LINK]] = True
                trial = self._annealed(
                    trial, np.flatnonzero(touched & self._paintable), _AFTER_NEW_ORDER, walk
                )
            else:
                distances = self._state["distance"][self._random.choice(self._rooms), self._rooms]
                region = self._rooms[np.argsort(distances, kind="stable")[:_REGION_ROOMS]]
                trial = self._annealed(self._from_first_source(walk), region, _REGION, walk)
            if len(trial) <= len(walk) - _REGION_TEMPERATURE * math.log(1 - self._random.random()):
                walk = trial
            yield walk

    def _annealed(self, trial: Walk, focus: NDArray[np.intp], schedule: _Schedule, otherwise: Walk) -> Walk:
        if not load(self._state, trial):
            return otherwise
        anneal(self._state, focus, schedule.effort * len(focus), schedule.hot, schedule.cold)
        walk = unload(self._state)
        toward, opening = self._atlas.toward[self._atlas.row[walk[0]]], [self._floor.start]
        while opening[-1] != walk[0]:
            opening.append(toward[opening[-1]])
        return np.concatenate([opening, walk[1:]])

    def _rearranged(self, walk: Walk, schedule: _Schedule, changes: int) -> tuple[Walk, NDArray[np.bool_]]:
        walk = self._from_first_source(walk)
        old = finishing_order(self._state, walk)
        new, touched = old.copy(), np.zeros_like(self._paintable)
        movable = len(old) - (self._floor.end is not None)
        reorder(self._state, self._atlas, new, movable, schedule.effort, changes, schedule.hot, schedule.cold)
        walk = relink(self._state, self._atlas, walk, old, new, touched)
        return _repaired(walk, self._floor.is_source, ~self._paintable), touched

    def _from_first_source(self, walk: Walk) -> Walk:
        return walk[np.argmax(self._floor.is_source[walk]) :]


@compiled
def _repaired(walk: Walk, is_source: NDArray[np.bool_], left: NDArray[np.bool_]) -> Walk:
    return np.array(_repair(walk, is_source, left))  # type: ignore[arg-type]
