"""The painter's verifier and generator."""

import random
from itertools import product

import networkx as nx
import pytest

import graphsolve
from graphsolve import formats
from graphsolve.errors import InputError
from graphsolve.tasks.base import Violation
from graphsolve.tasks.painter import FILL, MOVE, PAINT, Action, Painter, Painting, Plan
from tests.painter.reference import small_problems

ROW = Painter(3, [(0, 1), (1, 2)], 0, [0])
# Paint the far room, fetch more paint, and then paint the source and the room next to it.
VALID = [
    (FILL, 0, 0, 0),
    (MOVE, 0, 1),
    (MOVE, 1, 2),
    (PAINT, 2, 0, 0),
    (MOVE, 2, 1),
    (MOVE, 1, 0),
    (FILL, 0, 0, 0),
    (PAINT, 0, 0, 0),
    (FILL, 0, 1, 3),
    (MOVE, 0, 1),
    (PAINT, 1, 1, 3),
]


def plan_of(steps):
    return Plan([Action(*step) for step in steps])


def test_a_source_that_is_painted_still_fills():
    verdict = ROW.verify(plan_of(VALID))
    assert (verdict.valid, verdict.objective) == (True, 11)


@pytest.mark.parametrize(
    ("before", "bad", "reason"),
    [
        ([], (MOVE, 1, 2), "the painter is in ROOM0, not in ROOM1"),
        ([], (MOVE, 0, 2), "no edge joins ROOM0 to ROOM2"),
        ([], (MOVE, 0, 0), "no edge joins ROOM0 to ROOM0"),
        ([], (MOVE, 0, 3), "no edge joins ROOM0 to ROOM3"),
        ([], (MOVE, 0, 1, 0, 1), "there is no PAINTER1"),
        ([], (FILL, 0, 2, 0), "there is no CONTAINER2"),
        ([], (FILL, 0, 0, 4), "there is no COLOR4"),
        ([], (PAINT, 0, 0, 0), "CONTAINER0 is empty"),
        (VALID[:1], (PAINT, 0, 1, 0), "CONTAINER1 is empty"),
        (VALID[:1], (PAINT, 1, 0, 0), "the painter is in ROOM0, not in ROOM1"),
        ([*VALID[:1], (FILL, 0, 0, 2)], (PAINT, 0, 0, 0), "CONTAINER0 holds COLOR2, not COLOR0"),
        (VALID[:2], (FILL, 1, 0, 0), "ROOM1 is not a source"),
        (VALID[:5], (PAINT, 1, 0, 0), "CONTAINER0 is empty"),
        (VALID[:5], (MOVE, 1, 2), "ROOM2 is painted and cannot be entered"),
        (VALID[:9], (PAINT, 0, 1, 3), "ROOM0 is already painted"),
        ([*VALID[:7], (MOVE, 0, 1)], (PAINT, 1, 0, 0), "next to ROOM2, which already has COLOR0"),
        (VALID, (MOVE, 1, 0), "ROOM0 is painted"),
    ],
)
def test_the_first_bad_step_is_named_with_its_line(tmp_path, before, bad, reason):
    path = tmp_path / "plan"
    path.write_text("; a plan\n" + "\n\n".join(plan_of([*before, bad, (MOVE, 9, 9)]).actions))
    verdict = graphsolve.verify(ROW, graphsolve.read_solution(path, ROW))
    step = len(before) + 1
    assert (verdict.valid, verdict.objective, verdict.step, verdict.line) == (False, None, step, 2 * step)
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("length", "reason"),
    [
        (0, "the plan is empty, leaving ROOM0 and 2 more unpainted"),
        (10, "the plan ends after step 10, leaving ROOM1 unpainted"),
    ],
)
def test_every_room_must_be_painted(length, reason):
    assert str(ROW.verify(plan_of(VALID[:length]))) == f"invalid: {reason}"


def test_the_start_need_not_be_a_source():
    problem = Painter(3, ROW.edges, 1, [0])
    assert problem.verify(plan_of([(MOVE, 1, 0), *VALID])).objective == 12
    assert problem.verify(plan_of(VALID)).step == 1


def test_steps_are_counted_through_a_long_plan():
    pacing = [(MOVE, 0, 1), (MOVE, 1, 0)] * 35_000
    assert ROW.verify(plan_of(pacing + VALID)).objective == 70_011
    assert ROW.verify(plan_of(pacing + VALID[1:])).step == 70_003


def allowed(problem, room, held, colours):
    """The actions that the challenge allows, written without the verifier's code."""
    near = {other for edge in problem.edges.tolist() if room in edge for other in edge} - {room}
    actions = {Action(MOVE, room, other) for other in near - colours.keys()}
    if room in problem.sources:
        actions |= {Action(FILL, room, container, colour) for container in (0, 1) for colour in range(4)}
    if room not in colours:
        taken = {colours.get(other) for other in near}
        actions |= {Action(PAINT, room, *entry) for entry in held.items() if entry[1] not in taken}
    return actions


def test_exactly_the_allowed_actions_pass_along_random_walks():
    chance, finished = random.Random(0), 0
    for problem in small_problems(42, 6):
        painting, room, held, colours, steps = Painting(problem), problem.start, {}, {}, []
        rooms = range(-1, problem.rooms + 1)
        while len(steps) < 40 and (legal := allowed(problem, room, held, colours)):
            tried = [Action(MOVE, *ends) for ends in product(rooms, rooms)]
            tried += map(
                Action._make, product((FILL, PAINT), (room, room + 1), range(-1, 3), range(-1, 5), (0, 1))
            )
            assert {action for action in tried if painting.objection(*action) is None} == legal
            with pytest.raises(Violation):
                painting.apply(*chance.choice(sorted(set(tried) - legal)))
            kind = chance.choice(sorted({action.kind for action in legal}))
            steps.append(action := chance.choice(sorted(action for action in legal if action.kind == kind)))
            painting.apply(*action)
            if kind == MOVE:
                room = action.target
            elif kind == FILL:
                held[action.target] = action.colour
            else:
                colours[room] = held.pop(action.target)
        assert problem.verify(Plan(steps)).valid == (len(colours) == problem.rooms)
        finished += len(colours) == problem.rooms
    assert 5 < finished < 42


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, [], 0, [0]), "1 to 2,000,000 rooms"),
        ((2, [], 2, [0]), "no room 2"),
        ((2, [], 0, [-1]), "no room -1"),
        ((2, [(0, 2)], 0, [0]), "no room 2"),
        ((2, [(0, 0.5)], 0, [0]), "pairs of room numbers"),
        ((2, [(0, 1), (1,)], 0, [0]), "pairs of room numbers"),
        ((2, [], 0, []), "at least one source"),
        ((2, [], 0.5, [0]), "whole numbers"),
        ((2, [], 0, 1), "whole numbers"),
    ],
)
def test_senseless_problems_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Painter(*arguments)


@pytest.mark.parametrize(("rooms", "density"), list(product((1, 2, 3, 4, 5, 17, 200), (0, 0.2, 1))))
def test_generated_problems_are_connected_and_planar(rooms, density):
    for seed in range(3):
        sources = 1 + seed * (rooms - 1) // 2
        problem = graphsolve.generate("painter", rooms, seed, sources=sources, density=density)
        graph = nx.empty_graph(problem.rooms)
        graph.add_edges_from(problem.edges.tolist())
        assert nx.is_connected(graph)
        assert nx.is_planar(graph)
        assert density or nx.is_tree(graph)
        assert (len(graph), len(set(problem.positions.values()))) == (rooms, rooms)
        assert len(problem.sources) == sources


def test_the_seed_decides_the_generated_problem():
    first, again, other = (formats.problem_text(graphsolve.generate("painter", 30, s)) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("rooms", "options"),
    [
        (0, {}),
        (10**12, {}),
        (5, {"sources": 6}),
        (5, {"sources": "some"}),
        (5, {"density": "nan"}),
        (5, {"doors": 3}),
    ],
)
def test_the_generator_refuses_what_it_cannot_make(rooms, options):
    with pytest.raises(InputError, match="sources"):
        graphsolve.generate("painter", rooms, **options)
