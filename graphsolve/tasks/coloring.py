"""Graph colouring."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from graphsolve.errors import InputError, UnsupportedError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.arrays import mask_of, repeats
from graphsolve.graphs.distributions import distribution_of
from graphsolve.graphs.names import UNKNOWN, plain
from graphsolve.graphs.weights import Ints, Units
from graphsolve.limits import MAX_COLOR, check_size
from graphsolve.tasks.base import Violation
from graphsolve.tasks.fixings import NO_EDGES
from graphsolve.tasks.graph_problem import GraphProblem, enforce
from graphsolve.tasks.sampler import Sampler
from graphsolve.tasks.solutions import ColorClasses


class Coloring(GraphProblem[ColorClasses]):
    """The fewest classes of nodes such that no edge lies inside a class. Each class is one step.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    colors
        A colour from 0 for some nodes, by name. Class `k` is then colour `k`, and the objective is the
        highest colour in use plus one.
    directed
        False ignores the directions of a directed graph, which is otherwise refused.
    **fixings
        A colouring has none: fixed and forbidden nodes and edges are refused.

    Examples
    --------
    >>> from graphsolve import Coloring, solve
    >>> row = [("a", "b"), ("b", "c")]
    >>> solve(Coloring(row, colors={"b": 0})).solution.classes
    [['b'], ['a', 'c']]
    """

    task = "coloring"
    family = "coloring"
    solution_type = ColorClasses
    choice_kinds = ("color",)
    allows_directed = False
    allows_empty = True
    uses_weights = False

    parameters: ClassVar[Mapping[str, str]] = {"colors": "a colour from 0 for some nodes, as a:0,b:3"}
    # A row of node and colour for each precoloured node.
    precolored: Ints = NO_EDGES

    def __init__(
        self, graph: Any, colors: Any = None, *, directed: bool | None = None, **fixings: Any
    ) -> None:
        self._set_graph(graph, None, directed)
        self._set_fixings(fixings, ())
        if colors is not None:
            self._set_colors(colors)

    def _set_colors(self, colors: Any) -> None:
        pairs = colors.items() if hasattr(colors, "items") else colors
        rows = list(pairs) if isinstance(pairs, Iterable) else [pairs]
        if not all(isinstance(row, list | tuple) and len(row) == 2 for row in rows):
            raise InputError(f"colors must give a colour number to nodes by name, not {colors!r:.60}")
        nodes = self.graph.names.numbers([name for name, _ in rows], "precoloured node")
        numbers = [whole_number(color, f"the colour of {plain(name)!r:.80}", 0) for name, color in rows]
        check_size(max(numbers, default=-1) + 1, MAX_COLOR, "colours")
        self.precolored = np.unique(np.column_stack([nodes, np.array(numbers, np.int64)]), axis=0)
        for node in self.precolored[repeats(self.precolored[:, 0], self.graph.node_count), 0][:1]:
            raise InputError(f"colors gives node {self.spelt(node)} two colours")

    @property
    def is_variant(self) -> bool:
        return len(self.precolored) > 0

    @property
    def description(self) -> str:
        return super().description + f", {len(self.precolored):,} precoloured" * self.is_variant

    def arguments(self) -> dict[str, Any]:
        nodes, colors = self.precolored.T
        pairs = list(zip(self.graph.names.take(nodes), colors.tolist(), strict=True))
        return {"colors": pairs} if pairs else {}

    def _check_takes_side_constraints(self) -> None:
        if self.is_variant:
            raise UnsupportedError("side constraints do not go with colors; fix those with color() as well")

    def _follow(self, solution: ColorClasses) -> tuple[Ints, Units]:
        self._check_type(solution)
        rows = self.numbered(solution)
        unknown = np.flatnonzero(rows[:, 0] == UNKNOWN)
        try:
            self._gains(rows[: unknown[0]] if len(unknown) else rows)
        except Violation as violation:
            assert violation.step is not None
            raise Violation(violation.reason, int(rows[violation.step - 1, 1]) + 1) from None
        for color in rows[unknown, 1].tolist():
            name = next(name for name in solution.classes[color] if name not in self.graph.names)
            raise Violation(f"{plain(name)!r:.80} is not a node of the graph", color + 1)
        used = mask_of(rows[:, 1], len(solution.classes))
        if not self.is_variant:
            return rows, used.astype(np.int64)
        # A colour that is left out still counts once a higher one is used.
        highest = np.maximum.accumulate(np.where(used, np.arange(1, len(used) + 1), 0))
        return rows, np.diff(highest, prepend=0)

    def _gains(self, steps: Ints) -> Units:
        graph, (nodes, colors) = self.graph, steps.T
        place = np.full(graph.node_count, len(nodes))
        np.minimum.at(place, nodes, np.arange(len(nodes)))
        color_of = np.append(colors, -1)[place]
        tail_colors = color_of[graph.tails]
        inside = np.flatnonzero((tail_colors == color_of[graph.heads]) & (tail_colors >= 0))
        clashes = np.maximum(place[graph.tails[inside]], place[graph.heads[inside]])

        def explain(i: int) -> str:
            edge = inside[np.argmax(clashes == i)]
            tail, head = self.spelt(graph.tails[edge]), self.spelt(graph.heads[edge])
            return f"the neighbours {tail} and {head} have the same colour"

        given = np.full(graph.node_count, -1)
        given[self.precolored[:, 0]] = self.precolored[:, 1]
        enforce(
            self._once_each(nodes, "coloured"),
            (mask_of(clashes, len(nodes)), explain),
            (
                (given[nodes] >= 0) & (given[nodes] != colors),
                lambda i: f"node {self.spelt(nodes[i])} must have colour {given[nodes[i]]}, not {colors[i]}",
            ),
        )
        return steps[:, 1]

    def choices_made(self, steps: Ints) -> dict[str, Ints]:
        return {"color": steps + np.array([0, 1])}

    def _check_finished(self, steps: Ints) -> None:
        self._require_all(
            np.flatnonzero(~mask_of(steps[:, 0], self.graph.node_count)), "node {} has no colour"
        )

    @classmethod
    def sampler(cls, nodes: Any, edges: int | None = None, **graph: Any) -> Sampler[Self]:
        """Draw a graph."""
        return Sampler(cls, distribution_of(nodes, edges, None, connected=False, **graph))
