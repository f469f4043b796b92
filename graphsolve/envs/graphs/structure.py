"""The structural columns: degree, betweenness, closeness, PageRank (Brin and Page 1998) and clustering."""

import numpy as np

from graphsolve.envs.graphs.records import STRUCTURAL_COLUMNS, Episodes
from graphsolve.graphs.weights import Floats, Ints
from graphsolve.jit import bit_count, bit_of, compiled, inlined, lowest_bit

_DEGREE, _BETWEENNESS, _CLOSENESS, _RANK, _CLUSTERING = range(STRUCTURAL_COLUMNS)
_DAMPING = 0.85
# networkx's stopping rule, which the original observations follow.
_RANK_TOLERANCE = 1e-6
_RANK_ROUNDS = 100
_SOURCES = 64
_BOTH_HALVES = 2**32 + 1


@compiled
def fill_structure(episodes: Episodes, agents: Ints, weighted_rank: bool) -> None:
    """Fill in the last node columns of some agents."""
    for agent in agents:
        state = episodes.state[agent]
        offsets, arcs = episodes.offsets[agent, : state.nodes + 1], state.arcs
        tails, heads = episodes.ends[agent, 0, :arcs], episodes.ends[agent, 1, :arcs]
        columns = np.zeros((STRUCTURAL_COLUMNS, state.nodes), np.float64)
        _centralities(offsets, heads, columns[_BETWEENNESS], columns[_CLOSENESS])
        _page_rank(tails, heads, episodes.units[agent], weighted_rank, columns[_RANK])
        _clustering(offsets, heads, columns[_CLUSTERING])
        for node in range(state.nodes):
            columns[_DEGREE, node] = 2 * (offsets[node + 1] - offsets[node])
            for column in range(STRUCTURAL_COLUMNS):
                episodes.node_features[agent, node, state.task_columns + column] = columns[column, node]


@compiled
def _centralities(offsets: Ints, heads: Ints, betweenness: Floats, closeness: Floats) -> None:
    """Run Brandes's algorithm (2001) from 64 sources at once, each a bit (Then et al. 2014), counting edges.

    A state is a node and a source. `steps` lists the pairs of states that a shortest path joins, by depth,
    each in the halves of a word. Unsigned indices spare the check for negative ones.
    """
    count = len(offsets) - 1
    seen, frontier, following = (
        np.empty(count, np.int64),
        np.empty(count, np.int64),
        np.empty(count, np.int64),
    )
    active, queued = np.empty(count, np.int64), np.empty(count + 1, np.int64)
    paths, shares = np.empty(count * _SOURCES, np.float64), np.empty(count * _SOURCES, np.float64)
    steps = np.empty(len(heads) // 2 * min(_SOURCES, count), np.int64)
    reached, totals = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for first in range(0, count, _SOURCES):
        size, made, depth = min(_SOURCES, count - first), 0, 0
        for node in range(count):
            seen[node] = following[node] = 0
        for state in range(count * _SOURCES):
            paths[state] = shares[state] = 0.0
        for source in range(size):
            active[source], paths[(first + source) * _SOURCES + source] = first + source, 1.0
            seen[first + source] = frontier[first + source] = bit_of(source)
        while size:
            found, depth = 0, depth + 1
            for place in range(size):
                node = active[place]
                arriving = frontier[node]
                for arc in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
                    head = np.uint64(heads[arc])
                    sources, step = arriving & ~seen[head], (node << 32 | heads[arc]) * _SOURCES
                    # It stays queued only when first reached. An `if` here could not be predicted.
                    queued[np.uint64(found)] = head
                    found += (sources != 0) & (following[head] == 0)
                    following[head] |= sources
                    while sources:
                        steps[np.uint64(made)] = step + lowest_bit(sources) * _BOTH_HALVES
                        made, sources = made + 1, sources & sources - 1
            for place in range(found):
                node = active[place] = queued[place]
                frontier[node], seen[node], following[node] = following[node], seen[node] | following[node], 0
                # Distances are symmetric, so a node's total from all sources is its total as a source.
                newcomers = bit_count(frontier[node])
                reached[node] += newcomers
                totals[node] += depth * newcomers
            size = found
        for place in range(made):
            paths[_later(steps[place])] += paths[_earlier(steps[place])]
        for place in range(made):
            step = steps[np.uint64(made - 1 - place)]
            shares[_earlier(step)] += 1 / paths[_later(step)] + shares[_later(step)]
        for source in range(min(_SOURCES, count - first)):
            shares[(first + source) * _SOURCES + source] = 0.0
        for source in range(_SOURCES):
            for node in range(count):
                pair = np.uint64(node * _SOURCES + source)
                betweenness[node] += paths[pair] * shares[pair]
    for node in range(count):
        betweenness[node] /= max(1, (count - 1) * (count - 2))
        closeness[node] = reached[node] ** 2 / max(1, totals[node] * (count - 1))


@inlined
def _earlier(step: int) -> np.uint64:
    return np.uint64(step >> 32)


@inlined
def _later(step: int) -> np.uint64:
    return np.uint64(step & 2**32 - 1)


@compiled
def _page_rank(tails: Ints, heads: Ints, units: Floats, weighted: bool, ranks: Floats) -> None:
    count, chances = len(ranks), np.empty(len(heads), np.float64)
    totals, inflow = np.zeros(count, np.float64), np.zeros(count, np.float64)
    for arc in range(len(heads)):
        chances[arc] = units[arc] if weighted else 1.0
        totals[tails[arc]] += chances[arc]
    for arc in range(len(heads)):
        chances[arc] = chances[arc] / totals[tails[arc]] if chances[arc] else 0.0
    for node in range(count):
        ranks[node] = 1 / count
    for _ in range(_RANK_ROUNDS):
        stranded = change = 0.0
        for node in range(count):
            stranded += 0.0 if totals[node] else ranks[node]
        for arc in range(len(heads)):
            inflow[np.uint64(heads[arc])] += ranks[np.uint64(tails[arc])] * chances[arc]
        for node in range(count):
            rank = _DAMPING * (inflow[node] + stranded / count) + (1 - _DAMPING) / count
            change += abs(rank - ranks[node])
            ranks[node], inflow[node] = rank, 0.0
        if change < count * _RANK_TOLERANCE:
            break


@compiled
def _clustering(offsets: Ints, heads: Ints, coefficients: Floats) -> None:
    """Fill in the share of each node's pairs of neighbours that an edge joins, from 64 corners at once."""
    count = len(offsets) - 1
    corners, triangles = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for first in range(0, count, _SOURCES):
        last = min(first + _SOURCES, count)
        for corner in range(first, last):
            for arc in range(offsets[corner], offsets[corner + 1]):
                corners[heads[arc]] |= bit_of(corner)
        for node in range(count):
            for arc in range(offsets[node], offsets[node + 1] if corners[node] else 0):
                triangles[node] += bit_count(corners[node] & corners[np.uint64(heads[arc])])
        for arc in range(offsets[first], offsets[last]):
            corners[heads[arc]] = 0
    for node in range(count):
        degree = offsets[node + 1] - offsets[node]
        coefficients[node] = triangles[node] / max(1, degree * (degree - 1))
