"""What every environment has: a problem for each episode, its solution so far, and pictures."""

import copy
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import gymnasium
import numpy as np
from numpy.random import Generator

from graphsolve import api
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.weights import Mask
from graphsolve.settings import Settings
from graphsolve.tasks.base import Problem, Solution
lazy from graphsolve.runner.result import Result
lazy from graphsolve.scenes.types import Scene
lazy from graphsolve.simulator.viewer import Viewer

Transition = tuple[Any, float, bool, bool, dict[str, Any]]
NOTHING_TO_DO = "this problem is solved before the first action, so it makes no episode"


class Standing(NamedTuple):
    """The steps taken, their rewards together, and whether the episode is solved: None while it runs."""

    steps: int
    earned: float
    solved: bool | None


@dataclass
class Known:
    """What has been worked out about one episode, and is kept until the next."""

    problem: Any = None
    result: Result[Any] | None = None
    # The actions that had been taken when the oracle last planned, the step limit then, and its `Advice`.
    advice: tuple[list[Any], float, Any] | None = None


class TaskEnv(gymnasium.Env[Any, Any], ABC):
    """An environment whose episodes are problems of one task.

    Parameters
    ----------
    problem
        A problem or its path, a list of those, or a function that draws a problem from a NumPy generator.
        `reset(options={"problem": ...})` gives one for a single episode.
    render_mode
        `rgb_array` or `human`.
    time_limit
        The solver's seconds for the oracle and for baselines. The default is that of `solve`.
    """

    metadata: dict[str, Any] = {"render_modes": ["human", "rgb_array"], "render_fps": 4}  # noqa: RUF012
    problem_types: ClassVar[tuple[type[Problem[Any]], ...]]
    # For `graphsolve play`: the action of each key, and a sentence on the controls.
    keys: Mapping[str, Any] = {}
    controls: ClassVar[str]
    # Whether no solution has fewer actions than the best: if that is too long for a step limit, all are.
    best_is_shortest: ClassVar[bool] = False
    # Whether the oracle takes less time than handing the episode to another process would.
    plans_at_once: ClassVar[bool] = False
    step_limit: float = math.inf
    known: Known
    _picture_width = 768
    _bare_picture = False

    def __init__(
        self, *, problem: Any = None, render_mode: str | None = None, time_limit: float | None = None
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(
                f"render_mode must be one of {self.metadata['render_modes']}, not {render_mode!r}"
            )
        self.render_mode = render_mode
        self.time_limit = None if time_limit is None else Settings(time_limit=time_limit).time_limit
        self._supply = problem if problem is None or callable(problem) else self.accepted_list(problem)
        self._viewer: Viewer | None = None
        self._headless = False
        self._set_up()
        # Loading a first episode checks the arguments and sets the spaces.
        self._next_episode({})
        self._begin()

    def _set_up(self) -> None:
        """Work out what all episodes have in common, once the problems to play are known."""

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_viewer": None}

    def accepted_list(self, problems: Any) -> list[Problem[Any]]:
        """Return one problem or several as a list, each read and checked."""
        several = isinstance(problems, Sequence) and not isinstance(problems, str | bytes)
        if several and not problems:
            raise InputError("the list of problems is empty")
        return [self._accepted(problem) for problem in (problems if several else [problems])]

    def _accepted(self, problem: Any) -> Problem[Any]:
        if isinstance(problem, str | os.PathLike):
            problem = api.read(problem, None if len(self.problem_types) > 1 else self.problem_types[0].task)
        if not isinstance(problem, self.problem_types):
            tasks = " or ".join(kind.task for kind in self.problem_types)
            raise InputError(f"this environment takes a problem of {tasks}, not {problem!r:.80}")
        if getattr(problem, "side_constraints", ()):
            raise InputError("the environments take no side constraints")
        if problem.is_variant:
            raise InputError("the observation cannot show fixed edges, or any other parameter of a variant")
        self._check(problem)
        return problem

    def _check(self, problem: Any) -> None:
        """Refuse a problem that makes no episode."""

    @property
    def varies(self) -> bool:
        """Whether it was given more than one problem to play."""
        return callable(self._supply) or len(self._supply or ()) > 1

    def given_problem(self, rng: Generator, seed: int | None) -> Problem[Any] | None:
        """Return the next of the problems that it was made with, if any. A seed counts through a list."""
        source = self._supply
        if source is None:
            return None
        if callable(source):
            return self._accepted(source(rng))
        return source[int(rng.integers(len(source))) if seed is None else seed % len(source)]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._reseeded()
        self._next_episode(options or {}, seed)
        return self.restart()

    def _reseeded(self) -> None:
        """Draw again whatever outlasts an episode, so that the seed settles it too."""

    def _next_episode(self, options: Mapping[str, Any], seed: int | None = None) -> None:
        problem = options.get("problem")
        self._load(
            self.given_problem(self.np_random, seed) if problem is None else self._accepted(problem), options
        )

    def restart(self) -> tuple[Any, dict[str, Any]]:
        """Go back to the start of the current episode, and return what `reset` did."""
        self._begin()
        if self.render_mode == "human":
            self.render()
        return self._first()

    def rehearsal(self, from_here: bool = False) -> Self:
        """Return a silent copy, at the start of the current episode or where it stands."""
        twin = copy.copy(self)
        twin.render_mode = twin.spec = twin._supply = None
        twin._detach()
        if not from_here:
            twin._begin()
        return twin

    def solve(self, time_limit: float | None = None) -> Result[Any]:
        """Return the solver's result for the current episode. A limit retries an unproved one."""
        result = self.known.result
        if result is None or (time_limit is not None and result.stopped_by != "proof"):
            result = self.known.result = api.solve(self.problem, time_limit=time_limit or self.time_limit)
        return result

    def objective(self) -> int | float | None:
        """Return the task's objective for a solved episode, or None if the verifier rejects its solution."""
        objective: int | float | None = self.problem.verify(self.solution()).objective
        return objective

    @property
    def history(self) -> list[Any] | None:
        """The episode's actions so far, if the oracle is slow enough to go by them and reuse a plan."""
        return None

    @property
    @abstractmethod
    def standing(self) -> Standing:
        """How far the episode has come."""

    @property
    @abstractmethod
    def problem(self) -> Any:
        """The current episode's problem."""

    @abstractmethod
    def solution(self) -> Solution:
        """Return what the episode's actions have built so far, for the verifier or the simulator."""

    @abstractmethod
    def remainder(self, effort: Effort) -> Remainder:
        """Plan the rest of an episode that is still running."""

    @abstractmethod
    def action_masks(self) -> Mask:
        """Mark the actions that are allowed now."""

    @abstractmethod
    def _load(self, problem: Any, options: Mapping[str, Any]) -> None:
        """Set `known` and all else that stays the same for an episode, drawing a problem if none is given."""

    @abstractmethod
    def _begin(self) -> None:
        """Set what changes during an episode."""

    @abstractmethod
    def _detach(self) -> None:
        """Copy whatever a step changes in place, as a rehearsal must not share it."""

    @abstractmethod
    def _first(self) -> tuple[Any, dict[str, Any]]:
        """Return the first observation and info."""

    def action_at(self, scene: Scene, x: float, y: float) -> Any:
        """Return the action that a click on the scene means, or None."""
        return None

    def scene(self) -> Scene:
        """Return the episode so far, for the simulator."""
        from graphsolve.scenes import describe

        return describe(self.problem, self.solution(), partial=True)

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            from graphsolve.simulator.frames import picture

            return picture(self.scene(), self._picture_width, bare=self._bare_picture)
        if self.render_mode == "human" and (viewer := self._window()):
            viewer.show(self.scene())
        return None

    def _window(self) -> Viewer | None:
        if self._viewer is None and not self._headless:
            try:
                self._viewer = Viewer(self.spec.id if self.spec else type(self).__name__)
            except InputError as error:
                # Gymnasium's checker renders in every mode, on servers too.
                self._headless = True
                gymnasium.logger.warn("%s", error)
        return self._viewer if self._viewer is not None and self._viewer.is_open else None

    def close(self) -> None:
        if self._viewer is not None:
            self._viewer.close()
            self._viewer = None


def mask_info(mask: Mask) -> dict[str, Any]:
    """Return a mask under GraphEnvs' key, and as Gymnasium's `sample` takes it."""
    return {"mask": mask.copy(), "action_mask": mask.view(np.int8).copy()}


def one_of(value: Any, allowed: Iterable[Any], what: str) -> Any:
    """Return an argument that must be one of a few values."""
    if value not in allowed:
        raise InputError(f"{what} must be {' or '.join(map(str, allowed))}, not {value!r:.60}")
    return value
