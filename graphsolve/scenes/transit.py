"""A traveller rides and walks through a transit network."""

from typing import Any

import numpy as np

from graphsolve.graphs.arrays import rows_of
from graphsolve.graphs.globe import flattened
from graphsolve.graphs.weights import Floats
from graphsolve.scenes import layout, palette
from graphsolve.scenes.types import (
    BadStep,
    Carried,
    Labels,
    Lines,
    Marks,
    Readout,
    Scene,
    Style,
    kept_steps,
)
from graphsolve.tasks.base import Verdict
from graphsolve.tasks.transit import Itinerary, Leg, Timetable, Transit
from graphsolve.tasks.transit.verifier import follow
from graphsolve.wording import counted


def transit_scene(problem: Transit, solution: Itinerary, verdict: Verdict) -> Scene:
    feed, legs = problem.feed, kept_steps(solution.legs, verdict)
    links = _links(feed)
    points = _stop_points(feed, links)
    # The source and the target may each be several stops, of which the journey uses one.
    source = feed.stop_numbers[legs[0].start] if legs else problem.source
    ends = [(source, 0), *((place.stop, place.seconds) for place in follow(problem, legs))]
    stops = [stop for stop, _ in ends]
    target = stops[-1] if stops[-1] in problem.targets else problem.target
    served = np.unique(np.append(links, [source, target]))
    changes = np.flatnonzero([not leg.in_seat for leg in legs[1:]]) + 1
    layers: list[Any] = [Lines(points[links[:, 0]], points[links[:, 1]], palette.GREY, legend="line")]
    journey = [points[[source, target]]]
    for state, leg in enumerate(legs, 1):
        way, walks = points[_stops_of(feed, leg)], leg.trip is None
        journey.append(way)
        if _changes_platform(feed, leg):
            continue
        colour = palette.SLATE if walks else palette.BLUE
        legend = "walk" if walks else "ride"
        layers.append(
            Lines(way[:-1], way[1:], colour, 3, dashed=walks, arrows=True, since=state, legend=legend)
        )
    # The platforms of a station share a place, and one name serves them all.
    named = list({feed.stations[stop]: stop for stop in (*stops, target)}.values())
    layers += [
        Marks(points[served], Style("circle", palette.PAPER, palette.GREY, size=0.5), legend="stop"),
        Marks(points[stops][changes], palette.VISITED, since=changes, legend="change"),
        Marks(points[source], palette.START, legend="start"),
        Marks(points[target], palette.GOAL, legend="goal"),
        Carried(palette.WALKER, legend="traveller"),
        Labels(
            points[named],
            [feed.name_of(stop) for stop in named],
            palette.INK,
            "beside",
            bold=True,
            urgent=True,
        ),
    ]
    readouts = [
        Readout("Time", [f"{problem.moment(seconds):%a %H:%M:%S}" for _, seconds in ends]),
        Readout("Seconds", [f"{seconds:,}" for _, seconds in ends]),
        Readout("Rides", [str(Itinerary(legs[:count]).rides) for count in range(len(ends))]),
    ]
    subtitle = f"{counted(len(served), 'stop')}, {problem.departure:%Y-%m-%d}"
    captions = [f"Start at {feed.name_of(source)}", *(_caption(feed, leg) for leg in legs)]
    drawn = Scene("Transit", subtitle, captions, layers, readouts)
    drawn.track, focus = points[stops], np.concatenate(journey)
    drawn.focus, spacing, extent = focus, layout.spacing_of(points[served]), np.ptp(focus, axis=0).max()
    # Stops that face each other across a street would shrink every mark to nothing.
    drawn.spacing = float(np.clip(spacing, extent / 40, extent / 8)) or spacing
    if verdict.step is None:
        drawn.at_fault = points[[target, stops[-1]]]
    else:
        bad = solution.legs[verdict.step - 1]
        start, end = (feed.stop_numbers.get(stop, stops[-1]) for stop in (bad.start, bad.end))
        drawn.bad_step = BadStep(_caption(feed, bad), points[end], points[start])
        drawn.at_fault = points[[start, end]]
    return drawn


def _changes_platform(feed: Timetable, leg: Leg) -> bool:
    """Tell whether a leg is a walk within one station."""
    if leg.trip is not None or not {leg.start, leg.end} <= feed.stop_numbers.keys():
        return False
    return bool(feed.stations[feed.stop_numbers[leg.start]] == feed.stations[feed.stop_numbers[leg.end]])


def _caption(feed: Timetable, leg: Leg) -> str:
    end = feed.name_of(feed.stop_numbers[leg.end]) if leg.end in feed.stop_numbers else leg.end
    if _changes_platform(feed, leg):
        return f"At {leg.departure:%H:%M} change platform at {end}"
    verb = "stay aboard as" if leg.in_seat else "take"
    means = "walk" if leg.trip is None else f"{verb} route {leg.route or leg.trip}"
    return f"At {leg.departure:%H:%M} {means} to {end}"


def _links(feed: Timetable) -> Any:
    """Return each pair of stations that some trip calls at in turn."""
    stations, count = feed.stations[feed.stops], len(feed.stop_ids)
    trips = rows_of(feed.offsets)
    keys = np.minimum(stations[:-1], stations[1:]) * count + np.maximum(stations[:-1], stations[1:])
    return np.column_stack(np.divmod(np.unique(keys[trips[:-1] == trips[1:]]), count))


def _stop_points(feed: Timetable, links: Any) -> Floats:
    """Place every stop at its station: on the map if the feed says where that is."""
    degrees = feed.positions[feed.stations]
    degrees = np.where(np.isnan(degrees), feed.positions, degrees)
    unplaced = np.isnan(degrees[:, 0])
    if unplaced.mean() > 0.5:
        return layout.arrange(len(degrees), links[:, 0], links[:, 1])[feed.stations]
    # A few stops without a position stand amid their neighbours, or else amid all stops.
    points = np.empty_like(degrees)
    points[~unplaced] = flattened(degrees[~unplaced])
    points[unplaced] = points[~unplaced].mean(axis=0)
    for stop in np.intersect1d(links, np.flatnonzero(unplaced)):
        neighbours = links[(links == stop).any(axis=1)].ravel()
        if not unplaced[neighbours].all():
            points[feed.stations == stop] = points[neighbours[~unplaced[neighbours]]].mean(axis=0)
    return points


def _stops_of(feed: Timetable, leg: Leg) -> list[int]:
    start, end = feed.stop_numbers[leg.start], feed.stop_numbers[leg.end]
    if leg.trip is None:
        return [start, end]
    calls = feed.calls(feed.trip_numbers[leg.trip])
    stops, took = (
        feed.stops[calls],
        (leg.arrival.replace(tzinfo=None) - leg.departure.replace(tzinfo=None)).seconds,
    )
    # A loop calls at a stop twice, and the time taken tells which calls are meant.
    _, first, last = min(
        (abs(feed.arrivals[calls][last] - feed.departures[calls][first] - took), first, last)
        for first in np.flatnonzero(stops == start)
        for last in np.flatnonzero(stops == end)
        if first < last
    )
    return list(stops[first : last + 1])
