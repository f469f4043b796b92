"""A painter's plan, and the lines in which the challenge spells it."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from graphsolve.errors import InputError
from graphsolve.tasks.base import Solution

COLOURS = 4
CONTAINERS = 2
MOVE, FILL, PAINT = range(3)
MAX_ACTIONS = 50_000_000

_FORMS = {
    "move": "MOVE PAINTER0 ROOM<from> ROOM<to>",
    "fillcontainer": "FILLCONTAINER PAINTER0 ROOM<n> CONTAINER<0-1> COLOR<0-3>",
    "paint": "PAINT PAINTER0 ROOM<n> COLOR<0-3> CONTAINER<0-1>",
}
# Planners wrap an action in parentheses, and some put a step number before it and a cost after it.
_ACTION = re.compile(
    r"""\s*(?:\d+(?:\.\d+)?:\s*)?\(?\s*
    (move|fillcontainer|paint)[\s(]+painter(\d{1,9})[\s,]+room(\d{1,9})[\s,]+
    (room|container|colou?r)(\d{1,9})(?:[\s,]+(container|colou?r)(\d{1,9}))?
    \s*\)?\s*(?:\[[\d.]+\]\s*)?(?:[;\#].*)?""",
    re.VERBOSE | re.ASCII,
)


class Action(NamedTuple):
    """One step. `target` is the room entered by a move, or else the container used."""

    kind: int
    room: int
    target: int
    colour: int = 0
    painter: int = 0

    def __str__(self) -> str:
        kind, room, target, colour, painter = self
        if kind == MOVE:
            return f"MOVE PAINTER{painter} ROOM{room} ROOM{target}"
        if kind == FILL:
            return f"FILLCONTAINER PAINTER{painter} ROOM{room} CONTAINER{target} COLOR{colour}"
        return f"PAINT PAINTER{painter} ROOM{room} COLOR{colour} CONTAINER{target}"


def _parse_action(text: str) -> tuple[int, ...] | None:
    """Return the fields of an Action, nothing for a blank line or a comment, or None for anything else."""
    found = _ACTION.fullmatch(text.lower())
    if found is None:
        return () if text.lstrip()[:1] in ("", ";", "#") else None
    verb, painter, room, first_type, first, second_type, second = found.groups()
    match verb, first_type, second_type:
        case "move", "room", None:
            return MOVE, int(room), int(first), 0, int(painter)
        case "fillcontainer", "container", "color" | "colour":
            return FILL, int(room), int(first), int(second), int(painter)
        case "paint", "color" | "colour", "container":
            return PAINT, int(room), int(second), int(first), int(painter)
    return None


class Plan(Solution):
    """A sequence of actions. `steps` holds one row of Action's fields for each."""

    def __init__(self, steps: ArrayLike, lines: Sequence[int] | None = None) -> None:
        self.steps = np.asarray(steps, dtype=np.int32).reshape(-1, len(Action._fields))
        self._lines = lines

    @classmethod
    def parse(cls, lines: Iterable[str], file: str | None = None) -> Self:
        """Read the lines of a plan file."""
        # A long plan repeats few distinct lines.
        known: dict[str, tuple[int, ...] | None] = {}
        fields, numbers = array("i"), array("i")
        for number, text in enumerate(lines, 1):
            action = known.get(text)
            if action is None:
                action = known[text] = _parse_action(text)
            if action is None:
                verb = re.search(r"[a-z]+|$", text.lower())
                expected = _FORMS.get(verb[0] if verb else "", "an action: MOVE, FILLCONTAINER or PAINT")
                raise InputError(f"expected {expected}", file, number, text)
            if action:
                fields.extend(action)
                numbers.append(number)
        return cls(fields, None if file is None else numbers)

    @property
    def actions(self) -> list[str]:
        """The plan's lines, as the challenge's own verifier wants them."""
        rows = np.ascontiguousarray(self.steps).view(f"V{self.steps.itemsize * len(Action._fields)}")
        keys = rows.ravel().tolist()
        spelled = {key: str(Action(*array("i", key))) for key in set(keys)}
        return [spelled[key] for key in keys]

    def to_json(self) -> dict[str, Any]:
        return {"actions": self.actions}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        lines = data.get("actions")
        if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise InputError('expected {"actions": [the lines of a plan]}')
        try:
            return cls.parse(lines)
        except InputError as error:
            raise InputError(f"action {error.line}: {error.message}", text=error.text) from None

    def line_of(self, step: int) -> int | None:
        return None if self._lines is None else self._lines[step - 1]

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: int) -> Action:
        return Action(*self.steps[index].tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plan) and np.array_equal(self.steps, other.steps)

    def __repr__(self) -> str:
        return f"<Plan of {len(self)} actions>"

    def __str__(self) -> str:
        return "\n".join(self.actions)
