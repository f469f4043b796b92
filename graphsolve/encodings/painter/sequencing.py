"""Whether chosen trips can be walked in one order, and if not, which of them are to blame."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphsolve.encodings.painter.trips import Trip

_VIOLATION = 0.02


def walking_order(trips: Sequence[Trip], start: int) -> list[int] | None:
    """Order the trips so that each begins where the last ended, and none needs a painted room."""
    # A trip must wait for all that need a room which it paints.
    blockers = [sum(1 << at for at, other in enumerate(trips) if other.needs & trip.paints) for trip in trips]
    # Copies of one trip go in the order given.
    for at in range(1, len(trips)):
        blockers[at] |= (trips[at] == trips[at - 1]) << (at - 1)
    stack: list[tuple[int, int, list[int]]] = [(start, (1 << len(trips)) - 1, [])]
    seen = set()
    while stack:
        room, waiting, order = stack.pop()
        if not waiting:
            return order
        ready = [
            at
            for at, trip in enumerate(trips)
            if waiting >> at & 1 and trip.walk[0] == room and not blockers[at] & waiting
        ]
        # A round trip that is ready never does harm.
        for at in [at for at in ready if trips[at].walk[-1] == room][:1] or ready:
            state = trips[at].walk[-1], waiting & ~(1 << at)
            if state not in seen:
                seen.add(state)
                stack.append((*state, [*order, at]))
    return None


def broken_clusters(
    paints: NDArray[np.bool_], needs: NDArray[np.bool_], used: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Find sets of rooms that the used trips cannot finish, by growing one greedily from each room.

    The trip that paints the last room of a set needs no room of it. So such trips must be used once in all.
    """
    rooms = paints.shape[1]
    clusters, seeds = np.eye(rooms, dtype=bool), np.arange(rooms)
    best, least = clusters.copy(), np.full(rooms, 1 - _VIOLATION)
    touched, clear = paints.T.copy(), ~needs.T * used
    spares, reaches = (~needs).astype(float), paints.astype(float)
    for _ in range(rooms - 1):
        finishing = (clear * touched) @ spares + (clear * ~touched) @ reaches
        # Of equal choices, take the room that most trips need.
        added = np.argmin(finishing + rooms * clusters + 1e-3 * (clear @ spares), axis=1)
        clusters[seeds, added] = True
        touched |= paints.T[added]
        clear = clear * ~needs.T[added]
        better = finishing[seeds, added] < least - 1e-9
        best[better], least[better] = clusters[better], finishing[seeds, added][better]
    return np.unique(best[least < 1 - _VIOLATION], axis=0)
