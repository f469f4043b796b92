"""From a reduced view of a problem to the solvers and the search."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from graphsolve import solvers
from graphsolve.encodings.base import Encoding
from graphsolve.encodings.scale import Scale
from graphsolve.lazy import load
from graphsolve.search import Search, SubSearch
from graphsolve.solvers.report import Report

_PARADIGMS = {"asp": "asp", "pddl": "planning"}
_QUICK_SECONDS = 0.3


def encoded(family: str, view: object, backend: str) -> Encoding[Any]:
    """Encode a family's view for a back end."""
    build = load(f"graphsolve.encodings.{family}.{_PARADIGMS.get(backend, 'constraints')}:build")
    encoding: Encoding[Any] = build(view, backend)
    return encoding


def solve_view(family: str, view: object, search: Search[Any], backend: str) -> bool:
    """Solve a view with a back end, and tell whether it is proved to hold nothing better."""
    return not search.done and solvers.solve(encoded(family, view, backend), search, backend)


def report_on(scale: Scale, search: Search[Any], method: str) -> Report:
    """Return the link through which a method of our own speaks in a view's costs."""
    return Report(Encoding(scale=scale), search, method)


class Stage(SubSearch[Any]):
    """A part of a search on one thread, which ends early after some seconds or once it is `outdated`."""

    def __init__(
        self, parent: Search[Any], seconds: float | None = None, outdated: Callable[[], bool] = lambda: False
    ) -> None:
        super().__init__(parent, parent.problem, lambda solution: solution, exact=True, seconds=seconds)
        self.settings = replace(parent.settings, threads=1)
        self._outdated = outdated

    @property
    def objective(self) -> Any:
        return self._parent.objective

    @property
    def best(self) -> Any:
        return self._parent.best

    @property
    def done(self) -> bool:
        return super().done or self._outdated()


def quick_try(family: str, view: object, search: Search[Any], *, tiny: bool) -> None:
    """Give a small view to the SAT solver in the caller's process, which often spares a worker's start.

    A run on one thread must repeat exactly, so it tries only what is too tiny to need a clock.
    """
    if tiny or search.settings.threads > 1:
        solve_view(family, view, Stage(search, None if tiny else _QUICK_SECONDS), "sat")


def until_stalled(steps: Iterator[object], search: Search[Any], patience: float) -> None:
    """Follow a heuristic until that many of its steps in a row have not bettered the objective."""
    objective, stalled = search.objective, 0
    while stalled < patience and not search.done:
        next(steps)
        stalled = stalled + 1 if search.objective == objective else 0
        objective = search.objective


def solve_job(problem: object, search: Search[Any], family: str, backend: str, view: object) -> None:
    """Solve a view that is too small for any compiled help to pay."""
    solve_view(family, view, search, backend)
