"""GraphEnvs' arguments and `info`, for any task on a graph."""

import copy
import math
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from gymnasium import spaces

from graphsolve.envs.base import Known, Standing, TaskEnv, Transition, mask_info, one_of
from graphsolve.envs.graphs.batch import Batch, Form, Layout, compile_once
from graphsolve.envs.graphs.layouts import MAX_ARCS, Sizes
from graphsolve.envs.graphs.records import FRESH, RUNNING, SOLVED
from graphsolve.errors import InputError
from graphsolve.graphs.distributions import node_range, pairs
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.points import EUCLIDEAN
from graphsolve.graphs.weights import Ints, Mask
from graphsolve.limits import check_size
from graphsolve.tasks.fixings import NO_NODES
from graphsolve.tasks.sampler import Sampler, if_given
lazy from graphsolve.graphs import streams
lazy from graphsolve.graphs.random_graphs import ArrayGraph
lazy from graphsolve.scenes.palette import PINK
lazy from graphsolve.scenes.types import Marks, Scene, Style
lazy from graphsolve.tasks.random_problems import ArrayProblem

# What GraphEnvs writes for an argument that is left at its default.
UNSET = -1
_DEFAULT_DENSITY = 0.3
_THE_AGENT = np.zeros(1, np.int64)


class GraphEnv(TaskEnv):
    """A batch of one agent, with what only a single environment reports.

    Parameters
    ----------
    n_nodes, n_edges
        The size of each random graph: a number of nodes or a pair of the least and the most. It has two edges
        per node by default, and 30% of all pairs for -1.
    weighted
        Whether weights are drawn from 0.3, 0.4, ..., 0.9, or are all 1.
    distribution, edge_probability, attachments, tightness
        The kind of random graph, as for `generate`.
    observation
        `flat` is a table of nodes, a table of arcs and the arcs' ends, one after another. `dict` names them.
    max_nodes, max_edges
        What observations are padded to.
    is_eval_env
        Report the solver's objective as `info["heuristic_solution"]`. Unless it is a proved optimum,
        `info["heuristic_status"]` says what it is.
    return_graph_obs
        Add a live view of the observation to the first `info`, as `graph_obs`.
    structural_features
        Whether to fill five more node columns, in time that grows with nodes times edges. By default they are
        left out only from a dict of points.

    `options["arcs"]` at a reset gives the order of the arcs, as pairs of node numbers grouped by tail.
    """

    # The kernel, as `module:name` in `rules`.
    rules: ClassVar[str]
    task_columns: ClassVar[int]
    arc_columns: ClassVar[int] = 1
    action_type: ClassVar[str] = "node"
    controls = "Click a ringed node."
    parenting = UNSET
    _extra_actions: ClassVar[int] = 0
    _extra_nodes: ClassVar[int] = 0
    _has_position: ClassVar[bool] = False
    _reports_every_step: ClassVar[bool] = False
    _weighted_rank: ClassVar[bool] = False
    # Rules that show the nodes' x and y can also work out their distances, and need no arcs for points.
    _point_columns: ClassVar[int] = 0
    _baseline_sign: ClassVar[int] = 1

    def __init__(
        self,
        n_nodes: int | tuple[int, int] = 10,
        n_edges: int | None = None,
        weighted: bool = True,
        *,
        distribution: str | None = None,
        edge_probability: float | None = None,
        attachments: int | None = None,
        tightness: float | None = None,
        observation: str = "flat",
        max_nodes: int | None = None,
        max_edges: int | None = None,
        is_eval_env: bool = False,
        return_graph_obs: bool = False,
        structural_features: bool | None = None,
        **common: Any,
    ) -> None:
        self._node_range = node_range(n_nodes, "n_nodes", 2)
        check_size(self._node_range[1], MAX_ARCS // 2, "nodes")
        if n_edges == UNSET:
            low, high = self._node_range
            has_count = low == high and distribution in (None, "connected")
            n_edges = int(pairs(low) * _DEFAULT_DENSITY) if has_count else None
        self._graph_options = if_given(
            edges=n_edges,
            distribution=distribution,
            edge_probability=edge_probability,
            attachments=attachments,
            tightness=tightness,
        )
        self._is_dict = one_of(observation, ("flat", "dict"), "observation") == "dict"
        hides_arcs = self._is_dict and self.action_type != "edge"
        self.sizes = Sizes(self._is_dict, hides_arcs, self._extra_nodes, max_nodes, max_edges)
        self.weighted, self.is_eval_env = weighted, is_eval_env
        self.return_graph_obs, self.structural_features = return_graph_obs, structural_features
        self._action = np.zeros(1, np.int64)
        super().__init__(**common)

    def _set_up(self) -> None:
        compile_once()
        self.sampler = self._sampler() if self._supply is None else None
        if self.sampler is not None:
            self._recipe = self.sampler.recipe
            layout = self.sizes.of_distribution(self.sampler.distribution)
        else:
            problems = [self.given_problem(self.np_random, None)] if callable(self._supply) else self._supply
            layout = self.sizes.of_graphs([self._graph_of(problem) for problem in problems or ()])
        if self.structural_features is None:
            self.structural_features = not layout.axes
        self.form = Form(
            self.rules,
            self.parenting,
            self.task_columns,
            self.arc_columns,
            self._point_columns,
            self.action_type == "edge",
            self._extra_actions,
            self._extra_nodes,
            self._has_position,
            self._weighted_rank,
            self._is_dict,
            bool(self.structural_features),
        )
        self._adopt(Batch(self.form, layout, 1))
        if self.sampler is not None:
            self._next_episode({})
            self._check(self.problem)

    def _adopt(self, batch: Batch) -> None:
        self._batch = batch
        self.n_nodes, self.n_edges = batch.layout.nodes, batch.layout.arcs // 2
        self.observation_space = batch.observation_space()
        self.action_space = spaces.Discrete(batch.action_count)

    @property
    def layout(self) -> Layout:
        """What its spaces hold."""
        return self._batch.layout

    @property
    def problem(self) -> Any:
        # Building it takes longer than a short episode does, so it waits until someone asks.
        if self.known.problem is None:
            assert self.sampler is not None
            self.known.problem = self.sampler.from_stream(self._batch.streams[0, 1].copy())
        return self.known.problem

    @property
    def graph(self) -> spaces.GraphInstance:
        """The current observation as tables. Those of nodes and arcs follow the episode."""
        parts = {name: part[0] for name, part in self._batch.parts.items()}
        ends = parts["edge_index"].T.copy() if "edge_index" in parts else None
        return spaces.GraphInstance(parts["node_features"], parts.get("edge_features"), ends)

    def _load(self, problem: Any, options: Mapping[str, Any]) -> None:
        if problem is None and options.get("arcs") is not None:
            assert self.sampler is not None
            problem = self.sampler(self.np_random)
        follows = problem is not None and not self.sizes.pads
        layout = self.sizes.of_graph(self._graph_of(problem)) if follows else self.sizes.layout
        # Making a space anew would lose its seed.
        if layout != self._batch.layout:
            self._adopt(Batch(self.form, layout, 1))
        if problem is None:
            self._batch.streams[0, 0] = streams.stream_of(self.np_random)
            self.draw_into(self._batch, _THE_AGENT)
            streams.catch_up(self.np_random, self._batch.streams[0, 0])
        else:
            self.load_into(self._batch, 0, problem, options.get("arcs"))
        self.known = Known(problem)

    def draw_into(self, batch: Batch, agents: Ints) -> None:
        """Give some agents of a batch random problems of this environment's own."""
        batch.draw(agents, self._recipe, self._needs_arcs(batch.layout))

    def load_into(self, batch: Batch, agent: int, problem: Any, arcs: Any = None) -> None:
        """Give an agent of a batch an accepted problem, perhaps with its arcs in another order."""
        graph = self._graph_of(problem)
        self.sizes.check_fit(graph, batch.layout)
        weighs = getattr(problem, "uses_weights", False)
        points = np.zeros((0, 2)) if graph.positions is None else np.array(graph.positions, order="C")
        if graph.metric == EUCLIDEAN and weighs and not self._needs_arcs(batch.layout):
            held = ArrayGraph(
                np.zeros(graph.node_count + 1, np.int64), NO_NODES, np.zeros(0), 1.0, points, True
            )
        else:
            check_size(2 * graph.edge_count, MAX_ARCS, "arcs")
            own, order = graph.adjacency, slice(None) if arcs is None else _arc_order(graph, arcs)
            units = own.units[order].astype(np.float64) if weighs else np.ones(len(own.heads))
            per_weight = float(graph.scale.denominator or 1) if weighs else 1.0
            held = ArrayGraph(own.offsets, own.heads[order], units, per_weight, points, False)
        plain = ArrayProblem(held, 0, NO_NODES, np.zeros(0), 1.0, 0.0, 0.0)
        batch.load(agent, plain._replace(**self._fields(problem)))

    def check_fit(self, problem: Any, layout: Layout) -> None:
        """Refuse a problem that observations of a layout cannot show."""
        self.sizes.check_fit(self._graph_of(problem), layout)

    def _needs_arcs(self, layout: Layout) -> bool:
        return not layout.axes or layout.arcs > 0 or self.form.structural or not self._point_columns

    def at(self, batch: Batch, agent: int, known: Known) -> Self:
        """Return a single environment that stands where an agent of a batch does."""
        single = copy.copy(self)
        single._batch, single.known = batch.row(agent), known
        return single.rehearsal(from_here=True)

    def _detach(self) -> None:
        self._batch, self._action = self._batch.row(0), self._action.copy()

    def _begin(self) -> None:
        self._batch.episodes.outcome["status"] = FRESH
        self._batch.begin()

    def _first(self) -> tuple[Any, dict[str, Any]]:
        live = {"graph_obs": self.graph} if self.return_graph_obs else {}
        return self._batch.observation(), mask_info(self._mask) | live

    def step(self, action: Any) -> Transition:
        batch, action = self._batch, int(action)
        self._action[0] = action if 0 <= action < batch.action_count else UNSET
        batch.step(self._action)
        reward, cost, status, truncated, invalid = batch.episodes.outcome.item()
        info = mask_info(batch.episodes.mask[0])
        if invalid:
            info["invalid_action"] = True
        over = status != RUNNING or truncated
        if over:
            info["solved"] = status == SOLVED
        if over or self._reports_every_step:
            info["solution_cost"], info["heuristic_solution"] = cost, 0.0
            info |= self.baseline() if self.is_eval_env else {}
            self._report(info)
        if self.render_mode == "human":
            self.render()
        return batch.observation(), reward, status != RUNNING, truncated, info

    def action_masks(self) -> Mask:
        return self._mask.copy()

    def baseline(self) -> dict[str, Any]:
        """Return the solver's objective as `info` holds it, with its status unless it is a proved optimum."""
        result = self.solve()
        if result.objective is None:
            value = math.inf if result.status == "infeasible" else math.nan
        else:
            value = self._baseline_sign * float(result.objective)
        unproved = {} if result.status == "optimal" else {"heuristic_status": result.status}
        return {"heuristic_solution": value, **unproved}

    def _report(self, info: dict[str, Any]) -> None:
        """Add what else the original reports."""

    @property
    def standing(self) -> Standing:
        status = self._outcome.status
        return Standing(
            int(self._state.steps),
            float(self._state.earned),
            None if status == RUNNING else bool(status == SOLVED),
        )

    @property
    def history(self) -> list[int]:
        actions: list[int] = self._batch.episodes.log[: self._state.steps, 0].tolist()
        return actions

    @property
    def _taken(self) -> Ints:
        """The actions that are part of the solution."""
        return np.array(self._batch.episodes.log[: self._state.taken, 0], np.int64)

    @property
    def _state(self) -> Any:
        return self._batch.episodes.state[0]

    @property
    def _outcome(self) -> Any:
        return self._batch.episodes.outcome[0]

    @property
    def _mask(self) -> Mask:
        mask: Mask = self._batch.episodes.mask[0]
        return mask

    def _graph_of(self, problem: Any) -> Graph:
        graph: Graph = problem.graph
        if graph.directed:
            raise InputError("the environments take undirected graphs")
        return graph

    def solution(self) -> Any:
        return self.problem.with_names(self.problem.solution_type(self._steps()))

    def _steps(self) -> list[Any]:
        """Return the solution's steps, as node numbers."""
        steps: list[int] = self._taken.tolist()
        return steps

    def _offered(self) -> Mask:
        """Mark the nodes that a click may choose."""
        return self._mask

    def scene(self) -> Scene:
        scene = super().scene()
        if self._outcome.status == RUNNING and scene.nodes is not None:
            offered = scene.nodes[self._offered()[: len(scene.nodes)]]
            scene.layers.append(Marks(offered, Style("circle", None, PINK, 1.2, weight=2), legend="allowed"))
        return scene

    def action_at(self, scene: Scene, x: float, y: float) -> int | None:
        return scene.nearest_node(x, y)

    @abstractmethod
    def _sampler(self) -> Sampler[Any] | None:
        """Return the distribution of the environment's own problems, or else set `_supply` to draw them."""

    def _fields(self, problem: Any) -> dict[str, Any]:
        """Return the fields of `ArrayProblem` that the rules need, besides the graph."""
        return {}


def limit_fields(problem: Any) -> dict[str, float]:
    """Return a problem's `max_distance` as fields of `ArrayProblem`."""
    return {"max_distance": float(problem.max_distance), "limit": float(problem.limit)}


def unless_unset(value: Any) -> Any:
    """Return None for an argument that GraphEnvs leaves at its default."""
    return None if value == UNSET else value


def _arc_order(graph: Graph, given: Any) -> Ints:
    """Return where each of the given arcs stands in the graph's own order."""
    own, pairs = graph.adjacency, np.asarray(given)
    if pairs.shape == (len(own.tails), 2) and (pairs[:, 0] == own.tails).all():
        order = np.lexsort((pairs[:, 1], pairs[:, 0]))
        if (pairs[order, 1] == own.heads).all():
            return np.argsort(order)
    raise InputError("arcs must list each edge in both directions, as node numbers grouped by ascending tail")
