"""The densest subgraph: minimum cuts, and for a limited size annealing and branch and bound."""

from __future__ import annotations

from graphsolve.encodings.base import Request
from graphsolve.encodings.densest.view import denser
from graphsolve.search import Job, Search
from graphsolve.strategies.densest.quick import core, degree_bound, peel, solve_any_size
from graphsolve.strategies.sets.solving import Stage, solve_view
from graphsolve.tasks.densest import DensestSubgraph
from graphsolve.tasks.solutions import NodeSet

_QUICK_EDGES = 20_000
_TINY_NODES = 14
_JOBS = "graphsolve.strategies.densest.jobs"


def plan(problem: DensestSubgraph, search: Search[NodeSet]) -> list[Job]:
    """Peel, and settle a problem that is small and has no size limit, or is tiny."""
    view, settings = denser(problem, Request(search.settings.backend)), search.settings
    search.offer(view.solution(peel(view.graph, view.most)[0]), "peeling")
    search.prove_bound(degree_bound(view.graph, view.most), "degrees")
    tiny = core(view, search).graph.node_count <= _TINY_NODES
    if settings.backend != "auto":
        solving = Job("graphsolve.strategies.densest:solve_in_rounds", (settings.backend,), settings.threads)
        return [solving] if tiny else [Job(f"{_JOBS}:improve", (False,), settings.threads), solving]
    if view.most == view.graph.node_count and view.graph.edge_count <= _QUICK_EDGES:
        solve_any_size(view, search)
    elif tiny:
        solve_in_rounds(problem, Stage(search), "asp")
    if view.most == view.graph.node_count:
        return [Job(f"{_JOBS}:prove")]
    return [Job(f"{_JOBS}:improve", (settings.threads > 1,)), Job(f"{_JOBS}:prove")]


def solve_in_rounds(problem: DensestSubgraph, search: Search[NodeSet], backend: str) -> None:
    """Have a back end look for something denser than the incumbent, until there is nothing."""
    view, objective = denser(problem, Request(backend)), None
    while search.objective != objective and not search.done:
        objective = search.objective
        solve_view("densest", view := core(view, search), search, backend)
