"""The graph that every graph task is set on."""

import copy
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from graphsolve.errors import InputError
from graphsolve.graphs.arrays import component_labels, mask_of, offsets_of, stable_sort
from graphsolve.graphs.names import Names
from graphsolve.graphs.weights import Floats, Ints, Mask, Units, Weights, WeightScale, as_numbers, as_weights
from graphsolve.limits import MAX_EDGES, MAX_LISTED_POINTS, MAX_NODES, check_size

NO_EDGE = -1
_MATRICES = ("matrix", "reverse_matrix", "edge_matrix")


class Adjacency(NamedTuple):
    """Arcs in compressed sparse rows: those that leave node `v` stand at `offsets[v]:offsets[v + 1]`.

    `edges` holds each one's number in the `Graph` or the `Arcs` that they come from.
    """

    offsets: Ints
    tails: Ints
    heads: Ints
    units: Units
    edges: Ints


class Graph:
    """A simple graph on the nodes 0 to `node_count - 1`, held in arrays.

    Self loops are set aside: `looped` holds the nodes that have one, in ascending order. Of parallel edges
    the lightest is kept. The attributes `tails`, `heads` and `weights` hold what is left, sorted by tail and
    then head, with `tail < head` unless the graph is directed. `units` holds the same weights exactly, as
    multiples of `scale.unit`. Treat every array as read-only.

    Parameters
    ----------
    nodes
        The number of nodes, or their names in order.
    tails, heads
        The two ends of each edge, as node numbers.
    weights
        One number per edge, 1 by default. Pass `Weights` for numbers that are already in units.
    positions
        One point per node, for drawing.
    """

    units: Units
    scale: WeightScale
    # The rule that gives each pair's distance, for a graph of points.
    metric: str | None = None
    # Each node's latitude and longitude in degrees, for a graph on the globe.
    places: Floats | None = None
    looped: Ints = np.zeros(0, np.int64)
    # The column or attribute that the weights were read from.
    weight_name: str | None = None
    # Why the weights cannot be used, and remarks on them. Only the tasks that use weights heed these.
    weight_fault: str | None = None
    weight_notes: tuple[str, ...] = ()
    # Whether each edge was given as two arcs of one weight. Only a fixed edge of a tour can tell.
    stands_for_arcs = False
    # Why the metric is not the one that was meant. A solution can still be verified, but not sought.
    metric_fault: str | None = None
    # The edges that were given more than once, with each weight that they were given.
    _parallel: tuple[Ints, Units] | None = None

    def __init__(
        self,
        nodes: int | Iterable[Hashable],
        tails: Any = (),
        heads: Any = (),
        weights: Any = None,
        *,
        directed: bool = False,
        positions: Any = None,
    ) -> None:
        self._set_nodes(nodes, positions)
        self.directed = bool(directed)
        tails, heads = self._checked_ends(tails), self._checked_ends(heads)
        check_size(len(tails), MAX_EDGES, "edges")
        units, self.scale = (
            (np.ones(len(tails), np.int64), WeightScale()) if weights is None else as_weights(weights)
        )
        if not len(tails) == len(heads) == len(units):
            raise InputError(f"there are {len(tails)} tails, {len(heads)} heads and {len(units)} weights")
        self._set_edges(self.keys_of(tails, heads), units, np.flatnonzero(tails == heads))

    @property
    def weights(self) -> Units:
        """The weight of each edge, as the user gave it."""
        return self.scale.values(self.units)

    def _set_nodes(self, nodes: int | Iterable[Hashable], positions: Any) -> None:
        if isinstance(nodes, int | np.integer):
            check_size(int(nodes), MAX_NODES, "nodes")
            nodes = range(nodes)
        self.names = nodes if isinstance(nodes, Names) else Names(nodes)
        self.node_count = len(self.names)
        check_size(self.node_count, MAX_NODES, "nodes")
        self.names.check_distinct()
        self._bits = self.node_count.bit_length()
        self.positions: Floats | None = None
        if positions is not None and self.node_count:
            self.positions = as_numbers(positions, "coordinate").astype(np.float64)
            if self.positions.shape not in ((self.node_count, 2), (self.node_count, 3)):
                raise InputError(f"expected two or three coordinates for each of {self.node_count} nodes")

    def _checked_ends(self, ends: Any) -> NDArray[Any]:
        array = np.asarray(ends)
        if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
            raise InputError("the ends of the edges must be flat arrays of whole node numbers")
        if array.size and (array.min() < 0 or array.max() >= self.node_count):
            raise InputError(f"node numbers must be from 0 to {self.node_count - 1}")
        return array if array.dtype == np.int32 else array.astype(np.int64, copy=False)

    def keys_of(self, tails: Ints, heads: Ints) -> Ints:
        """Return one number for each pair, which is the same both ways unless the graph is directed."""
        if not self.directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        keys: Ints = np.left_shift(tails, self._bits, dtype=np.int64)
        keys |= heads
        return keys

    def _set_edges(self, keys: Ints, units: Units, loops: Ints) -> None:
        self.looped = np.unique(keys[loops] >> self._bits) if len(loops) else Graph.looped
        if len(loops) or not (keys[1:] > keys[:-1]).all():
            # Self loops get the highest key, so that sorting also sets them aside.
            keys[loops] = highest = self.node_count << self._bits
            keys, order = (array[: len(array) - len(loops)] for array in stable_sort(keys, highest))
            units = units[order]
            repeated = np.flatnonzero(keys[1:] == keys[:-1]) + 1
            if len(repeated):
                edges, others = repeated - np.arange(1, len(repeated) + 1), units[repeated]
                keys, units = np.delete(keys, repeated), np.delete(units, repeated)
                self._parallel = np.concatenate((edges, edges)), np.concatenate((others, units[edges]))
                np.minimum.at(units, edges, others)
        self._keys, self.units = keys, units

    def __repr__(self) -> str:
        return f"<{'directed ' * self.directed}graph of {self.node_count} nodes and {self.edge_count} edges>"

    def __getstate__(self) -> dict[str, Any]:
        # Unpickling a matrix would make every solver process import scipy.
        return {key: value for key, value in vars(self).items() if key not in _MATRICES}

    @cached_property
    def tails(self) -> Ints:
        """The node that each edge leaves."""
        return self._keys >> self._bits

    @cached_property
    def heads(self) -> Ints:
        """The node that each edge enters."""
        return self._keys & ((1 << self._bits) - 1)

    @property
    def edge_count(self) -> int:
        """The number of edges."""
        return len(self._keys)

    @property
    def has_negative_weight(self) -> bool:
        """Whether any edge weighs less than 0."""
        return bool(self.units.min(initial=0) < 0)

    @property
    def weighted(self) -> bool:
        """Whether any edge weighs other than 1."""
        return self.scale.step != 1 or bool((self.units != 1).any())

    @property
    def has_unequal_parallels(self) -> bool:
        """Whether any edge was given with two different weights."""
        if self._parallel is None:
            return False
        edges, units = self._parallel
        return bool((self.units[edges] != units).any())

    @property
    def complete(self) -> bool:
        """Whether an edge leads from every node to every other."""
        return self.edge_count * (1 if self.directed else 2) == self.node_count * (self.node_count - 1)

    def anonymous(self) -> Self:
        """Return the same graph with each node named by its number."""
        graph = copy.copy(self)
        graph.names = Names(range(self.node_count))
        return graph

    def heaviest(self) -> Graph:
        """Return the graph that keeps the heaviest of parallel edges."""
        if self._parallel is None:
            return self
        graph = copy.copy(self)
        for view in ("adjacency", *_MATRICES):
            vars(graph).pop(view, None)
        graph.units = self.units.copy()
        np.maximum.at(graph.units, *self._parallel)
        return graph

    def as_arcs(self) -> Graph:
        """Return the directed graph with an arc for each way that an edge can be taken."""
        arcs = self.adjacency
        weights = Weights(arcs.units, self.scale)
        graph = Graph(self.names, arcs.tails, arcs.heads, weights, directed=True, positions=self.positions)
        graph.metric_fault, graph.places = self.metric_fault, self.places
        return graph

    def with_edges(self, tails: Any, heads: Any, units: Any) -> Graph:
        """Return the same nodes with other edges, whose weights are in this graph's units."""
        weights = Weights(units, self.scale)
        return Graph(self.names, tails, heads, weights, directed=self.directed, positions=self.positions)

    def keeping(self, tails: Any, heads: Any) -> Graph:
        """Return the same nodes with only some of the edges, which may be listed more than once."""
        return self.with_edges(tails, heads, self.weights_between(tails, heads)[0])

    def without(self, nodes: Ints, pairs: Ints) -> Graph:
        """Return the same nodes without some edges, and without all that touch some nodes."""
        if self.metric:
            check_size(self.node_count, MAX_LISTED_POINTS, "points with forbidden edges or detours")
        gone = mask_of(nodes, self.node_count)
        kept = ~(gone[self.tails] | gone[self.heads])
        edges = self.find_edges(*pairs.T)
        kept[edges[edges != NO_EDGE]] = False
        return self.with_edges(self.tails[kept], self.heads[kept], self.units[kept])

    def subgraph(self, nodes: Any) -> Graph:
        """Return the graph induced by distinct node numbers. Its node `i` is `nodes[i]` here."""
        numbers = np.full(self.node_count, -1)
        numbers[np.asarray(nodes, np.int64)] = np.arange(len(nodes))
        tails, heads = numbers[self.tails], numbers[self.heads]
        kept = np.flatnonzero((tails | heads) >= 0)
        weights = Weights(self.units[kept], self.scale)
        return Graph(len(nodes), tails[kept], heads[kept], weights, directed=self.directed)

    def find_edges(self, tails: Any, heads: Any) -> Ints:
        """Return the number of the edge from each tail to its head, or NO_EDGE."""
        keys = self.keys_of(*np.broadcast_arrays(np.asarray(tails, np.int64), np.asarray(heads, np.int64)))
        if not len(self._keys):
            return np.full(keys.shape, NO_EDGE)
        edges = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.where(self._keys[edges] == keys, edges, NO_EDGE)

    def weights_between(self, tails: Any, heads: Any) -> tuple[Units, Mask]:
        """Return the units from each tail to its head (0 without an edge), and which edges exist."""
        edges = self.find_edges(tails, heads)
        exists = edges != NO_EDGE
        return (self.units[edges] * exists if self.edge_count else np.zeros_like(edges)), exists

    def neighbours(self, node: int) -> Ints:
        """Return the nodes that an edge leads to from a node, in ascending order."""
        arcs = self.adjacency
        return arcs.heads[arcs.offsets[node] : arcs.offsets[node + 1]]

    @cached_property
    def degrees(self) -> Ints:
        """The number of edges that leave each node."""
        degrees = np.bincount(self.tails, minlength=self.node_count)
        return degrees if self.directed else degrees + np.bincount(self.heads, minlength=self.node_count)

    @cached_property
    def components(self) -> Ints:
        """For each node, the lowest node of its connected component, whatever the edges' direction."""
        return component_labels(self.node_count, self.tails, self.heads)

    def reached(self, source: int, *, backwards: bool = False) -> Mask:
        """Mark the nodes that a path leads to from a node. With `backwards`, paths run against the arcs."""
        if self.complete:
            return np.ones(self.node_count, bool)
        if not self.directed:
            return np.asarray(self.components == self.components[source])
        from scipy.sparse.csgraph import breadth_first_order

        matrix = self.reverse_matrix if backwards else self.edge_matrix
        return mask_of(breadth_first_order(matrix, source, return_predecessors=False), self.node_count)

    @cached_property
    def adjacency(self) -> Adjacency:
        """The arcs that leave each node, sorted by head. An undirected edge gives two."""
        count = self.edge_count
        if self.directed:
            offsets = offsets_of(self.tails, self.node_count)
            return Adjacency(offsets, self.tails, self.heads, self.units, np.arange(count))
        tails, order = stable_sort(np.concatenate((self.heads, self.tails)), self.node_count)
        edges = order - count * (order >= count)
        heads = np.concatenate((self.tails, self.heads))[order]
        return Adjacency(offsets_of(tails, self.node_count), tails, heads, self.units[edges], edges)

    @cached_property
    def edge_matrix(self) -> Any:
        """A scipy CSR array of float units with each edge once. It stores zeros, and may keep self loops."""
        offsets = self._keys.searchsorted(np.arange(self.node_count + 1) << self._bits)
        heads = self._keys.astype(np.int32)
        heads &= (1 << self._bits) - 1
        return self._csr(offsets, heads, self.units)

    @cached_property
    def matrix(self) -> Any:
        """A scipy CSR array of float units with exactly the arcs of `adjacency`, in their order."""
        arcs = self.adjacency
        return self._csr(arcs.offsets, arcs.heads, arcs.units)

    @cached_property
    def reverse_matrix(self) -> Any:
        """`matrix` with every arc turned round."""
        return self.matrix.T.tocsr() if self.directed else self.matrix

    def _csr(self, offsets: Ints, heads: NDArray[Any], units: Units) -> Any:
        from scipy.sparse import csr_array

        arrays = (
            units.astype(np.float64, copy=False),
            heads.astype(np.int32, copy=False),
            offsets.astype(np.int32),
        )
        return csr_array(arrays, shape=(self.node_count, self.node_count))

    def distances(
        self, sources: Any, limit: float = np.inf, *, nearest: bool = False, backwards: bool = False
    ) -> Floats:
        """Return the units from each source, or the nearest one, to each node; infinity past `limit`.

        With `backwards` the ways run against the arcs, and so lead to the sources.
        """
        from scipy.sparse.csgraph import dijkstra

        matrix = self.reverse_matrix if backwards else self.matrix
        distances: Floats = dijkstra(matrix, indices=sources, limit=limit, min_only=nearest)
        return distances
