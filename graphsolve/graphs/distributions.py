"""The distributions of random graphs, and their options. `random_graphs` draws from them."""

import math
from typing import Any, NamedTuple

from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.weights import as_number
from graphsolve.limits import MAX_EDGES, MAX_NODES, check_size

CONNECTED, ERDOS_RENYI, BARABASI_ALBERT, RB, POINTS, WHOLE_POINTS, TOUR_LIKELY, HIDDEN_CYCLE = range(8)
_KINDS = {
    "connected": CONNECTED,
    "erdos-renyi": ERDOS_RENYI,
    "barabasi-albert": BARABASI_ALBERT,
    "rb": RB,
    "points": POINTS,
}
# Each distribution's own option, besides those of the task.
_OWN_OPTIONS = {
    "connected": "edges",
    "erdos-renyi": "edge_probability",
    "barabasi-albert": "attachments",
    "rb": "tightness",
}
OPTIONS = ("distribution", "edge_probability", "attachments", "tightness")
# In place of a number that is drawn, or that follows from the number of nodes.
OPEN = -1
LEAST_TIGHTNESS = 0.3
# Cliques of c^0.8 nodes, where c is their number, as in Xu's benchmarks.
CLIQUE_EXPONENT = 1 / 1.8
_EDGE_PROBABILITY, _ATTACHMENTS = 0.15, 4
# A binomial count passes its mean by this many standard deviations less than once in 10^12 draws.
_DEVIATIONS = 8


class Distribution(NamedTuple):
    """What compiled code needs to know to draw a graph.

    `parameter` is the probability of an edge, the number of attachments or the tightness. With a `side`, the
    nodes are points in a square and the weights are their distances.
    """

    kind: int
    least_nodes: int
    most_nodes: int
    edges: int
    parameter: float
    weighted: bool
    connected: bool
    side: float = 0.0

    @property
    def is_points(self) -> bool:
        """Whether every graph is the complete one on its points."""
        return self.kind in (POINTS, WHOLE_POINTS) or (self.side > 0 and self.edges == pairs(self.most_nodes))

    @property
    def has_one_size(self) -> bool:
        """Whether all graphs have the same numbers of nodes and of edges."""
        return self.least_nodes == self.most_nodes and self.kind not in (ERDOS_RENYI, RB)

    @property
    def most_edges(self) -> int:
        """No graph has more edges."""
        nodes, most = self.most_nodes, pairs(self.most_nodes)
        if self.kind in (POINTS, WHOLE_POINTS):
            return most
        if self.kind == ERDOS_RENYI:
            mean = most * self.parameter
            return min(most, int(mean + _DEVIATIONS * (math.sqrt(mean) + _DEVIATIONS / 4)))
        if self.kind == BARABASI_ALBERT:
            return int(self.parameter) * (nodes - int(self.parameter))
        if self.kind == RB:
            tightness = LEAST_TIGHTNESS if self.parameter == OPEN else self.parameter
            sizes = range(self.least_nodes, nodes + 1)
            return min(most, max(_most_rb_edges(size, tightness) for size in sizes))
        return min(2 * nodes, most) if self.edges == OPEN else self.edges


def pairs(nodes: int) -> int:
    """Return the number of edges of a complete graph."""
    return nodes * (nodes - 1) // 2


def _most_rb_edges(nodes: int, tightness: float) -> int:
    cliques = round(math.pow(nodes, CLIQUE_EXPONENT))
    size = math.ceil(nodes / cliques)
    rounds = cliques * math.log(nodes / cliques) / -math.log1p(-tightness)
    return cliques * pairs(size) + int(rounds * tightness * size**2)


def node_range(nodes: Any, what: str = "the number of nodes", least: int = 1) -> tuple[int, int]:
    """Return the least and the most nodes, from a number or from a pair."""
    given = nodes if isinstance(nodes, list | tuple) and len(nodes) == 2 else (nodes, nodes)
    low = whole_number(given[0], what, least)
    high = whole_number(given[1], what, low)
    check_size(high, MAX_NODES, "nodes")
    return low, high


def distribution_of(
    nodes: Any,
    edges: int | None,
    weighted: bool | None,
    *,
    connected: bool = True,
    usual: int = CONNECTED,
    distribution: str = "connected",
    edge_probability: float | None = None,
    attachments: int | None = None,
    tightness: float | None = None,
) -> Distribution:
    """Check the options. `weighted` is None where edges have no weight; `usual` stands for `connected`."""
    if not isinstance(distribution, str) or distribution not in _KINDS:
        raise InputError(f"the distributions are {', '.join(_KINDS)}, not {distribution!r:.60}")
    given = dict(zip(_OWN_OPTIONS.values(), (edges, edge_probability, attachments, tightness), strict=True))
    for owner, option in _OWN_OPTIONS.items():
        if given[option] is not None and owner != distribution:
            raise InputError(f"{option} goes with the distribution {owner}, not with {distribution}")
    kind = usual if distribution == "connected" else _KINDS[distribution]
    low, high = node_range(nodes)
    chosen = Distribution(kind, low, high, OPEN, float(OPEN), bool(weighted), connected)
    if kind == POINTS:
        if not weighted:
            raise InputError("the distribution points needs a task whose edges are weighted")
        return chosen._replace(side=1.0)
    if edges is not None:
        least = high - 1 if kind == CONNECTED else min(high, pairs(high))
        if not least <= whole_number(edges, "edges", 0) <= pairs(low):
            size = low if low == high else f"{low} to {high}"
            raise InputError(
                f"this graph of {size} nodes needs from {least} to {pairs(low)} edges, not {edges}"
            )
        chosen = chosen._replace(edges=int(edges))
    elif kind == ERDOS_RENYI:
        probability = _EDGE_PROBABILITY if edge_probability is None else edge_probability
        chosen = chosen._replace(parameter=_fraction(probability, "edge_probability"))
    elif kind == BARABASI_ALBERT:
        count = whole_number(_ATTACHMENTS if attachments is None else attachments, "attachments", 1)
        if count >= low:
            raise InputError(f"{count} attachments need more than {count} nodes")
        chosen = chosen._replace(parameter=float(count))
    elif tightness is not None:
        chosen = chosen._replace(parameter=_fraction(tightness, "tightness"))
    check_size(chosen.most_edges, MAX_EDGES, "edges")
    return chosen


def _fraction(value: Any, what: str) -> float:
    if not 0 < float(as_number(value, what)) < 1:
        raise InputError(f"{what} must be between 0 and 1, not {value}")
    return float(value)
