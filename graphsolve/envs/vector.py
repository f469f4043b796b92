"""What the native vector environments have in common."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from graphsolve.envs.base import TaskEnv
from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.weights import Ints, Mask

Infos = dict[str, Any]


class NativeVectorEnv[EnvT: TaskEnv](VectorEnv[Any, Any, Any], ABC):
    """`num_envs` agents, stepped as arrays by the rules of one environment.

    As in Gymnasium, the step after an episode's last starts the next, `max_episode_steps` truncates, and
    `options["reset_mask"]` resets only some agents.
    """

    def __init__(
        self, kind: type[EnvT], /, num_envs: int = 1, max_episode_steps: int | None = None, **arguments: Any
    ) -> None:
        for argument in ("render_mode", "return_graph_obs"):
            if arguments.get(argument):
                raise InputError(f'{argument} needs vectorization_mode="sync"')
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        # To Gymnasium, -1 also means no limit.
        unlimited = max_episode_steps in (None, -1)
        self.max_episode_steps = (
            None if unlimited else whole_number(max_episode_steps, "max_episode_steps", 1)
        )
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.rules = kind(**arguments)
        self._all = np.ones(self.num_envs, bool)
        # The agents whose next step starts an episode.
        self._ended: Ints = np.zeros(0, np.int64)

    def _adopt_spaces(self) -> None:
        rules = self.rules
        if getattr(self, "single_observation_space", None) is not rules.observation_space:
            self.single_observation_space = rules.observation_space
            self.single_action_space = rules.action_space
            self.observation_space = batch_space(rules.observation_space, self.num_envs)
            self.action_space = batch_space(rules.action_space, self.num_envs)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Infos]:
        options = dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", self._all))
        if chosen.shape != self._all.shape or chosen.dtype != bool or not chosen.any():
            raise InputError(f"reset_mask must be {self.num_envs} booleans, of which at least one is true")
        self._reset(np.flatnonzero(chosen), seed, options)
        self._ended = self._ended[~chosen[self._ended]]
        return self._observations(), self._infos(chosen)

    def _checked(self, actions: Any) -> Any:
        actions = np.asarray(actions)
        if actions.shape != self.action_space.shape:
            raise InputError(f"expected actions of shape {self.action_space.shape}, not {actions.shape}")
        return actions

    def _note_endings(self, terminated: Mask, truncated: Mask, steps: Ints) -> None:
        """Add `max_episode_steps` to `truncated`, and remember who is to start again."""
        if self.max_episode_steps is not None:
            truncated |= steps >= self.max_episode_steps
        self._ended = (terminated | truncated).nonzero()[0]

    @staticmethod
    def _marked(infos: Infos, agents: Mask) -> Infos:
        """Add Gymnasium's masks, which tell the agents that have each key."""
        return infos | {f"_{key}": agents.copy() for key in infos}

    @abstractmethod
    def action_masks(self) -> Mask:
        """Mark each agent's allowed actions."""

    @abstractmethod
    def agent(self, number: int) -> EnvT:
        """Return a single environment that stands where an agent does. Stepping it moves no agent."""

    @abstractmethod
    def _reset(self, agents: Ints, seed: Any, options: dict[str, Any]) -> None:
        """Start new episodes for some agents."""

    @abstractmethod
    def _observations(self) -> Any:
        """Return every agent's observation."""

    @abstractmethod
    def _infos(self, agents: Mask) -> Infos:
        """Return what every step reports, marked as being for some agents."""
