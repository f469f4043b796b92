"""The painter for ilp, cpsat and sat: trips where they can be listed, and otherwise legs."""

from __future__ import annotations

from contextlib import suppress

from graphsolve.encodings.base import ConstraintEncoding, Impossible, Request
from graphsolve.encodings.painter.colouring import obstacle
from graphsolve.encodings.painter.cover import TripCover
from graphsolve.encodings.painter.legs import encode_legs, require_size
from graphsolve.encodings.painter.trips import TooManyTrips, Trips
from graphsolve.tasks.painter import Painter, Plan

# The steps that listing trips may take. Only a solver with an LP gains by a long list.
_LISTING_WORK = {"ilp": 1_500_000, "cpsat": 200_000, "sat": 0}


def encode(problem: Painter, request: Request) -> ConstraintEncoding[Plan] | Impossible:
    """Choose the model. That of trips has lazy rows, so an export is always that of legs."""
    if reason := obstacle(problem):
        return Impossible(reason)
    require_size(problem, request.backend)
    if not request.static:
        with suppress(TooManyTrips):
            return TripCover(problem, Trips(problem, _LISTING_WORK[request.backend])).encoding()
    return encode_legs(problem)
