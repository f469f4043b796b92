"""The oracle."""

import math
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, overload

import gymnasium
from gymnasium.vector import VectorEnv

from graphsolve import logs, parallel
from graphsolve.envs.base import TaskEnv
from graphsolve.envs.remainder import LOST, TOO_LONG, Effort, Remainder
from graphsolve.envs.vector import NativeVectorEnv
from graphsolve.errors import InputError
from graphsolve.parallel.chunks import in_order
from graphsolve.runner.batch_child import call
from graphsolve.settings import Settings

# Fewer episodes are planned in this process before others would have started.
_FEWEST_TO_SHARE = 16
_UNPROVED = "the solver found no proof within its limits"
_WHY_NO_ACTIONS = {
    "infeasible": "the episode cannot be solved from here",
    "unknown": "nothing was found in time",
}


@dataclass(frozen=True)
class Advice:
    """How to play an episode to its end.

    `status` is `optimal` if no other way of solving it earns more, `feasible` if the actions solve it without
    that proof, and `infeasible` or `unknown` if there are none. `episode_return` and the task's own
    `objective` are those of the whole episode, and `note` says why the actions may fall short.
    """

    actions: list[Any]
    episode_return: float | None
    objective: int | float | None
    status: str
    note: str | None = None

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no other solution earns more."""
        return self.status == "optimal"


def task_env(env: gymnasium.Env[Any, Any]) -> TaskEnv:
    """Return the environment inside any wrappers."""
    inner = getattr(env, "unwrapped", env)
    if not isinstance(inner, TaskEnv):
        raise InputError(f"expected one environment of graphsolve.envs, not {type(inner).__name__}")
    return inner


@overload
def oracle(
    env: gymnasium.Env[Any, Any], time_limit: float | None = None, *, from_here: bool = False
) -> Advice: ...


@overload
def oracle(
    env: VectorEnv[Any, Any, Any],
    time_limit: float | None = None,
    *,
    from_here: bool = False,
    jobs: int | None = None,
) -> list[Advice]: ...


def oracle(
    env: Any, time_limit: float | None = None, *, from_here: bool = False, jobs: int | None = None
) -> Advice | list[Advice]:
    """Return the best actions for the current episode, and leave the environment as it is.

    They are for the whole episode or, `from_here`, for the rest of it. A vector environment gets a list with
    the advice for each agent, of which `jobs` are planned at a time: by default one on each core.
    """
    if time_limit is not None:
        Settings(time_limit=time_limit)
    is_vector = isinstance(env, VectorEnv)
    agents = _agents(env) if is_vector else [(task_env(env), step_limit_of(env))]
    queries = [Query.of(inner, limit, time_limit, from_here) for inner, limit in agents]
    found = [query.recalled(retry=time_limit is not None) for query in queries]
    open_queries = [query for query, advice in zip(queries, found, strict=True) if advice is None]
    planned = list(answers(open_queries, len(open_queries), jobs))
    for query, advice in zip(open_queries, planned, strict=True):
        query.remember(advice)
    fresh = iter(planned)
    complete = [advice or next(fresh) for advice in found]
    return complete if is_vector else complete[0]


def step_limit_of(env: Any) -> int | None:
    """Return the limit of a `TimeLimit` around an environment, if there is one."""
    while isinstance(env, gymnasium.Wrapper):
        if isinstance(env, gymnasium.wrappers.TimeLimit):
            return int(env._max_episode_steps)
        env = env.env
    return None


def _agents(envs: VectorEnv[Any, Any, Any]) -> list[tuple[TaskEnv, int | None]]:
    inner: Any = envs.unwrapped
    if isinstance(inner, NativeVectorEnv):
        return [(inner.agent(number), inner.max_episode_steps) for number in range(inner.num_envs)]
    if not hasattr(inner, "get_attr"):
        raise InputError(f"expected environments of graphsolve.envs, not {type(inner).__name__}")
    pairs = zip(inner.get_attr("unwrapped"), inner.get_attr("spec"), strict=True)
    return [(task_env(env), spec and spec.max_episode_steps) for env, spec in pairs]


@dataclass(frozen=True)
class Query:
    """An episode to plan. `env` is a rehearsal, which `answer` leaves where it stands."""

    env: TaskEnv
    step_limit: float
    time_limit: float | None

    @classmethod
    def of(cls, env: TaskEnv, step_limit: int | None, time_limit: float | None, from_here: bool) -> Query:
        """Ask about an environment's episode as it is now."""
        limit = min(env.step_limit, step_limit or math.inf)
        return cls(env.rehearsal(from_here), limit, time_limit or env.time_limit)

    def remember(self, advice: Advice) -> None:
        """Keep the answer with the episode."""
        if (history := self.env.history) is not None:
            self.env.known.advice = history, self.step_limit, replace(advice, actions=advice.actions.copy())

    def recalled(self, retry: bool) -> Advice | None:
        """Return what is left of earlier advice that the agent has followed. `retry` takes only a proof."""
        history, known = self.env.history, self.env.known.advice
        if history is None or known is None:
            return None
        before, step_limit, advice = known
        since = history[len(before) :]
        if history[: len(before)] != before or step_limit != self.step_limit:
            return None
        if advice.status == "infeasible" or (
            since == advice.actions[: len(since)] and (advice.optimal or not retry)
        ):
            rest: Advice = replace(advice, actions=advice.actions[len(since) :])
            return rest
        return None

    def answer(self, threads: int | None = None) -> Advice:
        """Plan the rest of the episode, and play it to see what it earns."""
        env = self.env.rehearsal(from_here=True)
        steps, _, solved = env.standing
        steps_left = self.step_limit - steps
        if solved is None and steps_left > 0:
            rest = env.remainder(Effort(self.time_limit, threads, steps_left))
        else:
            rest = Remainder((), "optimal") if solved else LOST
        if rest.status not in ("optimal", "feasible"):
            # After a step, the solver's reason would speak of a problem that the user has never seen.
            reason = rest.reason if not steps or rest.reason == TOO_LONG else None
            return Advice([], None, None, rest.status, reason or _WHY_NO_ACTIONS[rest.status])
        actions = []
        for action in rest.actions:
            actions.append(action)
            if env.step(action)[2] or len(actions) == steps_left:
                break
        _, earned, solved = env.standing
        if not solved:
            proved = rest.status == "optimal" and env.best_is_shortest and len(actions) == steps_left
            return Advice([], None, None, "infeasible" if proved else "unknown", TOO_LONG)
        return Advice(
            actions, earned, env.objective(), rest.status, None if rest.status == "optimal" else _UNPROVED
        )


def answers(
    queries: Iterable[Query], count: int, jobs: int | None, scheduler: str | None = None
) -> Generator[Advice]:
    """Answer about `count` queries in order, side by side if that pays."""
    jobs, _ = parallel.share_cores(jobs, 1, scheduler is not None, logs.info)
    queries = iter(queries)
    for first in queries:
        everyone = chain([first], queries)
        if scheduler is None and (jobs == 1 or count < _FEWEST_TO_SHARE or first.env.plans_at_once):
            yield from (query.answer() for query in everyone)
            return
        calls = (partial(query.answer, threads=1) for query in everyone)
        with closing(in_order(call, calls, Settings(), jobs, scheduler)) as endings:
            for _, outcome in endings:
                yield outcome.get("result") or Advice([], None, None, "unknown", outcome["error"])
