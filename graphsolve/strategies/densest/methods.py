"""The methods that workers run on the densest subgraph."""

from fractions import Fraction

from graphsolve.encodings.densest.view import denser
from graphsolve.portfolio import Steps
from graphsolve.search import Search
from graphsolve.strategies.densest.quick import core, density_of, peel, solve_any_size
from graphsolve.tasks.densest import DensestSubgraph
from graphsolve.tasks.solutions import NodeSet


def improve(problem: DensestSubgraph, search: Search[NodeSet]) -> Steps:
    """Anneal, without end."""
    view = core(denser(problem), search)
    if not view.graph.edge_count:
        return
    from graphsolve.strategies.densest.annealing import anneal

    graph = view.graph.subgraph(linked := view.graph.degrees.nonzero()[0])
    start = peel(graph, view.most)[1]
    for nodes in anneal(graph, start, search.settings.seed):
        if nodes is not None:
            best = nodes[peel(graph.subgraph(nodes), len(nodes))[0]]
            if density_of(graph, best) > (search.objective or 0):
                search.offer(view.solution(linked[best]), "annealing")
        yield


def prove(problem: DensestSubgraph, search: Search[NodeSet]) -> None:
    """Solve without the size limit, and branch if that does not settle it."""
    view = denser(problem)
    solve_any_size(view, search)
    view = core(view, search)
    if search.done:
        return
    from graphsolve.strategies.densest.branch_and_bound import MOST_NODES, DenseSearch

    if view.graph.node_count > MOST_NODES:
        return
    tree = DenseSearch(view.graph, view.most, Fraction(search.objective or 0))
    for nodes in tree.steps():
        if nodes is not None:
            search.offer(view.solution(nodes), "branch-and-bound")
        if search.done:
            return
        tree.best = Fraction(search.objective or 0)
    search.prove_exhausted("branch-and-bound")
