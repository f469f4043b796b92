"""What the graph tasks have in common."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from graphsolve.errors import InputError, UnsupportedError
from graphsolve.graphs.arguments import as_switch
from graphsolve.graphs.arrays import repeats
from graphsolve.graphs.attributes import Weight
from graphsolve.graphs.convert import as_graph
from graphsolve.graphs.foreign import is_frame
from graphsolve.graphs.graph import Graph
from graphsolve.graphs.names import UNKNOWN, plain
from graphsolve.graphs.points import EUCLIDEAN, HAVERSINE
from graphsolve.graphs.weights import Ints, Mask, Units, WeightScale, as_number
from graphsolve.limits import MAX_LISTED_POINTS
from graphsolve.tasks import fixings
from graphsolve.tasks.base import Number, Violation, json_number
from graphsolve.tasks.drawn import DrawnProblem
from graphsolve.tasks.fixings import NO_EDGES, Fixings
from graphsolve.tasks.solutions import GraphSolution, NodeSet
from graphsolve.tasks.witness import Reason, Witness
from graphsolve.wording import counted

if TYPE_CHECKING:
    from graphsolve.tasks.expressions import Choice, Constraint
    from graphsolve.tasks.side_constraints import SideConstraint

# Which steps break a rule, and how to say so for one of them.
Rule = tuple[Mask, Callable[[int], str]]
_METRIC_WORDS = {EUCLIDEAN: "straight-line distances", HAVERSINE: "haversine km"}


def enforce(*rules: Rule) -> None:
    """Raise Violation at the earliest step that breaks any of the rules."""
    faults = [(int(broken.argmax()), explain) for broken, explain in rules if broken.any()]
    if faults:
        index, explain = min(faults, key=lambda fault: fault[0])
        raise Violation(explain(index), index + 1)


def _as_list(value: Any) -> Any:
    """Read an iterator only once. What is no list of names is left to be refused."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else value


class GraphProblem[GraphSolutionT: GraphSolution](DrawnProblem[GraphSolutionT]):
    """A task on a graph.

    Constructors and solutions use the nodes' names. Attributes such as `source` and `targets` hold node
    numbers, and `graph.names` translates. `scale` converts the exact units of weights or costs to objectives.
    """

    on_graph = True
    allows_directed: ClassVar[bool] = True
    allows_empty: ClassVar[bool] = False
    # Where the edges' weights count, they may not be negative.
    uses_weights: ClassVar[bool] = True
    counts_loops: ClassVar[bool] = False
    # Which of `node`, `edge` and `color` its side constraints may use.
    choice_kinds: ClassVar[tuple[str, ...]] = ()
    # Whether fixed nodes and edges make it a harder problem, for which its own methods do not serve.
    harder_if_fixed: ClassVar[bool] = False

    graph: Graph
    scale: WeightScale
    file_notes: tuple[str, ...] = ()
    side_constraints: tuple[SideConstraint, ...] = ()
    fixings = Fixings()
    # The networkx graph that the user gave, if any, and what weighed its edges.
    origin: tuple[Any, Weight] | None = None

    def __init__(self, graph: Any, *, weight: Weight = "weight", directed: bool | None = None) -> None:
        """Take any graph that the built-in tasks take."""
        self._set_graph(graph, weight, directed)

    def _set_graph(
        self, data: Any, weight: Weight, directed: bool | None, directed_matrix: bool | None = None
    ) -> None:
        directed = None if directed is None else as_switch(directed, "directed")
        if is_frame(data):
            from graphsolve.graphs.tables.frames import from_frame

            graph, self.file_notes = from_frame(data, weight, directed)
        else:
            graph = as_graph(data, weight, directed, directed_matrix if self.allows_directed else False)
        if hasattr(data, "is_multigraph"):
            self.origin = data, weight
        if graph.directed and not self.allows_directed:
            raise InputError(f"{self.task} needs an undirected graph; directed=false ignores the directions")
        if not graph.node_count and not self.allows_empty:
            raise InputError(f"{self.task} needs a graph with at least one node")
        if self.uses_weights and graph.weight_fault:
            raise InputError(graph.weight_fault)
        self.graph = graph
        self.scale = graph.scale if self.uses_weights else WeightScale()
        if self.uses_weights and graph.has_negative_weight:
            edge = graph.units.argmin()
            ends = self.spelt_edge((graph.tails[edge], graph.heads[edge]))
            weight = self._length(graph.units[edge])
            raise InputError(f"{self.task} takes no negative weights, but the edge {ends} weighs {weight}")

    def _set_fixings(self, given: Mapping[str, Any], allowed: Iterable[str]) -> None:
        for key in given.keys() - allowed:
            raise InputError(f"{self.task} has no parameter {key!r}; it has {', '.join(self.parameters)}")
        listed = {key: _as_list(value) for key, value in given.items() if value is not None}
        if any(key in fixings.EDGE_PARAMETERS and value != [] for key, value in listed.items()):
            self._tell_directions_apart()
        self.fixings = fixings.numbered(listed, self)

    def __getstate__(self) -> dict[str, Any]:
        # A copy that methods work on, or that goes to another process, has no use for the user's graph.
        return {key: value for key, value in vars(self).items() if key != "origin"}

    def __repr__(self) -> str:
        return f"<{self.task} on a {repr(self.graph)[1:]}"

    @property
    def objective_step(self) -> int | Fraction | None:
        return self.scale.step

    @property
    def has_float_objective(self) -> bool:
        return not self.scale.exact

    @property
    def description(self) -> str:
        graph = self.graph
        counts = {key[:-1].replace("_", " "): len(rows) for key, rows in self.fixings._asdict().items()}
        counts["side constraint"] = len(self.side_constraints)
        extras = [counted(count, noun) for noun, count in counts.items() if count]
        if graph.metric:
            words = _METRIC_WORDS.get(graph.metric, f"{graph.metric} distances")
            return ", ".join([counted(graph.node_count, "point"), words, *extras])
        facts = [
            counted(graph.node_count, "node"),
            counted(graph.edge_count, "arc" if graph.directed else "edge"),
        ]
        if self.uses_weights and graph.weight_name is not None:
            facts.append(f"weight {graph.weight_name!r}")
        elif self.uses_weights:
            facts.append("weighted" if graph.weighted else "unweighted")
        return ", ".join(facts + extras)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [*self.file_notes, *(self.graph.weight_notes if self.uses_weights else ())]
        if not self.counts_loops and len(self.graph.looped):
            notes.append(f"{counted(len(self.graph.looped), 'self loop')} ignored")
        return tuple(notes)

    @property
    def is_variant(self) -> bool:
        return bool(self.fixings)

    @property
    def model_constraints(self) -> tuple[SideConstraint, ...]:
        """The side constraints, and the fixed nodes and edges that no transformation can take away."""
        if not (self.harder_if_fixed and self.fixings):
            return self.side_constraints
        from graphsolve.tasks.side_constraints import as_constraints

        return self.side_constraints + as_constraints(self.fixings)

    def check_solvable(self) -> None:
        """Refuse to solve a problem that is well formed, but surely not the one that was meant."""
        if self.uses_weights and self.graph.metric_fault:
            raise InputError(self.graph.metric_fault)

    def why_infeasible(self) -> str | None:
        """Name a node that rules out every solution, if there plainly is one."""
        return None

    def anonymous(self) -> Self:
        return self.changed(graph=self.graph.anonymous())

    def changed(self, **attributes: Any) -> Self:
        """Return a copy with other values for some attributes."""
        problem = copy.copy(self)
        vars(problem).update(attributes)
        return problem

    def with_names(self, solution: GraphSolutionT) -> GraphSolutionT:
        return solution.named(self.graph.names)

    def without_names(self, solution: GraphSolutionT) -> GraphSolutionT:
        return solution.anonymous(self.graph.names)

    def arguments(self) -> dict[str, Any]:
        """Return the constructor's arguments besides the graph, leaving out those at their default."""
        return self.fixings.named(self.graph.names)

    def node(self, name: Hashable) -> Choice:
        """For side constraints: 1 if the solution chooses or visits a node, and otherwise 0."""
        return self._choice("node", name)

    def edge(self, tail: Hashable, head: Hashable) -> Choice:
        """For side constraints: 1 if the solution uses an edge, in either direction unless it is an arc."""
        return self._choice("edge", tail, head)

    def color(self, name: Hashable, color: int) -> Choice:
        """For side constraints: 1 if a node has a colour. They count from 1, so 1 is `classes[0]`."""
        return self._choice("color", name, color)

    def _choice(self, *key: Any) -> Choice:
        from graphsolve.tasks.expressions import Choice
        from graphsolve.tasks.side_constraints import numbered_key

        numbered_key(key, self)
        return Choice(tuple(map(plain, key)))

    def subject_to(
        self, *constraints: Constraint | Choice | Iterable[Constraint | Choice], label: str | None = None
    ) -> Self:
        """Return a copy of the problem whose solutions must also keep linear constraints on their choices.

        The verifier's message calls them by `label`.
        """
        from graphsolve.tasks.side_constraints import flattened, numbered

        self._check_takes_side_constraints()
        problem, stated = self.changed(origin=self.origin), flattened(constraints)
        if any(key[0] == "edge" for each in stated for key in each.choices()):
            problem._tell_directions_apart()
        problem.side_constraints += numbered(stated, label, problem)
        return problem

    def _check_takes_side_constraints(self) -> None:
        """Refuse them in a variant whose transformation does not keep the meaning of its choices."""

    def _tell_directions_apart(self) -> None:
        """Undo the folding of a symmetric matrix of arcs into edges."""
        if self.graph.stands_for_arcs and self.allows_directed:
            self.graph = self.graph.as_arcs()

    def relaxation(self) -> Self | None:
        """Drop what only a model can hold, but keep what the task's methods can of the forced choices."""
        if not self.model_constraints:
            return None
        from graphsolve.tasks.side_constraints import forced

        kept = self.fixings.joined(forced(self.side_constraints))
        if issubclass(self.solution_type, NodeSet):
            kept = kept._replace(fixed_edges=NO_EDGES, forbidden_edges=NO_EDGES)
        if self.harder_if_fixed:
            kept = kept.only_forbidden()
        if self.graph.metric and self.graph.node_count > MAX_LISTED_POINTS:
            kept = kept.only_fixed()
        return self.changed(side_constraints=(), fixings=kept)

    def choices_made(self, steps: Ints) -> dict[str, Ints]:
        """Return a row for each choice that a valid solution makes, by kind. Rows of no choice do no harm."""
        return {"node": steps[:, None], "edge": np.column_stack([steps[:-1], steps[1:]])}

    def evaluate(self, solution: GraphSolutionT) -> Number:
        steps, gains = self._follow(solution)
        self._check_finished(steps)
        if self.fixings:
            fixings.check(self, self.choices_made(self.traced(solution, steps)))
        if self.side_constraints:
            from graphsolve.tasks.side_constraints import check

            check(self, steps)
        objective = self._total(steps, gains)
        claims = [
            ("objective", solution.claimed_objective, objective),
            ("size", solution.claimed_size, len(gains)),
        ]
        for what, claimed, true in claims:
            if claimed is not None and json_number(claimed) != json_number(true):
                raise Violation(
                    f"its {what} is {json_number(true)}, but the file states {json_number(claimed)}"
                )
        return objective

    def progress(self, solution: GraphSolutionT) -> list[Number]:
        """Return the objective after each step, as far as the steps keep the rules."""
        try:
            _, gains = self._follow(solution)
        except Violation as violation:
            return (
                self.progress(type(solution)(solution.steps[: violation.step - 1])) if violation.step else []
            )
        return [self._objective(total, count) for count, total in enumerate(gains.cumsum().tolist(), 1)]

    def numbered(self, solution: GraphSolutionT) -> Ints:
        """Return the solution's steps as node numbers, with UNKNOWN for a name that no node has."""
        return solution.numbered(self.graph.names)

    def traced(self, solution: GraphSolutionT, steps: Ints) -> Ints:
        """Return the whole way of a route, of which its steps may be only a part."""
        return steps

    def gains(self, solution: GraphSolutionT) -> Units:
        """Return the units that each step of a valid solution adds."""
        return self._follow(solution)[1]

    def _follow(self, solution: GraphSolutionT) -> tuple[Ints, Units]:
        self._check_type(solution)
        steps = self.numbered(solution)
        if steps.min(initial=0) != UNKNOWN:
            return steps, self._allowed_gains(steps)
        index, *end = np.argwhere(steps == UNKNOWN)[0].tolist()
        self._allowed_gains(steps[:index])
        name = solution.steps[index][end[0]] if end else solution.steps[index]
        raise Violation(f"{plain(name)!r:.80} is not a node of the graph", index + 1)

    def _allowed_gains(self, steps: Ints) -> Units:
        if self.fixings and (violation := fixings.first_forbidden(self, steps)):
            self._gains(steps[: violation.step])
            raise violation
        return self._gains(steps)

    def _check_type(self, solution: GraphSolutionT) -> None:
        if not isinstance(solution, self.solution_type):
            expected, given = self.solution_type.__name__, type(solution).__name__
            raise InputError(f"a solution of {self.task} is a {expected}, not a {given}")

    def _gains(self, steps: Ints) -> Units:
        """Check the rules that bind each step, and return the units that each adds to the objective."""
        raise UnsupportedError(f"{type(self).__name__} needs its rules, in evaluate")

    def _check_finished(self, steps: Ints) -> None:
        """Check the rules that bind the solution as a whole."""

    def _total(self, steps: Ints, gains: Units) -> Number:
        return self._objective(gains.sum(), len(steps))

    def _objective(self, units: Any, step_count: int) -> Number:
        return self.scale.value(units)

    def name_of(self, node: Any) -> Any:
        """Return a node's name, for a message or a file."""
        return plain(self.graph.names[node])

    def spelt(self, node: Any) -> str:
        """Return a node's name as a message quotes it."""
        return f"{self.name_of(node)!r:.80}"

    def nodes_at_fault(self, solution: GraphSolutionT) -> list[int]:
        """Return the numbers of the nodes that the verifier's reason names."""
        named: list[int] = []

        # Only a message asks for a name, so listening in serves every rule, and a subclass's too.
        def name_of(node: Any) -> Any:
            named.append(int(node))
            return self.name_of(node)

        self.changed(name_of=name_of).verify(solution)
        return named

    def spelt_edge(self, ends: Any) -> str:
        """Return an edge's ends as a message quotes them."""
        return f"from {self.spelt(ends[0])} to {self.spelt(ends[1])}"

    def witness(self, kind: Any, nodes: Any = (), edges: Any = ()) -> Witness:
        """Put node numbers, and pairs of them, into the user's names."""
        return Witness(kind, self.graph.names.take(nodes), self.graph.names.take_pairs(edges))

    def _length(self, units: Any) -> str:
        return str(json_number(self.graph.scale.value(units)))

    def no_edge(self, tail: Any, head: Any) -> str:
        """Say that two nodes are not joined."""
        return f"there is no edge {self.spelt_edge((tail, head))}"

    def _cut_off(self, source: int, nodes: Any) -> str | None:
        """Say which of the nodes no path leads to from a source, if any."""
        reached = self.graph.reached(source)
        for node in np.asarray(nodes)[~reached[nodes]][:1].tolist():
            # The one in the smaller part is the one to look at.
            if not self.graph.directed and reached.sum() < self.graph.reached(node).sum():
                node, source = source, node
            cause = ": no arcs lead to it" if self.graph.directed else ""
            sentence = f"node {self.spelt(node)} is cut off{cause} from {self.spelt(source)}"
            return Reason.of(sentence, self.witness("cut-off", [node]))
        return None

    def _once_each(self, nodes: Ints, verb: str) -> Rule:
        return repeats(nodes, self.graph.node_count), lambda i: f"node {self.spelt(nodes[i])} is {verb} twice"

    def _legs(self, nodes: Ints) -> tuple[Units, Rule]:
        """Return the units of the edge that leads to each node in turn, and the rule that it exists."""
        previous = np.concatenate((nodes[:1], nodes[:-1]))
        units, exists = self.graph.weights_between(previous, nodes)
        return units, (~exists & (previous != nodes), lambda i: self.no_edge(previous[i], nodes[i]))

    def _starts_at(self, nodes: Ints, source: int) -> Rule:
        return (
            nodes[:1] != source,
            lambda _: f"it starts at {self.spelt(nodes[0])}, not at the source {self.spelt(source)}",
        )

    def _require_end(self, nodes: Ints, target: int) -> None:
        if nodes[-1] != target:
            raise Violation(f"it ends at {self.spelt(nodes[-1])}, not at the target {self.spelt(target)}")

    def _require_all(self, missing: Ints, sentence: str) -> None:
        """Raise a Violation that names the first of the missing nodes, if there are any."""
        if len(missing):
            others = f" (and {len(missing) - 1} more)" if len(missing) > 1 else ""
            raise Violation(sentence.format(self.spelt(missing[0])) + others)


class DistanceLimit:
    """The parameter `max_distance`. `limit` is the most units of the graph's weights that keep within it."""

    graph: Graph

    def _set_limit(self, max_distance: Any) -> None:
        self.max_distance = as_number(max_distance, "max_distance")
        if self.max_distance < 0:
            raise InputError(f"max_distance must be 0 or more, not {max_distance}")
        self.limit = self.graph.scale.within(self.max_distance)

    @property
    def _limit_text(self) -> str:
        return f"max_distance {json_number(self.max_distance)}"
