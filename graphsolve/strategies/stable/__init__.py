"""Independent sets, vertex covers and cliques: reductions, local search, branch and bound, and ILP."""

from __future__ import annotations

from graphsolve.encodings.stable.view import stable_sets
from graphsolve.search import Job, Search
from graphsolve.strategies.sets.solving import quick_try, view_job
from graphsolve.strategies.stable.quick import offer_greedy, reduced
from graphsolve.tasks.node_sets import NodeSetProblem
from graphsolve.tasks.solutions import NodeSet

# In nodes and edges, what may be reduced in the caller's process. It takes up to a second.
_QUICK_SIZE = 100_000
_SMALL_NODES, _TINY_NODES = 50, 30


def plan(problem: NodeSetProblem, search: Search[NodeSet]) -> list[Job]:
    """Offer a greedy set, and reduce a problem that is not large."""
    view, settings = stable_sets(problem), search.settings
    offer_greedy(view, search)
    quick = problem.graph.node_count + problem.graph.edge_count <= _QUICK_SIZE * min(1, settings.time_limit)
    kernel = reduced(view, search) if quick and not search.done else None
    tiny = kernel is not None and kernel.graph.node_count <= _TINY_NODES
    if settings.backend == "auto":
        if kernel is not None and kernel.graph.node_count <= _SMALL_NODES:
            quick_try("stable", kernel, search, tiny=tiny)
        return [Job("graphsolve.strategies.stable.jobs:auto", (kernel,), settings.threads)]
    if tiny:
        return [view_job("stable", kernel, settings)]
    return [Job("graphsolve.strategies.stable.jobs:helped", (settings.backend, kernel), settings.threads)]
