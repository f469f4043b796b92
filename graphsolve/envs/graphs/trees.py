"""Trees that grow from a source. An action is the index of an arc."""

import math
from graphlib import CycleError, TopologicalSorter
from typing import Any, ClassVar

import numpy as np

from graphsolve.envs.base import NOTHING_TO_DO, one_of
from graphsolve.envs.graphs.base import UNSET, GraphEnv, limit_fields, unless_unset
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.arrays import mask_of
from graphsolve.graphs.weights import Ints, Mask
from graphsolve.tasks.base import FLOAT_TOLERANCE
from graphsolve.tasks.fixings import Fixings, distinct_edges
from graphsolve.tasks.sampler import Sampler
from graphsolve.tasks.solutions import Tree
from graphsolve.tasks.tree import MST, Multicast, SteinerTree
lazy from graphsolve.scenes.types import Scene


class SteinerTreeEnv(GraphEnv):
    """Node columns: in tree, target. Arc columns: weight, taken. An arc earns minus its weight."""

    problem_types: ClassVar[Any] = (SteinerTree, MST)
    rules = "trees:steiner_tree"
    task_columns = 2
    arc_columns = 2
    action_type = "edge"
    controls = "Click a ringed node to join it by its lightest allowed edge."

    def __init__(self, *size: Any, n_dests: int = 3, parenting: int = UNSET, **common: Any) -> None:
        self.n_dests, self.parenting = n_dests, self._level(parenting)
        super().__init__(*size, **common)

    def _level(self, parenting: int) -> Any:
        return one_of(parenting, [UNSET], "parenting")

    def _sampler(self) -> Sampler[Any]:
        return SteinerTree.sampler(
            self._node_range, weighted=self.weighted, targets=self.n_dests, **self._graph_options
        )

    def _check(self, problem: Any) -> None:
        if len(problem.terminals) < 2 or not problem.graph.edge_count:
            raise InputError(
                NOTHING_TO_DO if len(problem.terminals) < 2 else "the graph has no edge to choose"
            )

    def _fields(self, problem: Any) -> dict[str, Any]:
        return {"source": problem.root, "sites": problem.targets[problem.targets != problem.root]}

    @property
    def _ends(self) -> Ints:
        """A row of tail and head for each arc."""
        return self._batch.episodes.ends[0, :, : self._state.arcs].T

    @property
    def _in_tree(self) -> Mask:
        marks: Mask = self._batch.episodes.nodes["marked"][0, : self._state.nodes]
        return marks

    def _steps(self) -> list[Any]:
        return list(map(tuple, self._ends[self._taken].tolist()))

    def remainder(self, effort: Effort) -> Remainder:
        return effort.plan(self._rest(), self._untaken_arcs)

    def _rest(self) -> Any:
        fixed = distinct_edges(self.problem.graph, self._ends[self._taken])
        return self.problem.changed(fixings=Fixings(fixed_edges=fixed))

    def _untaken_arcs(self, tree: Tree) -> list[int]:
        """Return the arcs that a tree adds, each after the one that leads to it."""
        edges, offsets, heads = self.problem.numbered(tree), self._batch.episodes.offsets[0], self._ends[:, 1]
        turn = {node: place for place, node in enumerate(self.problem.depths(edges))}
        pairs = sorted(
            (sorted(edge, key=turn.__getitem__) for edge in edges.tolist()), key=lambda pair: turn[pair[1]]
        )
        in_tree = self._in_tree
        return [
            offsets.item(tail) + heads[offsets[tail] : offsets[tail + 1]].tolist().index(head)
            for tail, head in pairs
            if not in_tree[head]
        ]

    def _offered(self) -> Mask:
        return mask_of(self._ends[self._mask[: self._state.arcs], 1], self._state.nodes) & ~self._in_tree

    def action_at(self, scene: Scene, x: float, y: float) -> int | None:
        tails, heads = self._ends.T
        allowed = self._mask[: len(heads)] & self._in_tree[tails] & (heads == scene.nearest_node(x, y))
        arcs: list[int] = np.flatnonzero(allowed).tolist()
        return min(arcs, key=self._batch.episodes.units[0].item, default=None)


class MulticastRoutingEnv(SteinerTreeEnv):
    """Node columns: in tree, target, limit, depth. A target earns 1 more, and one too deep -2nk instead.

    `parenting` 1 leaves all untaken arcs, 2 those that leave the tree, and 3 or 4 only the arc that gives
    each node its least depth.
    """

    problem_types = (Multicast,)
    rules = "trees:multicast"
    task_columns = 4
    _reports_every_step = True

    def __init__(
        self, n_nodes: Any = 10, n_edges: int = UNSET, *, max_distance: float = UNSET, **common: Any
    ) -> None:
        self.max_distance = max_distance
        super().__init__(n_nodes, n_edges, **common)

    def _level(self, parenting: int) -> Any:
        return one_of(4 if parenting == UNSET else parenting, range(1, 5), "parenting")

    def _sampler(self) -> Sampler[Multicast]:
        own = {"targets": self.n_dests, "max_distance": unless_unset(self.max_distance)}
        return Multicast.sampler(self._node_range, weighted=self.weighted, **own, **self._graph_options)

    def _fields(self, problem: Any) -> dict[str, Any]:
        return super()._fields(problem) | limit_fields(problem)

    def remainder(self, effort: Effort) -> Remainder:
        """From level 3, rule out each best tree that the masks cannot build (logic-based Benders cuts)."""
        if self.parenting <= 2:
            return super().remainder(effort)
        rest, best, least = self._rest(), None, math.inf
        while True:
            result = effort.solve(rest)
            if result.solution is None or result.objective is None:
                return best or Remainder((), result.status, result.reason)
            nodes, conflict = self._joining_order(self._untaken_arcs(result.solution))
            arcs, cost = self._arcs_on_offer(nodes)
            if cost < least:
                best, least = Remainder(arcs, "feasible"), cost
            exact = not self.problem.has_float_objective
            if best and (not conflict or least <= result.objective * (1 if exact else 1 + FLOAT_TOLERANCE)):
                return best._replace(status=result.status)
            if not conflict or effort.seconds_left <= 0:
                return best or Remainder((), "unknown")
            edges = self.problem.graph.names.take_pairs(self._ends[conflict])
            rest = rest.subject_to(sum(rest.edge(*edge) for edge in edges) <= len(edges) - 1)

    def _joining_order(self, arcs: list[int]) -> tuple[list[int], list[int]]:
        """Order the heads of arcs so that none joins after a node that would mask its arc.

        If there is no such order, also return some of the arcs that no tree can have together.
        """
        tails, heads = self._ends.T.tolist()
        weights = self._batch.parts["edge_features"][0, :, 0]
        into, depths = {heads[arc]: arc for arc in arcs}, {int(self._state.source): np.float32(0)}
        for arc in (*self._taken.tolist(), *arcs):
            depths[heads[arc]] = depths[tails[arc]] + weights[arc]
        order, cycle = TopologicalSorter[int](), list[int]()
        for node, arc in into.items():
            order.add(node, tails[arc])
            for other in np.flatnonzero(self._ends[:, 1] == node).tolist():
                rival = tails[other]
                if rival in depths and (depths[rival] + weights[other], other) < (depths[node], arc):
                    order.add(rival, node)
                    cycle = cycle if rival in into else [node]
        try:
            if not cycle:
                return [node for node in order.static_order() if node in into], []
        except CycleError as error:
            cycle = error.args[1]
        return list(into), self._ways_to(cycle, arcs)

    def _arcs_on_offer(self, nodes: list[int]) -> tuple[list[int], float]:
        """Join nodes by the arcs that the mask offers, and return those needed and the tree's weight."""
        # The arc on offer is never deeper than the tree's own, so every target stays within the limit.
        trial, arcs = self.rehearsal(from_here=True), []
        for node in nodes:
            if trial.standing.solved is None:
                arcs.append(trial._batch.episodes.nodes["count"].item(0, node))
                trial.step(arcs[-1])
        arcs = self._ways_to(self.problem.targets.tolist(), arcs)
        units = self._batch.episodes.units[0, [*self._taken, *arcs]].sum()
        return arcs, units / self._state.per_weight if trial.standing.solved else math.inf

    def _ways_to(self, nodes: list[int], arcs: list[int]) -> list[int]:
        """Of arcs that each come after the one that leads to them, keep those on the ways to some nodes."""
        needed, kept = set(nodes), []
        for arc, (tail, head) in zip(arcs[::-1], self._ends[arcs[::-1]].tolist(), strict=True):
            if head in needed:
                needed.add(tail)
                kept.append(arc)
        return kept[::-1]
