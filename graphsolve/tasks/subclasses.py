"""Whether a problem still has the rules for which one of its hooks was written."""

import inspect
from typing import Any

from graphsolve.tasks.base import MODEL_HOOKS, Problem

_HOOKS = {*MODEL_HOOKS.values(), "portfolio", "relaxation", "scene"}
# Overriding these changes how a problem is made, shown or solved. Any other override may change its rules.
_NO_RULES = _HOOKS | {
    *("arguments", "description", "draw", "file_format", "file_notes", "generate", "notes", "parameters"),
    *("advice", "sampler", "task", "why_infeasible"),
}


def author(problem: Problem[Any], hook: str) -> type[Problem[Any]] | None:
    """Return the class for whose rules a hook was written, or None if the problem has only the default."""
    for kind in type(problem).__mro__:
        if is_built_in(kind) or (hook in vars(kind) and not _is_ours(kind)):
            # A mixin's hook is written for the class that takes it in.
            takers = [
                each for each in type(problem).__mro__ if issubclass(each, kind) and issubclass(each, Problem)
            ]
            return takers[-1]
    return None


def is_built_in(kind: type) -> bool:
    """Tell whether a class is one of graphsolve's own tasks."""
    return _is_ours(kind) and getattr(kind, "family", None) is not None


def changed_rules(problem: Problem[Any], kind: type[Problem[Any]]) -> list[str]:
    """Name the members of an ancestor that a problem overrides, in its class or on itself."""
    names = _patched(problem, kind)
    if type(problem) is not kind:
        own = type(problem)
        names += [
            name
            for name in dir(kind)
            if inspect.getattr_static(own, name) is not inspect.getattr_static(kind, name)
        ]
    return sorted(
        {name for name in names if not name.startswith(("__", "_abc_", "_is_protocol"))} - _NO_RULES
    )


def recast(problem: Problem[Any], kind: type[Problem[Any]]) -> Problem[Any]:
    """Return the same data under the rules of an ancestor."""
    plain, patched = object.__new__(kind), _patched(problem, kind)
    vars(plain).update({name: value for name, value in vars(problem).items() if name not in patched})
    return plain


def as_built_in(problem: Problem[Any]) -> Problem[Any] | None:
    """Return the built-in task that a problem amounts to, unless it has rules or hooks of its own."""
    kinds = {author(problem, hook) for hook in _HOOKS - {"scene"}}
    kind = kinds.pop()
    if kinds or kind is None or not is_built_in(kind) or changed_rules(problem, kind):
        return None
    return problem if type(problem) is kind else recast(problem, kind)


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("graphsolve.")


def _patched(problem: Problem[Any], kind: type[Problem[Any]]) -> list[str]:
    return [name for name in vars(problem) if name == "maximise" or callable(getattr(kind, name, None))]
