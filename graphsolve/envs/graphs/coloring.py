"""Colouring the nodes in order. An action is the colour of the current node."""

from typing import Any

import numpy as np

from graphsolve.envs.base import NOTHING_TO_DO
from graphsolve.envs.graphs.base import GraphEnv
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.weights import Mask
from graphsolve.tasks.coloring import Coloring
from graphsolve.tasks.sampler import Sampler
from graphsolve.tasks.solutions import ColorClasses
lazy from graphsolve.scenes.types import Scene


class ColoringEnv(GraphEnv):
    """Columns: colour + 1 (0 for none), current. The mask leaves the used colours that fit, and one new one.

    A new colour earns -1.
    """

    problem_types = (Coloring,)
    rules = "coloring:coloring"
    task_columns = 2
    action_type = "color"
    keys = {str(color + 1): color for color in range(9)}  # noqa: RUF012
    controls = "Press 1 to 9 to colour the ringed node."
    best_is_shortest = True
    _has_position = True

    def _sampler(self) -> Sampler[Coloring]:
        return Coloring.sampler(self._node_range, **self._graph_options)

    def _check(self, problem: Any) -> None:
        if not problem.graph.node_count:
            raise InputError(NOTHING_TO_DO)

    def solution(self) -> Any:
        return self.problem.with_names(ColorClasses.from_colors(self._steps()))

    def remainder(self, effort: Effort) -> Remainder:
        colors = self._taken
        rest = self.problem.changed(precolored=np.column_stack([np.arange(len(colors)), colors]))
        return effort.plan(rest, lambda classes: self._colors_by_first_use(classes)[len(colors) :])

    def _colors_by_first_use(self, classes: ColorClasses) -> list[int]:
        renamed: dict[int, int] = {}
        rows = sorted(self.problem.numbered(classes).tolist())
        return [renamed.setdefault(color, len(renamed)) for _, color in rows]

    def _offered(self) -> Mask:
        current: Mask = np.arange(self._state.nodes) == self._state.here
        return current

    def action_at(self, scene: Scene, x: float, y: float) -> None:
        return None
