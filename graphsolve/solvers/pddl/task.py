"""A planning model as PDDL files, and the way back from a planner's plan."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from unified_planning.io import PDDLWriter
from unified_planning.model import Problem
from unified_planning.model.fluent import get_all_fluent_exp
from unified_planning.model.walkers import Simplifier

from graphsolve.encodings.base import PlanningEncoding, Step
from graphsolve.encodings.scale import meaning
from graphsolve.solvers.report import Report

DOMAIN, PROBLEM = "domain.pddl", "problem.pddl"


class _SparseView(Problem):  # type: ignore[misc]
    """A task for the writer. The usual `initial_values` tries each fluent on every tuple of objects."""

    def __init__(self, task: Problem) -> None:
        self.__dict__ = dict(vars(task))
        self._kind = task.kind

    @property
    def kind(self) -> Any:
        return self._kind

    @property
    def initial_values(self) -> dict[Any, Any]:
        defaults = {
            atom: default
            for fluent, default in self.fluents_defaults.items()
            if not default.is_false()
            for atom in get_all_fluent_exp(self, fluent)
        }
        return {**defaults, **self.explicit_initial_values}


class WrittenTask:
    """The files `DOMAIN` and `PROBLEM` in a folder."""

    def __init__(self, encoding: PlanningEncoding[Any], folder: Path) -> None:
        self.encoding, self.folder = encoding, folder
        self._writer = PDDLWriter(_SparseView(encoding.task))
        self._writer.write_domain(str(folder / DOMAIN))
        (folder / PROBLEM).write_text(
            f"; {meaning(encoding.scale)}\n{self._writer.get_problem()}", encoding="utf-8"
        )

    def read_plan(self, path: Path) -> list[Step]:
        """Read a plan file, and give its actions and objects their names in the model."""
        steps = []
        for inside in re.findall(
            r"^[^;(\n]*\((.*?)\)", path.read_text(encoding="utf-8").lower(), re.MULTILINE
        ):
            action, *arguments = (self._writer.get_item_named(word).name for word in inside.split())
            steps.append(Step(action, tuple(arguments)))
        return steps

    def offer(self, steps: Sequence[Step], report: Report) -> None:
        """Report a plan, at the cost that the model gives it."""
        report.found(self.encoding.decode(steps), self._cost(steps))

    def _cost(self, steps: Sequence[Step]) -> int:
        task = self.encoding.task
        metric = next((each for each in task.quality_metrics if each.is_minimize_action_costs()), None)
        if metric is None:
            return len(steps)
        objects = {each.name: each for each in task.all_objects}
        actions = {each.name: each for each in task.actions}
        simplifier, total = Simplifier(task.environment, task), 0
        for step in steps:
            action = actions[step.action]
            binding = dict(zip(action.parameters, map(objects.get, step.arguments), strict=True))
            total += simplifier.simplify(metric.get_action_cost(action).substitute(binding)).constant_value()
        return int(total)
