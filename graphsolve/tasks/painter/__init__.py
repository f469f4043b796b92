"""The painter challenge: walk a graph of rooms and paint each one, with two containers filled at sources."""

from graphsolve.tasks.painter.plan import COLOURS, CONTAINERS, FILL, MOVE, PAINT, Action, Plan
from graphsolve.tasks.painter.problem import MAX_ROOMS, Painter, Painting

__all__ = [
    "COLOURS",
    "CONTAINERS",
    "FILL",
    "MAX_ROOMS",
    "MOVE",
    "PAINT",
    "Action",
    "Painter",
    "Painting",
    "Plan",
]
