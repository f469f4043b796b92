"""How large a graph environment's observations are."""

from graphsolve.envs.graphs.batch import Layout
from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.distributions import Distribution
from graphsolve.graphs.graph import Graph
from graphsolve.limits import check_size

# Observations are float32, and are copied at every step.
MAX_ARCS = 2**24


class Sizes:
    """`layout` holds all of an environment's problems. Unless it `pads`, another problem gets its own.

    With `hides_arcs`, a complete graph of points shows none.
    """

    layout: Layout

    def __init__(
        self, is_dict: bool, hides_arcs: bool, extra_nodes: int, max_nodes: int | None, max_edges: int | None
    ) -> None:
        self._is_dict, self._hides_arcs, self._extra_nodes = is_dict, hides_arcs, extra_nodes
        self._max_nodes = None if max_nodes is None else whole_number(max_nodes, "max_nodes", 1)
        self._max_edges = None if max_edges is None else whole_number(max_edges, "max_edges", 1)
        self.pads = is_dict or max_nodes is not None or max_edges is not None

    def of_distribution(self, distribution: Distribution) -> Layout:
        """Set `layout` for random graphs."""
        axes = 2 * distribution.is_points
        largest = self._shown(distribution.most_nodes, distribution.most_edges, axes)
        self.pads |= not distribution.has_one_size
        return self._settle(largest)

    def of_graphs(self, graphs: list[Graph]) -> Layout:
        """Set `layout` for given graphs."""
        sizes = {(graph.node_count, graph.edge_count) for graph in graphs}
        axes = {_axes(graph) for graph in graphs}
        self.pads |= len(sizes) > 1
        nodes, edges = map(max, zip(*sizes, strict=True))
        return self._settle(self._shown(nodes, edges, axes.pop() if len(axes) == 1 else 0))

    def of_graph(self, graph: Graph) -> Layout:
        """Return the layout that just holds a graph."""
        return self._shown(graph.node_count, graph.edge_count, _axes(graph))

    def check_fit(self, graph: Graph, layout: Layout) -> None:
        """Refuse a graph that a layout cannot show."""
        if layout.axes and _axes(graph) != layout.axes:
            raise InputError(f"these observations hold points with {layout.axes} coordinates, not {graph!r}")
        edges = 0 if layout.axes and self._hides_arcs else graph.edge_count
        _check_room(Layout(graph.node_count + self._extra_nodes, 2 * edges), layout)

    def _shown(self, nodes: int, edges: int, axes: int) -> Layout:
        arcs = 0 if axes and self._hides_arcs else 2 * edges
        check_size(arcs, MAX_ARCS, "arcs")
        return Layout(nodes + self._extra_nodes, arcs, axes * self._is_dict)

    def _settle(self, largest: Layout) -> Layout:
        nodes, arcs = self._max_nodes or largest.nodes, 2 * (self._max_edges or 0) or largest.arcs
        if largest.axes:
            arcs = 0 if self._hides_arcs else nodes * (nodes - 1)
        check_size(nodes, MAX_ARCS // 2, "nodes")
        check_size(arcs, MAX_ARCS, "arcs")
        self.layout = Layout(nodes, arcs, largest.axes)
        _check_room(largest, self.layout)
        return self.layout


def _axes(graph: Graph) -> int:
    return graph.positions.shape[1] if graph.metric and graph.positions is not None else 0


def _check_room(needed: Layout, layout: Layout) -> None:
    for what, count, most in (
        ("nodes", needed.nodes, layout.nodes),
        ("edges", needed.arcs // 2, layout.arcs // 2),
    ):
        if count > most:
            raise InputError(
                f"a problem has up to {count:,} {what}, but the observations hold {most:,}; raise max_{what}"
            )
