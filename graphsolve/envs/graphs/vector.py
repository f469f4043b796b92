"""Many agents at once, each on a graph of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils.seeding import np_random
from numpy.random import Generator

from graphsolve.envs.base import Known, mask_info
from graphsolve.envs.graphs.base import GraphEnv
from graphsolve.envs.graphs.batch import Batch
from graphsolve.envs.graphs.records import RUNNING, SOLVED
from graphsolve.envs.graphs.stock import Stock
from graphsolve.envs.vector import Infos, NativeVectorEnv
from graphsolve.errors import InputError
from graphsolve.graphs.arguments import whole_number
from graphsolve.graphs.weights import Ints, Mask
from graphsolve.settings import usable_cores


class GraphVectorEnv(NativeVectorEnv[GraphEnv]):
    """Under the same seeds and actions, each agent plays the episodes that a single environment would.

    `options["problem"]` at a reset is one problem for all agents, or a list with one for each. Up to
    `threads` draw the random graphs.
    """

    def __init__(
        self, kind: type[GraphEnv], /, *limits: Any, threads: int | None = None, **arguments: Any
    ) -> None:
        super().__init__(kind, *limits, **arguments)
        threads = usable_cores() if threads is None else whole_number(threads, "threads", 1)
        self._batch = Batch(self.rules.form, self.rules.layout, self.num_envs)
        self._stock = None if self.rules.sampler is None else Stock(self.rules, self._batch, threads)
        self._generators: dict[int, Generator] = {}
        for agent, rng in enumerate(self.rules.np_random.spawn(self.num_envs)):
            self._seed(agent, rng)
        self._known: dict[int, Known] = {}
        self._adopt_spaces()
        self.reset()

    def _reset(self, agents: Ints, seed: Any, options: dict[str, Any]) -> None:
        seeds, problems = self._seeds(seed), self._problems(options.get("problem"))
        for agent in agents.tolist():
            if seeds[agent] is not None:
                self._seed(agent, np_random(seeds[agent])[0])
        self._load(agents, seeds, problems)
        self._batch.begin()

    def _seed(self, agent: int, rng: Generator) -> None:
        self._generators[agent] = rng
        if self._stock is not None:
            self._stock.seed(agent, rng)

    def _seeds(self, seed: Any) -> Sequence[Any]:
        if isinstance(seed, int):
            self.np_random = np_random(seed)[0]
            return range(seed, seed + self.num_envs)
        if seed is not None and (not isinstance(seed, Sequence) or len(seed) != self.num_envs):
            raise InputError(f"the seed is one whole number, or a list of {self.num_envs}")
        return seed or [None] * self.num_envs

    def _problems(self, given: Any) -> Sequence[Any] | None:
        if given is None:
            return None
        problems = self.rules.accepted_list(given)
        if len(problems) not in (1, self.num_envs):
            raise InputError(
                f"give one problem, or one for each of {self.num_envs} agents, not {len(problems)}"
            )
        for problem in problems:
            self.rules.check_fit(problem, self._batch.layout)
        return problems * (self.num_envs // len(problems))

    def _load(
        self, agents: Ints, seeds: Sequence[Any] | None = None, problems: Sequence[Any] | None = None
    ) -> None:
        rules = self.rules
        if problems is None and self._stock is not None:
            self._stock.deal(agents)
            for agent in agents.tolist() if self._known else ():
                self._known.pop(agent, None)
            return
        for agent in agents.tolist():
            seed = seeds[agent] if seeds else None
            problem = problems[agent] if problems else rules.given_problem(self._generators[agent], seed)
            rules.load_into(self._batch, agent, problem)
            self._known[agent] = Known(problem)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        actions = self._checked(actions).astype(np.int64, order="C")
        if len(self._ended):
            self._load(self._ended)
        self._batch.step(actions)
        episodes = self._batch.episodes
        outcomes, infos = episodes.outcome, self._infos(self._all)
        terminated, truncated = outcomes["status"] != RUNNING, outcomes["truncated"].copy()
        self._note_endings(terminated, truncated, episodes.state["steps"])
        if len(self._ended):
            infos |= self._final_infos(terminated | outcomes["truncated"])
        return self._observations(), outcomes["reward"].copy(), terminated, truncated, infos

    def _final_infos(self, over: Mask) -> Infos:
        outcomes, baselines = self._batch.episodes.outcome, np.zeros(self.num_envs)
        solved, costs = outcomes["status"] == SOLVED, np.where(over, outcomes["cost"], 0)
        infos = self._marked(
            {"solved": solved, "solution_cost": costs, "heuristic_solution": baselines}, over
        )
        if (invalid := outcomes["invalid"]).any():
            infos |= self._marked({"invalid_action": invalid.copy()}, invalid)
        for agent in np.flatnonzero(over).tolist() if self.rules.is_eval_env else ():
            self._add_info(infos, self.agent(agent).baseline(), agent)
        return infos

    def action_masks(self) -> Mask:
        return self._batch.episodes.mask.copy()

    def agent(self, number: int) -> GraphEnv:
        number = range(self.num_envs)[number]
        return self.rules.at(self._batch, number, self._known.setdefault(number, Known()))

    def _observations(self) -> Any:
        return self._batch.observations()

    def _infos(self, agents: Mask) -> Infos:
        return mask_info(self._batch.episodes.mask) | {"_mask": agents.copy(), "_action_mask": agents.copy()}
