"""An agent that walks to a goal. The same rules step one agent on numbers and a batch on arrays."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from gymnasium import spaces
from numpy.random import Generator
from numpy.typing import NDArray

from graphsolve.envs.base import NOTHING_TO_DO, Known, Standing, TaskEnv, Transition
from graphsolve.envs.remainder import Effort, Remainder
from graphsolve.errors import InputError
from graphsolve.graphs.weights import Ints, Mask
from graphsolve.tasks.navigation import Actions, Floor

# One value for each coordinate: a number, or an array with an entry per agent.
Values = tuple[Any, ...]
_ALL_ALLOWED = np.ones(8, np.int8)


class WalkEnv(TaskEnv):
    """`layout` is where the agent walks: the environment's own, or that of a given problem."""

    action_count: int
    best_is_shortest = plans_at_once = True
    # What an action out of range raises.
    _bad_action: ClassVar[type[Exception]] = InputError
    _bare_picture = True
    layout: Any = None

    def __init__(self, layout: Any, **common: Any) -> None:
        self._own_layout = layout
        super().__init__(**common)

    @property
    def problem(self) -> Any:
        # Building it takes longer than a short episode does, so it waits until someone asks.
        if self.known.problem is None:
            self.known.problem = self._problem_of(self._source, self._goal)
        return self.known.problem

    def _check(self, problem: Any) -> None:
        if problem.verify(problem.solution_type(self._no_steps(problem.source))):
            raise InputError(NOTHING_TO_DO)

    def _load(self, problem: Any, options: Mapping[str, Any]) -> None:
        layout = self._own_layout if problem is None else self._layout_of(problem)
        if layout is not self.layout:
            self.layout = layout
            self._adopt_layout()
        self._given, self.known = problem, Known(problem)
        starts, goals = self.draw(self.np_random, 1)
        self._source: Values = tuple(values.item() for values in starts)
        self._goal: Values = tuple(values.item() for values in goals)

    def _set_spaces(self, observations: spaces.Space[Any], actions: spaces.Space[Any]) -> None:
        # An equal space would lose the seed of the old one.
        if (observations, actions) != (
            getattr(self, "observation_space", None),
            getattr(self, "action_space", None),
        ):
            self.observation_space, self.action_space = observations, actions

    def draw(self, rng: Generator, count: int) -> tuple[Values, Values]:
        """Return the starts and goals of that many episodes, as arrays."""
        if self._given is None:
            return self._draw(rng, count)
        start, goal = (
            tuple(np.full(count, value) for value in end) for end in (self._given.source, self._given.target)
        )
        return start, goal

    def _begin(self) -> None:
        self._state, self.step_count, self._earned = self._source, 0, 0.0
        self._solved: bool | None = None
        self._actions: list[Any] = []

    def _detach(self) -> None:
        self._actions = self._actions.copy()

    def at(self, source: Values, goal: Values, state: Values, standing: Standing) -> Self:
        """Return a copy that stands where an agent of a batch does, though it knows none of its actions."""
        single = self.rehearsal()
        single._source, single._goal, single.known = source, goal, Known(self._given)
        single._begin()
        single._state, (single.step_count, single._earned, single._solved) = state, standing
        return single

    @property
    def standing(self) -> Standing:
        return Standing(self.step_count, self._earned, self._solved)

    def _first(self) -> tuple[Any, dict[str, Any]]:
        return self.observe(self._state, self._goal), self.info(self._state, self._goal)

    def step(self, action: Any) -> Transition:
        action = self._checked(action)
        self._actions.append(action)
        self.step_count += 1
        late = self.step_count >= self.step_limit
        self._state, reward, arrived = self.advance(self._state, self._goal, action, late)
        self._earned += reward
        if arrived or late:
            self._solved = bool(arrived)
        if self.render_mode == "human":
            self.render()
        observation, arrived = self.observe(self._state, self._goal), bool(arrived)
        return observation, reward, arrived, late and not arrived, self.info(self._state, self._goal)

    def _checked(self, action: Any) -> Any:
        number = int(action)
        if number != action or not 0 <= number < self.action_count:
            raise self._bad_action(
                f"an action is a whole number from 0 to {self.action_count - 1}, not {action}"
            )
        return number

    def checked_batch(self, actions: Any) -> Any:
        """Return one action per agent as `advance` takes them, or refuse them."""
        numbers = actions.astype(np.int64, copy=False)
        for extreme in (numbers.min(), numbers.max(), *actions[numbers != actions][:1]):
            self._checked(extreme)
        return numbers

    @abstractmethod
    def advance(self, state: Values, goal: Values, action: Any, late: Any) -> tuple[Values, Any, Any]:
        """Return the next state, the reward and whether it is the goal. `late` marks the last step."""

    def observe(self, state: Values, goal: Values) -> Any:
        """Return the observation of one agent, or one column for each of a batch."""
        return np.array(state, np.int64)

    def info(self, state: Values, goal: Values) -> dict[str, Any]:
        """Return the info of one agent, or a row for each of a batch."""
        return {"action_mask": self.masks(state)}

    def masks(self, state: Values) -> NDArray[np.int8]:
        """Mark the useful actions of one agent, or in a row for each of a batch."""
        if type(state[0]) is np.ndarray:
            return np.ones((len(state[0]), self.action_count), np.int8)
        return _ALL_ALLOWED[: self.action_count].copy()

    def action_masks(self) -> Mask:
        return self.masks(self._state).astype(bool)

    def solution(self) -> Any:
        return Actions(self._actions)

    def objective(self) -> int | float:
        return self.step_count

    def remainder(self, effort: Effort) -> Remainder:
        rest = self._problem_of(self._state, self._goal) if self.step_count else self.problem
        return effort.plan(rest, self._actions_for)

    def _actions_for(self, solution: Any) -> Iterable[Any]:
        return list(solution.steps)

    def _no_steps(self, source: Values) -> list[Any]:
        return []

    @abstractmethod
    def _draw(self, rng: Generator, count: int) -> tuple[Values, Values]:
        """Return random starts and goals in the layout."""

    @abstractmethod
    def _layout_of(self, problem: Any) -> Any:
        """Return a problem's layout."""

    @abstractmethod
    def _adopt_layout(self) -> None:
        """Set the spaces, the step limit and whatever else follows from the layout."""

    @abstractmethod
    def _problem_of(self, source: Values, goal: Values) -> Any:
        """Return the problem of an episode in the layout."""


def joined_cells(floor: Floor) -> Ints:
    """Return the x and the y of the free cells in a floor's largest region."""
    regions = floor.regions()
    return np.array(
        np.nonzero(floor.free & (regions == np.bincount(regions[floor.free], minlength=1).argmax()))
    )


def two_cells(rng: Generator, cells: Ints, count: int) -> tuple[Values, Values]:
    """Draw pairs of distinct columns."""
    size = cells.shape[1]
    if size < 2:
        raise InputError("the grid needs two free cells that a walk joins")
    first, other = np.divmod(rng.integers(size * (size - 1), size=count), size - 1)
    return tuple(cells[:, first]), tuple(cells[:, other + (other >= first)])
