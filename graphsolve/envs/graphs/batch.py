"""The episodes of one agent or of many, and their observations."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from gymnasium import spaces

from graphsolve import code_cache
from graphsolve.envs.graphs import records
from graphsolve.envs.graphs.records import STRUCTURAL_COLUMNS, Episodes, Shown
from graphsolve.errors import InternalError
from graphsolve.graphs.weights import Ints
from graphsolve.lazy import load
from graphsolve.tasks.sampler import Recipe
lazy from graphsolve.envs.graphs import loading, structure
lazy from graphsolve.graphs import balls, streams
lazy from graphsolve.jit import is_at_hand, specialised
lazy from graphsolve.runner.compiler import compile_now
lazy from graphsolve.tasks.random_problems import ArrayProblem

_NO_ACTIONS = np.zeros(0, np.int64)
_LARGEST = float(np.finfo(np.float32).max)
_FEW_AGENTS = 16
_KERNELS: dict[str, Any] = {}


class Form(NamedTuple):
    """What an environment asks of its arrays, whatever the size of the problem."""

    # The kernel, as `module:name` in `rules`.
    rules: str
    parenting: int
    task_columns: int
    arc_columns: int
    # The task's last columns, which an observation with `coordinates` leaves out.
    point_columns: int
    # Whether an action is an arc, and how many others there are after the nodes.
    acts_on_arcs: bool
    extra_actions: int
    extra_nodes: int
    has_position: bool
    weighted_rank: bool
    is_dict: bool
    structural: bool


class Layout(NamedTuple):
    """The most nodes and arcs in an observation, and the number of coordinates if it shows any."""

    nodes: int
    arcs: int
    axes: int = 0


@cache
def compile_once() -> None:
    """Compile on all cores and with a progress bar. Failing that, functions compile on their first call."""
    # A process that listens to the cache is a compiler itself.
    if not is_at_hand(loading.draw) and not code_cache.LISTENERS:
        with suppress(InternalError, OSError):
            compile_now(["envs"])


class Batch:
    """Loading a problem makes an agent's episode fresh, and the next `begin` or `step` begins it."""

    def __init__(self, form: Form, layout: Layout, count: int) -> None:
        self.form, self.layout = form, layout
        nodes, arcs, axes = layout
        self.action_count = arcs if form.acts_on_arcs else nodes + form.extra_actions
        own = form.task_columns - (form.point_columns if axes else 0)
        columns = own + STRUCTURAL_COLUMNS * (form.structural or not form.is_dict)
        state = np.zeros(count, records.STATE)
        state["task_columns"], state["parenting"] = own, form.parenting
        self.episodes = Episodes(
            state,
            np.zeros(count, records.OUTCOME),
            np.zeros((count, nodes), records.NODE),
            np.zeros((count, nodes, max(axes, form.point_columns))),
            np.zeros((count, nodes + 1), np.int64),
            np.zeros((count, 2, arcs), np.int64),
            np.zeros((count, arcs)),
            np.zeros((count, arcs * form.acts_on_arcs), np.int64),
            np.zeros((count, max(nodes, 2 * records.MOST_PRODUCTS)), np.int64),
            np.zeros((count, nodes, columns), np.float32),
            np.zeros((count, arcs, form.arc_columns), np.float32),
            np.zeros((count, self.action_count), bool),
            np.zeros((2 * nodes + 2, count), np.int32),
            np.zeros((balls.ROWS, nodes + 1), np.int64),
            np.zeros(nodes),
        )
        masks = (np.zeros((count, size * form.is_dict), np.int8) for size in (nodes, arcs))
        links = np.zeros((count, 0 if form.is_dict else arcs, 2), np.float32)
        self._shown = Shown(links, np.zeros((count, nodes, axes), np.float32), *masks)
        # For each agent: its stream, and the same from before its current problem was drawn.
        self.streams = np.zeros((count, 2, streams.WORDS), np.int64)
        self._steps_to_full_log = 0

    def __getstate__(self) -> dict[str, Any]:
        # Views would become copies.
        return {key: value for key, value in vars(self).items() if not hasattr(Batch, key)}

    def row(self, agent: int) -> Self:
        """Return a copy that holds one agent."""
        single, rows = copy.copy(self), slice(agent, agent + 1)
        places = {"log": np.s_[:, rows], "scratch": ..., "distances": ...}
        arrays = self.episodes._asdict().items()
        single.episodes = Episodes(*(array[places.get(name, rows)].copy() for name, array in arrays))
        single._shown = Shown(*(array[rows].copy() for array in self._shown))
        single.streams = self.streams[rows].copy()
        return single

    @cached_property
    def _advance(self) -> Any:
        # Numba takes longer to tell the types of so many arrays than the rules take to step.
        if (rules := self.form.rules) not in _KERNELS:
            _KERNELS[rules] = specialised(
                load(f"graphsolve.envs.graphs.rules.{rules}"), self.episodes, _NO_ACTIONS
            )
        return _KERNELS[rules]

    def list_arcs(self, count: int) -> None:
        """Make room for arcs that the rules need, though the observation does not show them."""
        episodes = self.episodes
        if (more := count - episodes.units.shape[1]) > 0:
            ends = np.pad(episodes.ends, ((0, 0), (0, 0), (0, more)))
            units = np.pad(episodes.units, ((0, 0), (0, more)))
            self.episodes = episodes._replace(ends=ends, units=units)
            vars(self).pop("_loaded", None)

    def load(self, agent: int, problem: ArrayProblem) -> None:
        """Give an agent a problem that fits the layout."""
        self.list_arcs(len(problem.graph.heads))
        loading.load(self.episodes, self._shown, agent, problem, self.form.extra_nodes)
        self._fill_structure(np.array([agent]))

    def draw(self, agents: Ints, recipe: Recipe, listed: bool) -> None:
        """Give some agents random problems from their own streams. Without `listed`, points get no arcs."""
        self.list_arcs(2 * recipe.most_edges * listed)
        loading.draw(self.episodes, self._shown, agents, self.streams, recipe, listed, self.form.extra_nodes)
        self._fill_structure(agents)

    def load_from(self, other: Batch, agents: Ints) -> None:
        """Give some agents the fresh episodes that they have in another batch of the same layout."""
        self.list_arcs(other.episodes.units.shape[1])
        other.list_arcs(self.episodes.units.shape[1])
        # Indexing by an array copies twice, which only pays for many agents.
        places = agents.tolist() if len(agents) <= _FEW_AGENTS else [agents]
        for own, theirs in zip(self._loaded, other._loaded, strict=True):
            for place in places:
                own[place] = theirs[place]

    @cached_property
    def _loaded(self) -> list[Any]:
        """The arrays that loading writes. Records are viewed as bytes, which NumPy copies far faster."""
        episodes = self.episodes
        tables = (
            array.view(np.uint8).reshape(len(array), -1)
            for array in (episodes.state, episodes.outcome, episodes.nodes)
        )
        graph = episodes.points, episodes.offsets, episodes.ends, episodes.units, episodes.sites
        features = episodes.node_features, episodes.edge_features
        return [array for array in (*tables, *graph, *features, *self._shown, self.streams) if array.size]

    def _fill_structure(self, agents: Ints) -> None:
        if self.form.structural:
            structure.fill_structure(self.episodes, agents, self.form.weighted_rank)

    def begin(self) -> None:
        """Begin the fresh episodes."""
        self._advance(self.episodes, _NO_ACTIONS)

    def step(self, actions: Ints) -> None:
        """Begin the fresh episodes, and take an action in each other. `actions` must be contiguous int64."""
        if not self._steps_to_full_log:
            self._extend_log()
        self._steps_to_full_log -= 1
        self._advance(self.episodes, actions)

    def _extend_log(self) -> None:
        log, longest = self.episodes.log, int(self.episodes.state["steps"].max())
        if 2 * longest > len(log):
            self.episodes = self.episodes._replace(log=np.vstack([log, log]))
        self._steps_to_full_log = len(self.episodes.log) - longest

    @cached_property
    def parts(self) -> Mapping[str, Any]:
        """Live views of the arrays of a dict observation."""
        episodes, shown, (_, arcs, axes) = self.episodes, self._shown, self.layout
        parts = {
            "node_features": episodes.node_features,
            "node_mask": shown.node_mask,
            "action_mask": episodes.mask.view(np.int8),
        }
        if arcs:
            parts["edge_features"] = episodes.edge_features
            parts |= {"edge_index": episodes.ends, "edge_mask": shown.edge_mask}
        if axes:
            parts["coordinates"] = shown.coordinates
        if self.form.has_position:
            parts["current_node"] = episodes.state["here"][:, None]
        return dict(sorted(parts.items()))

    @cached_property
    def _flat(self) -> list[Any]:
        tables = self.episodes.node_features, self.episodes.edge_features, self._shown.links
        return [table.reshape(len(table), -1) for table in tables]

    @cached_property
    def _first_flat(self) -> list[Any]:
        return [table[0] for table in self._flat]

    def observations(self) -> Any:
        """Return every agent's observation."""
        if self.form.is_dict:
            return {name: part.copy() for name, part in self.parts.items()}
        return np.concatenate(self._flat, axis=1)

    def observation(self) -> Any:
        """Return the observation of a batch's only agent."""
        if self.form.is_dict:
            return {name: part[0].copy() for name, part in self.parts.items()}
        return np.concatenate(self._first_flat)

    def observation_space(self) -> spaces.Space[Any]:
        """Return the space of one agent's observations."""
        if not self.form.is_dict:
            return spaces.Box(-_LARGEST, _LARGEST, self.observation().shape, np.float32)
        return spaces.Dict({name: self._space_of(part[0]) for name, part in self.parts.items()})

    def _space_of(self, part: Any) -> spaces.Space[Any]:
        if part.dtype == np.int8:
            return spaces.MultiBinary(len(part))
        if part.dtype == np.int64:
            return spaces.Box(0, self.layout.nodes - 1, part.shape, np.int64)
        return spaces.Box(-_LARGEST, _LARGEST, part.shape, np.float32)
