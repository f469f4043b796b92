"""The nodes within a distance of one node, in time that does not depend on the rest of the graph."""

from graphsolve.graphs.weights import Floats, Ints
from graphsolve.jit import helper

# The rows of a table with one column more than there are nodes. It starts as zeros, and may be used again.
REACHED, _PLACE, _QUEUE, _IS_QUEUED = range(4)
ROWS = 4


@helper
def ball(
    offsets: Ints, heads: Ints, units: Floats, centre: int, limit: float, table: Ints, distances: Floats
) -> int:
    """List the nodes in the row `REACHED`, set only their `distances`, and return their number."""
    table[REACHED, 0], table[_PLACE, centre], table[_QUEUE, 0], distances[centre] = centre, 0, centre, 0.0
    reached, first, last, size = 1, 0, 1, table.shape[1]
    # Label correcting (Moore 1959): in a small ball, a heap costs more than it saves.
    while first != last:
        node = table[_QUEUE, first]
        first, table[_IS_QUEUED, node] = first + 1 if first + 1 < size else 0, 0
        for arc in range(offsets[node], offsets[node + 1]):
            head, distance = heads[arc], distances[node] + units[arc]
            if distance > limit:
                continue
            place = table[_PLACE, head]
            if place >= reached or table[REACHED, place] != head:
                table[REACHED, reached], table[_PLACE, head] = head, reached
                reached += 1
            elif distance >= distances[head]:
                continue
            distances[head] = distance
            if not table[_IS_QUEUED, head]:
                table[_QUEUE, last], table[_IS_QUEUED, head] = head, 1
                last = last + 1 if last + 1 < size else 0
    return reached
