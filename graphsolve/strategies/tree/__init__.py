"""Spanning trees by polynomial algorithms, and Steiner and multicast trees by reductions and search."""

from __future__ import annotations

from contextlib import suppress

from graphsolve import solvers
from graphsolve.errors import UnsupportedError
from graphsolve.search import Job, Search, SubSearch
from graphsolve.strategies import solver_job
from graphsolve.strategies.routes.exact import backup
from graphsolve.strategies.tree import spanning
from graphsolve.strategies.tree.start import first_tree
from graphsolve.tasks.solutions import Tree
from graphsolve.tasks.tree import Multicast, TreeProblem

# Up to this many edges, clingo has finished before a process could start.
_TINY_EDGES = 24
# Up to this many targets times edges, the multicast model is solved before it could be reduced.
_SMALL_TRIP_EDGES = 2000


def plan(problem: TreeProblem, search: Search[Tree]) -> list[Job]:
    """Do the quick work, and return the jobs that are left."""
    graph, backend, threads = problem.graph, search.settings.backend, search.settings.threads
    if len(problem.terminals) == graph.node_count and not isinstance(problem, Multicast):
        return spanning.plan(problem, search)
    if backend == "auto" and graph.edge_count <= _TINY_EDGES:
        _try_clingo(problem, search)
    if not search.settled:
        first_tree(problem, search)
    if not isinstance(problem, Multicast):
        if backend != "auto":
            return [Job(f"{__name__}.steiner:solve_with", (backend,), threads)]
        return [Job(f"{__name__}.steiner:solve"), backup(Job(f"{__name__}.steiner:improve"))]
    if backend != "auto":
        return [Job(f"{__name__}.multicast:solve_with", (backend,), threads)]
    small = len(problem.targets) * graph.edge_count <= _SMALL_TRIP_EDGES
    exact = solver_job("ilp", 1) if small else Job(f"{__name__}.multicast:solve_with", ("ilp",))
    return [exact, backup(Job(f"{__name__}.multicast:improve"))]


def _try_clingo(problem: TreeProblem, search: Search[Tree]) -> None:
    """Pass on a tree and its bound. Where there is none, `first_tree` can say why."""
    private = SubSearch(search, problem, lambda tree: tree, exact=False)
    with suppress(UnsupportedError):
        solvers.run(problem, private, "asp")
    if private.best_bound is not None:
        search.prove_bound(*private.best_bound)
