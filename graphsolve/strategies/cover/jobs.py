"""The work of the worker processes on set covers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from graphsolve.encodings.cover.view import SetCover, set_cover
from graphsolve.errors import UnsupportedError
from graphsolve.search import Search
from graphsolve.strategies.cover.quick import greedy_cover, price_bound, reduced
from graphsolve.strategies.sets.solving import Stage, report_on, solve_view
from graphsolve.strategies.sets.stepping import until_stalled
from graphsolve.tasks.cover import CoverProblem
from graphsolve.tasks.solutions import NodeSet

if TYPE_CHECKING:
    from graphsolve.strategies.cover.local import LocalSearch

_PATIENCE = 60
_SETS_PER_STEP = 2_000
# Core-guided search proves a cover of equal costs far sooner than ILP, or not at all.
_CORE_SHARE = 0.3
_CORE_SETS = 3_000
_FIRST_TARGETS = 20
_SAMPLE_ROUNDS = 50


def improve(
    problem: CoverProblem, search: Search[NodeSet], kernel: SetCover[NodeSet] | None, endless: bool
) -> None:
    """Search locally: to the end, or until that stalls if the proof is waiting for this thread."""
    try:
        view = kernel or reduced(set_cover(problem), search)
    except UnsupportedError:
        return
    _search_locally(view, search, math.inf if endless else _PATIENCE)


def prove(problem: CoverProblem, search: Search[NodeSet], kernel: SetCover[NodeSet] | None) -> None:
    """Bound by prices, then by cores if that is promising, and then by ILP."""
    try:
        view = kernel or reduced(set_cover(problem), search)
    except UnsupportedError:
        _add_targets_lazily(problem, search)
        return
    report_on(view.scale, search, "lagrangian").bound(price_bound(view))
    if len(view.costs) <= _CORE_SETS and len(np.unique(view.costs)) == 1:
        solve_view("cover", view, Stage(search, _CORE_SHARE * search.time_left), "sat")
    solve_view("cover", view, search, "ilp")


def helped(
    problem: CoverProblem, search: Search[NodeSet], backend: str, kernel: SetCover[NodeSet] | None
) -> None:
    """Reduce, search locally for a moment, and leave the exact search to a named back end."""
    view = kernel or reduced(set_cover(problem), search)
    solve_view(
        "cover", _search_locally(view, Stage(search, search.time_left / 3), _PATIENCE), search, backend
    )


def _search_locally(view: SetCover[NodeSet], search: Search[NodeSet], patience: float) -> SetCover[NodeSet]:
    """Return the view with the best cover found as its start."""
    if search.done or not view.element_count:
        return view
    # The job that proves has no use for Numba's import.
    from graphsolve.strategies.cover.local import LocalSearch

    assert view.start is not None
    local = LocalSearch(view, view.start, search.settings.seed)
    until_stalled(_reported(local, view, search), search, patience)
    return replace(view, start=local.sets)


def _reported(local: LocalSearch, view: SetCover[NodeSet], search: Search[NodeSet]) -> Iterator[None]:
    """Report what local search finds. On a large problem a report costs as much as many steps."""
    report, steps = report_on(view.scale, search, "local-search"), local.steps()
    while True:
        for _ in islice(steps, 1 + len(view.costs) // _SETS_PER_STEP):
            pass
        if report.cutoff is None or local.cost <= report.cutoff:
            report.found(view.solution(local.sets), local.cost)
        yield


def _add_targets_lazily(problem: CoverProblem, search: Search[NodeSet]) -> None:
    """Where centres reach too far to list every pair, cover a growing sample of the targets.

    A sample's bound holds for all targets, and its cover is a solution once it happens to serve them all.
    """
    random, sample, missed = np.random.default_rng(search.settings.seed), problem.targets[:0], problem.targets
    while len(missed) and not search.done:
        sample = np.union1d(sample, random.permutation(missed)[: _FIRST_TARGETS + len(sample) // 2])
        view = set_cover(problem, sample)
        report_on(view.scale, search, "lagrangian").bound(price_bound(view, _SAMPLE_ROUNDS))
        centres = greedy_cover(view)
        missed = problem.targets[~problem.covered(centres)[problem.targets]]
        search.offer(NodeSet(np.union1d(centres, missed)), "greedy")
