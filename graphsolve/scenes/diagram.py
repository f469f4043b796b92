"""What the scenes of the graph tasks share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from graphsolve.graphs.globe import short_ways
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.names import UNKNOWN
from graphsolve.graphs.points import PointGraph
from graphsolve.graphs.weights import Ints
from graphsolve.scenes.layout import MOST_NAMED_NODES, arrange, clear_spots, spacing_of
from graphsolve.scenes.palette import BLUE, FIXED, FORBIDDEN, GREY, INK, NODE, ORANGE, RED, SLATE, VISITED
from graphsolve.scenes.types import (
    FOREVER,
    AnyLayer,
    BadStep,
    Labels,
    Lines,
    Marks,
    Points,
    Readout,
    Scene,
    Style,
    check_showable,
)
from graphsolve.scenes.words import figure, title_of
from graphsolve.tasks.base import Number, Verdict
from graphsolve.tasks.graph_problem import GraphProblem
from graphsolve.tasks.solutions import ColorClasses, GraphSolution
from graphsolve.wording import counted

_MOST_WEIGHED_EDGES = 45
_MOST_NUMBERED_STEPS = 200
_MOST_NODES_WITH_ALL_EDGES = 9
# Beyond this many widths of the picture, more edges only make a grey blot, and slowly.
_MOST_EDGE_LENGTH = 2500
_SMALLEST_BACKBONE = 30
# How many node spacings long the edges of a tangled layout are.
_TANGLED = 3.2


class _Placing(NamedTuple):
    points: Points
    spacing: float


# An environment draws one graph many times.
_placings: WeakKeyDictionary[Graph, _Placing] = WeakKeyDictionary()


def _place(graph: Graph) -> _Placing:
    if graph not in _placings:
        if graph.positions is not None:
            points = np.ascontiguousarray(graph.positions[:, :2])
        else:
            points = arrange(
                graph.node_count, graph.tails, graph.heads, graph.units if graph.complete else None
            )
        _placings[graph] = _Placing(points, spacing_of(points))
    return _placings[graph]


def _place_around(graph: Graph, backbone: Ints) -> _Placing:
    """Lay a tangled graph out by the edges of a large solution, which could not be followed otherwise."""
    from scipy.sparse.csgraph import dijkstra

    placing = _place(graph)
    if graph.positions is not None or graph.complete or len(backbone) < _SMALLEST_BACKBONE:
        return placing
    tails, heads = placing.points[backbone.T]
    if np.hypot(*(tails - heads).T).mean() < _TANGLED * placing.spacing:
        return placing
    # Every other node hangs on by a shortest way to the solution.
    _, parents, _ = dijkstra(
        graph.edge_matrix,
        False,
        np.unique(backbone),
        return_predecessors=True,
        unweighted=True,
        min_only=True,
    )
    others = np.flatnonzero(parents >= 0)
    points = arrange(
        graph.node_count, np.append(backbone[:, 0], others), np.append(backbone[:, 1], parents[others])
    )
    return _Placing(points, spacing_of(points))


def first_states(nodes: Ints, count: int) -> Ints:
    """Return, for each of `count` nodes, the state after the first step that holds it, or FOREVER."""
    states = np.full(count, FOREVER)
    np.minimum.at(states, nodes.T, np.broadcast_to(np.arange(1, len(nodes) + 1), nodes.T.shape))
    return states


def legs(nodes: Ints) -> Ints:
    """Return each node beside the next."""
    return np.column_stack((nodes[:-1], nodes[1:]))


def tally(states: Ints, steps: int) -> Ints:
    """Count, in each state up to `steps`, the things that have happened by then."""
    return np.bincount(states[states <= steps], minlength=steps + 1).cumsum()


class Diagram:
    """A graph problem on the page, with the steps of a solution that keep the rules.

    `backbone` turns the steps of a valid solution into its edges, by which a tangled graph is laid out.
    """

    def __init__(
        self,
        problem: GraphProblem[Any],
        solution: GraphSolution,
        verdict: Verdict,
        backbone: Callable[[Ints], Ints] | None = None,
    ) -> None:
        self.problem, self.graph = problem, problem.graph
        check_showable(self.graph.node_count, len(solution.steps))
        self.numbered = problem.numbered(solution)
        self.objectives = problem.progress(solution) if problem.family else self._counts(solution, verdict)
        self.step_count = len(self.objectives)
        self.steps = self.numbered[: self.step_count]
        self.points, self._spacing = (
            _place_around(self.graph, backbone(self.steps)) if verdict and backbone else _place(self.graph)
        )
        # The state in which each step shows.
        self.states = np.arange(1, self.step_count + 1)
        # The step that breaks a rule, as the solution spells it.
        self.attempt = None if verdict.step is None else solution.steps[verdict.step - 1]

    def _counts(self, solution: GraphSolution, verdict: Verdict) -> list[Number]:
        """Count the steps that can be shown. They stand in for a running objective that the task lacks."""
        count = len(solution.steps) if verdict.step is None else verdict.step - 1
        unknown = np.argwhere(self.numbered == UNKNOWN)[:, 0]
        if isinstance(solution, ColorClasses):
            unknown = self.numbered[unknown, 1]
        return list(range(1, int(unknown.min(initial=count)) + 1))

    def names(self, nodes: ArrayLike) -> list[str]:
        """Spell the names of node numbers."""
        return list(map(str, self.graph.names.take(nodes)))

    def length(self, units: Any) -> str:
        """Spell a weight that is given in units."""
        return figure(self.graph.scale.value(units))

    def objective(self, label: str) -> Readout:
        """Return the running objective."""
        return Readout(label, ["0", *map(figure, self.objectives)])

    def share(self, label: str, states: Ints) -> Readout:
        """Return how many of some things have happened, given the state in which each does."""
        counts, total = tally(states, self.step_count), len(states)
        return Readout(
            label, [f"{count:,} of {total:,}" for count in counts.tolist()], counts / max(total, 1)
        )

    def links(
        self,
        tails: Ints,
        heads: Ints,
        since: ArrayLike,
        legend: str,
        width: float = 3.2,
        walked: bool = False,
    ) -> Lines:
        """Return edges of the solution. Arcs have arrows, and so do edges that are `walked` one way."""
        starts, ends = self.points[tails], self.points[heads]
        if isinstance(self.graph, PointGraph) and self.graph.vectors is not None:
            starts, ends, origins = short_ways(starts, ends, self.points)
            since = np.broadcast_to(since, len(tails))[origins]
        return Lines(
            starts, ends, BLUE, width, arrows=walked or self.graph.directed, since=since, legend=legend
        )

    def order(self) -> list[Labels]:
        """Number the steps of a walk at their nodes, unless they are too many to follow by number."""
        if self.step_count > _MOST_NUMBERED_STEPS:
            return []
        numbers = list(map(str, self.states.tolist()))
        points = self.points[self.steps]
        return [Labels(points, numbers, BLUE, "beside", bold=True, since=self.states, legend="step number")]

    def chosen(self, legend: str, style: Style = VISITED) -> Marks:
        """Return the nodes of the steps, each from its own state on."""
        since = first_states(self.steps, self.graph.node_count)
        return Marks(self.points, style, since=since, legend=legend)

    def bad_node(self, verb: str, origin: ArrayLike | None = None) -> BadStep | None:
        """Return the bad step of a solution whose steps are nodes, if it has one."""
        if self.attempt is None:
            return None
        return BadStep(f"{verb} {self.attempt}", self.known(self.numbered[self.step_count]), origin)

    def known(self, nodes: ArrayLike) -> Points:
        """Return the points of those node numbers that are in the graph."""
        numbers = np.ravel(nodes)
        return np.asarray(self.points[numbers[numbers != UNKNOWN]])

    def scene(
        self,
        captions: Iterable[str],
        readouts: list[Readout],
        *,
        under: Sequence[AnyLayer],
        over: Sequence[AnyLayer],
        facts: Sequence[str] = (),
        bad_step: BadStep | None,
        track: ArrayLike | None = None,
        replaced: ArrayLike = FOREVER,
    ) -> Scene:
        """Put the graph between the layers that go under its nodes and those that go over them.

        `replaced` is the state in which each node's plain mark makes way for one of another shape.
        """
        graph = self.graph
        size = [counted(graph.node_count, "node")]
        size.append("all pairs joined" if graph.metric else counted(graph.edge_count, "edge"))
        lines, marks = self._fixings()
        nodes = Marks(self.points, NODE, until=replaced, legend="node")
        layers = [*self._edges(), *lines, *under, nodes, *self._names(), *self._weights(), *over, *marks]
        return Scene(
            title_of(self.problem),
            ", ".join([*size, *facts]),
            ["The problem", *captions],
            layers,
            readouts,
            self._spacing,
            track=track,
            nodes=self.points,
            bad_step=bad_step,
        )

    def _names(self) -> list[Labels]:
        count = self.graph.node_count
        return [Labels(self.points, self.names(np.arange(count)), INK)] if count <= MOST_NAMED_NODES else []

    def _fixings(self) -> tuple[list[Lines], list[Marks]]:
        """Return what marks the fixed and forbidden edges, and the nodes."""
        fixings, points = self.problem.fixings, self.points
        lines, marks = [], []
        if len(edges := fixings.fixed_edges):
            lines.append(Lines(points[edges[:, 0]], points[edges[:, 1]], ORANGE, 7, legend="fixed edge"))
        if len(edges := fixings.forbidden_edges):
            lines.append(
                Lines(points[edges[:, 0]], points[edges[:, 1]], RED, 3, dashed=True, legend="forbidden edge")
            )
        if len(fixings.fixed_nodes):
            marks.append(Marks(points[fixings.fixed_nodes], FIXED, legend="fixed node"))
        if len(fixings.forbidden_nodes):
            marks.append(Marks(points[fixings.forbidden_nodes], FORBIDDEN, legend="forbidden node"))
        return lines, marks

    @property
    def _shows_edges(self) -> bool:
        graph = self.graph
        return not graph.complete or (graph.node_count <= _MOST_NODES_WITH_ALL_EDGES and not graph.metric)

    def _edges(self) -> list[Lines]:
        if not self._shows_edges or not self.graph.edge_count:
            return []
        tails, heads = self.points[self.graph.tails], self.points[self.graph.heads]
        length = np.hypot(*(tails - heads).T).sum() / (np.ptp(self.points, axis=0).max() or 1)
        stride = int(length // _MOST_EDGE_LENGTH) + 1
        legend = "arc" if self.graph.directed else "edge"
        if stride > 1:
            legend += f" (1 in {stride:,} is drawn)"
        return [Lines(tails[::stride], heads[::stride], GREY, arrows=self.graph.directed, legend=legend)]

    def _weights(self) -> list[Labels]:
        graph = self.graph
        if not self.problem.uses_weights or not self._shows_edges or graph.edge_count > _MOST_WEIGHED_EDGES:
            return []
        if (graph.units == graph.scale.denominator).all():
            return []
        points = clear_spots(self.points, graph.tails, graph.heads)
        return [
            Labels(
                points,
                [self.length(units) for units in graph.units.tolist()],
                SLATE,
                "centred",
                legend="weight",
            )
        ]
