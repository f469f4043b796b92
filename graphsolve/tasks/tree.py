"""Trees that join given nodes. On a directed graph a tree is an arborescence from the source."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from graphsolve.errors import InputError, UnsupportedError
from graphsolve.graphs.arrays import component_labels, distinct, mask_of, repeats
from graphsolve.graphs.attributes import Weight
from graphsolve.graphs.distributions import distribution_of
from graphsolve.graphs.weights import Ints, Units, common_scale
from graphsolve.tasks.base import Number, Violation, json_number
from graphsolve.tasks.fixings import EDGE_PARAMETERS, NODE_PARAMETERS
from graphsolve.tasks.graph_problem import DistanceLimit, GraphProblem, Rule, enforce
from graphsolve.tasks.node_values import attribute_values, node_values
from graphsolve.tasks.sampler import SOURCE_AND_TARGETS, TARGETS_AND_DEPTH, Sampler, if_given, target_count
from graphsolve.tasks.solutions import Tree
from graphsolve.tasks.witness import Reason
from graphsolve.wording import counted

_DEFAULT_TARGETS = 3
_FIXINGS = NODE_PARAMETERS | EDGE_PARAMETERS


class TreeProblem(GraphProblem[Tree]):
    """The lightest tree that holds every terminal.

    `targets` are distinct and ascending. `terminals` adds the source to them, and `root` is the source or,
    without one, the first target.
    """

    solution_type = Tree
    choice_kinds: ClassVar[tuple[str, ...]] = ("node", "edge")

    def _set_tree(self, graph: Any, targets: Any, source: Any, weight: Weight, directed: bool | None) -> None:
        self._set_graph(graph, weight, directed, directed_matrix=False if source is None else None)
        names = self.graph.names
        if source is None and self.graph.directed:
            raise InputError(
                f"{self.task} on a directed graph needs a source, from which the tree grows; "
                "or directed=false ignores the directions"
            )
        self.source = None if source is None else names.number(source, "source")
        self.targets = (
            np.arange(len(names)) if targets is ... else np.unique(names.numbers(targets, "target"))
        )
        self.terminals = self.targets
        if self.source is not None and self.source not in self.targets:
            self.terminals = np.sort(np.append(self.targets, self.source))
        # With prizes there may be no terminal, and they settle the root.
        self.root = int(self.terminals.min(initial=len(names) - 1)) if self.source is None else self.source

    def _require_terminals(self) -> None:
        if not len(self.terminals):
            raise InputError(f"{self.task} needs at least one target")

    def arguments(self) -> dict[str, Any]:
        return (
            {} if self.source is None else {"source": self.graph.names[self.source]}
        ) | super().arguments()

    @property
    def required(self) -> Ints:
        """The nodes that every solution holds."""
        return distinct(
            np.concatenate([self.terminals, self.fixings.fixed_nodes, self.fixings.fixed_edges.ravel()])
        )

    def root_of(self, edges: Ints) -> int:
        """Return the node from which a solution grows: `root`, unless there is no terminal."""
        return self.root if len(self.terminals) or not len(edges) else int(edges[0, 0])

    def why_infeasible(self) -> str | None:
        return self._cut_off(self.root, self.required)

    def depths(self, edges: Ints) -> dict[int, int | float]:
        """Return the units along the edges from the root to each node that they join to it, parents first."""
        units, _ = self.graph.weights_between(edges[:, 0], edges[:, 1])
        neighbours = defaultdict(list)
        for (tail, head), weight in zip(edges.tolist(), units.tolist(), strict=True):
            neighbours[tail].append((head, weight))
            neighbours[head].append((tail, weight))
        reached = [self.root_of(edges)]
        depths: dict[int, int | float] = {reached[0]: 0}
        for node in reached:
            for child, weight in neighbours[node]:
                if child not in depths:
                    depths[child] = depths[node] + weight
                    reached.append(child)
        return depths

    def _gains(self, steps: Ints) -> Units:
        tails, heads = steps[:, 0], steps[:, 1]
        units, exists = self.graph.weights_between(tails, heads)
        rules = [(~exists, lambda i: self.no_edge(tails[i], heads[i])), self._no_cycle(tails, heads)]
        if self.graph.directed:
            rules += [
                (heads == self.root, lambda _: f"an edge enters the source {self.spelt(self.root)}"),
                (
                    repeats(heads, self.graph.node_count),
                    lambda i: f"a second edge enters {self.spelt(heads[i])}",
                ),
            ]
        enforce(*rules)
        return units

    def choices_made(self, steps: Ints) -> dict[str, Ints]:
        return {"node": np.append(steps, self.root_of(steps))[:, None], "edge": steps}

    def _tell_directions_apart(self) -> None:
        if self.source is not None:
            super()._tell_directions_apart()

    def _no_cycle(self, tails: Ints, heads: Ints) -> Rule:
        nodes = np.arange(self.graph.node_count)

        def has_cycle(count: int) -> bool:
            labels = component_labels(len(nodes), tails[:count], heads[:count])
            return bool(np.count_nonzero(labels != nodes) < count)

        closes = np.zeros(len(tails), bool)
        if has_cycle(len(tails)):
            closes[bisect_left(range(len(tails)), True, key=has_cycle) - 1] = True

        def explain(i: int) -> str:
            same = self.graph.find_edges(tails[: i + 1], heads[: i + 1])
            fault = "is listed twice" if same[i] in same[:i] else "closes a cycle"
            return f"the edge from {self.spelt(tails[i])} to {self.spelt(heads[i])} {fault}"

        return closes, explain

    def _check_finished(self, steps: Ints) -> None:
        touched = mask_of(steps.ravel(), self.graph.node_count)
        root = self.root_of(steps)
        touched[root] = True
        # Edges without a cycle are one tree exactly if they touch one node more than their number.
        if np.count_nonzero(touched) != len(steps) + 1 or not touched[self.terminals].all():
            labels = component_labels(len(touched), steps[:, 0], steps[:, 1])
            touched[self.terminals] = True
            apart = np.flatnonzero(touched & (labels != labels[root]))
            name = self.spelt(root).replace("{", "{{").replace("}", "}}")
            self._require_all(apart, f"the edges do not join {name} to node {{}}")


class SteinerTree(TreeProblem):
    """The lightest tree that joins the `targets`, and the `source` if there is one.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    targets
        The nodes to join. With `prizes` there need be none.
    source
        One more node to join. On a directed graph it is the root, and is needed.
    prizes
        A number for each node, in order, by name, or as the name of a node attribute, and 0 by default. The
        objective adds the prizes of the nodes left out. With no target, a tree without edges is the node of
        greatest prize.
    weight
        The edge attribute or column that holds the weights, a function as in networkx, or None for hops.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `fixed_nodes`, `fixed_edges`, `forbidden_nodes` and `forbidden_edges`: what the solution must hold,
        and what it may not. An edge is a pair of nodes.

    Examples
    --------
    >>> from graphsolve import SteinerTree, solve
    >>> roads = [("a", "b", 1), ("b", "c", 2), ("a", "c", 4), ("b", "d", 1)]
    >>> result = solve(SteinerTree(roads, targets=["a", "c"]))
    >>> result.status, result.objective
    ('optimal', 3)
    >>> solve(SteinerTree(roads, targets=["a", "c"], forbidden_nodes=["b"])).solution.edges
    [('a', 'c')]
    """

    task = "steiner-tree"
    family = "tree"
    parameters: ClassVar[Mapping[str, str]] = {
        "targets": "the nodes to join",
        "source": "one more node to join, and the root on a directed graph",
        "prizes": "what it costs to leave each node out, 0 by default",
        **_FIXINGS,
    }
    # In units of `scale`, which is then fine enough for both prizes and weights.
    prize_units: Units | None = None

    def __init__(
        self,
        graph: Any,
        targets: Iterable[Hashable] | None = None,
        source: Hashable | None = None,
        *,
        prizes: Any = None,
        weight: Weight = "weight",
        directed: bool | None = None,
        **fixings: Any,
    ) -> None:
        if targets is None and prizes is None:
            raise InputError("steiner-tree needs targets (the nodes to join); give it with --set targets=...")
        self._set_tree(graph, () if targets is None else targets, source, weight, directed)
        self._set_fixings(fixings, _FIXINGS)
        if prizes is None:
            self._require_terminals()
        else:
            self._set_prizes(prizes, graph)

    def _set_prizes(self, prizes: Any, source: Any) -> None:
        if isinstance(prizes, str):
            prizes = attribute_values(getattr(source, "nodes", {}), prizes, on_all=False)
        units, scale = node_values(prizes, self.graph.names, "prize", default=0)
        # The transformation's totals hold the prizes twice.
        total = 2 * scale.values(units).sum(dtype=float) + self.graph.weights.sum(dtype=float)
        self.scale = common_scale([scale, self.graph.scale], total, "the weights and twice the prizes")
        self.prize_units = self.scale.converted(units, scale)
        if not len(self.terminals):
            allowed = np.where(mask_of(self.fixings.forbidden_nodes, len(units)), -1, units)
            self.root = int(self.required[0] if len(self.required) else allowed.argmax())

    @property
    def is_variant(self) -> bool:
        return super().is_variant or self.prize_units is not None

    @property
    def description(self) -> str:
        if self.prize_units is None:
            return super().description
        return f"{super().description}, {counted(int(np.count_nonzero(self.prize_units)), 'prize')}"

    def arguments(self) -> dict[str, Any]:
        prizes = {} if self.prize_units is None else {"prizes": self.scale.plain(self.prize_units)}
        return {**super().arguments(), "targets": self.graph.names.take(self.targets), **prizes}

    def _check_takes_side_constraints(self) -> None:
        if self.prize_units is not None:
            raise UnsupportedError("a tree with prizes takes no side constraints")

    def _gains(self, steps: Ints) -> Units:
        units = super()._gains(steps)
        if self.prize_units is None:
            return units
        # The first step stands for leaving out every node but its own two.
        collected = np.where(
            repeats(steps.ravel(), self.graph.node_count), 0, self.prize_units[steps.ravel()]
        )
        gains: Units = self.scale.converted(units, self.graph.scale) - collected.reshape(-1, 2).sum(axis=1)
        gains[:1] += self.prize_units.sum()
        return gains

    def _total(self, steps: Ints, gains: Units) -> Number:
        if self.prize_units is None:
            return super()._total(steps, gains)
        # Summing the gains would lose a float's digits to cancellation.
        weights = self.scale.converted(self.graph.weights_between(*steps.T)[0], self.graph.scale)
        held = mask_of(np.append(steps, self.root_of(steps)), self.graph.node_count)
        return self.scale.value(weights.sum() + self.prize_units[~held].sum())

    @classmethod
    def sampler(
        cls,
        nodes: Any,
        edges: int | None = None,
        weighted: bool = True,
        targets: int | None = None,
        **graph: Any,
    ) -> Sampler[Self]:
        """Draw a graph, a source and that many other nodes as targets."""
        distribution = distribution_of(nodes, edges, weighted, **graph)
        count = target_count(targets, _DEFAULT_TARGETS, distribution.least_nodes - 1)
        return Sampler(cls, distribution, SOURCE_AND_TARGETS, count)


class MST(TreeProblem):
    """The lightest tree on all nodes.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    source
        The root, which a directed graph needs.
    weight
        The edge attribute or column that holds the weights, a function as in networkx, or None for hops.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `fixed_edges` and `forbidden_edges`: pairs of nodes that the solution must join, and may not join.

    Examples
    --------
    >>> from graphsolve import MST, solve
    >>> roads = [("a", "b", 1), ("b", "c", 2), ("a", "c", 4), ("b", "d", 1)]
    >>> solve(MST(roads)).objective
    4
    """

    task = "mst"
    family = "tree"
    choice_kinds = ("edge",)
    parameters: ClassVar[Mapping[str, str]] = {"source": "the root, on a directed graph", **EDGE_PARAMETERS}

    def __init__(
        self,
        graph: Any,
        source: Hashable | None = None,
        *,
        weight: Weight = "weight",
        directed: bool | None = None,
        **fixings: Any,
    ) -> None:
        self._set_tree(graph, ..., source, weight, directed)
        self._set_fixings(fixings, EDGE_PARAMETERS)

    @classmethod
    def sampler(
        cls, nodes: Any, edges: int | None = None, weighted: bool = True, **graph: Any
    ) -> Sampler[Self]:
        """Draw a graph."""
        return Sampler(cls, distribution_of(nodes, edges, weighted, **graph))


class Multicast(TreeProblem, DistanceLimit):
    """The lightest tree from `source` in which no target is deeper than `max_distance`.

    Parameters
    ----------
    graph
        A networkx graph, a list of `(u, v)` or `(u, v, weight)`, a DataFrame, an array or a sparse matrix.
    source
        The root.
    targets
        The nodes to reach.
    max_distance
        The greatest weight along the tree from the source to a target.
    weight
        The edge attribute or column that holds the weights, a function as in networkx, or None for hops.
    directed
        Whether edges are arcs. By default the graph's own type or shape decides.
    **fixings
        `fixed_nodes`, `fixed_edges`, `forbidden_nodes` and `forbidden_edges`: what the solution must hold,
        and what it may not. An edge is a pair of nodes.

    Examples
    --------
    >>> from graphsolve import Multicast, solve
    >>> roads = [("a", "b", 1), ("b", "c", 2), ("a", "c", 4), ("b", "d", 1)]
    >>> solve(Multicast(roads, "a", ["c", "d"], max_distance=3)).objective
    4
    >>> solve(Multicast(roads, "a", ["c", "d"], max_distance=2)).status
    'infeasible'
    """

    task = "multicast"
    family = "tree"
    parameters: ClassVar[Mapping[str, str]] = {
        "source": "the root",
        "targets": "the nodes to reach",
        "max_distance": "the greatest weight along the tree from the source to a target",
        **_FIXINGS,
    }
    harder_if_fixed = True
    source: int

    def __init__(
        self,
        graph: Any,
        source: Hashable,
        targets: Iterable[Hashable],
        max_distance: Any,
        *,
        weight: Weight = "weight",
        directed: bool | None = None,
        **fixings: Any,
    ) -> None:
        if source is None:
            raise InputError("multicast needs a source")
        self._set_tree(graph, targets, source, weight, directed)
        self._set_limit(max_distance)
        self._set_fixings(fixings, _FIXINGS)

    def arguments(self) -> dict[str, Any]:
        targets = self.graph.names.take(self.targets)
        return {**super().arguments(), "targets": targets, "max_distance": json_number(self.max_distance)}

    def why_infeasible(self) -> str | None:
        if reason := super().why_infeasible():
            return reason
        distances = self.graph.distances(self.source)
        for target in self.targets[distances[self.targets] > self.limit][:1]:
            distance = self._length(distances[target])
            sentence = f"target {self.spelt(target)} is {distance} from the source, past {self._limit_text}"
            return Reason.of(sentence, self.witness("too-far", [target]))
        return None

    def _check_finished(self, steps: Ints) -> None:
        super()._check_finished(steps)
        depths = self.depths(steps)
        for target in self.targets.tolist():
            if depths[target] > self.limit:
                depth = self._length(depths[target])
                raise Violation(f"target {self.spelt(target)} is at depth {depth}, past {self._limit_text}")

    @classmethod
    def sampler(
        cls,
        nodes: Any,
        edges: int | None = None,
        weighted: bool = True,
        targets: int | None = None,
        max_distance: float | None = None,
        **graph: Any,
    ) -> Sampler[Self]:
        """Draw targets for node 0, and a limit between the distances of the farthest target and node."""
        distribution = distribution_of(nodes, edges, weighted, **graph)
        count = target_count(targets, _DEFAULT_TARGETS, distribution.least_nodes - 1)
        return Sampler(cls, distribution, TARGETS_AND_DEPTH, count, if_given(max_distance=max_distance))
