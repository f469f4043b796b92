"""Stored rows arranged for comparing: cases down, configurations across."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from graphsolve.bench.checks import contradictions
from graphsolve.bench.optima import Known
from graphsolve.bench.runs import Row
from graphsolve.bench.scores import Attempt
from graphsolve.bench.text import cell_text
from graphsolve.settings import BACKENDS, solver_label

# The settings that tell one configuration from another, and how each is spelled.
FACETS: dict[str, Callable[[Any], str]] = {
    "time_limit": lambda seconds: f"{seconds:g} s",
    "threads": lambda count: f"{count} thread{'s' * (count != 1)}",
    "memory_limit": lambda size: "" if size is None else f"{size:g} MB",
    "gap": lambda gap: f"gap {gap:g}" if gap else "",
    "fresh": lambda fresh: "fresh processes" if fresh else "reused processes",
}


@dataclass
class Case:
    """One problem with one seed. `best` is the best objective of any run or of the table of optima."""

    name: str
    task: str | None
    seed: int
    best: float | None
    attempts: dict[str, Attempt] = field(default_factory=dict)


class Comparison:
    """The rows of several folders. A configuration is a back end with its settings, whatever the seed."""

    def __init__(self, folders: Mapping[str, Sequence[Row]], known: Mapping[str, Sequence[Known]]) -> None:
        self.rows = [row for rows in folders.values() for row in rows]
        problems = _problems(self.rows)
        labels = _labels(self.rows, problems, [folder for folder, rows in folders.items() for _ in rows])
        ranks = {label: _rank(row) for label, row in zip(labels, self.rows, strict=True)}
        self.configurations = sorted(ranks, key=lambda label: (ranks[label], label))
        self.cases: list[Case] = []
        self.contradictions: list[str] = []
        # For each problem, what the table of optima says of it.
        self.known: list[Known] = []
        places = defaultdict(list)
        for place, problem in enumerate(problems):
            places[problem].append(place)
        names = _names({problem: self.rows[group[-1]] for problem, group in places.items()})
        for problem in sorted(places, key=lambda problem: _natural(names[problem])):
            (instance, task), group = problem, places[problem]
            entry = next((each for each in known.get(instance, ()) if each.task in (None, task)), Known())
            self.known.append(entry)
            self._add(names[problem], task, [self.rows[i] for i in group], [labels[i] for i in group], entry)
        self.attempts = {
            label: [case.attempts[label] for case in self.cases if label in case.attempts]
            for label in self.configurations
        }
        self.many_seeds = len({case.seed for case in self.cases}) > 1

    def _add(self, name: str, task: str | None, rows: list[Row], labels: list[str], known: Known) -> None:
        maximise = any(row["maximise"] for row in rows)
        faults = dict(contradictions(rows, labels, known, maximise))
        values = [value for value in (known.best, *(row["objective"] for row in rows)) if value is not None]
        best = (max if maximise else min)(values, default=None)
        cases: dict[int, Case] = {}
        for place, (row, label) in enumerate(zip(rows, labels, strict=True)):
            seed = row["settings"]["seed"]
            case = cases.setdefault(seed, Case(name, task, seed, best))
            case.attempts[label] = Attempt(row, best, faults.get(place))
            if place in faults:
                self.contradictions.append(
                    f"{name}: {label}{f' with seed {seed}' if seed else ''} {faults[place]}"
                )
        self.cases += [cases[seed] for seed in sorted(cases)]


def _problems(rows: Sequence[Row]) -> list[tuple[str, str | None]]:
    """Pair each row's instance with its task, which a run that ended while reading never learned."""
    tasks = {row["instance_id"]: row["task"] for row in rows if row["task"] and not row["settings"]["task"]}
    return [
        (row["instance_id"], row["task"] or row["settings"]["task"] or tasks.get(row["instance_id"]))
        for row in rows
    ]


def _names(problems: Mapping[tuple[str, str | None], Row]) -> dict[tuple[str, str | None], str]:
    """Name each problem by its file, adding folders, the task and the id only as far as names repeat."""
    paths = {PurePath(row["path"]) for row in problems.values()}
    endings = Counter(path.parts[start:] for path in paths for start in range(len(path.parts)))
    names = {}
    for problem, row in problems.items():
        parts = PurePath(row["path"]).parts
        start = max((start for start in range(len(parts)) if endings[parts[start:]] == 1), default=0)
        parameters = [f"{key}={value}" for key, value in row["settings"]["parameters"].items()]
        names[problem] = cell_text(" ".join([PurePath(*parts[start:]).as_posix(), *parameters]))
    uses = Counter(names.values())
    tasks = Counter((name, task) for (_, task), name in names.items())
    return {
        (instance, task): name
        if uses[name] == 1
        else f"{name} ({task if tasks[name, task] == 1 else instance})"
        for (instance, task), name in names.items()
    }


def variant_meanings(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Return what each variant's name has stood for. A later batch may have given it another meaning."""
    meanings: dict[str, dict[str, None]] = defaultdict(dict)
    for settings in (row["settings"] for row in rows):
        meanings[settings.get("variant") or solver_label(settings)][solver_label(settings)] = None
    return {name: list(labels) for name, labels in meanings.items() if list(labels) != [name]}


def _labels(rows: Sequence[Row], problems: Sequence[object], folders: Sequence[str]) -> list[str]:
    """Name each row's configuration by the settings that vary, and by folder if runs were repeated."""
    varying = [name for name in FACETS if len({row["settings"][name] for row in rows}) > 1]
    meanings, labels = variant_meanings(rows), []
    for row in rows:
        settings = row["settings"]
        solver = settings.get("variant") or solver_label(settings)
        if len(meanings.get(solver, ())) > 1:
            solver = f"{solver} ({solver_label(settings)})"
        labels.append(", ".join(filter(None, [solver, *(FACETS[name](settings[name]) for name in varying)])))
    homes: dict[object, str] = {}
    for row, problem, label, folder in zip(rows, problems, labels, folders, strict=True):
        if homes.setdefault((problem, row["settings"]["seed"], label), folder) != folder:
            labels = [f"{label} ({folder})" for label, folder in zip(labels, folders, strict=True)]
            break
    return [cell_text(label) for label in labels]


def _natural(name: str) -> str:
    """Return a key that sorts p9 before p10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _rank(row: Row) -> tuple[int, bool, float]:
    settings = row["settings"]
    order = BACKENDS.index(settings["backend"]) if settings["backend"] in BACKENDS else len(BACKENDS)
    return order, settings["pure"], settings["time_limit"]
