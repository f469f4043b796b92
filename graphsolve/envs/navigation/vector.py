"""Many walkers at once, in one layout and from one generator."""

from typing import Any

import numpy as np

from graphsolve.envs.base import Standing
from graphsolve.envs.navigation.walk import WalkEnv
from graphsolve.envs.vector import Infos, NativeVectorEnv
from graphsolve.errors import InputError
from graphsolve.graphs.weights import Ints, Mask


class WalkVectorEnv(NativeVectorEnv[WalkEnv]):
    """The states are arrays, with an entry for each agent."""

    def __init__(self, kind: type[WalkEnv], /, *limits: Any, **arguments: Any) -> None:
        super().__init__(kind, *limits, **arguments)
        if self.rules.varies:
            raise InputError(
                'these agents share one layout; for several problems use vectorization_mode="sync"'
            )
        self._start_all()

    def _start_all(self) -> None:
        self._adopt_spaces()
        self._states, self._goals = self.rules.draw(self.rules.np_random, self.num_envs)
        self._starts = tuple(values.copy() for values in self._states)
        self._steps, self._earned = np.zeros(self.num_envs, np.int64), np.zeros(self.num_envs)
        self._arrived = np.zeros(self.num_envs, bool)

    def _start(self, agents: Ints) -> None:
        starts, goals = self.rules.draw(self.rules.np_random, len(agents))
        for values, fresh in zip(
            (*self._states, *self._starts, *self._goals), (*starts, *starts, *goals), strict=True
        ):
            values[agents] = fresh
        self._steps[agents] = self._earned[agents] = self._arrived[agents] = 0

    def _reset(self, agents: Ints, seed: Any, options: dict[str, Any]) -> None:
        if not isinstance(seed, int | None):
            raise InputError("the agents share one generator, so the seed is one whole number")
        if len(agents) == self.num_envs:
            self.rules.reset(seed=seed, options=options)
            self._start_all()
        elif options.get("problem") is not None:
            raise InputError("these agents share one layout, so a problem is for all of them")
        else:
            if seed is not None:
                self.rules.np_random = np.random.default_rng(seed)
            self._start(agents)
        self.np_random = self.rules.np_random

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        rules, ended, actions = self.rules, self._ended, self.rules.checked_batch(self._checked(actions))
        self._steps += 1
        late = self._steps >= rules.step_limit
        self._states, rewards, self._arrived = rules.advance(self._states, self._goals, actions, late)
        self._earned += rewards
        if len(ended):
            self._start(ended)
            rewards[ended] = late[ended] = 0
        truncated = late & ~self._arrived
        self._note_endings(self._arrived, truncated, self._steps)
        return self._observations(), rewards, self._arrived.copy(), truncated, self._infos(self._all)

    def action_masks(self) -> Mask:
        return self.rules.masks(self._states).astype(bool)

    def agent(self, number: int) -> WalkEnv:
        arrays = self._starts, self._goals, self._states
        source, goal, state = (tuple(values.item(number) for values in each) for each in arrays)
        standing = Standing(
            self._steps.item(number), self._earned.item(number), self._arrived.item(number) or None
        )
        return self.rules.at(source, goal, state, standing)

    def _observations(self) -> Any:
        return np.ascontiguousarray(np.moveaxis(self.rules.observe(self._states, self._goals), -1, 0))

    def _infos(self, agents: Mask) -> Infos:
        return self._marked(self.rules.info(self._states, self._goals), agents)
