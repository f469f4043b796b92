"""What an environment's oracle works with: its limits, and the rest of an episode that it has planned."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from graphsolve import api
from graphsolve.settings import DEFAULT_TIME_LIMIT
from graphsolve.tasks.base import Problem
lazy from graphsolve.runner.result import Result


class Remainder(NamedTuple):
    """The actions that finish an episode. Each is taken before the next is asked for, until it is over.

    `status` and `reason` are as in a result.
    """

    actions: Iterable[Any]
    status: str
    reason: str | None = None


LOST = Remainder((), "infeasible")
TOO_LONG = "the episode's step limit ends the best solution early"


@dataclass
class Effort:
    """The limits of one call of the oracle on one episode. All its solves share `time_limit`."""

    time_limit: float | None
    threads: int | None
    # The actions that may still be taken before the episode is truncated.
    steps_left: float
    seconds_used: float = 0.0

    @property
    def seconds_left(self) -> float:
        """What is left of the time limit."""
        return (self.time_limit or DEFAULT_TIME_LIMIT) - self.seconds_used

    def solve(self, problem: Problem[Any]) -> Result[Any]:
        """Solve a problem in the time that is left."""
        limit = max(self.seconds_left, 0.001) if self.seconds_used else self.time_limit
        result = api.solve(problem, time_limit=limit, threads=self.threads)
        self.seconds_used += result.seconds
        return result

    def plan(self, problem: Problem[Any], actions_for: Callable[[Any], Iterable[Any]]) -> Remainder:
        """Solve the problem that the rest of an episode amounts to."""
        result = self.solve(problem)
        actions = () if result.solution is None else actions_for(result.solution)
        return Remainder(actions, result.status, result.reason)


def unlinked(way: Any) -> list[Any]:
    """Return the steps of a linked list in order. It is None, or a pair of its last step and the rest."""
    steps = []
    while way is not None:
        step, way = way
        steps.append(step)
    return steps[::-1]
