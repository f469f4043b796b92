"""Independent sets, and the two tasks that are the same in disguise."""

import numpy as np

from graphsolve.graphs.arrays import mask_of
from graphsolve.graphs.weights import Ints
from graphsolve.tasks.base import Violation
from graphsolve.tasks.graph_problem import Rule
from graphsolve.tasks.node_sets import NodeSetProblem, earlier_neighbours


class IndependentSet(NodeSetProblem):
    """The nodes of greatest total cost of which no two are neighbours, and none has a self loop.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    costs
        A number for each node: in order, by name, or as the name of a node attribute. The default is 1.
    directed
        False ignores the directions of a directed graph, which is otherwise refused.
    **fixings
        `fixed_nodes` and `forbidden_nodes`: nodes that the solution must hold, and may not hold.

    Examples
    --------
    >>> from graphsolve import IndependentSet, solve
    >>> row = [("a", "b"), ("b", "c")]
    >>> solve(IndependentSet(row, costs={"b": 5})).solution.nodes
    ['b']
    """

    task = "independent-set"
    family = "stable"
    maximise = True
    allows_directed = False
    counts_loops = True

    def _rules(self, steps: Ints) -> list[Rule]:
        def explain(i: int) -> str:
            other = np.intersect1d(steps[:i], self.graph.neighbours(steps[i]))[0]
            return f"an edge joins the chosen nodes {self.spelt(other)} and {self.spelt(steps[i])}"

        return [
            (np.isin(steps, self.graph.looped), lambda i: f"node {self.spelt(steps[i])} has a self loop"),
            (earlier_neighbours(self, steps) > 0, explain),
        ]


class Clique(NodeSetProblem):
    """The nodes of greatest total cost of which every two are neighbours.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    costs
        A number for each node: in order, by name, or as the name of a node attribute. The default is 1.
    directed
        False ignores the directions of a directed graph, which is otherwise refused.
    **fixings
        `fixed_nodes` and `forbidden_nodes`: nodes that the solution must hold, and may not hold.

    Examples
    --------
    >>> from graphsolve import Clique, solve
    >>> solve(Clique([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")])).objective
    3
    """

    task = "clique"
    family = "stable"
    maximise = True
    allows_directed = False

    def _rules(self, steps: Ints) -> list[Rule]:
        def explain(i: int) -> str:
            other = np.setdiff1d(steps[:i], self.graph.neighbours(steps[i]))[0]
            return f"no edge joins the chosen nodes {self.spelt(other)} and {self.spelt(steps[i])}"

        return [(earlier_neighbours(self, steps) < np.arange(len(steps)), explain)]


class VertexCover(NodeSetProblem):
    """The nodes of least total cost that hold an end of every edge, self loops included.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    costs
        A number for each node: in order, by name, or as the name of a node attribute. The default is 1.
    directed
        False ignores the directions of a directed graph, which is otherwise refused.
    **fixings
        `fixed_nodes` and `forbidden_nodes`: nodes that the solution must hold, and may not hold.

    Examples
    --------
    >>> from graphsolve import VertexCover, solve
    >>> row = [("a", "b"), ("b", "c")]
    >>> solve(VertexCover(row)).solution.nodes
    ['b']
    """

    task = "vertex-cover"
    family = "stable"
    allows_directed = False
    counts_loops = True

    def uncovered(self, nodes: Ints) -> Ints:
        """Return the numbers of the edges that have no end among the nodes."""
        chosen = mask_of(nodes, self.graph.node_count)
        return np.flatnonzero(~(chosen[self.graph.tails] | chosen[self.graph.heads]))

    def _check_finished(self, steps: Ints) -> None:
        for edge in self.uncovered(steps):
            tail, head = self.spelt(self.graph.tails[edge]), self.spelt(self.graph.heads[edge])
            raise Violation(f"neither end of the edge from {tail} to {head} is chosen")
        looped, chosen = self.graph.looped, mask_of(steps, self.graph.node_count)
        self._require_all(looped[~chosen[looped]], "node {} has a self loop, but is not chosen")
