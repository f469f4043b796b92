"""Earliest arrival by public transport."""

from graphsolve.tasks.transit.itinerary import Itinerary, Leg
from graphsolve.tasks.transit.problem import HORIZON, Transit
from graphsolve.tasks.transit.timetable import Timetable

__all__ = ["HORIZON", "Itinerary", "Leg", "Timetable", "Transit"]
