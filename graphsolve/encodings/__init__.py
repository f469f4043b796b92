"""Per task family: a constraint model, an answer set program and a planning model.

A family is a package with the modules `constraints`, `asp` and `planning`. Each has one entry point,
`encode(problem, request)`, which returns its kind of `base.Encoding`, or `base.Impossible`.
"""

from typing import Any

from graphsolve.backends import ADAPTERS
from graphsolve.collector import collector_paused
from graphsolve.encodings.base import Encoding, Impossible, Request
from graphsolve.lazy import load
from graphsolve.tasks.base import Problem
from graphsolve.tasks.registry import TASKS

__all__ = ["Impossible", "Request", "encode", "encode_view"]


@collector_paused()
def encode(problem: Problem[Any], request: Request) -> Encoding[Any] | Impossible:
    """Encode an anonymous problem for the back end that asks."""
    function = _function(TASKS[problem.task].family, request.backend, "encode")
    encoding: Encoding[Any] | Impossible = function(problem, request)
    return encoding


def encode_view(family: str, view: object, backend: str) -> Encoding[Any]:
    """Encode a view, which a strategy may have reduced, of a family whose modules have `build`."""
    encoding: Encoding[Any] = _function(family, backend, "build")(view, backend)
    return encoding


def _function(family: str, backend: str, name: str) -> Any:
    return load(f"graphsolve.encodings.{family}.{ADAPTERS[backend].paradigm}:{name}")
