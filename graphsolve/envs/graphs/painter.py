"""The painter challenge."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from graphsolve.envs.graphs.base import GraphEnv
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.graph import Graph
from graphsolve.tasks.painter import COLOURS, CONTAINERS, FILL, MOVE, PAINT, Action, Painter, Painting, Plan
lazy from graphsolve.envs.graphs.painter_remainder import finish
lazy from graphsolve.tasks.painter.generator import random_rooms

_FILLS = CONTAINERS * COLOURS
_EDGES_PER_ROOM = 1.3


class PainterEnv(GraphEnv):
    """Columns: here, source, the room's colour, and each container's colour on every row, all one-hot.

    With n rooms, action r < n moves to room r, n + 4c + k fills container c with colour k, and n + 8 + c
    paints from container c. Each earns -1. `max_steps`, by default n(n + 4), truncates the episode, and a
    dead end costs all the steps that were left, so that failing early never pays.
    """

    problem_types = (Painter,)
    rules = "painter:painter"
    task_columns = 2 + COLOURS + _FILLS
    action_type = "painter"
    controls = "Click a ringed room. 1-4 and 5-8 fill the two containers; A and B paint from them."
    best_is_shortest = True
    _extra_actions = _FILLS + CONTAINERS
    _has_position = True

    def __init__(self, *size: Any, n_sources: int = 1, max_steps: int | None = None, **common: Any) -> None:
        self.n_sources = n_sources
        self.max_steps = None if max_steps is None else whole_number(max_steps, "max_steps", 1)
        super().__init__(*size, **common)

    def _sampler(self) -> None:
        rooms, options = self._node_range[0], self._graph_options
        if options.keys() - {"edges"} or rooms != self._node_range[1]:
            raise InputError("the painter draws floor plans of one size; give any others as problem=")
        # Every triangulation has at least this many edges.
        most = 2 * rooms - 3
        edges = options.get("edges", min(most, int(_EDGES_PER_ROOM * rooms)))
        if edges not in range(rooms - 1, most + 1):
            raise InputError(f"a floor plan of {rooms} rooms has {rooms - 1} to {most} edges, not {edges!r}")
        self._supply = partial(_floor_plan, rooms, int(edges), self.n_sources)

    def _graph_of(self, problem: Any) -> Graph:
        return Graph(problem.rooms, *problem.edges.T)

    def _fields(self, problem: Any) -> dict[str, Any]:
        most_steps = self.max_steps or problem.rooms * (problem.rooms + 4)
        return {"source": problem.start, "sites": np.array(problem.sources), "limit": float(most_steps)}

    @property
    def keys(self) -> dict[str, int]:  # type: ignore[override]
        return {key: self.n_nodes + number for number, key in enumerate("12345678ab")}

    @property
    def step_limit(self) -> float:  # type: ignore[override]
        return float(self._state.most_steps)

    def _replayed(self) -> tuple[Painting, list[Action]]:
        painting, actions = Painting(self.problem), []
        for number in self._taken.tolist():
            room, other = painting.room, number - self.n_nodes
            if other < 0:
                actions.append(Action(MOVE, room, number))
            elif other < _FILLS:
                actions.append(Action(FILL, room, *divmod(other, COLOURS)))
            else:
                actions.append(Action(PAINT, room, other - _FILLS, painting.containers[other - _FILLS] or 0))
            painting.apply(*actions[-1])
        return painting, actions

    def solution(self) -> Plan:
        return Plan(self._replayed()[1])

    def remainder(self, effort: Effort) -> Remainder:
        rest, rooms = finish(self._replayed()[0], effort), self.n_nodes
        numbers = [
            {MOVE: target, FILL: rooms + COLOURS * target + colour, PAINT: rooms + _FILLS + target}[kind]
            for kind, _, target, colour, _ in rest.actions
        ]
        return rest._replace(actions=numbers)


def _floor_plan(rooms: int, edges: int, sources: int, rng: Generator) -> Painter:
    return Painter(rooms, *random_rooms(rooms, int(rng.integers(2**63)), {"sources": sources}, edges))
