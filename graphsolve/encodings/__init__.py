"""Per task family: a constraint model, an answer set program and a planning model.

A family is a package with the modules `constraints`, `asp` and `planning`. Each has one entry point,
`encode(problem, request)`, which returns its kind of `base.Encoding`, or `base.Impossible`.
"""

from typing import Any

from graphsolve.collector import collector_paused
from graphsolve.encodings.base import Encoding, Impossible, Request
from graphsolve.lazy import load
from graphsolve.tasks.base import Problem
from graphsolve.tasks.registry import TASKS

__all__ = ["Impossible", "Request", "encode"]

_PARADIGMS = {
    "ilp": "constraints",
    "cpsat": "constraints",
    "sat": "constraints",
    "asp": "asp",
    "pddl": "planning",
}


@collector_paused()
def encode(problem: Problem[Any], request: Request) -> Encoding[Any] | Impossible:
    """Encode an anonymous problem for the back end that asks."""
    module = f"graphsolve.encodings.{TASKS[problem.task].family}.{_PARADIGMS[request.backend]}"
    encoding: Encoding[Any] | Impossible = load(f"{module}:encode")(problem, request)
    return encoding
