"""What a run reports, on the way and at the end."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from graphsolve.errors import InputError
from graphsolve.lazy import load
from graphsolve.tasks.base import Problem, Solution
from graphsolve.wording import counted
lazy from graphsolve.tasks.solutions import name_to_json

if TYPE_CHECKING:
    from graphsolve.tasks.witness import Witness

_UNPRINTED = ("trace", "peak_memory", "problem")
# The JSON has these only where they apply.
_OPTIONAL = ("witness", "target_reached", "solutions", "solutions_proved")
_MOST_SPELT = 20

# Only `solve_many` reports an error, and the last three endings, as a result. `solve` raises them.
Status = Literal["optimal", "feasible", "infeasible", "unknown", "error"]
StoppedBy = Literal[
    "proof",
    "gap",
    "target",
    "time_limit",
    "memory_limit",
    "interrupt",
    "crash",
    "gave_up",
    "bad_input",
    "unsupported",
    "contradiction",
]


class Progress(NamedTuple):
    """The state of a run just after `by` improved the solution or the bound."""

    seconds: float
    objective: int | float | None
    bound: int | float | None
    gap: float | None
    by: str


class Ranked[SolutionT: Solution](NamedTuple):
    """One of the best solutions."""

    objective: int | float
    solution: SolutionT


@dataclass(frozen=True)
class Result[SolutionT: Solution]:
    """The end of a run. `status` says what is known, and `stopped_by` why the search ended.

    The solution has passed the verifier, and the bound is proved. What is not known is None.

    Attributes
    ----------
    status
        `optimal` or `infeasible`, both proved; `feasible`; or `unknown` if nothing was found.
    solution
        The best solution, in the problem's own names.
    objective
        Its value, as the verifier computes it.
    bound
        No solution is better than this.
    gap
        The distance between objective and bound, as a fraction of the larger.
    found_by
        The method or back end that gave the solution.
    bound_by
        The one that gave the bound, or the proof that there is no solution.
    trace
        Every improvement of either.
    """

    task: str | None
    backend: str
    status: Status
    stopped_by: StoppedBy
    seconds: float
    objective: int | float | None = None
    bound: int | float | None = None
    gap: float | None = None
    found_by: str | None = None
    bound_by: str | None = None
    # Why there is no solution, where that is plain.
    reason: str | None = None
    # Remarks on the input, and on any solver that crashed or ran out of memory.
    notes: tuple[str, ...] = ()
    solution: SolutionT | None = field(default=None, repr=False)
    trace: tuple[Progress, ...] = field(default=(), repr=False)
    # The most MB that the run's child processes held at once, as sampled.
    peak_memory: float = field(default=0.0, repr=False)
    # What the problem held, in a few words.
    description: str | None = None
    # For each back end that ran: the size of its largest model, and the work that it has reported.
    statistics: dict[str, dict[str, int]] = field(default_factory=dict, repr=False, hash=False)
    # A few nodes or edges that explain the bound, or why there is no solution.
    witness: Witness | None = field(default=None, repr=False, hash=False)
    # Whether a solution is as good as the target objective, if one was given and that is settled.
    target_reached: bool | None = None
    # If several were asked for: the best solutions, and how many are proved to be in their place.
    solutions: tuple[Ranked[SolutionT], ...] | None = field(default=None, repr=False)
    solutions_proved: int | None = None
    problem: Problem[SolutionT] | None = field(default=None, repr=False, compare=False)

    @property
    def served_by(self) -> dict[Any, Any] | None:
        """For a cover: the nearest chosen node that serves each target."""
        problem: Any = self.problem
        if self.solution is None or getattr(problem, "family", None) != "cover":
            return None
        names, serving = problem.graph.names, problem.serving(problem.numbered(self.solution))
        # Under a subclass's rules, a target may go unserved.
        served = serving >= 0
        return dict(zip(names.take(problem.targets[served]), names.take(serving[served]), strict=True))

    def to_networkx(self) -> Any:
        """Return the solution as a subgraph of the problem's graph, with its attributes and keys."""
        if self.solution is None:
            raise InputError(f"there is no solution to convert: {self}")
        return load("graphsolve.formats.subgraph:to_networkx")(self.problem, self.solution)

    def to_json(self) -> dict[str, Any]:
        """Return the object that `--json` prints."""
        record = {name: value for name, value in vars(self).items() if name not in (*_UNPRINTED, *_OPTIONAL)}
        solution = None if self.solution is None else self.solution.to_json()
        record |= {"seconds": round(self.seconds, 3), "notes": list(self.notes), "solution": solution}
        if self.target_reached is not None:
            record["target_reached"] = self.target_reached
        if self.solutions is not None:
            record["solutions"] = [
                {"objective": each.objective, "solution": each.solution.to_json()} for each in self.solutions
            ]
            record["solutions_proved"] = self.solutions_proved
        if self.witness is not None:
            record["witness"] = {key: name_to_json(value) for key, value in self.witness._asdict().items()}
        if (served_by := self.served_by) is not None:
            targets, centres = name_to_json(list(served_by)), name_to_json(list(served_by.values()))
            record["served_by"] = list(map(list, zip(targets, centres, strict=True)))
        return record

    def __str__(self) -> str:
        if self.status == "error":
            return f"error: {self.reason}"
        if self.status == "infeasible":
            facts = [self.reason or "there is no solution", f"proved by {self.bound_by}"]
        else:
            facts = [
                "no solution found"
                if self.solution is None
                else f"objective {self.objective} ({self.found_by})"
            ]
            if self.bound is not None:
                facts.append(f"bound {self.bound} ({self.bound_by})")
            if self.gap:
                facts.append(f"gap {self.gap:.2%}")
        facts.append(f"{self.seconds:.2f} s")
        if self.stopped_by == "target":
            facts.append("target reached" if self.target_reached else "the target cannot be reached")
        elif self.stopped_by != "proof":
            facts.append(_ENDINGS[self.stopped_by])
        remarks = [*self._witness_words(), *self._ranking_words()]
        read = [] if self.description is None else [f"read {self.description}"]
        return "; ".join([f"{self.status}: {', '.join(facts)}", *remarks, *read, *self.notes])

    def _witness_words(self) -> list[str]:
        if self.witness is None or self.witness.kind != "clique":
            return []
        names = [f"{name!r:.40}" for name in self.witness.nodes[:_MOST_SPELT]]
        listed = ", ".join(names) + ", ..." * (len(self.witness.nodes) > _MOST_SPELT)
        return [f"a clique needs {counted(len(self.witness.nodes), 'colour')}: {listed}"]

    def _ranking_words(self) -> list[str]:
        if not self.solutions:
            return []
        count, last = counted(len(self.solutions), "solution"), self.solutions[-1].objective
        return [f"{count}, the last with objective {last}, and {self.solutions_proved:,} proved in place"]


_ENDINGS = {
    "gap": "gap reached",
    "time_limit": "time limit reached",
    "memory_limit": "memory limit reached",
    "interrupt": "interrupted",
    "crash": "a solver crashed",
    "gave_up": "the search can do no more",
}
