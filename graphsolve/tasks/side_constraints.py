"""Side constraints as a problem holds them: checked against its graph, in node numbers and whole numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from graphsolve.errors import InputError, UnsupportedError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.weights import Ints
from graphsolve.limits import MAX_COLOR, check_size
from graphsolve.tasks.base import Violation
from graphsolve.tasks.expressions import Constraint, Exact, Key, as_constraint, number_text
from graphsolve.tasks.fixings import Fixings

if TYPE_CHECKING:
    from graphsolve.tasks.graph_problem import GraphProblem


@dataclass(frozen=True)
class SideConstraint:
    """A `Constraint` whose keys hold node numbers, with an undirected edge's lower end first.

    Its numbers are those of the user times `denominator`.
    """

    terms: dict[Key, int]
    lower: int | None
    upper: int | None
    denominator: int
    condition: tuple[Key, bool] | None
    label: str | None

    @classmethod
    def fixing(cls, key: Key, made: bool) -> SideConstraint:
        """Demand that a choice is made, or that it is not."""
        return cls({key: 1}, int(made), int(made), 1, None, None)

    def binds(self, made: set[Key]) -> bool:
        """Tell whether its condition holds, given the choices that a solution makes."""
        return self.condition is None or (self.condition[0] in made) == self.condition[1]

    def stated(self, problem: GraphProblem[Any]) -> Constraint:
        """Return it in the user's names and numbers."""

        def number(whole: int) -> Exact:
            return Fraction(whole, self.denominator)

        def named(key: Key) -> Key:
            return _with_nodes(key, problem.name_of)

        lower, upper = (None if limit is None else number(limit) for limit in (self.lower, self.upper))
        terms = {named(key): number(coefficient) for key, coefficient in self.terms.items()}
        condition = self.condition and (named(self.condition[0]), self.condition[1])
        return Constraint(terms, lower, upper, condition, self.label)

    def renamed(self, new_key: Callable[[Key], Key]) -> SideConstraint:
        """Return it for other choices, of which several may now be one."""
        terms: dict[Key, int] = {}
        for key, coefficient in self.terms.items():
            terms[new_key(key)] = terms.get(new_key(key), 0) + coefficient
        condition = self.condition and (new_key(self.condition[0]), self.condition[1])
        return replace(self, terms=terms, condition=condition)

    def choices(self) -> list[Key]:
        """List the choices that it mentions."""
        return [*self.terms, *(self.condition or ())[:1]]

    def only_forces(self) -> bool:
        """Tell whether it does no more than settle each of its choices."""
        return self.condition is None and all(
            all(weight > room for *_, weight in items) or sum(weight for *_, weight in items) <= room
            for items, room in self.inequalities()
        )

    def rewarded(self) -> list[Key]:
        """List the choices that may help to keep it. Giving up any other choice cannot break it."""
        keys = [key for items, _ in self.inequalities() for key, made, _ in items if not made]
        return keys if self.condition is None or self.condition[1] else [*keys, self.condition[0]]

    def inequalities(self) -> Iterator[tuple[list[tuple[Key, bool, int]], int]]:
        """Yield each limit as a knapsack: choices, the value at which each takes its weight, and the room."""
        for sign, limit in ((1, self.upper), (-1, self.lower)):
            if limit is not None:
                items = [
                    (key, sign * weight > 0, abs(weight)) for key, weight in self.terms.items() if weight
                ]
                yield items, sign * limit + sum(weight for _, made, weight in items if not made)


def flattened(given: Iterable[Any]) -> list[Constraint]:
    """Take what a user has passed to `subject_to`: constraints, and collections of them."""
    return [
        as_constraint(each)
        for item in given
        for each in (item if isinstance(item, Iterable) and not isinstance(item, str | Mapping) else [item])
    ]


def numbered(
    stated: list[Constraint], label: str | None, problem: GraphProblem[Any]
) -> tuple[SideConstraint, ...]:
    """Put constraints into a problem's node numbers, or refuse them."""
    if not isinstance(label, str | None):
        raise InputError(f"a label must be text, not {label!r:.60}")
    _require_choices(problem)
    graph = problem.graph
    constraints = tuple(_numbered(each, label or each.label, problem) for each in stated)
    pairs = mentioned(constraints, "edge")
    for tail, head in graph.names.take_pairs(pairs[~graph.weights_between(*pairs.T)[1]][:1]):
        raise InputError(
            f"a side constraint names the edge from {tail!r:.80} to {head!r:.80}, but there is none"
        )
    return constraints


def _require_choices(problem: GraphProblem[Any]) -> None:
    if not problem.choice_kinds:
        raise UnsupportedError(
            f"{type(problem).__name__} takes no side constraints; the built-in graph tasks do"
        )


def _numbered(stated: Constraint, label: str | None, problem: GraphProblem[Any]) -> SideConstraint:
    limits = stated.lower, stated.upper
    denominator = math.lcm(
        *{each.denominator for each in (*stated.terms.values(), *limits) if each is not None}
    )
    terms: dict[Key, int] = {}
    for key, coefficient in stated.terms.items():
        key = numbered_key(key, problem)
        terms[key] = terms.get(key, 0) + coefficient.numerator * (denominator // coefficient.denominator)
    lower, upper = (None if limit is None else int(limit * denominator) for limit in limits)
    condition = stated.condition and (numbered_key(stated.condition[0], problem), stated.condition[1])
    return SideConstraint(terms, lower, upper, denominator, condition, label)


def numbered_key(key: Key, problem: GraphProblem[Any]) -> Key:
    """Put a choice into node numbers, or refuse it."""
    kind, graph = key[0], problem.graph
    if kind not in problem.choice_kinds:
        _require_choices(problem)
        offered = " and ".join(f"{each}()" for each in problem.choice_kinds)
        raise InputError(f"{problem.task} has no choice {kind}(); its side constraints use {offered}")
    numbers = _with_nodes(key, lambda name: graph.names.number(name, "name"))
    if kind == "color":
        color = whole_number(key[2], "a colour", 1)
        check_size(color, MAX_COLOR, "colours in a side constraint")
        return kind, numbers[1], color
    return (kind, *sorted(numbers[1:])) if kind == "edge" and not graph.directed else numbers


def _with_nodes(key: Key, convert: Callable[[Any], Any]) -> Key:
    return (key[0], convert(key[1]), key[2]) if key[0] == "color" else (key[0], *map(convert, key[1:]))


def mentioned(constraints: Iterable[SideConstraint], kind: str) -> Ints:
    """Return a row of numbers for each distinct choice of one kind."""
    return _rows_of_kind(dict.fromkeys(key for each in constraints for key in each.choices()), kind)


def _rows_of_kind(keys: Iterable[Key], kind: str) -> Ints:
    """Return the numbers in the keys of one kind, a row for each."""
    rows = [key[1:] for key in keys if key[0] == kind]
    return np.array(rows, np.int64).reshape(-1, 1 if kind == "node" else 2)


def made_keys(problem: GraphProblem[Any], steps: Ints) -> set[Key]:
    """Return the choices that a solution makes."""
    made = set()
    for kind, rows in problem.choices_made(steps).items():
        ordered = np.sort(rows) if kind == "edge" and not problem.graph.directed else rows
        made |= {(kind, *row) for row in ordered.tolist()}
    return made


def check(problem: GraphProblem[Any], steps: Ints) -> None:
    """Raise Violation at the first side constraint that a solution breaks."""
    made = made_keys(problem, steps)
    for place, each in enumerate(problem.side_constraints, 1):
        if not each.binds(made):
            continue
        total = sum(map(each.terms.__getitem__, each.terms.keys() & made))
        if (each.lower is not None and total < each.lower) or (each.upper is not None and total > each.upper):
            name = place if each.label is None else f"{each.label!r:.80}"
            value = number_text(Fraction(total, each.denominator))
            raise Violation(f"side constraint {name} is broken: the sum is {value} in {each.stated(problem)}")


def as_constraints(fixings: Fixings) -> tuple[SideConstraint, ...]:
    """Return a constraint for each node or edge that is fixed or forbidden."""
    return tuple(
        SideConstraint.fixing(key, made)
        for nodes, edges, made in ((*fixings[:2], True), (*fixings[2:], False))
        for key in [*(("node", node) for node in nodes.tolist()), *(("edge", *row) for row in edges.tolist())]
    )


def forced(constraints: Iterable[SideConstraint]) -> Fixings:
    """Return the choices that some constraint settles by itself."""
    settled: dict[bool, list[Key]] = {True: [], False: []}
    for each in constraints:
        for items, room in each.inequalities() if each.condition is None else ():
            for key, made, weight in items:
                if weight > room:
                    settled[not made].append(key)
    nodes, edges = (
        [_rows_of_kind(settled[made], kind) for made in (True, False)] for kind in ("node", "edge")
    )
    return Fixings(nodes[0][:, 0], edges[0], nodes[1][:, 0], edges[1])
