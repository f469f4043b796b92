"""The field's scores: coverage, PAR2, IPC quality and the virtual best solver."""

from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from graphsolve.bench.runs import Row

VIRTUAL_BEST = "virtual best"
FAILURES = (
    "timeout with a solution",
    "timeout without a solution",
    "gave up",
    "out of memory",
    "interrupted",
    "error",
    "wrong",
)
# Every way in which a run can end.
OUTCOMES = ("optimal", "infeasible", "within the gap", *FAILURES)
_ENDINGS = {
    "gap": "within the gap",
    "gave_up": "gave up",
    "memory_limit": "out of memory",
    "interrupt": "interrupted",
}


def quality(objective: float | None, best: float | None) -> float:
    """Return the IPC score: the smaller of objective and best over the larger, or 0 if unsolved."""
    if objective is None or best is None:
        return 0.0
    return 1.0 if objective == best else min(objective, best) / max(objective, best)


class Attempt:
    """A run as it is scored. One that is contradicted, as `fault` says, earns nothing."""

    def __init__(self, row: Row, best: float | None, fault: str | None) -> None:
        self.row, self.best, self.fault = row, best, fault
        self.status: str = "wrong" if fault else row["status"]
        self.seconds: float = row["seconds"]
        self.proved = self.status in ("optimal", "infeasible")
        self.solved = self.status in ("optimal", "feasible")
        self.par2: float = self.seconds if self.proved else 2 * row["settings"]["time_limit"]
        self.quality = quality(row["objective"], best) if self.solved else 0.0
        self.gap: float | None = row["gap"] if self.solved else None

    @property
    def outcome(self) -> str:
        """One of OUTCOMES."""
        if self.proved or self.status in ("wrong", "error"):
            return self.status
        if self.row["stopped_by"] == "time_limit":
            return "timeout with a solution" if self.solved else "timeout without a solution"
        return _ENDINGS.get(self.row["stopped_by"], "error")


class Summary(NamedTuple):
    """The scores of one configuration over its own runs."""

    runs: int
    solved: int
    optimal: int
    infeasible: int
    unknown: int
    errors: int
    wrong: int
    par2: float
    quality: float
    gap: float | None

    @property
    def proved(self) -> int:
        """How many runs ended with a proof, of optimality or of infeasibility."""
        return self.optimal + self.infeasible


def summarise(attempts: Collection[Attempt]) -> Summary:
    """Count the outcomes, average PAR2 and the known gaps, and add up the quality."""
    statuses = [attempt.status for attempt in attempts]
    gaps = [attempt.gap for attempt in attempts if attempt.gap is not None]
    return Summary(
        runs=len(attempts),
        solved=sum(attempt.solved for attempt in attempts),
        optimal=statuses.count("optimal"),
        infeasible=statuses.count("infeasible"),
        unknown=statuses.count("unknown"),
        errors=statuses.count("error"),
        wrong=statuses.count("wrong"),
        par2=fmean(attempt.par2 for attempt in attempts),
        quality=sum(attempt.quality for attempt in attempts),
        gap=fmean(gaps) if gaps else None,
    )


def virtual_best(attempts: Collection[Attempt]) -> Attempt:
    """Return the best run on a case: the fastest proof, or else the best solution with the smallest gap."""
    if proofs := [attempt for attempt in attempts if attempt.proved]:
        return min(proofs, key=lambda attempt: attempt.seconds)
    return min(
        attempts,
        key=lambda each: (
            not each.solved,
            -each.quality,
            1.0 if each.gap is None else each.gap,
            each.status != "unknown",
            each.par2,
        ),
    )
