"""Whether chosen trips can be walked in one order, and if not, which of them are to blame."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from graphsolve.encodings.painter.trips.columns import DESTINATION, FIRST, NOWHERE, ORIGIN, SECOND, Trips, unpacked


def in_walking_order(trips: Trips) -> Trips | None:
    """Order trips so that each begins where the last ended, and none needs a painted room.

    A trip that is made twice stands twice, side by side. Sources are painted on their last visits, wherever those
    fall.
    """
    fields = trips.fields
    needs = unpacked(trips.needs, 64 * trips.needs.shape[1])
    # A trip waits for all that need a room which it paints, and for its copy before it.
    waits = (needs[:, fields[:, FIRST]] | needs[:, fields[:, SECOND]]).T.copy()
    copies = np.flatnonzero((fields[1:] == fields[:-1]).all(1) & (needs[1:] == needs[:-1]).all(1))
    waits[copies + 1, copies] = True
    blockers = [int.from_bytes(line.tobytes(), "little") for line in np.packbits(waits, axis=1, bitorder="little")]
    destinations = fields[:, DESTINATION].tolist()
    leaving: dict[int, list[int]] = {}
    for trip, origin in enumerate(fields[:, ORIGIN].tolist()):
        leaving.setdefault(origin, []).append(trip)

    stack: list[tuple[int, int, list[int]]] = [(NOWHERE, (1 << trips.size) - 1, [])]
    seen = set()
    while stack:
        source, waiting, order = stack.pop()
        if not waiting:
            return trips.take(np.array(order))
        ready = [trip for trip in leaving.get(source, ()) if waiting >> trip & 1 and not blockers[trip] & waiting]
        # A round trip that is ready never does harm.
        for trip in [trip for trip in ready if destinations[trip] == source][:1] or ready:
            state = destinations[trip], waiting & ~(1 << trip)
            if state not in seen:
                seen.add(state)
                stack.append((*state, [*order, trip]))
    return None


def culprits(trips: Trips, chosen: NDArray[np.intp]) -> NDArray[np.intp]:
    """Of chosen trips that have no order, keep those that change source and the round trips that are to blame.

    No plan has all of these and changes source no more often.
    """
    for trip in chosen[~trips.changes_source[chosen]]:
        if in_walking_order(trips.take(chosen[chosen != trip])) is None:
            chosen = chosen[chosen != trip]
    return chosen
