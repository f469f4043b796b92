"""Walks, names, staying aboard, timed transfers and pathways, against a plain search on random feeds."""

import copy
import random
from collections import Counter
from datetime import date, datetime, timedelta

import pytest

import graphsolve
from graphsolve import Transit
from graphsolve.envs import oracle
from graphsolve.envs.navigation.transit import TransitEnv
from graphsolve.scenes import describe
from graphsolve.tasks.transit import Itinerary, Timetable
from tests.navigation.plain_transit import PlainSearch
from tests.navigation.test_transit import solved

DAY, EVENING = date(2030, 1, 1), 23 * 60 + 35
SERVED = ["p1", "p2", "p3", "a1", "a2", "b1", "b2", "c1", "c2", "d1", "e1"]


def clock(minute):
    return f"{minute // 60:02}:{minute % 60:02}:00"


def random_town(rng):
    """A town around midnight. Stops with one initial share a name and lie close; the p's are a station."""
    stops, spots = [], {letter: rng.randrange(7) * 0.004 for letter in "pabcde"}
    for stop in [*SERVED, "p-in", "p-out", "p-hall", "p"]:
        north, east = 50 + spots[stop[0]] + rng.uniform(0, 0.002), 179.998 + rng.uniform(0, 0.004)
        place = {"stop_lat": f"{north:.6f}", "stop_lon": f"{(east + 180) % 360 - 180:.6f}"}
        kind = {"p": "1", "p-in": "2", "p-out": "2", "p-hall": "3"}.get(stop, "")
        station = {"location_type": kind, "parent_station": "p" * (stop[0] == "p" and stop != "p")}
        stops.append({"stop_id": stop, "stop_name": f"{stop[0]} street", **place, **station})
    tables = {
        "agency": [{"agency_timezone": "Etc/UTC"}],
        "stops": stops,
        "routes": [{"route_id": route} for route in "XY"],
        "calendar_dates": [
            {"service_id": service, "date": day, "exception_type": "1"}
            for service, day in (("on", "20300101"), ("next", "20300102"))
        ],
        **{name: [] for name in ("trips", "stop_times", "transfers", "pathways", "frequencies")},
    }
    for vehicle in range(5):
        add_vehicle(rng, tables, vehicle)
    for _ in range(rng.randrange(12)):
        rule = {
            "transfer_type": rng.choice("011123"),
            "min_transfer_time": rng.choice(["", "", "0", "60", "420"]),
        }
        for side in "from", "to":
            rule[f"{side}_stop_id"] = rng.choice([*SERVED, "p", "p"])
            trip = rng.choice(tables["trips"])["trip_id"]
            rule |= rng.choice([{}, {}, {}, {f"{side}_route_id": "X"}, {f"{side}_trip_id": trip}])
        tables["transfers"].append(rule)
    for _ in range(rng.choice([0, 4, 8])):
        start, end = rng.sample(["p1", "p2", "p3", "p-in", "p-out", "p-hall"], 2)
        way = {"from_stop_id": start, "to_stop_id": end, "is_bidirectional": rng.choice("011")}
        tables["pathways"].append(way | {"traversal_time": rng.choice(["", "20", "200"]), "length": "90"})
    return tables


def add_vehicle(rng, tables, vehicle):
    minute, stop, block = (
        EVENING + rng.randrange(20),
        rng.choice(SERVED),
        f"block{vehicle}" * rng.randrange(2),
    )
    for turn in range(3):
        trip = f"{vehicle}.{turn}"
        tomorrow = minute >= 24 * 60 and rng.random() < 0.4
        service = "next" if tomorrow else rng.choice(["on"] * 9 + ["off"])
        tables["trips"].append(
            {"trip_id": trip, "route_id": rng.choice("XY"), "service_id": service, "block_id": block}
        )
        if turn and (
            kind := rng.choice(["", "5" if block else "4", "4" if not block else "5", "4" * rng.randrange(2)])
        ):
            before = rng.choice([f"{vehicle}.{turn - 1}"] * 5 + ["0.0"])
            tables["transfers"].append({"transfer_type": kind, "from_trip_id": before, "to_trip_id": trip})
        if rng.random() < 0.1:
            span = {"start_time": clock(minute), "end_time": clock(minute + 20), "headway_secs": "480"}
            tables["frequencies"].append({"trip_id": trip, **span})
        for call in range(rng.randint(2, 3)):
            if call or rng.random() < 0.3:
                minute, stop = minute + rng.randrange(1, 5), rng.choice(SERVED)
            time = clock(minute - 24 * 60 * tomorrow)
            row = {"trip_id": trip, "stop_id": stop, "stop_sequence": str(2 * call + 2)}
            doors = {column: rng.choice("0001") for column in ("pickup_type", "drop_off_type")}
            tables["stop_times"].append(row | doors | {"arrival_time": time, "departure_time": time})
        minute += rng.randrange(3)


def with_faults(rng, tables):
    """Return the same service as a careless publisher would write it."""
    tables = copy.deepcopy(tables)
    calls = tables["stop_times"]
    for trip in tables["trips"]:
        own = [call for call in calls if call["trip_id"] == trip["trip_id"]]
        if own[0]["arrival_time"] < "24":
            for call in own:
                wrapped = call["arrival_time"].replace("24:", "00:", call["arrival_time"].startswith("24"))
                call.update(arrival_time=wrapped, departure_time=wrapped)
        untimed = {"stop_id": rng.choice(SERVED), "arrival_time": "", "departure_time": ""}
        extra = [
            untimed | {"stop_sequence": "3", "start_pickup_drop_off_window": "23:00:00"},
            untimed | {"stop_sequence": "99"},
            {"stop_sequence": "3", "stop_id": "nowhere"},
            {"trip_id": "gone"},
            {},
        ]
        calls.append(own[0] | rng.choice(extra))
    tables["trips"].append({"trip_id": "back", "route_id": "X", "service_id": "on"})
    for turn, time in enumerate(["23:50:00", "23:55:00", "23:51:00"]):
        row = {"trip_id": "back", "stop_id": rng.choice(SERVED), "stop_sequence": str(turn)}
        calls.append(row | {"arrival_time": time, "departure_time": time})
    rng.shuffle(calls)
    tables["transfers"].append({"from_stop_id": "a1", "to_stop_id": "nowhere", "transfer_type": "1"})
    del tables["routes"][1]
    return tables


def without(tables, table, column, value=None):
    if value is None:
        return tables | {table: [row | {column: ""} for row in tables[table]]}
    return tables | {table: [row for row in tables[table] if row[column] != value]}


def journeys(seed, count):
    rng = random.Random(seed)
    tables = random_town(rng)
    feed, plain = Timetable.from_json(with_faults(rng, tables)), PlainSearch(tables, DAY)
    for _ in range(count):
        names = rng.sample([*SERVED, "p", "p-in", "a street", "b street", "c street"], 2)
        start = 60 * EVENING + rng.randrange(600)
        problem = Transit(feed, *names, datetime(2030, 1, 1) + timedelta(seconds=start))
        yield tables, (*names, start), problem, plain.best(*names, start)


@pytest.mark.slow
def test_every_rule_matches_a_plain_search_and_changes_some_answers():
    fired = Counter()
    for seed in range(60):
        others = {}
        for tables, query, problem, expected in journeys(seed, 6):
            assert solved(problem) == expected, (seed, query)
            fired["infeasible" if expected is None else "optimal"] += 1
            others = others or {
                "walks": PlainSearch(tables, DAY, walk_metres=0),
                "blocks": PlainSearch(without(tables, "trips", "block_id"), DAY),
                "in seat": PlainSearch(without(tables, "transfers", "transfer_type", "4"), DAY),
                "not in seat": PlainSearch(without(tables, "transfers", "transfer_type", "5"), DAY),
                "timed": PlainSearch(without(tables, "transfers", "transfer_type", "1"), DAY),
                "pathways": PlainSearch(tables | {"pathways": []}, DAY),
            }
            fired.update(rule for rule, other in others.items() if other.best(*query) != expected)
            one_stop = [name.replace(" street", "1") for name in query[:2]]
            fired["names"] += PlainSearch(tables, DAY).best(*one_stop, query[2]) != expected
        fired.update(w for w in ("midnight", "on demand", "go back", "twice") if w in " ".join(problem.notes))
    assert len(fired) == 13 and min(fired.values()) >= 3, fired


def journeys_that_walk_and_stay_aboard(count):
    for seed in range(1000):
        for _, _, problem, expected in journeys(seed, 6):
            legs = graphsolve.solve(problem).solution.legs if expected and expected[1] else []
            if any(leg.in_seat for leg in legs) and any(leg.trip is None for leg in legs):
                yield problem, expected
                if not (count := count - 1):
                    return


@pytest.fixture(scope="module")
def tangled():
    return list(journeys_that_walk_and_stay_aboard(3))


@pytest.mark.parametrize("backend", ["ilp", "cpsat", "sat", "asp", "pddl"])
def test_every_back_end_walks_and_stays_aboard(tangled, backend):
    problem, expected = tangled[0]
    assert solved(problem, backend=backend, pure=True, threads=1) == expected


def test_the_environment_and_its_oracle_follow_the_rules(tangled):
    for problem, (seconds, rides) in tangled:
        env = TransitEnv(problem=problem)
        env.reset(seed=0)
        assert sum(env.step(action)[1] for action in oracle(env).actions) == -seconds
        assert (problem.verify(env.solution()).objective, env.solution().rides) == (seconds, rides)
        captions = describe(problem, env.solution()).captions
        assert any("stay aboard" in text for text in captions)
        assert any("walk" in text or "change platform" in text for text in captions)


def test_random_play_ends_only_in_valid_itineraries():
    rng, ended = random.Random(0), 0
    for seed in range(12):
        for _, _, problem, expected in journeys(seed, 2):
            if expected is None or problem.verify(Itinerary([])):
                continue
            env = TransitEnv(problem=problem)
            for _ in range(8):
                (_, info), total, over = env.reset(), 0, False
                while not over:
                    _, reward, over, _, info = env.step(rng.randrange(info["mask"].sum()))
                    total -= reward
                if info["solved"]:
                    ended += 1
                    assert problem.verify(env.solution()).objective == total >= expected[0]
    assert ended > 30
