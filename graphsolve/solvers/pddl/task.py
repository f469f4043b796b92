"""A planning model as PDDL files, and the way back from a planner's plan."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from unified_planning.io import PDDLWriter
from unified_planning.model import Problem
from unified_planning.model.fluent import get_all_fluent_exp
from unified_planning.model.walkers import Simplifier

from graphsolve.cost_scale import meaning
from graphsolve.encodings.base import PlanningEncoding, Step
from graphsolve.solvers.report import Report

DOMAIN, PROBLEM = "domain.pddl", "problem.pddl"


class _Outline(Problem):  # type: ignore[misc]
    """A task without its initial state, which the writer would simplify and convert atom by atom."""

    def __init__(self, task: Problem) -> None:
        self.__dict__ = dict(vars(task))
        self._kind = task.kind

    @property
    def kind(self) -> Any:
        return self._kind

    @property
    def initial_values(self) -> dict[Any, Any]:
        return {}


def _initial_state(task: Problem, writer: PDDLWriter) -> Iterator[str]:
    """Spell the facts that hold at first. `task.initial_values` would try every tuple of objects."""
    values = {
        atom: default
        for fluent, default in task.fluents_defaults.items()
        if not default.is_false()
        for atom in get_all_fluent_exp(task, fluent)
    } | task.explicit_initial_values
    name_of = cache(lambda term: writer.get_pddl_name(term.object()))
    for atom, value in values.items():
        if not value.is_false():
            fact = f"({' '.join([writer.get_pddl_name(atom.fluent()), *map(name_of, atom.args)])})"
            yield fact if value.is_true() else f"(= {fact} {value.constant_value()})"


class WrittenTask:
    """The files `DOMAIN` and `PROBLEM` in a folder."""

    def __init__(self, encoding: PlanningEncoding[Any], folder: Path) -> None:
        self.encoding, self.folder = encoding, folder
        # LAMA and A* find plans side by side, and unified-planning's walkers are not safe in threads.
        self._lock = Lock()
        self._writer = PDDLWriter(_Outline(encoding.task))
        self._writer.write_domain(str(folder / DOMAIN))
        head, opening, rest = self._writer.get_problem().partition("(:init")
        state = "".join(f"\n  {fact}" for fact in _initial_state(encoding.task, self._writer))
        comments = "".join(f"; {line}\n" for line in (meaning(encoding.scale), *encoding.comments))
        (folder / PROBLEM).write_text(f"{comments}{head}{opening}{state}{rest}", encoding="utf-8")

    def read_plan(self, text: str) -> list[Step]:
        """Read a plan, and give its actions and objects their names in the model."""
        steps = []
        for inside in re.findall(r"^[^;(\n]*\((.*?)\)", text.lower(), re.MULTILINE):
            action, *arguments = (self._writer.get_item_named(word).name for word in inside.split())
            steps.append(Step(action, tuple(arguments)))
        return steps

    def offer(self, steps: Sequence[Step], report: Report) -> None:
        """Report a plan, at the cost that the model gives it."""
        with self._lock:
            cost = self._cost(steps)
        report.found(self.encoding.decode(steps), cost)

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
