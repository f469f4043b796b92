"""The challenge's own three actions as a planning problem, so that any planner's plan is a painter plan."""

from __future__ import annotations

from collections.abc import Sequence

from unified_planning.environment import get_environment
from unified_planning.model import Fluent, InstantaneousAction, Object, Problem, Variable

from graphsolve.encodings.base import PlanningEncoding, Step
from graphsolve.tasks.painter import COLOURS, Painter, Plan
from graphsolve.tasks.painter.plan import CONTAINERS


def encode(problem: Painter) -> PlanningEncoding[Plan]:
    """Model the rules word for word. The cost is the number of actions."""
    environment = get_environment()
    logic, task = environment.expression_manager, Problem("painter-challenge")
    counts = {"painter": 1, "room": problem.rooms, "container": CONTAINERS, "color": COLOURS}
    painter, room, container, colour = kinds = list(map(environment.type_manager.UserType, counts))
    objects = [[Object(f"{kind.name}{index}", kind) for index in range(counts[kind.name])] for kind in kinds]
    for each in objects:
        task.add_objects(each)
    [worker], rooms, *_ = objects

    at, holds = Fluent("at", p=painter, r=room), Fluent("holds", k=container, c=colour)
    adjacent, source = Fluent("adjacent", r=room, other=room), Fluent("source", r=room)
    painted, beside = Fluent("painted", r=room), Fluent("beside", r=room, c=colour)
    for fluent in (at, holds, adjacent, source, painted, beside):
        task.add_fluent(fluent, default_initial_value=False)

    move = InstantaneousAction("move", p=painter, r=room, to=room)
    move.add_precondition(
        logic.And(at(move.p, move.r), adjacent(move.r, move.to), logic.Not(painted(move.to)))
    )
    move.add_effect(at(move.p, move.r), False)
    move.add_effect(at(move.p, move.to), True)

    fill, old = (
        InstantaneousAction("fillcontainer", p=painter, r=room, k=container, c=colour),
        Variable("old", colour),
    )
    fill.add_precondition(logic.And(at(fill.p, fill.r), source(fill.r)))
    fill.add_effect(holds(fill.k, old), False, logic.Not(logic.Equals(old, fill.c)), forall=[old])
    fill.add_effect(holds(fill.k, fill.c), True)

    paint, other = (
        InstantaneousAction("paint", p=painter, r=room, c=colour, k=container),
        Variable("other", room),
    )
    paint.add_precondition(logic.And(at(paint.p, paint.r), holds(paint.k, paint.c)))
    paint.add_precondition(logic.And(logic.Not(painted(paint.r)), logic.Not(beside(paint.r, paint.c))))
    paint.add_effect(painted(paint.r), True)
    paint.add_effect(holds(paint.k, paint.c), False)
    paint.add_effect(beside(other, paint.c), True, adjacent(paint.r, other), forall=[other])
    task.add_actions([move, fill, paint])

    facts = [at(worker, rooms[problem.start]), *(source(rooms[each]) for each in problem.sources)]
    facts += (
        adjacent(rooms[one], rooms[two]) for one, others in enumerate(problem.neighbours) for two in others
    )
    for fact in facts:
        task.set_initial_value(fact, True)
    task.add_goal(logic.And(*map(painted, rooms)))

    def decode(steps: Sequence[Step]) -> Plan:
        return Plan.from_json({"actions": [" ".join([step.action, *step.arguments]) for step in steps]})

    return PlanningEncoding(task=task, decode=decode)
