"""Playing the oracle for many episodes, for imitation learning."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import astuple
from pathlib import Path
from typing import IO, Any

import gymnasium

from graphsolve import formats
from graphsolve.code_cache import digest
from graphsolve.envs.demonstration_files import Demonstrations, Recording
from graphsolve.envs.expert import Advice, Query, answers, step_limit_of, task_env
from graphsolve.errors import InputError
from graphsolve.files import FilePath, is_stream
from graphsolve.graphs.arguments import whole_number
lazy from graphsolve.progress import progress_bar

_MOST_FAILURES_IN_A_ROW = 100


def write_demonstrations(
    env: str | gymnasium.Env[Any, Any],
    path: FilePath,
    episodes: int,
    seed: int = 0,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    **arguments: Any,
) -> Demonstrations:
    """Play the oracle for that many episodes, write them to a `.npz` file, and return them.

    `env` is an environment, or an id to make with `arguments`. Episodes are seeded from `seed` upwards, and
    one without a solution is skipped. `jobs`, `scheduler` and `progress` are as for `solve_many`. Until the
    file is written, each plan is kept in `PATH.resume`, so that the same call resumes after a kill.
    """
    if arguments and not isinstance(env, str):
        raise InputError("arguments go with an id, not with an environment that is already made")
    game = gymnasium.make(env, **arguments) if isinstance(env, str) else env
    wanted, seed = whole_number(episodes, "episodes", 1), whole_number(seed, "the seed", 0)
    recording, failures = Recording(), 0
    with closing(_Journal(path)) as journal, progress_bar("Demonstrating", progress) as show:
        while (missing := wanted - len(recording)) > 0:
            show(len(recording), wanted)
            seeds, seed = range(seed, seed + missing), seed + missing
            for own_seed, problem, advice in _planned(game, seeds, journal, jobs, scheduler):
                failures = 0 if advice.actions else failures + 1
                if failures == _MOST_FAILURES_IN_A_ROW:
                    raise InputError(
                        f"{failures} episodes in a row have no known solution; the last: {advice.note}"
                    )
                if advice.actions:
                    _play(game, own_seed, problem, advice, recording)
                    show(len(recording), wanted)
        demonstrations = recording.save(path)
    journal.remove()
    return demonstrations


def _planned(
    game: gymnasium.Env[Any, Any], seeds: range, journal: _Journal, jobs: int | None, scheduler: str | None
) -> Iterator[tuple[int, Any, Advice]]:
    """Yield each seed with its problem and its advice, from the journal where that has it."""
    inner, step_limit = task_env(game), step_limit_of(game)
    waiting: deque[tuple[int, Any, str | None, Advice | None]] = deque()

    def open_queries() -> Iterator[Query]:
        for seed in seeds:
            inner.reset(seed=seed)
            problem = inner.problem
            query = Query.of(inner, step_limit, None, from_here=True)
            key = None if inner.plans_at_once else _key(query)
            waiting.append((seed, problem, key, journal.get(key)))
            if waiting[-1][-1] is None:
                yield query

    def recalled() -> Iterator[tuple[int, Any, Advice]]:
        while waiting and (advice := waiting[0][-1]) is not None:
            yield *waiting.popleft()[:2], advice

    with closing(answers(open_queries(), len(seeds), jobs, scheduler)) as planned:
        for advice in planned:
            yield from recalled()
            seed, problem, key, _ = waiting.popleft()
            journal.add(key, advice)
            yield seed, problem, advice
    yield from recalled()


def _key(query: Query) -> str:
    """Name all that the advice depends on."""
    env = query.env
    rules = type(env), type(env.problem), getattr(env, "parenting", None), env.action_space
    limits = query.step_limit, query.time_limit
    return digest(repr((rules, limits, formats.problem_text(env.problem.anonymous()))))


def _play(
    game: gymnasium.Env[Any, Any], seed: int, problem: Any, advice: Advice, recording: Recording
) -> None:
    inner = task_env(game)
    # A sampler need not give the same problem for a seed twice.
    observation, _ = game.reset(seed=seed, options={"problem": problem} if inner.varies else None)
    recording.begin(seed, advice, observation, inner.action_masks(), getattr(problem, "graph", None))
    for action in advice.actions:
        observation, reward, terminated, _, _ = game.step(action)
        recording.add(action, reward, terminated, observation, inner.action_masks())


class _Journal:
    """The advice so far, as a line of JSON for each episode."""

    def __init__(self, target: FilePath) -> None:
        self._path = None if is_stream(target) else Path(f"{target}.resume")
        self._known: dict[str | None, Advice] = {}
        self._file: IO[bytes] | None = None
        if self._path is None:
            return
        try:
            self._file = self._path.open("a+b", buffering=0)
        except OSError as error:
            raise InputError(f"cannot write the file: {error.strerror}", str(target)) from None
        self._file.seek(0)
        for line in self._file.read().splitlines():
            # A kill may have cut a line short.
            with suppress(ValueError, TypeError):
                key, *fields = json.loads(line)
                self._known[key] = Advice(*fields)

    def get(self, key: str | None) -> Advice | None:
        return self._known.get(key)

    def add(self, key: str | None, advice: Advice) -> None:
        if self._file is not None and key is not None and advice.status != "unknown":
            self._file.write(f"\n{json.dumps([key, *astuple(advice)])}".encode())

    def close(self) -> None:
        if self._file is not None:
            is_empty = not self._file.tell()
            self._file.close()
            if is_empty:
                self.remove()

    def remove(self) -> None:
        if self._path is not None:
            self._path.unlink(missing_ok=True)
