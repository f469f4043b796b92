"""Random problems, from options that may have been typed."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from graphsolve.errors import InputError
from graphsolve.graphs import distributions
from graphsolve.graphs.arguments import as_switch, whole_number
from graphsolve.limits import MAX_NODES, check_size
from graphsolve.tasks.base import Problem, Solution


class DrawnProblem[SolutionT: Solution](Problem[SolutionT]):
    """A task whose random problems come from a class method.

    That is `draw(rng, nodes, **options)`, or `sampler(nodes, **options)`, whose result takes the generator.
    """

    @classmethod
    def generate(cls, nodes: int, seed: int = 0, **options: Any) -> Self:
        draw: Callable[..., Self] | None = getattr(cls, "draw", None)
        sampler: Callable[..., Callable[[Generator], Self]] | None = getattr(cls, "sampler", None)
        if (method := draw or sampler) is None:
            return super().generate(nodes, seed, **options)
        parameters = inspect.signature(method).parameters
        defaults = {name: each.default for name, each in parameters.items() if name not in ("rng", "nodes")}
        if draw is None:
            del defaults["graph"]
            defaults |= dict.fromkeys(distributions.OPTIONS)
        nodes = whole_number(nodes, "the number of nodes", 1)
        check_size(nodes, MAX_NODES, "nodes")
        rng = np.random.default_rng(whole_number(seed, "the seed", 0))
        values = {name: _option(name, value, defaults) for name, value in options.items()}
        return draw(rng, nodes, **values) if draw else method(nodes, **values)(rng)  # type: ignore[operator]


def _option(name: str, value: Any, defaults: Mapping[str, Any]) -> Any:
    if name not in defaults:
        raise InputError(f"the generator has no option {name!r}; it has {', '.join(defaults)}")
    if name == "distribution":
        return value
    if isinstance(defaults[name], bool):
        return as_switch(value, name)
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError, RecursionError:
        raise InputError(f"{name} must be a number, not {value!r:.60}") from None
